//! One generation of a bounded world, as its functions see the whole of it.
//!
//! Each answer is worked out when it is first asked for, by one thread and in a fixed order, and is then kept.

mod reduce;
mod rows;
mod top;

use crate::ground::{Contents, Field, Top, WholeBoard};
use crate::rule::{Measure, Rule};
use cellweave_ir::frame::Frame;
use cellweave_ir::layer::Source;
use cellweave_ir::statistic::{Reduction, Statistic};
use cellweave_space::chance::{RowDraws, Stream};
use reduce::{Extremes, Sum};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// A Rust closure might ask for another count at each cell, so only the latest answers are kept.
const MAX_TOPS: usize = 64;

#[derive(Clone)]
pub(crate) struct Snapshot {
    pub planes: Contents,
    frame: Arc<Frame>,
    seed: u64,
    generation: u64,
    measures: Arc<[Measure]>,
    /// Their values in the generation before.
    pub previous: Arc<[f64]>,
    known: Known,
}

#[derive(Clone)]
struct Known {
    /// By state.
    populations: Vec<OnceLock<u64>>,
    /// By [`place_of`].
    sums: Vec<OnceLock<Sum>>,
    extremes: Vec<OnceLock<Extremes>>,
    measures: Vec<OnceLock<f64>>,
    tops: Arc<Mutex<Vec<KnownTop>>>,
}

/// A count and a source.
type TopCall = (i64, Option<Source>);
type KnownTop = (TopCall, Arc<Top>);

/// The cells come first, and then the layers and the map.
fn place_of(source: Source) -> usize {
    if let Source::Layer(layer) = source { layer + 1 } else { 0 }
}

/// What orders the cells of equal value for `top`. A cell's place in them is its number, row after row.
pub fn draws_for_ties(seed: u64, generation: u64, source: Option<Source>) -> RowDraws {
    let ranked = source.map_or(0, |source| 1 + place_of(source));
    RowDraws::of(Stream::Ties, seed, generation, ranked as u64)
}

impl Snapshot {
    pub fn new(planes: Contents, rule: &Rule, seed: u64, generation: u64, previous: Arc<[f64]>) -> Self {
        let sources = place_of(Source::Layer(rule.layers().len())) + 1;
        let known = Known {
            populations: vec![OnceLock::new(); rule.states()],
            sums: vec![OnceLock::new(); sources],
            extremes: vec![OnceLock::new(); sources],
            measures: vec![OnceLock::new(); rule.measures.len()],
            tops: Arc::default(),
        };
        let frame = rule.conditions.frame().clone();
        Self { planes, frame, seed, generation, measures: rule.measures.clone(), previous, known }
    }

    /// Takes a layer that has just been derived.
    pub fn add_derived(&mut self, layer: usize, field: Arc<Field>) {
        self.planes.fields[layer] = field;
        // A closure may have asked for these too early.
        let place = place_of(Source::Layer(layer));
        self.known.sums[place].take();
        self.known.extremes[place].take();
        self.known.measures.fill(OnceLock::new());
        self.known.tops = Arc::default();
    }

    pub fn measure(self: &Arc<Self>, number: usize) -> f64 {
        *self.known.measures[number].get_or_init(|| {
            self.measures[number].value(&self.frame, self.seed, self.generation, self.previous[number], self.clone())
        })
    }

    /// What the next generation's measures get as `was`. It is 0 for those that never look.
    pub fn remembered(self: &Arc<Self>) -> Arc<[f64]> {
        let value = |(number, measure): (usize, &Measure)| if measure.remembers() { self.measure(number) } else { 0.0 };
        self.measures.iter().enumerate().map(value).collect()
    }

    fn population(&self, state: u8) -> u64 {
        *self.known.populations[usize::from(state)].get_or_init(|| reduce::population(&self.planes, state))
    }

    fn reduced(&self, reduction: Reduction, source: Source) -> f64 {
        let sum = || self.known.sums[place_of(source)].get_or_init(|| Sum::of(&self.planes, source));
        let extremes = || self.known.extremes[place_of(source)].get_or_init(|| Extremes::of(&self.planes, source));
        match reduction {
            Reduction::Total => sum().total,
            Reduction::Average => sum().total / sum().count as f64,
            Reduction::Lowest => extremes().lowest,
            Reduction::Highest => extremes().highest,
        }
    }
}

impl WholeBoard for Snapshot {
    fn statistic(self: Arc<Self>, statistic: Statistic) -> f64 {
        match statistic {
            Statistic::Width => self.planes.layout.width as f64,
            Statistic::Height => self.planes.height as f64,
            Statistic::Population(state) => self.population(state).min(u32::MAX.into()) as f64,
            Statistic::Share(state) => self.population(state) as f64 / self.planes.land_cells().max(1) as f64,
            Statistic::Reduced(reduction, source) => self.reduced(reduction, source),
            Statistic::Measure(number) => self.measure(number),
        }
    }

    fn top(&self, count: i64, source: Option<Source>) -> Arc<Top> {
        let mut tops = self.known.tops.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, top)) = tops.iter().find(|(call, _)| *call == (count, source)) {
            return top.clone();
        }
        let ties = draws_for_ties(self.seed, self.generation, source);
        let top = Arc::new(top::choose(&self.planes, count.max(0) as u64, source, ties));
        tops.insert(0, ((count, source), top.clone()));
        tops.truncate(MAX_TOPS);
        top
    }
}
