//! A rule as formulas, for a device that compiles them itself.

use super::{Form, Rule};
use crate::ground::{Top, WholeBoard};
use cellweave_diagnostic::Result;
use cellweave_ir::formula::{Formula, Input};
use cellweave_ir::frame::Frame;
use cellweave_ir::layer::Source;
use cellweave_ir::statistic::Statistic;
use cellweave_passes::Unit;
use std::collections::HashMap;
use std::sync::Arc;

pub struct Units {
    pub frame: Arc<Frame>,
    /// There is none without conditions.
    pub cells: Option<Unit>,
    pub blocks: Option<Unit>,
    /// Of the stepped and the derived ones.
    pub layers: Vec<Unit>,
}

impl Form {
    fn unit(&self) -> Option<Unit> {
        match self {
            Self::Table(table) => Some(Unit::of_table(table, &mut |_, _| {})),
            Self::Formula(linked) => Some(Unit::of(linked)),
            Self::Closures(_) => None,
        }
    }
}

impl Rule {
    /// There are none if some of it is Rust that has to be called.
    pub fn units(&self) -> Option<Units> {
        let has_closures = self.has_any_closure() || self.forms().any(|form| matches!(form, Form::Closures(_)));
        (!has_closures).then(|| Units {
            frame: self.conditions.frame().clone(),
            cells: self.conditions.unit().filter(|_| !self.conditions.is_idle()),
            blocks: self.blocks.as_ref().and_then(Form::unit),
            layers: self.layer_forms.forms.iter().flatten().filter_map(Form::unit).collect(),
        })
    }

    /// Whether one of those, or a measure, reads the map as a layer.
    pub fn reads_the_map(&self) -> bool {
        self.needs_map_layer(false)
    }

    /// The value of a measure that is a formula, where `answer` knows the board.
    pub fn measure_from(
        &self,
        measure: usize,
        seed: u64,
        generation: u64,
        was: f64,
        mut answer: impl FnMut(Statistic) -> Result<f64>,
    ) -> Result<f64> {
        let mut answers = HashMap::new();
        for question in self.measures[measure].formula().into_iter().flat_map(Formula::questions) {
            if let Input::Statistic(statistic) = question {
                answers.insert(statistic, answer(statistic)?);
            }
        }
        Ok(self.measures[measure].value(self.conditions.frame(), seed, generation, was, Arc::new(Answers(answers))))
    }
}

struct Answers(HashMap<Statistic, f64>);

impl WholeBoard for Answers {
    fn statistic(self: Arc<Self>, statistic: Statistic) -> f64 {
        self.0[&statistic]
    }

    fn top(&self, _: i64, _: Option<Source>) -> Arc<Top> {
        unreachable!("a measure has no cell to ask that about")
    }
}
