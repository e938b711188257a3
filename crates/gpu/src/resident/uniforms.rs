//! Works out what is the same for all cells of a generation.

use super::ResidentWorld;
use crate::wgsl::{Ranking, Uniforms};
use cellweave_diagnostic::Result;
use cellweave_ir::formula::{Formula, Input};
use std::collections::HashMap;

impl ResidentWorld {
    pub(super) fn words_of(&mut self, uniforms: &Uniforms) -> Result<Vec<u32>> {
        Ok(match uniforms {
            Uniforms::Values(formula) => {
                let results = self.results_of(formula)?.into_iter().zip(&formula.results);
                results.flat_map(|(value, &node)| Uniforms::words_of(value, formula.is_float(node))).collect()
            }
            Uniforms::Top(mask) => {
                let count = self.results_of(&mask.count)?[0];
                self.cut(count, Ranking(mask.source))?.words()
            }
        })
    }

    fn results_of(&mut self, formula: &Formula) -> Result<Vec<i64>> {
        let mut statistics = HashMap::new();
        for (_, input) in formula.inputs() {
            if let Input::Statistic(statistic) = input {
                statistics.insert(statistic, self.statistic(statistic)?);
            }
        }
        let values = formula.values(|_, input| match input {
            Input::Statistic(statistic) => formula.held(statistic, statistics[&statistic]),
            _ => self.generation as i64,
        });
        Ok(formula.results.iter().map(|result| values[result.index()]).collect())
    }
}
