//! Turns the lotteries among a row's codes into states.
//!
//! The top byte of a draw nearly always tells which prize it wins, and bytes are compared and looked up a whole vector
//! at a time. The few cells whose top byte lies on the border between two prizes are settled one by one.

use super::lookup::Lookup;
use crate::chance::{DRAW_GROUP, RowDraws};
use crate::outcome::{Outcome, Prize};
use crate::table::Table;
use fearless_simd::prelude::*;
use std::sync::Arc;

/// Each prize costs look-ups for every cell. Where a lottery has more, it is quicker to go cell by cell.
const MAX_PRIZES: usize = 16;
/// Cells whose draws are made before any is settled.
const PIECE: usize = 2048;

/// For the work on one piece.
#[repr(C, align(64))]
pub(super) struct Room {
    tops: [[u8; DRAW_GROUP]; PIECE / DRAW_GROUP + 1],
    unsettled: [Unsettled; PIECE / 16],
}

impl Default for Room {
    fn default() -> Self {
        Self { tops: [[0; DRAW_GROUP]; _], unsettled: [Unsettled { first: 0, bits: 0 }; _] }
    }
}

/// The first cell of a vector, and a bit for each of its cells that still holds its code.
#[derive(Clone, Copy)]
struct Unsettled {
    first: usize,
    bits: u64,
}

pub(super) struct Lotteries {
    table: Arc<Table>,
    /// For each code, its first prize. A state's is itself.
    first_prizes: Lookup,
    /// From the lowest draws up, where they are few.
    borders: Option<Vec<Border>>,
}

/// For each code, the top byte of the last draw that wins one of its prizes, and the prize after that.
struct Border {
    tops: Lookup,
    next_prizes: Lookup,
}

impl Lotteries {
    pub fn new(table: &Arc<Table>) -> Self {
        let certain = |state: u8| vec![Prize { last_draw: u32::MAX, state }];
        let lotteries = table.lotteries.iter().map(|prizes| prizes.to_vec());
        let by_code: Vec<Vec<Prize>> = (0..=table.frame.max_state).map(certain).chain(lotteries).take(256).collect();
        let nth_prizes = |nth: usize| by_code.iter().map(move |prizes| prizes[nth.min(prizes.len() - 1)]);
        let border = |nth: usize| Border {
            tops: nth_prizes(nth).map(|prize| prize.last_draw.to_be_bytes()[0]).collect(),
            next_prizes: nth_prizes(nth + 1).map(|prize| prize.state).collect(),
        };
        let most_prizes = by_code.iter().map(Vec::len).max().unwrap_or(1);
        Self {
            table: table.clone(),
            first_prizes: nth_prizes(0).map(|prize| prize.state).collect(),
            borders: (most_prizes <= MAX_PRIZES).then(|| (0..most_prizes - 1).map(border).collect()),
        }
    }

    /// `codes` are whole vectors, and `x` is that of the first.
    #[inline(always)]
    pub fn settle<S: Simd>(&self, simd: S, codes: &mut [u8], draws: RowDraws, x: u32, room: &mut Room) {
        for (number, piece) in codes.chunks_mut(PIECE).enumerate() {
            let x = x.wrapping_add((number * PIECE) as u32);
            let Some(borders) = self.borders.as_deref() else {
                (0..).zip(piece).for_each(|(cell, code)| *code = self.prize(*code, draws, x.wrapping_add(cell)));
                continue;
            };
            let tops = draws.top_bytes(x, piece.len(), &mut room.tops);
            let found = match borders {
                // Most rules only ever toss a coin, and have few coins.
                [border] if border.tops.len <= Lookup::quick_len::<S>() => {
                    self.settle_by_tops::<S, true>(simd, std::slice::from_ref(border), piece, tops, &mut room.unsettled)
                }
                _ => self.settle_by_tops::<S, false>(simd, borders, piece, tops, &mut room.unsettled),
            };
            for &Unsettled { first, mut bits } in &room.unsettled[..found] {
                while bits != 0 {
                    let cell = first + bits.trailing_zeros() as usize;
                    piece[cell] = self.prize(piece[cell], draws, x.wrapping_add(cell as u32));
                    bits &= bits - 1;
                }
            }
        }
    }

    /// Says how many vectors it has left unsettled. `QUICK` says that a look-up by code takes one instruction.
    #[inline(always)]
    fn settle_by_tops<S: Simd, const QUICK: bool>(
        &self,
        simd: S,
        borders: &[Border],
        piece: &mut [u8],
        tops: &[u8],
        unsettled: &mut [Unsettled],
    ) -> usize {
        let len = S::u8s::LEN;
        let mut found = 0;
        for (number, (cells, tops)) in piece.chunks_exact_mut(len).zip(tops.chunks_exact(len)).enumerate() {
            let codes = S::u8s::from_slice(simd, cells);
            let tops = S::u8s::from_slice(simd, tops);
            let of_code =
                inlined!(|table: &Lookup| if QUICK { table.get_quick(simd, codes) } else { table.get(simd, codes) });
            let mut states = of_code(&self.first_prizes);
            let mut is_on_a_border = S::mask8s::splat(simd, false);
            for border in borders {
                let border_tops = of_code(&border.tops);
                states = tops.simd_ge(border_tops).select(of_code(&border.next_prizes), states);
                is_on_a_border |= tops.simd_eq(border_tops);
            }
            is_on_a_border.select(codes, states).store_slice(cells);
            let bits = is_on_a_border.to_bitmask();
            // Without a branch, which would often be mispredicted.
            unsettled[found] = Unsettled { first: number * len, bits };
            found += usize::from(bits != 0);
        }
        found
    }

    /// Past the end of a row a code may be any byte.
    #[inline(always)]
    fn prize(&self, code: u8, draws: RowDraws, x: u32) -> u8 {
        let lottery = usize::from(code).checked_sub(self.table.states());
        let prizes = lottery.and_then(|lottery| self.table.lotteries.get(lottery));
        prizes.map_or(code, |prizes| Outcome::Lottery(prizes).settle(|| draws.at(x)))
    }
}
