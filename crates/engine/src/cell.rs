//! What a condition can ask, and how its questions are replayed down every random branch.

use crate::inputs::{Digit, Inputs};
use crate::table::TABLE_LIMIT;
use cellweave_diagnostic::Error;

/// More draws than this in one call is taken for a loop that never ends.
const MAX_DRAWS: usize = 256;

/// One cell and its surroundings, as a condition sees them.
///
/// ```
/// use cellweave_core::Ruleset;
///
/// let cyclic = Ruleset::new().max_state(5).condition_with(|cell| {
///     let next = (cell.s() + 1) % 6;
///     if cell.count(next) >= 2 { next } else { cell.s() }
/// });
/// ```
#[derive(Debug)]
pub struct Cell {
    pub(crate) inputs: Inputs,
    pub(crate) max_state: u8,
    /// The condition looked at the neighbours.
    pub(crate) asked: bool,
    /// It asked for something that `inputs` lacks, so its result means nothing.
    pub(crate) missing: Option<Digit>,
    pub(crate) fault: Option<Error>,
    /// The branch being followed, one choice for each draw, and how many of those this call has made.
    path: Vec<Choice>,
    depth: usize,
    /// Of the branch so far.
    pub(crate) probability: f64,
}

#[derive(Debug)]
struct Choice {
    taken: u64,
    options: u64,
}

/// A cell that knows nothing, to hold the place of one that has been lent to a script.
pub fn spare_cell() -> Cell {
    Cell::new(0)
}

impl Cell {
    /// The sum of the neighbours' weights.
    pub fn n(&mut self) -> i64 {
        self.ask(Digit::N)
    }

    /// The cell's state, as the previous condition left it.
    pub fn s(&self) -> i64 {
        self.inputs.s.into()
    }

    /// The cell's zone.
    pub fn zone(&self) -> i64 {
        self.inputs.zone.into()
    }

    /// How many neighbours are in `state`; under a matrix, the sum of their entries.
    pub fn count(&mut self, state: i64) -> i64 {
        match u8::try_from(state) {
            Ok(state) if state <= self.max_state => self.ask(Digit::Count(state)),
            _ => 0,
        }
    }

    /// True with probability `p`. Each call is a fresh draw.
    pub fn chance(&mut self, p: f64) -> bool {
        if let Some(fault) = bad_chance(p) {
            self.fault.get_or_insert(fault);
        }
        if !(p > 0.0 && p < 1.0) {
            return p >= 1.0;
        }
        let happens = self.branch(2) == 0;
        self.probability *= if happens { p } else { 1.0 - p };
        happens
    }

    /// An integer in `low..=high`. Each call is a fresh draw.
    pub fn random(&mut self, low: i64, high: i64) -> i64 {
        let options = high.abs_diff(low).saturating_add(1);
        let too_many = || {
            Error::limit(format!("random({low}, {high}) has more branches than the table limit of {TABLE_LIMIT}"))
                .cure("draw from a smaller range, or use chance(p)")
        };
        if let Some(fault) = bad_range(low, high).or_else(|| (options > TABLE_LIMIT).then(too_many)) {
            self.fault.get_or_insert(fault);
            return low;
        }
        self.probability /= options as f64;
        low + self.branch(options) as i64
    }

    fn ask(&mut self, digit: Digit) -> i64 {
        self.asked = true;
        self.inputs.sum(digit).unwrap_or_else(|| {
            self.missing.get_or_insert(digit);
            1
        })
    }

    fn branch(&mut self, options: u64) -> u64 {
        if self.depth == MAX_DRAWS {
            let cause = format!("one call draws more than the limit of {MAX_DRAWS} random numbers");
            self.fault.get_or_insert(Error::new(cause).cure("work out the probability, and call chance(p) once"));
            return options - 1;
        }
        if self.depth == self.path.len() {
            self.path.push(Choice { taken: 0, options });
        }
        self.depth += 1;
        self.path[self.depth - 1].taken
    }

    pub(crate) fn new(max_state: u8) -> Self {
        Self {
            inputs: Inputs::default(),
            max_state,
            asked: false,
            missing: None,
            fault: None,
            path: Vec::new(),
            depth: 0,
            probability: 1.0,
        }
    }

    /// Gets ready for the first branch of a call.
    pub(crate) fn begin(&mut self, s: u8) {
        self.path.clear();
        self.inputs.s = s;
        self.depth = 0;
        self.probability = 1.0;
        self.asked = false;
    }

    /// Gets ready for the next branch, if there is one.
    pub(crate) fn next_branch(&mut self) -> bool {
        self.depth = 0;
        self.probability = 1.0;
        while let Some(Choice { taken, options }) = self.path.pop() {
            if taken + 1 < options {
                self.path.push(Choice { taken: taken + 1, options });
                return true;
            }
        }
        false
    }
}

pub(crate) fn bad_chance(p: f64) -> Option<Error> {
    p.is_nan().then(|| Error::new("chance() was given NaN").cure("give it a probability from 0.0 to 1.0"))
}

pub(crate) fn bad_range(low: i64, high: i64) -> Option<Error> {
    (low > high).then(|| Error::new(format!("random({low}, {high}) is an empty range")).cure("put the low end first"))
}
