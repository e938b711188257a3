//! Finds the parts of a formula that only some cells need, so that a chunk with none of those can skip them.
//!
//! A *branch* holds the nodes that are used only by one side of a select. A wildfire's slopes, say, matter only beside
//! a burning cell, and most rows have none.

use super::optimise::cost_of;
use crate::formula::{Binary, Formula, Input, Kind, Node, Span};
use rustc_hash::FxHashMap;

/// A long chain of selects is tested only so far.
const MAX_DEPTH: usize = 16;

#[derive(Default)]
pub(super) struct Branch {
    parent: usize,
    depth: usize,
    /// With that of the branches inside it.
    pub cost: f32,
    /// In order, without those of the branches inside it.
    pub nodes: Vec<Node>,
}

/// One side of a select, and the bool that has this value where it is taken.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub branch: usize,
    pub condition: Node,
    pub when: bool,
}

pub(super) struct Branches {
    /// The first is all that every cell needs.
    pub all: Vec<Branch>,
    pub sides: FxHashMap<Node, Vec<Side>>,
}

impl Branches {
    pub fn of(formula: &Formula) -> Self {
        let mut branches = Self { all: vec![Branch::default()], sides: FxHashMap::default() };
        let mut homes: Vec<Option<usize>> = vec![None; formula.ops.len()];
        formula.results.iter().for_each(|result| homes[result.index()] = Some(0));
        for node in formula.nodes().rev() {
            let home = homes[node.index()].filter(|_| !is_needed_in_every_row(formula, node)).unwrap_or(0);
            branches.all[home].nodes.push(node);
            branches.all[home].cost += cost_of(formula, node);
            for (place, operand) in formula.op(node).operands.into_iter().enumerate() {
                let user = branches.user_of(formula, node, home, place);
                homes[operand.index()] =
                    Some(homes[operand.index()].map_or(user, |other| branches.around_both(user, other)));
            }
        }
        // A branch comes after its parent.
        for branch in (1..branches.all.len()).rev() {
            let Branch { parent, cost, .. } = branches.all[branch];
            branches.all[parent].cost += cost;
        }
        branches.all.iter_mut().for_each(|branch| branch.nodes.reverse());
        branches
    }

    /// The branch that uses a node's operand: a new one, where only some of the node's cells need that.
    fn user_of(&mut self, formula: &Formula, node: Node, home: usize, place: usize) -> usize {
        let op = formula.op(node);
        let [condition, other, ..] = op.operands;
        let are_bools = [condition, other].iter().all(|&operand| Span::BOOL.encloses(formula.span(operand)));
        let when = match (op.kind, place) {
            _ if self.all[home].depth == MAX_DEPTH => return home,
            (Kind::Select, 1 | 2) => place == 1,
            (Kind::Binary(Binary::And), 1) if are_bools => true,
            _ => return home,
        };
        let branch = self.all.len();
        self.all.push(Branch { parent: home, depth: self.all[home].depth + 1, ..Branch::default() });
        self.sides.entry(node).or_default().push(Side { branch, condition, when });
        branch
    }

    fn around_both(&self, mut one: usize, mut other: usize) -> usize {
        while one != other {
            let later = if one > other { &mut one } else { &mut other };
            *later = self.all[*later].parent;
        }
        one
    }
}

/// A running sum must see each row. A constant is known before any.
fn is_needed_in_every_row(formula: &Formula, node: Node) -> bool {
    match formula.op(node).kind {
        Kind::Input(Input::Sum(matrix)) => formula.matrices[matrix as usize].is_whole(),
        kind => matches!(kind, Kind::Input(Input::N | Input::Count) | Kind::Whole(_) | Kind::Real(_)),
    }
}
