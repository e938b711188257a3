//! Which sums a rule needs, and how each is got.
//!
//! A *ring* holds the latest rows of cells, each cell replaced by its weight for one digit. A *slot* is a row of sums
//! that is one input of the table. Which digit that is may depend on the cell: under `count(s + 1)` every state counts
//! another, yet each cell needs only one sum.

use super::stages::{self, Addend, Stages};
use crate::inputs::Digit;
use crate::kernel::lookup::Lookup;
use crate::neighbourhood::Stencil;
use crate::table::{Table, Units};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

/// What a further ring costs beside its stages, in additions.
const RING_COST: usize = 4;

pub(in crate::kernel) struct Adding {
    pub radius: usize,
    pub(super) stages: Stages,
    /// The stencil as it is, for comparing states.
    pub(super) plain: Vec<Addend>,
    pub(super) rings: Vec<Ring>,
    pub(super) slots: Vec<Slot>,
}

pub(super) struct Ring {
    pub weights: Weights,
    /// What is added to each sum.
    pub offset: i64,
    /// Whether its rows are running totals.
    pub running: bool,
}

pub(super) enum Weights {
    /// Each state weighs itself.
    States,
    Bytes(Box<Lookup>),
    Wide(Vec<i64>),
}

pub(super) struct Slot {
    /// For a cell in each state, the digit that the slot is.
    pub digits: Vec<Option<Digit>>,
    /// For a cell in each state, the state that it counts.
    pub targets: Lookup,
    pub method: Method,
}

pub(super) enum Method {
    /// One ring serves all states.
    Sum { ring: usize },
    /// Each state that is counted has a ring. All are summed, and each cell picks its own.
    Pick(Vec<Counter>),
    /// Each neighbour, from a ring of plain states, is compared with the cell's target.
    Compare { ring: usize },
}

pub(super) struct Counter {
    pub target: u8,
    pub ring: usize,
}

impl Adding {
    pub fn new(table: &Table) -> Self {
        let stages = Stages::new(&table.frame.stencil);
        let plain = stages::plain(&table.frame.stencil);
        let mut rings = Rings { table, running: stages.running, rings: Vec::new(), numbers: BTreeMap::new() };
        let mut slots = Vec::new();
        for digits in digits_of_slots(table) {
            let distinct: BTreeSet<Digit> = digits.iter().flatten().copied().collect();
            let method = if distinct.len() == 1 {
                Method::Sum { ring: rings.number(distinct.first().copied()) }
            } else if picking_pays(distinct.len(), &stages, &plain) {
                let counter = |digit| Counter { target: target(Some(digit)), ring: rings.number(Some(digit)) };
                Method::Pick(distinct.into_iter().map(counter).collect())
            } else {
                Method::Compare { ring: rings.number(None) }
            };
            slots.push(Slot { targets: digits.iter().copied().map(target).collect(), digits, method });
        }
        Self { radius: table.frame.stencil.radius, stages, plain, rings: rings.rings, slots }
    }

    /// One sum alone, which wraps around in its lanes. `weights` has what a neighbour in each state adds.
    pub fn of_weights(stencil: &Stencil, weights: Vec<i64>) -> Self {
        let stages = Stages::new(stencil);
        let rings = vec![Ring { weights: Weights::new(weights), offset: 0, running: stages.running }];
        let slot = Slot { digits: Vec::new(), targets: Lookup::from_iter([]), method: Method::Sum { ring: 0 } };
        Self { radius: stencil.radius, stages, plain: Vec::new(), rings, slots: vec![slot] }
    }

    /// One count alone. The strip is given the state to count in place of each cell's own.
    pub fn of_counts(stencil: &Stencil, counted: RangeInclusive<u8>, max_state: u8) -> Self {
        let stages = Stages::new(stencil);
        let plain = stages::plain(stencil);
        let targets = (0..=*counted.end()).collect();
        let (rings, method) = if picking_pays(counted.len(), &stages, &plain) {
            let weights = |target| Weights::new((0..=max_state).map(|state| (state == target).into()).collect());
            let rings =
                counted.clone().map(|target| Ring { weights: weights(target), offset: 0, running: stages.running });
            let counters = counted.enumerate().map(|(ring, target)| Counter { target, ring });
            (rings.collect(), Method::Pick(counters.collect()))
        } else {
            (vec![Ring { weights: Weights::States, offset: 0, running: false }], Method::Compare { ring: 0 })
        };
        Self { radius: stencil.radius, stages, plain, rings, slots: vec![Slot { digits: Vec::new(), targets, method }] }
    }

    /// For one cell.
    pub fn additions(&self) -> usize {
        let additions = |slot: &Slot| match &slot.method {
            Method::Sum { .. } => self.stages.additions(),
            Method::Pick(counters) => self.stages.additions() * counters.len(),
            Method::Compare { .. } => self.plain.len(),
        };
        self.slots.iter().map(additions).sum()
    }
}

/// Whether to sum a ring for each of some states, rather than compare every neighbour.
fn picking_pays(states: usize, stages: &Stages, plain: &[Addend]) -> bool {
    states * (stages.additions() + RING_COST) < plain.len()
}

/// `n` has a slot if any state looks at it. Then each state's first count shares a slot, each state's second, and so on.
fn digits_of_slots(table: &Table) -> Vec<Vec<Option<Digit>>> {
    let states = || 0..=table.frame.max_state;
    let counts = |s: u8| table.digits(s).iter().copied().filter(|&digit| digit != Digit::N);
    let most_counts = states().map(|s| counts(s).count()).max().unwrap_or(0);
    let mut slots: Vec<Vec<Option<Digit>>> = Vec::new();
    if table.all_digits().contains(&Digit::N) {
        slots.push(states().map(|s| table.digits(s).contains(&Digit::N).then_some(Digit::N)).collect());
    }
    slots.extend((0..most_counts).map(|nth| states().map(|s| counts(s).nth(nth)).collect()));
    slots
}

fn target(digit: Option<Digit>) -> u8 {
    if let Some(Digit::Count(state)) = digit { state } else { 0 }
}

/// The rings that have been asked for so far.
struct Rings<'a> {
    table: &'a Table,
    running: bool,
    rings: Vec<Ring>,
    numbers: BTreeMap<Option<Digit>, usize>,
}

impl Rings<'_> {
    /// The ring for a digit, or with none the ring of plain states.
    fn number(&mut self, digit: Option<Digit>) -> usize {
        *self.numbers.entry(digit).or_insert_with(|| {
            self.rings.push(match digit {
                Some(digit) => {
                    let Units { weights, offset } = self.table.units(digit);
                    Ring { weights: Weights::new(weights), offset, running: self.running }
                }
                None => Ring { weights: Weights::States, offset: -self.table.count.low, running: false },
            });
            self.rings.len() - 1
        })
    }
}

impl Weights {
    fn new(weights: Vec<i64>) -> Self {
        if (0..).zip(&weights).all(|(state, &weight)| state == weight) {
            Self::States
        } else if weights.iter().all(|weight| (0..256).contains(weight)) {
            Self::Bytes(Box::new(weights.iter().map(|&weight| weight as u8).collect()))
        } else {
            Self::Wide(weights)
        }
    }
}
