//! A compiled ruleset, and the questions that it answers. How it is held is the engine's own affair.

mod board;
mod cache;
mod decision_tree;
mod dependencies;
mod fingerprint;
mod form;
mod futures;
mod layers;
mod measures;
mod turns;
mod units;

pub use decision_tree::{DecisionNode, DecisionTree};
pub(crate) use dependencies::{Dependencies, Derived};
pub(crate) use form::{Closures, Form};
pub(crate) use layers::LayerForms;
pub(crate) use measures::{Measure, MeasureClosure, MeasureForm};
pub use units::Units;

use cache::Cache;
use cellweave_ir::formula::Linked;
use cellweave_ir::frame::Frame;
use cellweave_ir::inputs::{Digit, Inputs};
use cellweave_ir::moment::Moment;
use cellweave_ir::table::{FIRST_LOTTERY, Outcome, Table};
use cellweave_ir::turn::Update;
use cellweave_space::geometry::Offset;
use cellweave_space::neighbourhood::{Lattice, Neighbourhood, reach_of};
use cellweave_space::storage::Storage;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::sync::Arc;

/// A compiled ruleset. Its copies share their data.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub(crate) conditions: Form,
    pub(crate) formula_of_table: FormulaOfTable,
    pub(crate) blocks: Option<Form>,
    pub(crate) layer_forms: LayerForms,
    pub(crate) measures: Arc<[Measure]>,
    /// How far the conditions and the layers' functions look, and so how wide a halo they need.
    pub(crate) halo: usize,
    update: Update,
    has_layers: bool,
    reads_the_board: bool,
    has_chance: bool,
    period: Option<u64>,
    gives_birth_in_empty_space: bool,
    #[serde(skip)]
    pub(crate) best_kernel: Cache,
}

/// Where the conditions are a table: a formula that gives the same, if one is known.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct FormulaOfTable(pub Option<Arc<Linked>>);

/// The table says all that the rule does, however it was written.
impl PartialEq for FormulaOfTable {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Rule {
    pub(crate) fn new(
        conditions: Form,
        blocks: Option<Form>,
        layer_forms: LayerForms,
        measures: Arc<[Measure]>,
        update: Update,
    ) -> Self {
        let of_cells = || std::iter::once(&conditions).chain(&blocks);
        let of_layers = || layer_forms.forms.iter().flatten();
        let forms = || of_cells().chain(of_layers());
        // Blocks lie in two ways, which take turns.
        let partitions = if blocks.is_some() { 2 } else { 1 };
        let mut rule = Self {
            halo: match &conditions {
                // Turns find their cells by coordinates.
                _ if update != Update::All => reach_of(of_layers().flat_map(Form::cells)),
                Form::Table(table) => table.frame.stencil.radius,
                other => reach_of(of_layers().chain([other]).flat_map(Form::cells)),
            },
            has_layers: !layer_forms.forms.is_empty() || !conditions.layers().is_empty(),
            reads_the_board: forms().any(Form::reads_the_board),
            update,
            has_chance: update != Update::All || forms().any(Form::has_chance),
            period: Form::period_of_all(forms(), partitions),
            gives_birth_in_empty_space: of_cells().any(Form::gives_birth_in_empty_space),
            conditions,
            formula_of_table: FormulaOfTable(None),
            blocks,
            layer_forms,
            measures,
            best_kernel: Cache::default(),
        };
        rule.take_account_of_measures();
        rule
    }

    pub(crate) fn forms(&self) -> impl Iterator<Item = &Form> {
        std::iter::once(&self.conditions).chain(&self.blocks).chain(self.layer_forms.forms.iter().flatten())
    }

    #[inline]
    pub(crate) fn frame(&self) -> &Frame {
        self.conditions.frame()
    }

    /// That of its conditions, if they became one.
    #[inline]
    pub(crate) fn table(&self) -> Option<&Arc<Table>> {
        if let Form::Table(table) = &self.conditions { Some(table) } else { None }
    }

    /// The table, if it is all of the rule.
    fn whole_table(&self) -> Option<&Table> {
        self.table().filter(|_| !self.has_blocks() && !self.takes_turns()).map(Arc::as_ref)
    }

    /// The narrowest that it can be stepped in. Blocks and turns move bytes, and layers lie as bytes do, as does the map
    /// that closures may read.
    pub(crate) fn storage(&self) -> Storage {
        let needs_bytes = self.has_blocks() || self.takes_turns() || self.has_layers || self.calls_closures();
        if needs_bytes { Storage::Bytes } else { Storage::narrowest(self.max_state()) }
    }

    #[inline]
    pub fn max_state(&self) -> u8 {
        self.frame().max_state
    }

    pub fn states(&self) -> usize {
        self.frame().states()
    }

    pub fn max_zone(&self) -> u8 {
        self.frame().max_zone
    }

    /// How far away a cell can be, along either axis, and still matter in one generation.
    pub fn reach(&self) -> usize {
        self.halo + usize::from(self.has_blocks())
    }

    /// Of the neighbourhood that `n` is summed over.
    pub fn radius(&self) -> usize {
        self.frame().stencil.radius
    }

    pub fn lattice(&self) -> Lattice {
        self.frame().stencil.lattice
    }

    /// The offsets of the cells that its conditions may read, in reading order.
    pub fn neighbours(&self) -> Vec<Offset> {
        self.conditions.cells()
    }

    /// The named neighbourhood, of this [`radius`](Self::radius), whose cells `n` counts alike, if there is one.
    pub fn neighbourhood(&self) -> Option<Neighbourhood> {
        self.frame().stencil.named()
    }

    /// Whether `n` is anything but the plain sum of the neighbours' states.
    pub fn has_weights(&self) -> bool {
        self.neighbourhood().is_none() || !self.frame().weights.iter().copied().eq(0..self.states() as i64)
    }

    pub fn has_blocks(&self) -> bool {
        self.blocks.is_some()
    }

    /// Whether some of it is a user's Rust that is called for each cell. That may draw, or read the time, for all that
    /// is known.
    pub fn calls_closures(&self) -> bool {
        self.forms().any(|form| matches!(form, Form::Closures(closures) if !closures.is_deterministic))
    }

    pub fn has_chance(&self) -> bool {
        self.has_chance
    }

    /// The generations after which it does the same again, if that is known. It is 1 where time is ignored.
    pub fn period(&self) -> Option<u64> {
        self.period
    }

    /// Whether the same cells, this many generations later, have the same future.
    pub fn repeats_after(&self, generations: u64) -> bool {
        !self.has_chance && self.period.is_some_and(|period| generations.is_multiple_of(period))
    }

    /// Whether a cell's next state follows from its 3 x 3 block alone, given its zone.
    pub fn is_local(&self) -> bool {
        self.reach() == 1 && self.repeats_after(1) && !self.has_layers && !self.reads_the_board
    }

    /// Whether it may, in some generation.
    pub fn gives_birth_in_empty_space(&self) -> bool {
        self.gives_birth_in_empty_space
    }

    /// Why it cannot run on the infinite plane, if it cannot.
    pub fn need_for_a_border(&self) -> Option<&'static str> {
        if self.has_layers {
            Some("the ruleset has layers, which need a border")
        } else if self.takes_turns() {
            Some("the cells take turns, which needs a border")
        } else if self.reads_the_board || !self.measures.is_empty() {
            Some("the ruleset asks about the whole board, which needs a border")
        } else if self.max_zone() > 0 {
            Some("the ruleset has zones, which need a border")
        } else if self.gives_birth_in_empty_space() {
            Some("the rule gives birth in empty space, so it would fill the whole plane at once")
        } else {
            None
        }
    }

    /// What the conditions make of a cell whose surroundings `at(dx, dy)` gives. This is their meaning.
    #[inline]
    pub(crate) fn next(&self, moment: Moment, at: &impl Fn(i32, i32) -> u8) -> u8 {
        self.conditions.next(moment, at)[0]
    }

    /// What a rule that is a table of sums makes of a cell in zone 0, with `live` neighbours in state 1 and the others
    /// in state 0. It takes no longer for a large neighbourhood, which must be a [named](Self::neighbourhood) one.
    pub fn outcome_by_count(&self, s: u8, live: usize) -> Option<Outcome<'_>> {
        let table = self.whole_table()?;
        let frame = &table.frame;
        let dead = frame.stencil.terms.len() - live;
        let sum = |digit| live as i64 * frame.weight(digit, 1) + dead as i64 * frame.weight(digit, 0);
        Some(table.look_up(0, s, sum))
    }

    /// For a [local](Self::is_local) rule, the next state for each 3 x 3 block of states 0 and 1. The block is read row
    /// by row, from the index's highest bit down.
    pub fn truth_table(&self, zone: u8) -> Option<[u8; 512]> {
        let moment = Moment { zone, ..Moment::default() };
        let next = |block: usize| self.next(moment, &|dx, dy| (block >> (4 - 3 * dy - dx) & 1) as u8);
        self.is_local().then(|| std::array::from_fn(next))
    }

    /// Whether it may matter in which of two states a neighbour is.
    pub fn tells_apart(&self, one: u8, other: u8) -> bool {
        let differs = |&digit: &Digit| self.frame().weight(digit, one) != self.frame().weight(digit, other);
        self.whole_table().is_none_or(|table| table.blocks.iter().flat_map(|block| &block.digits).any(differs))
    }

    /// Whether it is a table that asks how many neighbours are in some state.
    pub fn counts_states(&self) -> bool {
        let is_a_count = |digit: &Digit| matches!(digit, Digit::Count(_));
        self.table().is_some_and(|table| table.blocks.iter().flat_map(|block| &block.digits).any(is_a_count))
    }

    /// The states that may follow `s`.
    pub fn successors(&self, s: u8) -> BTreeSet<u8> {
        let Some(table) = self.whole_table() else { return (0..=self.max_state()).collect() };
        let mut states = BTreeSet::new();
        for &entry in (0..=self.max_zone()).flat_map(|zone| table.block_entries(zone, s)) {
            match table.decode(entry) {
                Outcome::Certain(state) => states.extend([state]),
                Outcome::Lottery(prizes) => states.extend(prizes.iter().map(|prize| prize.state)),
            }
        }
        states
    }

    /// Where the conditions became a table: all that they could ask about a cell whose surroundings `at(dx, dy)` gives.
    pub fn inputs(&self, zone: u8, at: &impl Fn(i32, i32) -> u8) -> Option<Inputs> {
        let frame = &self.table()?.frame;
        let mut counts = vec![0; self.states()];
        for term in &frame.stencil.terms {
            counts[usize::from(at(term.dx, term.dy))] += i64::from(term.times);
        }
        let n = counts.iter().zip(&frame.weights).map(|(count, weight)| count * weight).sum();
        let counts = (0..=u8::MAX).map(Digit::Count).zip(counts);
        Some(Inputs { zone, s: at(0, 0), sums: std::iter::once((Digit::N, n)).chain(counts).collect() })
    }

    /// Those of a cell's inputs that explain its next state, beside its own state and zone.
    pub fn sums_that_matter(&self, inputs: &Inputs) -> Vec<(Digit, i64)> {
        let digits = self.table().map_or(&[][..], |table| table.digits(inputs.s));
        inputs.sums.iter().copied().filter(|(digit, _)| *digit == Digit::N || digits.contains(digit)).collect()
    }

    /// What its conditions were compiled to, in words.
    pub fn form(&self) -> String {
        self.conditions.in_words()
    }

    /// The same for its block rule.
    pub fn form_of_blocks(&self) -> Option<String> {
        self.blocks.as_ref().map(Form::in_words)
    }

    /// About how much memory it takes, with its kernel.
    pub fn bytes(&self) -> usize {
        let of_formula = self.formula_of_table.0.clone().map_or(0, |linked| Form::Formula(linked).bytes());
        of_formula + self.forms().map(Form::bytes).sum::<usize>()
    }

    /// For a rule that is a table, the rule that gives 1 wherever this one has a draw, and 0 elsewhere.
    pub(crate) fn marking_draws(&self) -> Option<Self> {
        let table = self.whole_table()?;
        let entries = table.entries.iter().map(|&entry| u32::from(entry >= FIRST_LOTTERY)).collect();
        Some(Self::new(
            Form::Table(Arc::new(Table { entries, lotteries: Vec::new(), ..table.clone() })),
            None,
            LayerForms::default(),
            Arc::default(),
            Update::All,
        ))
    }

    /// See [`DecisionTree`]. It is `None` where it would be too large.
    pub fn decision_tree(&self, order: &[Offset]) -> Option<DecisionTree> {
        DecisionTree::of(self, order)
    }

    /// A hash of what the rule does, whatever it was compiled to. Saved files hold it.
    pub fn fingerprint(&self) -> u64 {
        fingerprint::of_behaviour(self)
    }

    /// Whether a saved file's hash, from this release or an earlier one, is of this rule.
    pub fn has_fingerprint(&self, saved: u64) -> bool {
        self.whole_table().is_some_and(|table| saved == fingerprint::of_first_layout(table))
            || saved == self.fingerprint()
    }
}
