//! The memory that a program runs along.

/// Rows of bytes.
pub struct Stream<'a> {
    pub memory: Memory<'a>,
    /// Where the first iteration of the first row is.
    pub origin: usize,
    /// Bytes from one row to the next.
    pub pitch: usize,
}

pub enum Memory<'a> {
    Read(&'a [u8]),
    /// It can be read too, but not at a place that the same iteration stores to.
    Write(&'a mut [u8]),
}

impl<'a> Stream<'a> {
    pub fn read(bytes: &'a [u8], origin: usize, pitch: usize) -> Self {
        Self { memory: Memory::Read(bytes), origin, pitch }
    }

    pub fn write(bytes: &'a mut [u8], origin: usize, pitch: usize) -> Self {
        Self { memory: Memory::Write(bytes), origin, pitch }
    }

    pub(crate) fn bytes(&self) -> &[u8] {
        match &self.memory {
            Memory::Read(bytes) => bytes,
            Memory::Write(bytes) => bytes,
        }
    }

    /// The last index at which a gather finds four bytes. Processors take an index to have a sign.
    pub(crate) fn last_index(&self, scale: u8) -> u32 {
        ((self.bytes().len() - self.origin - 4) / usize::from(scale)).min(i32::MAX as usize) as u32
    }
}
