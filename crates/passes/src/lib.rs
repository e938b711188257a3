//! Internal to cellweave: the compiler's middle, from a rule's formulas to vector programs. No pass changes a result.
//!
//! ```text
//! each function:  table ─▶ phases ─▶ offsets ─┬▶ cases ─▶ bits ────────────────────────────▶ a program of gates
//!                                             └▶ order ─▶ look_ups ─▶ guards ─▶ draws ─┐
//! all together:                       sums ◀───────────────────────────────────────────┘
//! each stage:                          └▶ division ─▶ floats ─▶ lanes ─────────────────────▶ a program of lanes
//! ```
//!
//! Where cells take turns, `turns` stands in for `phases` and `offsets`, and cuts the result into rounds before `lanes`.

pub mod bits;
mod cases;
pub mod costs;
mod division;
mod draws;
mod floats;
mod guards;
pub mod lanes;
mod look_ups;
mod masks;
mod offsets;
mod order;
mod sums;
mod table;
mod tabulate;
#[cfg(test)]
mod tests;
pub mod turns;

pub use cases::Cases;
pub use masks::{Mask, Masks};
pub use sums::{Method, Plan, Stage};

use cellweave_ir::bounds::Bounds;
use cellweave_ir::formula::{Builder, Formula, Input, Kind, Linked, Node};
use cellweave_ir::frame::Frame;
use cellweave_ir::span::Span;
use cellweave_ir::statistic::Statistic;
use cellweave_ir::table::Table;
use cellweave_space::geometry::Offset;
use guards::Guards;
use std::sync::Arc;

/// The names that an observer is given.
pub const PASSES: [&str; 11] =
    ["table", "phases", "offsets", "order", "look-ups", "guards", "draws", "sums", "division", "floats", "bits"];

/// It is told of each pass that has changed something, and shown the formula that has come of it.
pub type Observer<'a> = &'a mut dyn FnMut(&'static str, &Formula);

/// A formula on its way through the passes.
#[derive(Clone)]
pub struct Unit {
    pub frame: Arc<Frame>,
    pub formula: Formula,
}

/// One of a formula's operations, as a pass meets it.
struct Visit<'a> {
    old: &'a Formula,
    node: Node,
    kind: Kind,
    /// These two are of the new formula.
    operands: [Node; 4],
    copies: &'a [Node],
}

impl Unit {
    pub fn of(linked: &Linked) -> Self {
        Self { frame: linked.frame.clone(), formula: linked.formula.clone() }
    }

    pub fn of_table(table: &Table, observer: Observer) -> Self {
        let formula = table::formula_of(table);
        observer("table", &formula);
        Self { frame: table.frame.clone(), formula }
    }

    /// The same in the generations that are at one phase of its period, if there is a phase; and with each offset that
    /// has few values spelt as a choice among cells.
    pub fn specialised(self, phase: Option<u64>, observer: Observer) -> Self {
        let in_phase = |builder: &mut Builder, visit: Visit| {
            Some(builder.integer(phase.filter(|_| visit.kind == Kind::Input(Input::Generation))? as i64))
        };
        self.rewritten("phases", observer, in_phase).rewritten("offsets", observer, offsets::as_a_choice)
    }

    /// With its draws spelt out, and with look-ups for what hangs on few values. Those keep the very results of floats
    /// that have 64 bits, which a shader has not. Its integers are only as wide as they can get within these limits.
    pub fn for_a_shader(self, cells: i64, last_generation: i64) -> Self {
        let observer: Observer = &mut |_, _| {};
        let layer = self.frame.target;
        let unit = self.rewritten("", observer, |builder, visit| {
            let most = match visit.kind {
                Kind::Input(Input::Generation) => last_generation,
                Kind::Input(Input::Statistic(Statistic::Population(_))) => cells,
                _ => return None,
            };
            let input = builder.make(visit.kind, &[]);
            Some(builder.within(input, Bounds::Integer(Span::new(0, most))))
        });
        let cuts = look_ups::worth_making(&unit.formula);
        let unit = unit.rewritten("look-ups", observer, |builder, visit| look_ups::make(builder, visit, &cuts));
        unit.rewritten("draws", observer, |builder, visit| draws::as_a_hash(builder, visit, layer))
    }

    /// A block rule, which has no zone, for corners that lie in planes of so many rows, one below the other.
    pub fn in_planes(self, corners: &[Offset], rows: usize) -> Self {
        self.rewritten("", &mut |_, _| {}, |builder, visit| match visit.kind {
            Kind::Input(Input::Zone) => Some(Node::FALSE),
            Kind::Input(Input::Cell(offset)) => {
                let plane = corners.iter().position(|&corner| corner == offset).unwrap_or(0);
                Some(builder.make(Kind::Input(Input::Cell((0, (plane * rows) as i32))), &[]))
            }
            _ => None,
        })
    }

    /// Each operation is made again, unless the pass gives something in its place.
    fn rewritten(
        self,
        name: &'static str,
        observer: Observer,
        mut pass: impl FnMut(&mut Builder, Visit) -> Option<Node>,
    ) -> Self {
        let old = &self.formula;
        let mut has_changed = false;
        let mut builder = Builder::new(self.frame.clone());
        let results =
            copy_results(&mut builder, old, |builder, visit| pass(builder, visit).inspect(|_| has_changed = true));
        if !has_changed {
            return self;
        }
        let formula = builder.finish(&results, Node::FALSE);
        observer(name, &formula);
        Self { formula, ..self }
    }
}

fn copy_results(
    builder: &mut Builder,
    old: &Formula,
    mut pass: impl FnMut(&mut Builder, Visit) -> Option<Node>,
) -> Vec<Node> {
    let copies = builder.copy(old, old.results.iter().copied(), |builder, node, copies| {
        let op = old.op(node);
        pass(
            builder,
            Visit { old, node, kind: op.kind, operands: op.operands.map(|operand| copies[operand.index()]), copies },
        )
    });
    old.results.iter().map(|result| copies[result.index()]).collect()
}

/// One plan for all the results of some specialised formulas, so that what they share is worked out once.
pub fn plan(units: impl IntoIterator<Item = Unit>, observer: Observer) -> Plan {
    plan_by(units, sums::Ways::All, observer)
}

fn plan_by(units: impl IntoIterator<Item = Unit>, ways: sums::Ways, observer: Observer) -> Plan {
    let with_draws_spelt = |unit: Unit| {
        let unit = unit.rewritten("order", observer, order::differences_with_a_sign);
        let cuts = look_ups::worth_making(&unit.formula);
        let layer = unit.frame.target;
        let unit = unit.rewritten("look-ups", observer, |builder, visit| look_ups::make(builder, visit, &cuts));
        let guards = Guards::of(&unit.formula);
        let unit = unit.rewritten("guards", observer, |builder, visit| guards.join(builder, visit));
        unit.rewritten("draws", observer, |builder, visit| draws::as_a_hash(builder, visit, layer))
    };
    let units = Vec::from_iter(units.into_iter().map(with_draws_spelt));
    let frame = &units[0].frame;
    let mut plan = sums::plan(&units, ways, observer);
    let over_the_halo = Arc::new(frame.over_the_halo());
    let frames_of_stages = vec![over_the_halo; plan.formulas_mut().count() - 1];
    for (formula, frame) in plan.formulas_mut().zip(frames_of_stages.iter().chain([frame])) {
        let unit = Unit { frame: frame.clone(), formula: std::mem::take(formula) };
        let unit = unit.rewritten("division", observer, division::by_multiplying);
        *formula = unit.rewritten("floats", observer, floats::in_plain_operations).formula;
    }
    plan
}
