//! Radius 1 and one small sum, at one byte a cell, in a single pass.
//!
//! The kernel walks down a strip one vector wide. It weighs each row's cells by a byte shuffle, keeps the rows' sums
//! in registers, and finds the next state by further shuffles in the compact table.

use super::band::{Band, own_cells};
use super::compact::Compact;
use super::lookup::Lookup;
use crate::inputs::Digit;
use crate::layout::Layout;
use crate::neighbourhood::Neighbourhood;
use crate::table::Table;
use fearless_simd::{Level, dispatch, prelude::*};

pub(super) struct Shuffle {
    weights: Lookup,
    compact: Compact,
    shape: Neighbourhood,
}

/// One row's cells, and what they add to the sums of the row above, their own, and the row below.
#[derive(Clone, Copy)]
struct Row<V> {
    cells: V,
    to_above: V,
    to_own: V,
    to_below: V,
}

impl Shuffle {
    pub fn new(table: &Table) -> Option<Self> {
        if table.frame.max_state == 1
            || table.frame.max_zone > 0
            || table.has_chance()
            || table.frame.stencil.radius > 1
        {
            return None;
        }
        let shape = table.frame.stencil.named()?;
        let digit = match table.all_digits()[..] {
            [] => Digit::Count(1),
            [digit] => digit,
            _ => return None,
        };
        let sizes = [table.states(), table.scale(digit).size as usize];
        let compact = Compact::new(&sizes, |inputs| table.entry(0, inputs[0] as u8, |_| inputs[1]) as u8)?;
        let weights = table.units(digit).weights.iter().map(|&weight| weight as u8).collect();
        Some(Self { weights, compact, shape })
    }

    pub fn step(&self, level: Level, band: Band) -> bool {
        dispatch!(level, simd => self.choose(simd, band))
    }

    #[inline(always)]
    fn choose<S: Simd>(&self, simd: S, band: Band) -> bool {
        let quick = self.weights.len <= Lookup::quick_len::<S>();
        match self.shape {
            Neighbourhood::Moore if quick => self.walk::<S, true, true, true>(simd, band),
            Neighbourhood::Moore => self.walk::<S, true, true, false>(simd, band),
            Neighbourhood::Hex => self.walk::<S, true, false, false>(simd, band),
            _ => self.walk::<S, false, false, false>(simd, band),
        }
    }

    /// `NW` says that the north-west and south-east corners count, and `NE` that the other two do. `QUICK` says that
    /// a table over the states takes one instruction.
    #[inline(always)]
    fn walk<S: Simd, const NW: bool, const NE: bool, const QUICK: bool>(&self, simd: S, band: Band) -> bool {
        let Layout { pad, words, stride, .. } = *band.layout;
        let len = S::u8s::LEN;
        let stride = stride * 8;
        let tail = band.layout.tail();
        let src: &[u8] = bytemuck::cast_slice(band.src);
        let dst: &mut [u8] = bytemuck::cast_slice_mut(band.dst);
        let Compact { classes, table, keep } = &self.compact;
        let states = &classes[0];
        let sums = &classes[1];
        let zero = S::u8s::splat(simd, 0);
        let by_state =
            inlined!(|table: &Lookup, cells| if QUICK { table.get_quick(simd, cells) } else { table.get(simd, cells) });
        let row = inlined!(|at: usize| {
            let window = &src[at - 1..at + len + 1];
            let cells = S::u8s::from_slice(simd, &window[1..len + 1]);
            let west = by_state(&self.weights, S::u8s::from_slice(simd, &window[..len]));
            let east = by_state(&self.weights, S::u8s::from_slice(simd, &window[2..]));
            let centre = by_state(&self.weights, cells);
            let sides = west + east;
            let (to_above, to_below) = match (NW, NE) {
                (true, true) => (centre + sides, centre + sides),
                (true, false) => (centre + east, centre + west),
                _ => (centre, centre),
            };
            Row { cells, to_above, to_own: sides, to_below }
        });
        let mut changed = zero;
        for word in (0..words).step_by(len / 8) {
            let mut at = (pad + word) * 8;
            let mut here = row(at + stride);
            let mut sum_so_far = row(at).to_below + here.to_own;
            let mut flipped = zero;
            while at < dst.len() {
                let below = row(at + 2 * stride);
                let index = by_state(states, here.cells) + sums.get(simd, sum_so_far + below.to_above);
                let new = table.get(simd, index) + (here.cells & *keep);
                new.store_slice(&mut dst[at..at + len]);
                flipped |= new ^ here.cells;
                sum_so_far = here.to_below + below.to_own;
                here = below;
                at += stride;
            }
            changed |= flipped & own_cells(simd, band.layout, &tail, word).to_bytes();
        }
        changed.simd_eq(0).any_false()
    }
}
