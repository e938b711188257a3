//! The memory through which machine code learns what to run along, and in which it keeps values. Offsets are in bytes.

use super::footprint::Footprint;
use crate::LONGEST_VECTOR;
use crate::stream::{Memory, Stream};

#[derive(Clone, Copy)]
pub(in crate::target) struct Frame {
    pub streams: usize,
    pub spills: usize,
    pub vector_bytes: usize,
}

impl Frame {
    /// The two operands of a function, of which the first becomes its result.
    pub const ARGUMENTS: [usize; 2] = [0, LONGEST_VECTOR];
    /// Where the vector registers are kept during a call.
    pub const KEPT: usize = 2 * LONGEST_VECTOR;
    /// Of a row, for each step of a stream.
    pub const LENGTH: usize = Self::KEPT + 32 * LONGEST_VECTOR;
    /// Rows below the first of the present iteration in which an iteration may still begin. The code counts it down.
    pub const ROWS_LEFT: usize = Self::LENGTH + 8;
    pub const IS_MARKED: usize = Self::ROWS_LEFT + 8;

    /// Of the start of a stream's present row. The code moves it down.
    pub fn pointer(stream: usize) -> usize {
        Self::IS_MARKED + 8 + 16 * stream
    }

    /// Of the last index that a gather may use, twice over.
    pub fn limit(stream: usize) -> usize {
        Self::pointer(stream) + 8
    }

    pub fn spill(self, slot: usize) -> usize {
        Self::pointer(self.streams).next_multiple_of(LONGEST_VECTOR) + slot * self.vector_bytes
    }

    pub fn words(self) -> usize {
        self.spill(self.spills) / 8
    }

    #[inline]
    pub(super) fn fill(
        self,
        words: &mut [u64],
        streams: &mut [Stream],
        footprints: &[Footprint],
        length: usize,
        last_row: usize,
    ) {
        words[Self::LENGTH / 8] = length as u64;
        words[Self::ROWS_LEFT / 8] = last_row as u64;
        words[Self::IS_MARKED / 8] = 0;
        for (number, (stream, footprint)) in streams.iter_mut().zip(footprints).enumerate() {
            let start = match &mut stream.memory {
                Memory::Read(bytes) => bytes.as_ptr().expose_provenance(),
                Memory::Write(bytes) => bytes.as_mut_ptr().expose_provenance(),
            };
            words[Self::pointer(number) / 8] = (start + stream.origin) as u64;
            if footprint.scale > 0 {
                words[Self::limit(number) / 8] = crate::Lane::U32.repeat(stream.last_index(footprint.scale).into());
            }
        }
    }
}
