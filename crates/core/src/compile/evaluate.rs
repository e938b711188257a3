//! Passes one cell through the conditions, down every random branch.

use super::{Report, TABLE_LIMIT};
use crate::error::{Error, Result};
use crate::rule::Digit;
use crate::{Cell, Ruleset};
use serde::{Deserialize, Serialize};
use std::fmt;

/// What the conditions are told about a cell.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Inputs {
    pub zone: u8,
    pub s: u8,
    pub sums: Vec<(Digit, i64)>,
}

impl fmt::Display for Digit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::N => f.write_str("n"),
            Self::Count(state) => write!(f, "count({state})"),
        }
    }
}

impl fmt::Display for Inputs {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (n, counts) = self.sums.split_at(self.sums.partition_point(|sum| sum.0 == Digit::N));
        n.iter().try_for_each(|(_, n)| write!(f, "n = {n}, "))?;
        write!(f, "s = {}", self.s)?;
        counts.iter().try_for_each(|(digit, count)| write!(f, ", {digit} = {count}"))?;
        if self.zone > 0 { write!(f, ", zone = {}", self.zone) } else { Ok(()) }
    }
}

pub(super) enum Halt {
    Needs(Digit),
    Fault(Error),
    Skipped,
}

/// States with their probabilities, sorted by state.
type Odds = Vec<(u8, f64)>;

fn add(odds: &mut Odds, state: u8, probability: f64) {
    match odds.binary_search_by_key(&state, |odd| odd.0) {
        Ok(at) => odds[at].1 += probability,
        Err(at) => odds.insert(at, (state, probability)),
    }
}

pub(super) struct Evaluator<'a> {
    ruleset: &'a Ruleset,
    cell: Cell,
    pub report: Report,
    /// For each condition, its latest `s` and results where it did not look at the neighbours.
    known: Vec<Option<(u8, Odds)>>,
    odds: Odds,
    next: Odds,
    results: Odds,
    prizes: Vec<(u32, u8)>,
}

impl<'a> Evaluator<'a> {
    pub fn new(ruleset: &'a Ruleset) -> Self {
        let conditions = ruleset.conditions.len();
        let mut cell = Cell::blank();
        cell.max_state = ruleset.max_state;
        let report = Report { changes: vec![false; conditions], clamps: vec![None; conditions] };
        let (odds, next, results, prizes) = Default::default();
        Self { ruleset, cell, report, known: vec![None; conditions], odds, next, results, prizes }
    }

    pub fn sums(&mut self) -> &mut Vec<(Digit, i64)> {
        &mut self.cell.inputs.sums
    }

    /// Works out the entry for the current sums, and returns how many branches that took. The zone must be the same
    /// in every call.
    pub fn entry(&mut self, zone: u8, s: u8) -> std::result::Result<u64, Halt> {
        self.cell.inputs.zone = zone;
        self.odds.clear();
        self.odds.push((s, 1.0));
        let mut branches = 1;
        for condition in 0..self.known.len() {
            self.next.clear();
            for i in 0..self.odds.len() {
                let (state, probability) = self.odds[i];
                match &self.known[condition] {
                    Some((known, results)) if *known == state => self.results.clone_from(results),
                    _ => {
                        let taken = self.apply(condition, state)?;
                        if self.cell.asked {
                            branches += taken - 1;
                        } else {
                            self.known[condition] = Some((state, self.results.clone()));
                        }
                    }
                }
                self.results.iter().for_each(|&(state, p)| add(&mut self.next, state, probability * p));
            }
            std::mem::swap(&mut self.odds, &mut self.next);
        }
        Ok(branches)
    }

    /// Fills `results` with what one condition makes of one state, and returns how many branches that took.
    fn apply(&mut self, condition: usize, s: u8) -> std::result::Result<u64, Halt> {
        self.results.clear();
        self.cell.begin(s);
        for taken in 1..=TABLE_LIMIT {
            let result = self.ruleset.conditions[condition](&mut self.cell);
            let fault = self.cell.fault.take();
            if let Some(digit) = self.cell.missing.take() {
                return Err(Halt::Needs(digit));
            }
            let raw = fault.map_or(result, Err).map_err(|error| self.fault(condition, error))?;
            let state = raw.clamp(0, self.ruleset.max_state.into()) as u8;
            self.report.changes[condition] |= state != s;
            if raw != i64::from(state) && self.report.clamps[condition].is_none() {
                self.report.clamps[condition] = Some((raw, self.cell.inputs.clone()));
            }
            add(&mut self.results, state, self.cell.probability);
            if !self.cell.next_branch() {
                return Ok(taken);
            }
        }
        let error = Error::new(format!("its random branches pass the table limit of {TABLE_LIMIT}"));
        Err(self.fault(condition, error.cure("make fewer draws")))
    }

    fn fault(&self, condition: usize, error: Error) -> Halt {
        let mut inputs = self.cell.inputs.to_string();
        if self.ruleset.max_zone > 0 && self.cell.inputs.zone == 0 {
            inputs += ", zone = 0";
        }
        Halt::Fault(error.during(format!("condition {} fails at {inputs}", condition + 1)))
    }

    /// The latest entry as `(last draw, state)`, without the states that are too unlikely for 32 bits.
    pub fn prizes(&mut self) -> &[(u32, u8)] {
        self.prizes.clear();
        let mut total = 0.0;
        let mut used = 0;
        for (i, &(state, probability)) in self.odds.iter().enumerate() {
            total += probability;
            let draws = if i + 1 == self.odds.len() { 1 << 32 } else { (total * 4294967296.0 + 0.5) as u64 };
            if draws.min(1 << 32) > used {
                used = draws.min(1 << 32);
                self.prizes.push(((used - 1) as u32, state));
            }
        }
        &self.prizes
    }
}

/// One way through the conditions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Branch {
    pub probability: f64,
    /// The state after each condition.
    pub states: Vec<u8>,
}

/// What each condition makes of a cell in turn: the likeliest way to each state that the cell can end in.
pub fn trace(ruleset: &Ruleset, inputs: &Inputs) -> Result<Vec<Branch>> {
    let mut evaluator = Evaluator::new(ruleset);
    evaluator.cell.inputs = inputs.clone();
    let mut branches = vec![Branch { probability: 1.0, states: Vec::new() }];
    for condition in 0..ruleset.conditions.len() {
        let mut longer: Vec<Branch> = Vec::new();
        for branch in &branches {
            match evaluator.apply(condition, *branch.states.last().unwrap_or(&inputs.s)) {
                Ok(_) => {}
                Err(Halt::Fault(error)) => return Err(error),
                Err(_) => return Err(Error::new("the cell's neighbours are not all known")),
            }
            longer.extend(evaluator.results.iter().map(|&(state, p)| Branch {
                probability: branch.probability * p,
                states: [&branch.states[..], &[state]].concat(),
            }));
        }
        longer.sort_by(|a, b| a.states.last().cmp(&b.states.last()).then(b.probability.total_cmp(&a.probability)));
        longer.dedup_by_key(|branch| branch.states.last().copied());
        branches = longer;
    }
    Ok(branches)
}
