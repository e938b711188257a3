//! Everything random. Users keep their seeds, so no number that comes from here may ever change.

use crate::formula::DRAW_BITS;
use crate::simd::best_level;
use fearless_simd::dispatch;
use serde::{Deserialize, Serialize};

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// The finaliser of SplitMix64.
pub(crate) fn mix(mut z: u64) -> u64 {
    z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

pub(crate) fn absorb(key: u64, word: u64) -> u64 {
    mix(key.wrapping_add(GOLDEN) ^ word)
}

/// What a seed is being used for. Each use has numbers of its own.
#[derive(Clone, Copy)]
pub enum Stream {
    Step = 0,
    Start = 1,
    Soup = 2,
    Scatter = 3,
    Organisms = 4,
    Tools = 5,
    Blocks = 6,
    Search = 7,
}

fn key(seed: u64, stream: Stream, a: u64, b: u64) -> u64 {
    [seed, stream as u64, a, b].into_iter().fold(0, absorb)
}

/// The draws of one row in one generation.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RowDraws(u64);

impl RowDraws {
    pub fn new(seed: u64, generation: u64, y: i64) -> Self {
        Self(key(seed, Stream::Step, generation, y as u64))
    }

    /// Those of the blocks whose top row is `y`. A block's place in the row is half of its left x, rounded down.
    pub fn of_blocks(seed: u64, generation: u64, y: i64) -> Self {
        Self(key(seed, Stream::Blocks, generation, y as u64))
    }

    /// The draw that a cell makes after `nth` others in one generation, where each call has its own.
    #[inline(always)]
    pub fn nth(self, x: u32, nth: u32) -> u32 {
        let salt = nth.wrapping_mul((GOLDEN >> 32) as u32);
        self.salted(x, salt) >> (32 - DRAW_BITS)
    }

    /// The one draw of a cell under a table.
    #[inline(always)]
    pub fn at(self, x: u32) -> u32 {
        self.salted(x, 0)
    }

    /// Only 32-bit operations, so that a row of draws vectorises.
    #[inline(always)]
    fn salted(self, x: u32, salt: u32) -> u32 {
        let h = later_rounds(first_round(x.wrapping_add(self.0 as u32)) ^ (self.0 >> 32) as u32 ^ salt);
        h ^ (h >> 14)
    }

    /// The top byte of each of `len` cells' one draw, from `x` on. They lie somewhere in `room`, which is a group longer.
    ///
    /// It works in groups whose inputs to the hash differ only in their lowest bits. The first round is then one product
    /// for the whole group, plus a product for each cell that is the same in group after group.
    #[inline(always)]
    pub fn top_bytes(self, x: u32, len: usize, room: &mut [[u8; DRAW_GROUP]]) -> &[u8] {
        const LOW_BITS: u32 = DRAW_GROUP as u32 - 1;
        let start = x.wrapping_add(self.0 as u32);
        let skipped = (start & LOW_BITS) as usize;
        let mut low_products = [[0; DRAW_GROUP / 4]; 4];
        let groups = (skipped + len).div_ceil(DRAW_GROUP);
        for (number, group) in room[..groups].iter_mut().enumerate() {
            let first = (start & !LOW_BITS).wrapping_add((number * DRAW_GROUP) as u32);
            let folded = first ^ (first >> FIRST_SHIFT);
            if number == 0 || first.is_multiple_of(1 << FIRST_SHIFT) {
                for (byte, products) in low_products.iter_mut().enumerate() {
                    for (word, product) in products.iter_mut().enumerate() {
                        let low = (4 * word + byte) as u32 ^ (folded & LOW_BITS);
                        *product = low.wrapping_mul(FIRST_FACTOR);
                    }
                }
            }
            let high_product = (folded & !LOW_BITS).wrapping_mul(FIRST_FACTOR);
            // Each word is put together where it lies, so that no vector has to be narrowed.
            let mut words = [0u32; DRAW_GROUP / 4];
            for (byte, low_products) in low_products.iter().enumerate() {
                for (word, &low_product) in words.iter_mut().zip(low_products) {
                    let top = later_rounds(high_product.wrapping_add(low_product) ^ (self.0 >> 32) as u32) >> 24;
                    *word |= (top << (8 * byte)).to_le();
                }
            }
            *group = bytemuck::cast(words);
        }
        &room.as_flattened()[skipped..][..len]
    }
}

/// Cells whose draws `top_bytes` works out together.
pub(crate) const DRAW_GROUP: usize = 64;

// The hash of a draw is Chris Wellons's `triple32`, with more of the key let in after its first round.
const FIRST_SHIFT: u32 = 17;
const FIRST_FACTOR: u32 = 0xed5a_d4bb;

#[inline(always)]
fn first_round(h: u32) -> u32 {
    (h ^ (h >> FIRST_SHIFT)).wrapping_mul(FIRST_FACTOR)
}

/// But for the last shift, which leaves the top byte as it is.
#[inline(always)]
fn later_rounds(h: u32) -> u32 {
    let h = (h ^ (h >> 11)).wrapping_mul(0xac4c_1b51);
    (h ^ (h >> 15)).wrapping_mul(0x3184_8bab)
}

/// Fills row `y` of a soup: each cell is non-zero with probability `density`, evenly among the states.
pub(crate) fn soup_row(seed: u64, y: i64, density: f64, max_state: u8, row: &mut [u8]) {
    let draws = RowDraws(key(seed, Stream::Soup, 0, y as u64));
    let picks = RowDraws(key(seed, Stream::Soup, 1, y as u64));
    let threshold = (density * 2f64.powi(31)).round() as u32;
    dispatch!(best_level(), _simd => {
        for (x, cell) in row.iter_mut().enumerate() {
            let state = 1 + (((picks.at(x as u32) >> 8) * u32::from(max_state)) >> 24) as u8;
            *cell = if draws.at(x as u32) >> 1 < threshold { state } else { 0 };
        }
    });
}

/// A SplitMix64 sequence, for what is drawn in a fixed order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64, stream: Stream, a: u64, b: u64) -> Self {
        Self(key(seed, stream, a, b))
    }

    pub fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN);
        mix(self.0)
    }

    /// A number in `0.0..1.0`.
    pub fn unit(&mut self) -> f64 {
        (self.word() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn chance(&mut self, p: f64) -> bool {
        self.unit() < p
    }

    /// An integer in `low..=high`.
    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        let span = u128::from(high.abs_diff(low)) + 1;
        low.wrapping_add(((u128::from(self.word()) * span) >> 64) as i64)
    }

    /// An index into something of `len` items, of which there is at least one.
    pub fn index(&mut self, len: usize) -> usize {
        self.between(0, len as i64 - 1) as usize
    }
}

/// The hash's input passes a multiple of 2^17, where the products of the low bits change, and 2^32.
#[test]
fn top_bytes_are_those_of_the_draws() {
    for seed in 0..200 {
        let draws = RowDraws::new(seed, 0, 0);
        let first_input = [1u32 << FIRST_SHIFT, 0, 12345][seed as usize % 3].wrapping_sub(seed as u32);
        let x = first_input.wrapping_sub(draws.0 as u32);
        let expected: Vec<u8> = (0..256).map(|i| draws.at(x.wrapping_add(i)).to_be_bytes()[0]).collect();
        assert_eq!(draws.top_bytes(x, 256, &mut [[0; DRAW_GROUP]; 5]), expected);
    }
}
