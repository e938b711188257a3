//! Works out the sums of one row after another, down a strip of the world.
//!
//! All the rows that it works with lie in one buffer of lanes, `pitch` apart:
//!
//! ```text
//! each ring     2 * radius + 2 rows, which are used in turn: the newest takes the place of the oldest
//! each stage    one row; that of the last stage is spare, since its sums go straight to a slot
//! each slot     one row
//! ```
//!
//! Additions wrap. Running totals and partial sums may overflow, but the final sum is known to fit a lane, so it comes
//! out right. For the same reason running totals may start from whatever the buffer holds.

use super::adding::{Adding, Counter, Method, Weights};
use super::stages::{Addend, Row};
use crate::layout::Buffer;
use fearless_simd::{SimdIntElement, prelude::*};
use std::ops::Range;

/// Vectors that one pass over the addends works on. They stay in registers, so reading the list costs little for each.
const UNROLL: usize = 8;

/// An integer type that sums are held in.
pub(in crate::kernel) trait Lane: SimdIntElement + bytemuck::Pod + From<u8> {
    type Vector<S: Simd>: SimdInt<S, Element = Self>;
    fn wrap(value: i64) -> Self;
    fn plus(self, other: Self) -> Self;
}

macro_rules! lanes {
    ($($lane:ident $vector:ident),*) => {$(
        impl Lane for $lane {
            type Vector<S: Simd> = S::$vector;
            #[inline(always)]
            fn wrap(value: i64) -> Self {
                value as Self
            }
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
        }
    )*};
}
lanes!(u8 u8s, u16 u16s, u32 u32s, u64 u64s);

#[derive(Default)]
pub(in crate::kernel) struct StripBuffers {
    lanes: Buffer,
    bytes: Buffer,
    located: Vec<Located>,
}

/// An addend, by where it begins among the lanes just now.
#[derive(Clone, Copy)]
struct Located {
    at: usize,
    times: i64,
}

/// Where one pass over the located addends writes, and what it starts each sum from.
#[derive(Clone, Copy)]
struct Pass {
    out: usize,
    len: usize,
    offset: i64,
}

pub(in crate::kernel) struct Strip<'a, T> {
    adding: &'a Adding,
    lanes: &'a mut [T],
    /// A row for what is looked up by state.
    bytes: &'a mut [u8],
    located: &'a mut Vec<Located>,
    len: usize,
    pub pitch: usize,
    /// Which of a ring's rows is `Row::Ring(0)` just now.
    oldest: usize,
}

impl<'a, T: Lane> Strip<'a, T> {
    /// Begins a strip `len` cells wide.
    #[inline(always)]
    pub fn new(adding: &'a Adding, buffers: &'a mut StripBuffers, len: usize) -> Self {
        // Passes run past the end of a row to a whole number of vectors, and read further on from there.
        let pitch = (len + 4 * adding.radius + 2 * 64).next_multiple_of(64);
        let rows = adding.rings.len() * (2 * adding.radius + 2) + adding.stages.stages.len() + adding.slots.len();
        let lanes = bytemuck::cast_slice_mut(buffers.lanes.reserve(rows * pitch * size_of::<T>() / 8, 0));
        let bytes = bytemuck::cast_slice_mut(buffers.bytes.reserve(pitch / 8, 0));
        Self { adding, lanes, bytes, located: &mut buffers.located, len, pitch, oldest: 0 }
    }

    /// Where a row begins among the lanes.
    #[inline(always)]
    fn start(&self, ring: usize, row: Row) -> usize {
        let depth = 2 * self.adding.radius + 2;
        let number = match row {
            Row::Ring(row) if self.oldest + row < depth => ring * depth + self.oldest + row,
            Row::Ring(row) => ring * depth + self.oldest + row - depth,
            Row::Stage(stage) => self.adding.rings.len() * depth + stage,
        };
        number * self.pitch
    }

    #[inline(always)]
    fn spare_row(&self) -> usize {
        self.start(0, Row::Stage(self.adding.stages.stages.len() - 1))
    }

    /// Takes the next row of cells, with its halo, into each ring.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, simd: S, cells: &[u8]) {
        let newest = 2 * self.adding.radius + 1;
        for (i, ring) in self.adding.rings.iter().enumerate() {
            let [new, above] = [0, newest].map(|row| self.start(i, Row::Ring(row)));
            let rows = self.lanes.get_disjoint_mut([new..new + cells.len(), above..above + cells.len()]);
            let [new, above] = rows.expect("a ring has at least two rows");
            let weights = match &ring.weights {
                Weights::States => cells,
                Weights::Bytes(lookup) => {
                    lookup.map(simd, cells, self.bytes);
                    &self.bytes[..cells.len()]
                }
                Weights::Wide(weights) => {
                    for ((new, &above), &s) in new.iter_mut().zip(&*above).zip(cells) {
                        let weight = T::wrap(weights[usize::from(s)]);
                        *new = if ring.running { above.plus(weight) } else { weight };
                    }
                    continue;
                }
            };
            if ring.running {
                for ((new, &above), &weight) in new.iter_mut().zip(&*above).zip(weights) {
                    *new = above.plus(weight.into());
                }
            } else {
                for (new, &weight) in new.iter_mut().zip(weights) {
                    *new = weight.into();
                }
            }
        }
        self.oldest = if self.oldest == newest { 0 } else { self.oldest + 1 };
    }

    /// The sums for `cells`, which are the row in the middle of the rings: a row for each slot.
    #[inline(always)]
    pub fn sums<S: Simd>(&mut self, simd: S, cells: &[u8]) -> &[T] {
        let adding = self.adding;
        let spare = self.spare_row();
        let first_slot = spare + self.pitch;
        for (i, slot) in adding.slots.iter().enumerate() {
            let out = first_slot + i * self.pitch;
            match slot.method {
                Method::Sum { ring } => self.sum(simd, ring, out),
                Method::Pick(ref counters) => {
                    slot.targets.map(simd, cells, self.bytes);
                    self.pick(simd, counters, out);
                }
                Method::Compare { ring } => {
                    slot.targets.map(simd, cells, self.bytes);
                    for (lane, &target) in self.lanes[spare..][..self.len].iter_mut().zip(&*self.bytes) {
                        *lane = target.into();
                    }
                    self.locate(ring, &adding.plain);
                    self.add_up::<S, true>(simd, Pass { out, len: self.len, offset: adding.rings[ring].offset });
                }
            }
        }
        &self.lanes[first_slot..]
    }

    /// Sums each counter's ring, and keeps it for the cells whose target, in `bytes`, it counts.
    #[inline(always)]
    fn pick<S: Simd>(&mut self, simd: S, counters: &[Counter], out: usize) {
        let spare = self.spare_row();
        for (nth, &Counter { target, ring }) in counters.iter().enumerate() {
            self.sum(simd, ring, spare);
            let (before, slot) = self.lanes.split_at_mut(out);
            for ((out, &sum), &own_target) in slot[..self.len].iter_mut().zip(&before[spare..]).zip(&*self.bytes) {
                // The first is kept for all, so that a cell which counts nothing gets a sum that is in range.
                *out = if (own_target == target) | (nth == 0) { sum } else { *out };
            }
        }
    }

    #[inline(always)]
    fn sum<S: Simd>(&mut self, simd: S, ring: usize, out: usize) {
        let Adding { stages, rings, radius, .. } = self.adding;
        for (stage, addends) in stages.stages.iter().enumerate() {
            self.locate(ring, addends);
            let pass = if stage + 1 == stages.stages.len() {
                Pass { out, len: self.len, offset: rings[ring].offset }
            } else {
                // Later stages read this one shifted, so it covers the halo too.
                Pass { out: self.start(ring, Row::Stage(stage)), len: self.len + 2 * radius, offset: 0 }
            };
            self.add_up::<S, false>(simd, pass);
        }
    }

    #[inline(always)]
    fn locate(&mut self, ring: usize, addends: &[Addend]) {
        self.located.clear();
        for addend in addends {
            self.located.push(Located { at: self.start(ring, addend.row) + addend.dx, times: addend.times });
        }
    }

    /// Adds up the located addends. With `COMPARE`, an addend is 1 where it equals the spare row, and else 0.
    #[inline(always)]
    fn add_up<S: Simd, const COMPARE: bool>(&mut self, simd: S, pass: Pass) {
        // Rows are a little longer than a power of two, by their halo, so the rest goes in smaller steps. Comparing
        // holds the targets in registers too, and has no room for the larger ones.
        let bulk = if COMPARE { 0 } else { pass.len - pass.len % (UNROLL * T::Vector::<S>::LEN) };
        self.add_up_part::<S, COMPARE, UNROLL>(simd, pass, 0..bulk);
        self.add_up_part::<S, COMPARE, 2>(simd, pass, bulk..pass.len);
    }

    #[inline(always)]
    fn add_up_part<S: Simd, const COMPARE: bool, const VECTORS: usize>(
        &mut self,
        simd: S,
        pass: Pass,
        part: Range<usize>,
    ) {
        let width = T::Vector::<S>::LEN;
        let targets_row = if COMPARE { self.spare_row() } else { 0 };
        let splat = inlined!(|value: i64| T::Vector::<S>::splat(simd, T::wrap(value)));
        for x in part.step_by(VECTORS * width) {
            let load = inlined!(|row: usize| {
                let lanes = &self.lanes[row + x..][..VECTORS * width];
                let mut vectors = [splat(0); VECTORS];
                for (i, vector) in vectors.iter_mut().enumerate() {
                    *vector = T::Vector::<S>::from_slice(simd, &lanes[i * width..][..width]);
                }
                vectors
            });
            let mut sums = [splat(pass.offset); VECTORS];
            let targets = load(targets_row);
            for &Located { at, times } in self.located.iter() {
                // The choice is made outside the loops, so that each load is an operand of its addition.
                if COMPARE {
                    for ((sum, value), target) in sums.iter_mut().zip(load(at)).zip(targets) {
                        *sum = value.simd_eq(target).select(*sum + splat(times), *sum);
                    }
                } else if times == 1 {
                    for (sum, value) in sums.iter_mut().zip(load(at)) {
                        *sum += value;
                    }
                } else if times == -1 {
                    for (sum, value) in sums.iter_mut().zip(load(at)) {
                        *sum -= value;
                    }
                } else {
                    for (sum, value) in sums.iter_mut().zip(load(at)) {
                        *sum += value * splat(times);
                    }
                }
            }
            for (sum, lanes) in sums.iter().zip(self.lanes[pass.out + x..][..VECTORS * width].chunks_exact_mut(width)) {
                sum.store_slice(lanes);
            }
        }
    }
}
