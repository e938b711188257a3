//! Answers about the whole board, from the few numbers that a reduction leaves.

use super::ResidentWorld;
use crate::plane::value_of;
use crate::wgsl::{Cut, DIGIT_BITS, Probe, Ranking, Reduction, SUMMARY_WORDS};
use cellweave_diagnostic::Result;
use cellweave_engine::{self as engine, Figures, Range, Source, Statistic, draws_for_ties};
use cellweave_space::chance::RowDraws;
use std::collections::HashMap;

/// What has been asked of one generation.
#[derive(Default)]
pub struct Known {
    census: Vec<u128>,
    summaries: HashMap<Reduction, Summary>,
    measures: HashMap<usize, f64>,
    /// By how many cells are chosen.
    cuts: HashMap<(i64, Ranking), Cut>,
}

/// Of the values that are not missing.
#[derive(Clone, Copy)]
struct Summary {
    total: f64,
    figures: Figures,
}

impl Summary {
    /// From what each workgroup of `summary.wgsl` has left.
    fn of(parts: &[[u32; SUMMARY_WORDS]], range: Range) -> Self {
        let column = |place: usize| parts.iter().map(move |part| part[place]);
        let sum = |place: usize| column(place).map(f64::from).sum::<f64>();
        let count = sum(0);
        let total = match range {
            Range::Integer(span) => count * span.low as f64 + sum(3) + sum(4) * 65536.0,
            Range::Float { .. } => column(3).fold(0.0, |total, word| total + value_of(range, word)),
        };
        let of_rank = |rank: u32| match range {
            _ if count == 0.0 => f64::NAN,
            Range::Integer(span) => (span.low + i64::from(rank)) as f64,
            Range::Float { .. } => value_of(range, if rank >> 31 == 1 { rank ^ 1 << 31 } else { !rank }),
        };
        let min = of_rank(!column(1).max().unwrap_or(0));
        let max = of_rank(column(2).max().unwrap_or(0));
        Self { total, figures: Figures { min, mean: total / count, max } }
    }
}

impl ResidentWorld {
    /// Of each state. Water is in state 0.
    pub(super) fn counts(&mut self) -> Result<&[u128]> {
        if self.known.census.is_empty() {
            self.known.census = self.reduce(Reduction::Census, &[])?.into_iter().map(u128::from).collect();
        }
        Ok(&self.known.census)
    }

    fn summary(&mut self, source: Source, counts_water: bool) -> Result<Summary> {
        let reduction = Reduction::Summary { source, counts_water: counts_water || !self.program.layout.has_water };
        if !self.known.summaries.contains_key(&reduction) {
            let words = self.reduce(reduction, &[])?;
            let summary = Summary::of(words.as_chunks().0, self.program.layout.frame.range_of(source));
            self.known.summaries.insert(reduction, summary);
        }
        Ok(self.known.summaries[&reduction])
    }

    pub(super) fn figures_of(&mut self, layer: usize) -> Result<Figures> {
        Ok(self.summary(Source::Layer(layer), true)?.figures)
    }

    pub(super) fn statistic(&mut self, statistic: Statistic) -> Result<f64> {
        let (size, water) = (self.program.layout.size, self.program.water);
        Ok(match statistic {
            Statistic::Width => size.width as f64,
            Statistic::Height => size.height as f64,
            Statistic::Population(0) => (self.counts()?[0] - water) as f64,
            Statistic::Population(state) => self.counts()?[usize::from(state)] as f64,
            Statistic::Share(state) => {
                self.statistic(Statistic::Population(state))? / (size.area() - water).max(1) as f64
            }
            Statistic::Reduced(reduction, source) => {
                let Summary { total, figures } = self.summary(source, false)?;
                match reduction {
                    engine::Reduction::Total => total,
                    engine::Reduction::Average => figures.mean,
                    engine::Reduction::Lowest => figures.min,
                    engine::Reduction::Highest => figures.max,
                }
            }
            Statistic::Measure(measure) => self.value_of_measure(measure)?,
        })
    }

    pub(super) fn cut(&mut self, count: i64, ranking: Ranking) -> Result<Cut> {
        if !self.known.cuts.contains_key(&(count, ranking)) {
            let ties = draws_for_ties(self.seed, self.generation, ranking.0);
            let lowest = (count > 0).then(|| self.lowest_chosen(count as u64, ranking, ties)).transpose()?;
            self.known.cuts.insert((count, ranking), Cut { ties, lowest });
        }
        Ok(self.known.cuts[&(count, ranking)])
    }

    /// By radix selection: each histogram settles one more digit, until all ranks that begin so are chosen.
    fn lowest_chosen(&mut self, mut wanted: u64, ranking: Ranking, ties: RowDraws) -> Result<u64> {
        let mut prefix = 0;
        for shift in (0..ranking.digits(&self.program.layout)).rev().map(|place| place * DIGIT_BITS) {
            let counts = self.reduce(Reduction::Digits(ranking), &Probe { ties, prefix, shift }.words())?;
            let mut digit = counts.len() - 1;
            while digit > 0 && u64::from(counts[digit]) < wanted {
                wanted -= u64::from(counts[digit]);
                digit -= 1;
            }
            prefix |= (digit as u64) << shift;
            if u64::from(counts[digit]) <= wanted {
                break;
            }
        }
        Ok(prefix)
    }

    /// A measure is one number, so the processor works it out.
    fn value_of_measure(&mut self, measure: usize) -> Result<f64> {
        if !self.known.measures.contains_key(&measure) {
            let program = self.program.clone();
            let (seed, generation, was) = (self.seed, self.generation, self.remembered[measure]);
            let value = program.rule.measure_from(measure, seed, generation, was, |asked| self.statistic(asked))?;
            self.known.measures.insert(measure, value);
        }
        Ok(self.known.measures[&measure])
    }
}
