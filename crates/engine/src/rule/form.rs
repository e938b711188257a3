//! The forms that conditions, or a block rule, are held in.

use crate::cell::{Cell, Moment, Results};
use crate::formula::Linked;
use crate::frame::Frame;
use crate::geometry::{Offset, Rect};
use crate::ruleset::Function;
use crate::surroundings::Surroundings;
use crate::table::Table;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Form {
    /// Never that of a block rule.
    Table(Arc<Table>),
    Formula(Arc<Linked>),
    /// Never that of a script, so it is not sent from one process to another.
    #[serde(skip)]
    Closures(Arc<Closures>),
}

/// Rust functions with too many inputs for a table. They are native code already, and are called for each cell.
pub(crate) struct Closures {
    pub frame: Arc<Frame>,
    pub reach: usize,
    pub functions: Vec<Function<Cell, Results>>,
}

impl Form {
    pub fn frame(&self) -> &Arc<Frame> {
        match self {
            Self::Table(table) => &table.frame,
            Self::Formula(linked) => &linked.frame,
            Self::Closures(closures) => &closures.frame,
        }
    }

    /// The offsets of the cells that it may read.
    pub fn cells(&self) -> Vec<Offset> {
        match self {
            Self::Table(table) => table.frame.stencil.offsets().collect(),
            Self::Formula(linked) => {
                let mut cells = Vec::from_iter(linked.cells());
                cells.sort_unstable_by_key(|&(dx, dy)| (dy, dx));
                cells
            }
            Self::Closures(closures) => closures.cells().collect(),
        }
    }

    /// Closures may, for all that is known.
    pub fn has_chance(&self) -> bool {
        match self {
            Self::Table(table) => table.has_chance(),
            Self::Formula(linked) => linked.formula.has_draws(),
            Self::Closures(_) => true,
        }
    }

    /// The generations after which it does the same again, if that is known.
    pub fn period(&self) -> Option<u64> {
        match self {
            Self::Table(_) => Some(1),
            Self::Formula(linked) => linked.formula.period(),
            Self::Closures(_) => None,
        }
    }

    pub fn in_words(&self) -> String {
        match self {
            Self::Table(table) => table.in_words(),
            Self::Formula(linked) => match linked.formula.size() {
                1 => "a formula of 1 operation".into(),
                size => format!("a formula of {size} operations"),
            },
            Self::Closures(_) => "Rust that is called for each cell".into(),
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Table(table) => 8 * table.entries.len(),
            Self::Formula(linked) => {
                let entries: usize = linked.formula.arrays.iter().map(|array| array.len()).sum();
                200 * linked.formula.ops.len() + 16 * entries
            }
            Self::Closures(_) => 0,
        }
    }

    /// The new states, for surroundings that `at(dx, dy)` gives. Conditions give only the first.
    #[inline]
    pub fn next(&self, moment: Moment, at: &impl Fn(i32, i32) -> u8) -> [u8; 4] {
        match self {
            Self::Table(table) => [table.outcome(moment.zone, at).settle(|| moment.draws.at(moment.x)), 0, 0, 0],
            Self::Formula(linked) => linked.next(moment, at),
            Self::Closures(closures) => {
                let mut cell = closures.cell(Surroundings::copy(closures.reach, closures.cells(), at));
                cell.arrive(moment);
                closures.call(&mut cell, |_| {})
            }
        }
    }

    /// Takes a cell through the functions one by one, and visits it after each. A table has none.
    pub fn call(&self, cell: &mut Cell, mut visit: impl FnMut(&mut Cell)) -> [u8; 4] {
        let mut states = [cell.inputs.s; 4];
        match self {
            Self::Table(_) => {}
            Self::Formula(linked) => {
                for part in &linked.parts {
                    states = part.run_on_cell(cell).results.map(|result| linked.frame.clamp(result));
                    cell.inputs.s = states[0];
                    visit(cell);
                }
            }
            Self::Closures(closures) => {
                cell.reach = closures.reach;
                states = closures.call(cell, visit);
            }
        }
        states
    }
}

impl Closures {
    fn cells(&self) -> impl Iterator<Item = Offset> + use<> {
        Rect::new(0, 0, 1, 1).grown(self.reach as i64).cells().map(|(dx, dy)| (dx as i32, dy as i32))
    }

    /// A cell to call them for.
    pub fn cell(&self, surroundings: Surroundings) -> Cell {
        let mut cell = Cell::new(self.frame.clone());
        cell.reach = self.reach;
        cell.surroundings = surroundings;
        cell
    }

    /// Stepping cannot fail, so a function that panics changes nothing.
    #[inline]
    pub fn call(&self, cell: &mut Cell, mut visit: impl FnMut(&mut Cell)) -> [u8; 4] {
        let mut states = [cell.inputs.s; 4];
        for function in &self.functions {
            states = match function(cell) {
                Ok(results) => results.map(|result| self.frame.clamp(result)),
                Err(_) => [cell.inputs.s, cell.peek_at(1, 0), cell.peek_at(0, 1), cell.peek_at(1, 1)],
            };
            cell.inputs.s = states[0];
            visit(cell);
        }
        states
    }
}

/// Closures cannot be compared, so they equal only themselves.
impl PartialEq for Closures {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl fmt::Debug for Closures {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} closures", self.functions.len())
    }
}
