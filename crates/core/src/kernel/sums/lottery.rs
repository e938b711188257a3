//! Turns the lotteries among a row's codes into states.

use crate::chance::RowDraws;
use crate::rule::{Outcome, Rule};

/// Each prize costs a vector pass over the row. Past this many, it is quicker to go cell by cell.
const MAX_PASSES: usize = 24;

/// `(code, first draw, state)` for every prize in order, where they are few.
pub(super) struct Lotteries(Option<Vec<(u8, u32, u8)>>);

impl Lotteries {
    pub fn new(rule: &Rule) -> Self {
        let prizes = rule.lotteries.iter().enumerate().flat_map(|(i, prizes)| {
            let firsts = std::iter::once(0).chain(prizes.iter().map(|prize| prize.0.wrapping_add(1)));
            prizes.iter().zip(firsts).map(move |(prize, first)| ((rule.states() + i) as u8, first, prize.1))
        });
        let prizes: Vec<_> = prizes.take(MAX_PASSES + 1).collect();
        Self((prizes.len() <= MAX_PASSES).then_some(prizes))
    }

    #[inline(always)]
    pub fn settle(&self, rule: &Rule, codes: &mut [u8], draws: RowDraws, x: u32, numbers: &mut [u32]) {
        let numbers = &mut numbers[..codes.len()];
        for (i, number) in numbers.iter_mut().enumerate() {
            *number = draws.at(x.wrapping_add(i as u32));
        }
        let Some(prizes) = &self.0 else {
            for (code, &draw) in codes.iter_mut().zip(&*numbers) {
                if let Some(lottery) = usize::from(*code).checked_sub(rule.states()) {
                    *code = Outcome::Lottery(&rule.lotteries[lottery]).settle(|| draw);
                }
            }
            return;
        };
        // From the highest draws down: a cell that has been settled no longer holds its lottery's code.
        for &(lottery, first, state) in prizes.iter().rev() {
            if first == 0 {
                codes.iter_mut().for_each(|code| *code = if *code == lottery { state } else { *code });
                continue;
            }
            for (code, &draw) in codes.iter_mut().zip(&*numbers) {
                *code = if (*code == lottery) & (draw >= first) { state } else { *code };
            }
        }
    }
}

/// For a rule with too many lotteries to number in a byte.
pub(super) fn settle_entries(rule: &Rule, indices: &[u32], draws: RowDraws, x: u32, out: &mut [u8]) {
    for (i, (&index, out)) in indices.iter().zip(out).enumerate() {
        *out = rule.decode(rule.entries[index as usize]).settle(|| draws.at(x.wrapping_add(i as u32)));
    }
}
