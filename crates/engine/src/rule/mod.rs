//! A compiled ruleset, and the questions that it answers. How it is held is the engine's own affair.

mod decision_tree;
mod fingerprint;

pub use decision_tree::DecisionTree;

use crate::geometry::Offset;
use crate::inputs::{Digit, Inputs};
use crate::neighbourhood::{Lattice, Neighbourhood};
use crate::outcome::Outcome;
use crate::table::{FIRST_LOTTERY, Table};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::sync::Arc;

/// A compiled ruleset. Its copies share their data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub(crate) table: Arc<Table>,
}

/// Something that the rule reads of a cell's surroundings, such as `count(2)`, and its value.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub name: String,
    pub value: i64,
}

impl Rule {
    #[inline]
    pub fn max_state(&self) -> u8 {
        self.table.frame.max_state
    }

    pub fn states(&self) -> usize {
        self.table.states()
    }

    pub fn max_zone(&self) -> u8 {
        self.table.frame.max_zone
    }

    /// How far away a cell can be, along either axis, and still matter in one generation.
    pub fn reach(&self) -> usize {
        self.table.frame.stencil.radius
    }

    pub fn lattice(&self) -> Lattice {
        self.table.frame.stencil.lattice
    }

    /// The offsets of the cells that it reads, in reading order.
    pub fn neighbours(&self) -> impl ExactSizeIterator<Item = Offset> {
        self.table.frame.stencil.terms.iter().map(|term| (term.dx, term.dy))
    }

    /// The named neighbourhood, of radius [`reach`](Self::reach), whose cells it counts alike, if there is one.
    pub fn neighbourhood(&self) -> Option<Neighbourhood> {
        self.table.frame.stencil.named()
    }

    pub fn has_chance(&self) -> bool {
        self.table.has_chance()
    }

    pub fn gives_birth_in_empty_space(&self) -> bool {
        (0..=self.max_zone())
            .any(|zone| self.table.look_up(zone, 0, |digit| self.sum_of_zeros(digit)) != Outcome::Certain(0))
    }

    fn sum_of_zeros(&self, digit: Digit) -> i64 {
        self.table.frame.stencil.total() * self.table.frame.weight(digit, 0)
    }

    /// Why it cannot run on the infinite plane, if it cannot.
    pub fn need_for_a_border(&self) -> Option<&'static str> {
        if self.max_zone() > 0 {
            Some("the ruleset has zones, which need a border")
        } else if self.gives_birth_in_empty_space() {
            Some("the rule gives birth in empty space, so it would fill the whole plane at once")
        } else {
            None
        }
    }

    /// What becomes of a cell whose surroundings `at(dx, dy)` gives. This is the meaning of a rule.
    #[inline]
    pub fn outcome(&self, zone: u8, at: &impl Fn(i32, i32) -> u8) -> Outcome<'_> {
        self.table.look_up(zone, at(0, 0), |digit| self.table.frame.sum(digit, at))
    }

    /// The same for a cell in zone 0 with `live` neighbours in state 1 and the others in state 0. It takes no longer
    /// for a large neighbourhood, which must be a [named](Self::neighbourhood) one.
    pub fn outcome_by_count(&self, s: u8, live: usize) -> Outcome<'_> {
        let dead = self.neighbours().len() - live;
        let sum =
            |digit| live as i64 * self.table.frame.weight(digit, 1) + dead as i64 * self.table.frame.weight(digit, 0);
        self.table.look_up(0, s, sum)
    }

    /// For a rule of radius 1 without chance, the next state for each 3 x 3 block of states 0 and 1. The block is
    /// read row by row, from the index's highest bit down.
    pub fn truth_table(&self, zone: u8) -> Option<[u8; 512]> {
        let next = |block: usize| self.outcome(zone, &|dx, dy| (block >> (4 - 3 * dy - dx) & 1) as u8).likeliest();
        (self.reach() == 1 && !self.has_chance()).then(|| std::array::from_fn(next))
    }

    /// Whether it may matter in which of two states a neighbour is.
    pub fn tells_apart(&self, one: u8, other: u8) -> bool {
        let differs = |&digit: &Digit| self.table.frame.weight(digit, one) != self.table.frame.weight(digit, other);
        self.table.blocks.iter().flat_map(|block| &block.digits).any(differs)
    }

    /// The states that may follow `s`.
    pub fn successors(&self, s: u8) -> BTreeSet<u8> {
        let mut states = BTreeSet::new();
        for &entry in (0..=self.max_zone()).flat_map(|zone| self.table.block_entries(zone, s)) {
            match self.table.decode(entry) {
                Outcome::Certain(state) => states.extend([state]),
                Outcome::Lottery(prizes) => states.extend(prizes.iter().map(|prize| prize.state)),
            }
        }
        states
    }

    /// All that any condition could ask about a cell whose surroundings `at(dx, dy)` gives.
    pub fn inputs(&self, zone: u8, at: &impl Fn(i32, i32) -> u8) -> Inputs {
        let mut counts = vec![0; self.states()];
        for term in &self.table.frame.stencil.terms {
            counts[usize::from(at(term.dx, term.dy))] += i64::from(term.times);
        }
        let n = counts.iter().zip(&self.table.frame.weights).map(|(count, weight)| count * weight).sum();
        let counts = (0..=u8::MAX).map(Digit::Count).zip(counts);
        Inputs { zone, s: at(0, 0), sums: std::iter::once((Digit::N, n)).chain(counts).collect() }
    }

    /// Those of a cell's inputs that explain its next state, beside its own state.
    pub fn readings(&self, inputs: &Inputs) -> Vec<Reading> {
        let matters = |digit: &Digit| *digit == Digit::N || self.table.digits(inputs.s).contains(digit);
        let sums = inputs.sums.iter().filter(|(digit, _)| matters(digit));
        let mut readings: Vec<_> = sums.map(|&(digit, value)| Reading { name: digit.to_string(), value }).collect();
        if self.max_zone() > 0 {
            readings.push(Reading { name: "zone".into(), value: inputs.zone.into() });
        }
        readings
    }

    /// What it was compiled to, in words.
    pub fn form(&self) -> String {
        const LISTED: usize = 6;
        let mut inputs = vec!["s".to_string()];
        inputs.extend(self.table.all_digits().iter().map(Digit::to_string));
        if self.has_chance() {
            inputs.push("chance".into());
        }
        let inputs = if inputs.len() > LISTED + 2 {
            format!("{} and {} more", inputs[..LISTED].join(", "), inputs.len() - LISTED)
        } else {
            inputs.join(", ")
        };
        format!("a table of {} entries, over {inputs}", self.table.entries.len())
    }

    /// About how much memory it takes, with its kernel.
    pub fn bytes(&self) -> usize {
        8 * self.table.entries.len()
    }

    /// The rule that gives 1 wherever this one has a draw, and 0 elsewhere.
    pub(crate) fn marking_draws(&self) -> Self {
        let entries = self.table.entries.iter().map(|&entry| u32::from(entry >= FIRST_LOTTERY)).collect();
        Self { table: Arc::new(Table { entries, lotteries: Vec::new(), ..Table::clone(&self.table) }) }
    }

    /// See [`DecisionTree`]. It is `None` where it would be too large.
    pub fn decision_tree(&self, order: &[Offset]) -> Option<DecisionTree> {
        DecisionTree::of(&self.table, order)
    }

    /// A hash of what the rule does, whatever it was compiled to. Saved files hold it.
    pub fn fingerprint(&self) -> u64 {
        fingerprint::of_behaviour(self)
    }

    /// Whether a saved file's hash, from this release or an earlier one, is of this rule.
    pub fn has_fingerprint(&self, saved: u64) -> bool {
        saved == fingerprint::of_first_layout(&self.table) || saved == self.fingerprint()
    }
}
