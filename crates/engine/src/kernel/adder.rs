//! Two states and radius 1, where only the number of live neighbours matters. Every bit of a vector is a cell.
//!
//! Carry-save adders count each 3 x 3 block, and a polynomial over the count's bits gives the next state. Its
//! coefficients are data, so all such rules are equally fast. The kernel walks down a strip one vector wide, and keeps
//! the sums of the rows above in registers.

use super::band::{across, own_cells};
use crate::layout::Layout;
use fearless_simd::{prelude::*, u16x16, u64x4};

/// Coefficients over GF(2), each all ones or all zeros. The first 16 are indexed by the variables that they multiply:
/// the cell (bit 0) and the low three bits of its block's count. The last three correct for counts of 8 and 9.
#[derive(Clone)]
pub(crate) struct Polynomial([u64; 19]);

impl Polynomial {
    /// For a truth table, if it depends on nothing but the cell and the count.
    pub fn new(truth: &[u8; 512]) -> Option<Self> {
        let key = |block: usize| 2 * block.count_ones() as usize + (block >> 4 & 1);
        let mut next = [0; 20];
        for block in 0..512 {
            next[key(block)] = truth[block];
        }
        if (0..512).any(|block| next[key(block)] != truth[block]) {
            return None;
        }
        // The Möbius transform turns a function's values into its coefficients, one variable at a time.
        let mut terms = [0; 19];
        terms[..16].copy_from_slice(&next[..16]);
        for variable in [1, 2, 4, 8] {
            for i in (0..16).filter(|i| i & variable != 0) {
                terms[i] ^= terms[i ^ variable];
            }
        }
        // Their low three bits make counts of 8 and 9 look like 0 and 1. A dead cell's block never counts 9.
        let [dead_8, live_8, live_9] = [0, 1, 3].map(|i| next[16 + i] ^ next[i]);
        terms[16..].copy_from_slice(&[dead_8, dead_8 ^ live_8, live_8 ^ live_9]);
        Some(Self(terms.map(|term| u64::from(term).wrapping_neg())))
    }

    /// Steps one small vector, whose block is given row by row.
    #[inline(always)]
    pub fn one<S: Simd>(&self, simd: S, [top, middle, bottom]: [[u16x16<S>; 3]; 3]) -> u16x16<S> {
        let term = inlined!(|i: usize| u64x4::splat(simd, self.0[i]).bitcast());
        next(term, middle[1], [add(top), add(middle), add(bottom)])
    }

    #[inline(always)]
    pub fn step<S: Simd>(&self, simd: S, layout: &Layout, src: &[u64], dst: &mut [u64]) -> bool {
        let Layout { pad, words, stride, .. } = *layout;
        let mut terms = [S::u64s::splat(simd, 0); 19];
        for (term, &bits) in terms.iter_mut().zip(&self.0) {
            *term = S::u64s::splat(simd, bits);
        }
        let term = inlined!(|i: usize| terms[i]);
        let tail = layout.tail();
        let mut changed = S::u64s::splat(simd, 0);
        for word in (0..words).step_by(S::u64s::LEN) {
            let mut at = pad + word;
            let middle = across(simd, src, at + stride);
            let mut cells = middle[1];
            let mut sum_above = add(across(simd, src, at));
            let mut sum_here = add(middle);
            let mut flipped = S::u64s::splat(simd, 0);
            while at < dst.len() {
                let below = across(simd, src, at + 2 * stride);
                let sum_below = add(below);
                let new = next(term, cells, [sum_above, sum_here, sum_below]);
                new.store_slice(&mut dst[at..at + S::u64s::LEN]);
                flipped |= new ^ cells;
                cells = below[1];
                sum_above = sum_here;
                sum_here = sum_below;
                at += stride;
            }
            changed |= flipped & own_cells(simd, layout, &tail, word);
        }
        changed.simd_eq(0).any_false()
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
    let [one, carry_to_two] = add([top[0], middle[0], bottom[0]]);
    let [twos, fours] = add([top[1], middle[1], bottom[1]]);
    let two = carry_to_two ^ twos;
    let carry_to_four = carry_to_two & twos;
    let four = carry_to_four ^ fours;
    let eight = carry_to_four & fours;
    // Horner's scheme, one variable at a time.
    let by_cell = inlined!(|i: usize| term(i) ^ (cell & term(i + 1)));
    let by_one = inlined!(|i: usize| by_cell(i) ^ (one & by_cell(i + 2)));
    let by_two = inlined!(|i: usize| by_one(i) ^ (two & by_one(i + 4)));
    by_two(0) ^ (four & by_two(8)) ^ (eight & (by_cell(16) ^ (one & term(18))))
}
