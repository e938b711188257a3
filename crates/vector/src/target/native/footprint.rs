//! What generated code touches of its streams, so that their lengths can be checked before it is called.

use crate::program::{Opcode, Place, Program};
use crate::stream::{Memory, Stream};

/// All that an iteration touches of one stream, from the place that the stream has got to.
#[derive(Clone, Copy, Default)]
pub(crate) struct Footprint {
    step: usize,
    rows: [i16; 2],
    bytes: [i32; 2],
    is_written: bool,
    /// A gather's, or else 0.
    pub scale: u8,
}

impl Footprint {
    /// One for each of a program's streams.
    pub fn all(program: &Program) -> Vec<Self> {
        let mut all = Vec::from_iter(program.steps.iter().map(|&step| Self { step, ..Self::default() }));
        for op in &program.ops {
            match op.opcode {
                Opcode::Load(place) => all[usize::from(place.stream)].add(place, false),
                Opcode::Splat(place) => all[usize::from(place.stream)].add(place, true),
                Opcode::Gather { stream, scale } => all[usize::from(stream)].add_gather(scale),
                _ => {}
            }
        }
        for &(place, _) in &program.stores {
            all[usize::from(place.stream)].add(place, false);
            all[usize::from(place.stream)].is_written = true;
        }
        all
    }

    fn add(&mut self, place: Place, is_splat: bool) {
        let is_in_step = if is_splat { self.step == 0 && place.vectors == 0 } else { self.step > place.vectors.into() };
        assert!(is_in_step && self.scale == 0, "{place} does not suit its stream");
        self.rows = [self.rows[0].min(place.row), self.rows[1].max(place.row)];
        self.bytes = [self.bytes[0].min(place.bytes), self.bytes[1].max(place.bytes)];
    }

    fn add_gather(&mut self, scale: u8) {
        let is_alone = self.step == 0 && [0, scale].contains(&self.scale);
        assert!(is_alone && [1, 2, 4, 8].contains(&scale), "a gather does not suit its stream");
        self.scale = scale;
    }

    /// Whether iterations stay inside a stream, where they cover `length` bytes for each step and the last begins in
    /// `last_row`.
    #[inline]
    pub fn fits(&self, stream: &Stream, length: usize, last_row: usize) -> bool {
        let [origin, pitch, available] = [stream.origin, stream.pitch, stream.bytes().len()].map(|size| size as i128);
        if self.scale > 0 {
            return pitch == 0 && origin + 4 <= available;
        }
        let along = if self.step == 0 { 8 } else { self.step as i128 * length as i128 };
        let first = origin + i128::from(self.rows[0]) * pitch + i128::from(self.bytes[0]);
        let end = origin + (last_row as i128 + i128::from(self.rows[1])) * pitch + i128::from(self.bytes[1]) + along;
        first >= 0 && end <= available && (!self.is_written || matches!(stream.memory, Memory::Write(_)))
    }
}
