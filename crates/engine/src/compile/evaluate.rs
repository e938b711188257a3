//! Passes one cell through the conditions, down every random branch.

use crate::cell::Cell;
use crate::inputs::{Digit, Inputs};
use crate::outcome::{DRAWS, Prize};
use crate::ruleset::Definition;
use crate::table::TABLE_LIMIT;
use cellweave_diagnostic::Error;
use serde::{Deserialize, Serialize};

/// What compiling noticed about a condition.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ConditionReport {
    pub ever_changes: bool,
    pub clamp: Option<Clamp>,
}

/// A result that had to be clamped, and the inputs that gave it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clamp {
    pub result: i64,
    pub inputs: Inputs,
}

impl ConditionReport {
    pub(super) fn merge(&mut self, other: Self) {
        self.ever_changes |= other.ever_changes;
        self.clamp = self.clamp.take().or(other.clamp);
    }
}

/// Why an entry was not worked out.
pub(super) enum Halt {
    /// A condition asked for a digit that the block lacks.
    Needs(Digit),
    Fault(Error),
    Skipped,
}

/// States with their probabilities, sorted by state.
type Odds = Vec<(u8, f64)>;

fn add(odds: &mut Odds, state: u8, probability: f64) {
    match odds.binary_search_by_key(&state, |(known, _)| *known) {
        Ok(at) => odds[at].1 += probability,
        Err(at) => odds.insert(at, (state, probability)),
    }
}

pub(super) struct Evaluator<'a> {
    definition: &'a Definition,
    pub cell: Cell,
    pub reports: Vec<ConditionReport>,
    /// For each condition, its latest `s` and results where it did not look at the neighbours.
    known: Vec<Option<(u8, Odds)>>,
    /// The cell's states before the condition in hand, and after it.
    odds: Odds,
    next: Odds,
    /// What the latest `apply` gave.
    pub results: Odds,
    prizes: Vec<Prize>,
}

impl<'a> Evaluator<'a> {
    pub fn new(definition: &'a Definition) -> Self {
        let conditions = definition.conditions.len();
        Self {
            definition,
            cell: Cell::new(definition.max_state),
            reports: vec![ConditionReport::default(); conditions],
            known: vec![None; conditions],
            odds: Vec::new(),
            next: Vec::new(),
            results: Vec::new(),
            prizes: Vec::new(),
        }
    }

    pub fn sums(&mut self) -> &mut Vec<(Digit, i64)> {
        &mut self.cell.inputs.sums
    }

    /// Works out the entry for the current sums, and returns how many branches that took. The zone must be the same
    /// in every call.
    pub fn entry(&mut self, zone: u8, s: u8) -> Result<u64, Halt> {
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
                for &(result, share) in &self.results {
                    add(&mut self.next, result, probability * share);
                }
            }
            std::mem::swap(&mut self.odds, &mut self.next);
        }
        Ok(branches)
    }

    /// Fills `results` with what one condition makes of one state, and returns how many branches that took.
    pub fn apply(&mut self, condition: usize, s: u8) -> Result<u64, Halt> {
        self.results.clear();
        self.cell.begin(s);
        for taken in 1..=TABLE_LIMIT {
            let returned = self.definition.conditions[condition](&mut self.cell);
            let fault = self.cell.fault.take();
            if let Some(digit) = self.cell.missing.take() {
                return Err(Halt::Needs(digit));
            }
            let result = fault.map_or(returned, Err).map_err(|error| self.fault(condition, error))?;
            let state = result.clamp(0, self.definition.max_state.into()) as u8;
            let report = &mut self.reports[condition];
            report.ever_changes |= state != s;
            if result != i64::from(state) && report.clamp.is_none() {
                report.clamp = Some(Clamp { result, inputs: self.cell.inputs.clone() });
            }
            add(&mut self.results, state, self.cell.probability);
            if !self.cell.next_branch() {
                return Ok(taken);
            }
        }
        let error = Error::limit(format!("its random branches pass the table limit of {TABLE_LIMIT}"));
        Err(self.fault(condition, error.cure("make fewer draws")))
    }

    fn fault(&self, condition: usize, error: Error) -> Halt {
        let mut inputs = self.cell.inputs.to_string();
        if self.definition.max_zone > 0 && self.cell.inputs.zone == 0 {
            inputs += ", zone = 0";
        }
        Halt::Fault(error.during(format!("condition {} fails at {inputs}", condition + 1)))
    }

    /// The latest entry as prizes, without the states that are too unlikely for 32 bits.
    pub fn prizes(&mut self) -> &[Prize] {
        self.prizes.clear();
        let mut total = 0.0;
        let mut draws_given = 0;
        for (i, &(state, probability)) in self.odds.iter().enumerate() {
            total += probability;
            let is_last = i + 1 == self.odds.len();
            let draws = if is_last { DRAWS } else { (total * DRAWS + 0.5).min(DRAWS) } as u64;
            if draws > draws_given {
                draws_given = draws;
                self.prizes.push(Prize { last_draw: (draws - 1) as u32, state });
            }
        }
        &self.prizes
    }
}
