//! Two states and radius 1, at one bit a cell: every bit of a vector is a cell, and the rule is Boolean logic.
//!
//! Where only the number of live neighbours matters, carry-save adders count each 3 x 3 block, and a polynomial
//! over the count's bits gives the next state. Its coefficients are data, so all such rules are equally fast. The
//! kernel walks down a strip one vector wide, and keeps the sums of the rows above in registers. Any other rule
//! becomes a `Circuit`.

use super::circuit::Circuit;
use super::{Band, differs, own_cells};
use crate::layout::{Buffer, Layout};
use crate::rule::Rule;
use fearless_simd::{Level, dispatch, prelude::*, u16x16, u64x4};
use std::cell::RefCell;

/// Each zone costs a whole pass, so past this many the general kernel is quicker.
const MAX_ZONES: u8 = 8;

#[derive(Clone)]
pub(crate) enum Logic {
    Adder(Box<Polynomial>),
    Circuit(Circuit),
}

/// Coefficients over GF(2), each all ones or all zeros. The first 16 are indexed by the cell (bit 0) and the low three
/// bits of its block's count. The last three correct for counts of 8 and 9.
#[derive(Clone)]
pub(crate) struct Polynomial([u64; 19]);

impl Logic {
    pub fn for_zones(rule: &Rule, make: fn(&[u8; 512]) -> Option<Self>) -> Option<Vec<Self>> {
        (rule.max_state == 1 && rule.max_zone < MAX_ZONES).then_some(())?;
        (0..=rule.max_zone).map(|zone| make(&rule.truth_table(zone)?)).collect()
    }

    pub fn adder(table: &[u8; 512]) -> Option<Self> {
        let key = |block: usize| 2 * block.count_ones() as usize + (block >> 4 & 1);
        let mut next = [0; 20];
        (0..512).for_each(|block| next[key(block)] = table[block]);
        (0..512).all(|block| next[key(block)] == table[block]).then_some(())?;
        let mut terms = [0; 19];
        terms[..16].copy_from_slice(&next[..16]);
        for bit in [1, 2, 4, 8] {
            (0..16).filter(|i| i & bit != 0).for_each(|i| terms[i] ^= terms[i ^ bit]);
        }
        let [dead_8, live_8, live_9] = [0, 1, 3].map(|i| next[16 + i] ^ next[i]);
        terms[16..].copy_from_slice(&[dead_8, dead_8 ^ live_8, live_8 ^ live_9]);
        Some(Self::Adder(Polynomial(terms.map(|term| u64::from(term).wrapping_neg())).into()))
    }

    pub fn circuit(table: &[u8; 512]) -> Option<Self> {
        Some(Self::Circuit(Circuit::new(table)))
    }

    /// Steps a 16 x 16 square, one row in each `u16`. Its outermost cells go wrong, a ring in each generation.
    pub fn step_square(&self, level: Level, rows: [u16; 16], generations: usize) -> [u16; 16] {
        dispatch!(level, simd => {
            let mut cells = u16x16::from_slice(simd, &rows);
            for _ in 0..generations {
                let up = cells.slide::<15>(cells);
                let down = cells.slide::<1>(cells);
                let [top, middle, bottom] = [[up << 1, up, up >> 1], [cells << 1, cells, cells >> 1], [down << 1, down, down >> 1]];
                cells = match self {
                    Self::Adder(polynomial) => {
                        let term = inlined!(|i: usize| u64x4::splat(simd, polynomial.0[i]).bitcast());
                        next(term, cells, [add(top), add(middle), add(bottom)])
                    }
                    Self::Circuit(circuit) => circuit.one(simd, [top, middle, bottom]),
                };
            }
            cells.to_array()
        })
    }
}

/// A full adder: the low and the high bit of three bits' sum.
#[inline(always)]
fn add<S: Simd, V: SimdInt<S>>([a, b, c]: [V; 3]) -> [V; 2] {
    [a ^ b ^ c, (a & b) | ((a ^ b) & c)]
}

/// The next state of `cell`, from the sums of its block's three rows.
#[inline(always)]
fn next<S: Simd, V: SimdInt<S>>(term: impl Fn(usize) -> V, cell: V, [top, middle, bottom]: [[V; 2]; 3]) -> V {
    let [one, carry] = add([top[0], middle[0], bottom[0]]);
    let [twos, fours] = add([top[1], middle[1], bottom[1]]);
    let two = carry ^ twos;
    let carry = carry & twos;
    let four = carry ^ fours;
    let eight = carry & fours;
    // Horner's scheme, one variable at a time.
    let by_cell = inlined!(|i: usize| term(i) ^ (cell & term(i + 1)));
    let by_one = inlined!(|i: usize| by_cell(i) ^ (one & by_cell(i + 2)));
    let by_two = inlined!(|i: usize| by_one(i) ^ (two & by_one(i + 4)));
    by_two(0) ^ (four & by_two(8)) ^ (eight & (by_cell(16) ^ (one & term(18))))
}

/// The cells to the west, the cells themselves and those to the east, for the vector at `words[at]`.
#[inline(always)]
pub(super) fn across<S: Simd>(simd: S, words: &[u64], at: usize) -> [S::u64s; 3] {
    let len = S::u64s::LEN;
    let window = &words[at - 1..at + len + 1];
    let before = S::u64s::from_slice(simd, &window[..len]);
    let cells = S::u64s::from_slice(simd, &window[1..len + 1]);
    let after = S::u64s::from_slice(simd, &window[2..]);
    [(cells << 1) | (before >> 63), cells, (cells >> 1) | (after << 63)]
}

#[inline(always)]
fn count_and_step<S: Simd>(simd: S, polynomial: &Polynomial, layout: &Layout, src: &[u64], dst: &mut [u64]) -> bool {
    let Layout { pad, words, stride, .. } = *layout;
    let mut terms = [S::u64s::splat(simd, 0); 19];
    for (term, &bits) in terms.iter_mut().zip(&polynomial.0) {
        *term = S::u64s::splat(simd, bits);
    }
    let term = inlined!(|i: usize| terms[i]);
    let tail = layout.tail();
    let mut changed = S::u64s::splat(simd, 0);
    for word in (0..words).step_by(S::u64s::LEN) {
        let mut at = pad + word;
        let middle = across(simd, src, at + stride);
        let mut cells = middle[1];
        let mut sums = [add(across(simd, src, at)), add(middle)];
        let mut flipped = S::u64s::splat(simd, 0);
        while at < dst.len() {
            let below = across(simd, src, at + 2 * stride);
            let sum = add(below);
            let new = next(term, cells, [sums[0], sums[1], sum]);
            new.store_slice(&mut dst[at..at + S::u64s::LEN]);
            flipped |= new ^ cells;
            cells = below[1];
            sums = [sums[1], sum];
            at = at + stride;
        }
        changed |= flipped & own_cells(simd, layout, &tail, word);
    }
    changed.simd_eq(0).any_false()
}

fn step_zone(level: Level, logic: &Logic, layout: &Layout, src: &[u64], dst: &mut [u64]) -> bool {
    match logic {
        Logic::Adder(polynomial) => dispatch!(level, simd => count_and_step(simd, polynomial, layout, src, dst)),
        Logic::Circuit(circuit) => dispatch!(level, simd => circuit.step(simd, layout, src, dst)),
    }
}

pub(super) fn step(level: Level, zones: &[Logic], band: Band) -> bool {
    thread_local!(static OTHER: RefCell<Buffer> = RefCell::default());
    let changed = step_zone(level, &zones[0], band.layout, band.src, band.dst);
    if band.zones.is_empty() {
        return changed;
    }
    for (logic, mask) in zones[1..].iter().zip(band.zones) {
        let mask = &mask[band.y as usize * band.layout.stride..][..band.dst.len()];
        if mask.iter().any(|&word| word != 0) {
            OTHER.with_borrow_mut(|other| {
                let other = other.reserve(mask.len(), band.layout.pad);
                step_zone(level, logic, band.layout, band.src, other);
                dispatch!(level, _simd => {
                    for ((cells, other), mask) in band.dst.iter_mut().zip(&*other).zip(mask) {
                        *cells ^= (*cells ^ other) & mask;
                    }
                });
            });
        }
    }
    differs(&band)
}
