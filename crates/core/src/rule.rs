//! A compiled ruleset: one table, and the way to an entry in it.
//!
//! Each state has a block of the table, indexed by the *digits* that its conditions ask about: `n`, and the counts of
//! some states. The first digit varies fastest. The blocks of zone 0 come first, then those of zone 1, and so on.

use crate::chance::absorb;
use crate::compile::Inputs;
use crate::neighbourhood::Stencil;
use serde::{Deserialize, Serialize};

/// Entries below this are states. From it up, they number lotteries.
pub(crate) const FIRST_LOTTERY: u32 = 256;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub max_state: u8,
    pub max_zone: u8,
    pub stencil: Stencil,
    /// What a neighbour in each state adds to `n`.
    pub weights: Vec<i64>,
    pub(crate) n: Scale,
    pub(crate) count: Scale,
    pub(crate) blocks: Vec<Block>,
    pub(crate) entries: Vec<u32>,
    /// `(last draw, state)`, sorted by both. The last of them takes all draws up to `u32::MAX`.
    pub(crate) lotteries: Vec<Vec<(u32, u8)>>,
}

/// A sum over the neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Digit {
    N,
    Count(u8),
}

/// The values that a digit can take: `low + step * i` for each `i` below `size`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Scale {
    pub low: i64,
    pub step: i64,
    pub size: u64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Block {
    pub digits: Vec<Digit>,
    pub start: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome<'a> {
    Certain(u8),
    /// `(last draw, state)` for each possible state.
    Lottery(&'a [(u32, u8)]),
}

impl Outcome<'_> {
    #[inline]
    pub fn settle(self, draw: impl FnOnce() -> u32) -> u8 {
        match self {
            Self::Certain(state) => state,
            Self::Lottery(prizes) => {
                let draw = draw();
                prizes[prizes.partition_point(|prize| prize.0 < draw)].1
            }
        }
    }

    /// Each possible state with its probability.
    pub fn odds(self) -> Vec<(u8, f64)> {
        let Self::Lottery(prizes) = self else { return vec![(self.settle(|| 0), 1.0)] };
        let mut before = -1.0;
        let share = |&(last, state): &(u32, u8)| {
            (state, (f64::from(last) - std::mem::replace(&mut before, last.into())) / 2f64.powi(32))
        };
        prizes.iter().map(share).collect()
    }
}

impl Rule {
    pub fn states(&self) -> usize {
        usize::from(self.max_state) + 1
    }

    pub fn table_size(&self) -> usize {
        self.entries.len()
    }

    pub fn has_chance(&self) -> bool {
        !self.lotteries.is_empty()
    }

    /// The digits that the next state of a cell in state `s` depends on.
    pub fn digits(&self, s: u8) -> &[Digit] {
        &self.blocks[usize::from(s)].digits
    }

    /// Every digit that some state depends on.
    pub fn all_digits(&self) -> Vec<Digit> {
        let digits: std::collections::BTreeSet<_> = self.blocks.iter().flat_map(|block| &block.digits).collect();
        digits.into_iter().copied().collect()
    }

    pub(crate) fn scale(&self, digit: Digit) -> Scale {
        if digit == Digit::N { self.n } else { self.count }
    }

    /// The values of a digit, from the lowest up.
    pub fn values(&self, digit: Digit) -> impl ExactSizeIterator<Item = i64> + Clone + use<> {
        let Scale { low, step, size } = self.scale(digit);
        (0..size as usize).map(move |i| low + step * i as i64)
    }

    /// What a neighbour in `state` adds to a digit, before its multiplier.
    #[inline]
    pub fn weight(&self, digit: Digit, state: u8) -> i64 {
        match digit {
            Digit::N => self.weights[usize::from(state)],
            Digit::Count(counted) => (state == counted).into(),
        }
    }

    /// The same for each state, in steps of the digit's scale and from 0 up, as kernels sum them; and what to add to
    /// such a sum to get a place on the scale.
    pub(crate) fn unit_weights(&self, digit: Digit) -> (Vec<i64>, i64) {
        let weights = (0..=self.max_state).map(|state| self.weight(digit, state));
        let least = weights.clone().min().unwrap_or(0);
        let units: Vec<i64> = weights.map(|weight| (weight - least) / self.scale(digit).step).collect();
        let offset = -self.stencil.totals().0 * units.iter().max().unwrap_or(&0);
        (units, offset)
    }

    /// A digit's value for a cell whose surroundings `at(dx, dy)` gives.
    #[inline]
    pub fn sum(&self, digit: Digit, at: &impl Fn(i32, i32) -> u8) -> i64 {
        self.stencil.terms.iter().map(|&(dx, dy, times)| i64::from(times) * self.weight(digit, at(dx, dy))).sum()
    }

    /// All that any condition could ask about a cell.
    pub fn inputs(&self, zone: u8, at: &impl Fn(i32, i32) -> u8) -> Inputs {
        let mut counts = vec![0; self.states()];
        for &(dx, dy, times) in &self.stencil.terms {
            counts[usize::from(at(dx, dy))] += i64::from(times);
        }
        let n = counts.iter().zip(&self.weights).map(|(count, weight)| count * weight).sum();
        let sums = std::iter::once((Digit::N, n)).chain((0..=255).map(Digit::Count).zip(counts));
        Inputs { zone, s: at(0, 0), sums: sums.collect() }
    }

    /// The raw entry for a cell whose digits have the places on their scales that `place` gives.
    #[inline]
    pub(crate) fn entry(&self, zone: u8, s: u8, mut place: impl FnMut(Digit) -> usize) -> u32 {
        let block = &self.blocks[usize::from(s)];
        let index = block.digits.iter().rfold(0, |index, &d| index * self.scale(d).size as usize + place(d));
        self.entries[usize::from(zone) * self.zone_size() + block.start + index]
    }

    pub(crate) fn zone_size(&self) -> usize {
        if self.max_zone == 0 { self.entries.len() } else { self.entries.len() / (usize::from(self.max_zone) + 1) }
    }

    #[inline]
    pub(crate) fn decode(&self, entry: u32) -> Outcome<'_> {
        match entry.checked_sub(FIRST_LOTTERY) {
            None => Outcome::Certain(entry as u8),
            Some(lottery) => Outcome::Lottery(&self.lotteries[lottery as usize]),
        }
    }

    /// What becomes of a cell whose digits have the values that `value` gives.
    #[inline]
    pub fn look_up(&self, zone: u8, s: u8, value: impl Fn(Digit) -> i64) -> Outcome<'_> {
        self.decode(self.entry(zone, s, |digit| {
            let Scale { low, step, .. } = self.scale(digit);
            let above = value(digit) - low;
            (if step == 1 { above } else { above / step }) as usize
        }))
    }

    /// What becomes of a cell whose surroundings `at(dx, dy)` gives. This is the meaning of a rule.
    #[inline]
    pub fn outcome(&self, zone: u8, at: &impl Fn(i32, i32) -> u8) -> Outcome<'_> {
        self.look_up(zone, at(0, 0), |digit| self.sum(digit, at))
    }

    pub fn gives_birth_in_empty_space(&self) -> bool {
        (0..=self.max_zone).any(|zone| self.outcome(zone, &|_, _| 0) != Outcome::Certain(0))
    }

    /// For a rule of radius 1 without chance, the next state for each 3 x 3 block of states 0 and 1. The block is
    /// read row by row, from the index's highest bit down.
    pub fn truth_table(&self, zone: u8) -> Option<[u8; 512]> {
        let next = |block: usize| self.outcome(zone, &|dx, dy| (block >> (4 - 3 * dy - dx) & 1) as u8).settle(|| 0);
        (self.stencil.radius == 1 && !self.has_chance()).then(|| std::array::from_fn(next))
    }

    /// Tells one table from another. Saved files hold it, so it may never change.
    pub fn fingerprint(&self) -> u64 {
        let terms = self.stencil.terms.iter().flat_map(|&(dx, dy, times)| [dx, dy, times]).map(|v| v as u64);
        let code = |digit: &Digit| if let Digit::Count(state) = *digit { state.into() } else { 256 };
        let digits = self.blocks.iter().flat_map(|block| block.digits.iter().map(code).chain([257]));
        let prizes = self.lotteries.iter().flatten().map(|&(last, state)| u64::from(last) << 8 | u64::from(state));
        let weights = self.weights.iter().map(|&weight| weight as u64);
        terms.chain(weights).chain(digits).chain(self.entries.iter().map(|&e| e.into())).chain(prizes).fold(0, absorb)
    }
}
