//! Radius 1 and one small sum, at one byte a cell, in a single pass.
//!
//! The kernel walks down a strip one vector wide. It weighs each row's cells by a byte shuffle, keeps the rows' sums
//! in registers, and finds the next state by further shuffles in the compact table. Any draws are a second pass.

use super::band::{Band, own_cells};
use super::compact::{Compact, code, has_codes};
use super::lookup::Lookup;
use super::lottery::{Lotteries, Room};
use crate::chance::RowDraws;
use crate::inputs::Digit;
use crate::layout::Layout;
use crate::neighbourhood::Neighbourhood;
use crate::table::Table;
use fearless_simd::{Level, dispatch, prelude::*};
use std::sync::Arc;

/// Which look-ups are known to take one instruction.
const NONE: u8 = 0;
const BY_STATE: u8 = 1;
const ALL: u8 = 2;

pub(super) struct Shuffle {
    weights: Lookup,
    compact: Compact,
    shape: Neighbourhood,
    lotteries: Option<Lotteries>,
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
    pub fn new(table: &Arc<Table>) -> Option<Self> {
        if table.frame.max_state == 1 || table.frame.max_zone > 0 || !has_codes(table) || table.frame.stencil.radius > 1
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
        let compact = Compact::new(&sizes, |inputs| code(table, table.entry(0, inputs[0] as u8, |_| inputs[1])))?;
        let weights = table.units(digit).weights.iter().map(|&weight| weight as u8).collect();
        Some(Self { weights, compact, shape, lotteries: table.has_chance().then(|| Lotteries::new(table)) })
    }

    pub fn step(&self, level: Level, band: Band) -> bool {
        let has_changed = dispatch!(level, simd => self.choose(simd, Band { dst: band.dst, ..band }));
        let Some(lotteries) = &self.lotteries else { return has_changed };
        let Layout { pad, words, stride, .. } = *band.layout;
        let room = &mut Room::default();
        dispatch!(level, simd => {
            for (y, row) in (band.y..).zip(band.dst.chunks_mut(stride)) {
                let draws = RowDraws::new(band.seed, band.generation, y);
                lotteries.settle(simd, bytemuck::cast_slice_mut(&mut row[pad..][..words]), draws, band.x as u32, room);
            }
        });
        has_changed
    }

    #[inline(always)]
    fn choose<S: Simd>(&self, simd: S, band: Band) -> bool {
        let is_quick = |table: &Lookup| table.len <= Lookup::quick_len::<S>();
        let by_state = is_quick(&self.weights);
        let all = by_state && is_quick(&self.compact.classes[1]) && is_quick(&self.compact.table);
        match self.shape {
            Neighbourhood::Moore if all => self.walk::<S, true, true, ALL>(simd, band),
            Neighbourhood::Moore if by_state => self.walk::<S, true, true, BY_STATE>(simd, band),
            Neighbourhood::Moore => self.walk::<S, true, true, NONE>(simd, band),
            Neighbourhood::Hex => self.walk::<S, true, false, NONE>(simd, band),
            _ if all => self.walk::<S, false, false, ALL>(simd, band),
            _ => self.walk::<S, false, false, NONE>(simd, band),
        }
    }

    /// `NW` says that the north-west and south-east corners count, and `NE` that the other two do.
    #[inline(always)]
    fn walk<S: Simd, const NW: bool, const NE: bool, const QUICK: u8>(&self, simd: S, band: Band) -> bool {
        let Layout { pad, words, stride, .. } = *band.layout;
        let len = S::u8s::LEN;
        let stride = stride * 8;
        let tail = band.layout.tail();
        let src: &[u8] = bytemuck::cast_slice(band.src);
        let dst: &mut [u8] = bytemuck::cast_slice_mut(band.dst);
        // The compiler knows that no store can change a copy, and so keeps it in a register.
        let Compact { classes, table, keep } = &self.compact;
        let [weights, states, sums, table] = &[self.weights, classes[0], classes[1], *table];
        let keep = *keep;
        let zero = S::u8s::splat(simd, 0);
        let get = inlined!(|is_quick: bool, table: &Lookup, index| {
            if is_quick { table.get_quick(simd, index) } else { table.get(simd, index) }
        });
        let by_state = inlined!(|table: &Lookup, cells| get(QUICK >= BY_STATE, table, cells));
        let row = inlined!(|at: usize| {
            let window = &src[at - 1..at + len + 1];
            let cells = S::u8s::from_slice(simd, &window[1..len + 1]);
            let west = by_state(weights, S::u8s::from_slice(simd, &window[..len]));
            let east = by_state(weights, S::u8s::from_slice(simd, &window[2..]));
            let centre = by_state(weights, cells);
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
                let index = by_state(states, here.cells) + get(QUICK == ALL, sums, sum_so_far + below.to_above);
                let new = get(QUICK == ALL, table, index) + (here.cells & keep);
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
