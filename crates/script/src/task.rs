//! All that is ever asked of a ruleset's functions, whether they are Rhai or Rust.

use cellweave_core::internal::{Branch, Grid, Info, Inputs, Layer, Param, Progress, Report, Result, Rule, Sheet};
use cellweave_core::{Params, Ruleset, internal};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Debug, Serialize, Deserialize)]
pub enum Task {
    Compile,
    Lay(Layer, Sheet),
    Trace(Inputs),
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Answer {
    Compiled(Box<Compiled>),
    Laid(Grid),
    Traced(Vec<Branch>),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Compiled {
    pub rule: Arc<Rule>,
    pub report: Report,
    pub info: Info,
    pub params: Vec<Param>,
}

impl Task {
    pub fn perform(self, ruleset: &Ruleset, params: &Params, progress: &Progress) -> Result<Answer> {
        let params = params.declared()?.to_vec();
        Ok(match self {
            Self::Compile => {
                let (rule, report) = internal::compile(ruleset, progress)?;
                Answer::Compiled(Compiled { rule: rule.into(), report, info: ruleset.info().clone(), params }.into())
            }
            Self::Lay(layer, sheet) => Answer::Laid(internal::lay(ruleset, layer, &sheet, progress)?),
            Self::Trace(inputs) => Answer::Traced(internal::trace(ruleset, &inputs)?),
        })
    }
}
