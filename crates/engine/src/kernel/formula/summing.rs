//! A formula's sums, each on a strip of the `sums` kernel with lanes of its own width.

use super::instruction::Width;
use super::machine::Row;
use crate::formula::Span;
use crate::frame::Frame;
use crate::inputs::Digit;
use crate::kernel::sums::{Adding, Lane, Strip, StripBuffers};
use crate::neighbourhood::{Stencil, reach_of};
use fearless_simd::prelude::*;

pub(super) struct Sum {
    adding: Adding,
    width: Width,
}

impl Sum {
    pub fn of_digit(frame: &Frame, digit: Digit, width: Width) -> Self {
        let weights = (0..=frame.max_state).map(|state| frame.weight(digit, state)).collect();
        Self { adding: Adding::of_weights(&trimmed(&frame.stencil), weights), width }
    }

    pub fn of_matrix(frame: &Frame, matrix: &Stencil, width: Width) -> Self {
        Self { adding: Adding::of_weights(&trimmed(matrix), (0..=frame.max_state.into()).collect()), width }
    }

    /// The count of a state that differs from cell to cell.
    pub fn of_states(frame: &Frame, counted: Span, width: Width) -> Self {
        let counted = counted.low as u8..=counted.high as u8;
        Self { adding: Adding::of_counts(&trimmed(&frame.stencil), counted, frame.max_state), width }
    }

    /// In additions of bytes.
    pub fn cost(&self) -> usize {
        self.adding.additions() * self.width as usize
    }
}

/// Without any margin of zeros, which the halo does not cover.
fn trimmed(stencil: &Stencil) -> Stencil {
    Stencil { radius: reach_of(stencil.offsets()), ..stencil.clone() }
}

pub(super) type SumBuffers = Vec<StripBuffers>;

/// A sum on its way down a strip.
pub(in crate::kernel) struct RunningSum<'a> {
    strip: AnyStrip<'a>,
    radius: i32,
    has_begun: bool,
}

enum AnyStrip<'a> {
    One(Strip<'a, u8>),
    Two(Strip<'a, u16>),
    Four(Strip<'a, u32>),
    Eight(Strip<'a, u64>),
}

impl<'a> RunningSum<'a> {
    /// Begins strips that are `len` cells wide.
    pub(super) fn all(sums: &'a [Sum], buffers: &'a mut SumBuffers, len: usize) -> Vec<Self> {
        buffers.resize_with(buffers.len().max(sums.len()), StripBuffers::default);
        let begin = |(Sum { adding, width }, buffers): (&'a Sum, &'a mut StripBuffers)| {
            let strip = match width {
                Width::One => AnyStrip::One(Strip::new(adding, buffers, len)),
                Width::Two => AnyStrip::Two(Strip::new(adding, buffers, len)),
                Width::Four => AnyStrip::Four(Strip::new(adding, buffers, len)),
                Width::Eight => AnyStrip::Eight(Strip::new(adding, buffers, len)),
            };
            Self { strip, radius: adding.radius as i32, has_begun: false }
        };
        sums.iter().zip(buffers).map(begin).collect()
    }

    /// `row` is the one below that of the call before. `counted` has the state that each cell counts, where that varies.
    #[inline(always)]
    pub(super) fn next_row<S: Simd>(&mut self, simd: S, row: &Row, counted: &[u8], out: &mut [u8]) {
        let radius = self.radius;
        let first_new = if self.has_begun { radius } else { -radius };
        self.has_begun = true;
        let new_rows =
            (first_new..=radius).map(|dy| &row.cells[row.index((-radius, dy))..][..row.len + 2 * radius as usize]);
        match &mut self.strip {
            AnyStrip::One(strip) => advance(simd, strip, new_rows, counted, out),
            AnyStrip::Two(strip) => advance(simd, strip, new_rows, counted, out),
            AnyStrip::Four(strip) => advance(simd, strip, new_rows, counted, out),
            AnyStrip::Eight(strip) => advance(simd, strip, new_rows, counted, out),
        }
    }
}

#[inline(always)]
fn advance<'a, S: Simd, T: Lane>(
    simd: S,
    strip: &mut Strip<T>,
    new_rows: impl Iterator<Item = &'a [u8]>,
    counted: &[u8],
    out: &mut [u8],
) {
    for cells in new_rows {
        strip.push(simd, cells);
    }
    let sums: &[u8] = bytemuck::cast_slice(strip.sums(simd, counted));
    out.copy_from_slice(&sums[..out.len()]);
}
