//! Measures: functions that give one number for a generation.

use crate::front::cell::{Cell, RunningMeasure};
use crate::front::definition::Function;
use crate::front::running;
use crate::front::surroundings::Surroundings;
use crate::ground::{Around, WholeBoard};
use cellweave_ir::formula::{Formula, Input};
use cellweave_ir::frame::Frame;
use cellweave_ir::moment::{Moment, Results};
use cellweave_ir::operation::float;
use cellweave_space::chance::{RowDraws, Stream};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Measure {
    /// Among the ruleset's.
    pub number: usize,
    pub form: MeasureForm,
}

/// Either gives a float's bits. A measure is worked out once in a generation, so it needs no kernel.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum MeasureForm {
    Formula(Formula),
    #[serde(skip)]
    Closure(MeasureClosure),
}

#[derive(Clone)]
pub(crate) struct MeasureClosure(pub Function<Cell, Results>);

impl Measure {
    pub fn formula(&self) -> Option<&Formula> {
        if let MeasureForm::Formula(formula) = &self.form { Some(formula) } else { None }
    }

    /// Whether it may look at its value in the generation before.
    pub fn remembers(&self) -> bool {
        self.formula().is_none_or(|formula| formula.inputs().any(|(_, input)| input == Input::Was))
    }

    pub fn may_draw(&self) -> bool {
        self.formula().is_none_or(Formula::has_draws)
    }

    /// A closure that panics gives NaN.
    pub fn value(&self, frame: &Arc<Frame>, seed: u64, generation: u64, was: f64, board: Arc<dyn WholeBoard>) -> f64 {
        let mut cell = Cell::new(frame.clone());
        cell.view.surroundings = Surroundings::Empty;
        cell.view.around = Some(Around { board: Some(board), ..Around::default() });
        cell.view.measure = Some(RunningMeasure { number: self.number, was });
        let draws = RowDraws::of(Stream::Measures, seed, generation, self.number as u64);
        cell.arrive(Moment { generation, draws, ..Moment::default() });
        match &self.form {
            MeasureForm::Formula(formula) => float(running::on_cell(formula, &mut cell).results[0]),
            MeasureForm::Closure(MeasureClosure(function)) => {
                function(&mut cell).map_or(f64::NAN, |[bits, ..]| float(bits))
            }
        }
    }
}

/// Closures cannot be compared, so each equals only itself.
impl PartialEq for MeasureClosure {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for MeasureClosure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a closure")
    }
}
