//! Radius 1 and one small sum, at one byte a cell, in a single pass.
//!
//! The kernel walks down a strip one vector wide. It weighs each row's cells by a byte shuffle, keeps the rows' sums
//! in registers, and finds the next state by further shuffles in the compact table.

use super::compact::Compact;
use super::lookup::Lookup;
use super::{Band, own_cells};
use crate::Neighbourhood;
use crate::layout::Layout;
use crate::rule::{Digit, Rule};
use fearless_simd::{Level, dispatch, prelude::*};

pub(super) struct Shuffle {
    weights: Lookup,
    compact: Compact,
    /// Whether the NW and SE corners count, and whether the NE and SW ones do.
    diagonals: (bool, bool),
}

impl Shuffle {
    pub fn new(rule: &Rule) -> Option<Self> {
        (rule.max_state > 1 && rule.max_zone == 0 && !rule.has_chance() && rule.stencil.radius == 1).then_some(())?;
        let shapes = [
            (Neighbourhood::Moore, (true, true)),
            (Neighbourhood::Hex, (true, false)),
            (Neighbourhood::VonNeumann, (false, false)),
        ];
        let diagonals = shapes.iter().find(|shape| rule.stencil.is(&shape.0))?.1;
        let digit = match rule.all_digits()[..] {
            [] => Digit::Count(1),
            [digit] => digit,
            _ => return None,
        };
        let sizes = [rule.states(), rule.scale(digit).size as usize];
        let compact = Compact::new(&sizes, |inputs| rule.entry(0, inputs[0] as u8, |_| inputs[1]) as u8)?;
        Some(Self { weights: rule.unit_weights(digit).0.iter().map(|&unit| unit as u8).collect(), compact, diagonals })
    }

    pub fn step(&self, level: Level, band: Band) -> bool {
        dispatch!(level, simd => self.choose(simd, band))
    }

    #[inline(always)]
    fn choose<S: Simd>(&self, simd: S, band: Band) -> bool {
        let quick = self.weights.len <= Lookup::quick_len::<S>();
        match self.diagonals {
            (true, true) if quick => self.walk::<S, true, true, true>(simd, band),
            (true, true) => self.walk::<S, true, true, false>(simd, band),
            (true, false) => self.walk::<S, true, false, false>(simd, band),
            _ => self.walk::<S, false, false, false>(simd, band),
        }
    }

    /// `QUICK` says that a table over the states takes one instruction.
    #[inline(always)]
    fn walk<S: Simd, const NW: bool, const NE: bool, const QUICK: bool>(&self, simd: S, band: Band) -> bool {
        let Layout { pad, words, stride, .. } = *band.layout;
        let len = S::u8s::LEN;
        let stride = stride * 8;
        let tail = band.layout.tail();
        let (src, dst): (&[u8], &mut [u8]) = (bytemuck::cast_slice(band.src), bytemuck::cast_slice_mut(band.dst));
        let Compact { classes, table, keep } = &self.compact;
        let states = &classes[0];
        let sums = &classes[1];
        let zero = S::u8s::splat(simd, 0);
        let by_state =
            inlined!(|table: &Lookup, cells| if QUICK { table.get_quick(simd, cells) } else { table.get(simd, cells) });
        // A row's cells, and what it adds to the row below it, to its own, and to the row above.
        let row = inlined!(|at: usize| {
            let window = &src[at - 1..at + len + 1];
            let cells = S::u8s::from_slice(simd, &window[1..len + 1]);
            let west = by_state(&self.weights, S::u8s::from_slice(simd, &window[..len]));
            let east = by_state(&self.weights, S::u8s::from_slice(simd, &window[2..]));
            let centre = by_state(&self.weights, cells);
            let sides = west + east;
            match (NW, NE) {
                (true, true) => [cells, centre + sides, sides, centre + sides],
                (true, false) => [cells, centre + west, sides, centre + east],
                _ => [cells, centre, sides, centre],
            }
        });
        let mut changed = zero;
        for word in (0..words).step_by(len / 8) {
            let mut at = (pad + word) * 8;
            let top = row(at);
            let middle = row(at + stride);
            let mut cells = middle[0];
            let mut so_far = top[1] + middle[2];
            let mut above = middle[1];
            let mut flipped = zero;
            while at < dst.len() {
                let below = row(at + 2 * stride);
                let index = by_state(states, cells) + sums.get(simd, so_far + below[3]);
                let new = table.get(simd, index) + (cells & *keep);
                new.store_slice(&mut dst[at..at + len]);
                flipped |= new ^ cells;
                cells = below[0];
                so_far = above + below[2];
                above = below[1];
                at = at + stride;
            }
            changed |= flipped & own_cells(simd, band.layout, &tail, word).to_bytes();
        }
        changed.simd_eq(0).any_false()
    }
}
