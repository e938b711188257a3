//! Turns the lotteries among a row's codes into states.

use crate::chance::RowDraws;
use crate::outcome::{Outcome, with_first_draws};
use crate::table::Table;

/// Each prize costs a vector pass over the row. Past this many, it is quicker to go cell by cell.
const MAX_PASSES: usize = 24;

/// A pass for every prize, in order, where they are few.
pub(super) struct Lotteries(Option<Vec<Pass>>);

/// Cells that hold the code `lottery`, and have drawn at least `first_draw`, take `state`.
struct Pass {
    lottery: u8,
    first_draw: u32,
    state: u8,
}

impl Lotteries {
    pub fn new(table: &Table) -> Self {
        let passes = (table.states()..).zip(&table.lotteries).flat_map(|(code, prizes)| {
            with_first_draws(prizes).map(move |(first_draw, prize)| Pass {
                lottery: code as u8,
                first_draw,
                state: prize.state,
            })
        });
        let passes: Vec<Pass> = passes.take(MAX_PASSES + 1).collect();
        Self((passes.len() <= MAX_PASSES).then_some(passes))
    }

    /// `x` is that of the first code, and `numbers` is room for the draws.
    #[inline(always)]
    pub fn settle(&self, table: &Table, codes: &mut [u8], draws: RowDraws, x: u32, numbers: &mut [u32]) {
        let numbers = &mut numbers[..codes.len()];
        for (i, number) in numbers.iter_mut().enumerate() {
            *number = draws.at(x.wrapping_add(i as u32));
        }
        let Some(passes) = &self.0 else {
            for (code, &draw) in codes.iter_mut().zip(&*numbers) {
                if let Some(lottery) = usize::from(*code).checked_sub(table.states()) {
                    *code = Outcome::Lottery(&table.lotteries[lottery]).settle(|| draw);
                }
            }
            return;
        };
        // From the highest draws down: a cell that has been settled no longer holds its lottery's code.
        for &Pass { lottery, first_draw, state } in passes.iter().rev() {
            if first_draw == 0 {
                for code in codes.iter_mut() {
                    *code = if *code == lottery { state } else { *code };
                }
            } else {
                for (code, &draw) in codes.iter_mut().zip(&*numbers) {
                    *code = if (*code == lottery) & (draw >= first_draw) { state } else { *code };
                }
            }
        }
    }
}

/// For a rule with too many lotteries to number in a byte.
pub(super) fn settle_entries(table: &Table, indices: &[u32], draws: RowDraws, x: u32, out: &mut [u8]) {
    for (i, (&index, out)) in indices.iter().zip(out).enumerate() {
        *out = table.decode(table.entries[index as usize]).settle(|| draws.at(x.wrapping_add(i as u32)));
    }
}
