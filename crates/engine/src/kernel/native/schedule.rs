//! Puts a graph's operations in order.
//!
//! Depth first, few values are waiting at any time; but each operation then waits for the one before, and the processor
//! looks only a little way ahead for other work. So while there are registers to spare, later operations fill the gaps.

use super::graph::{Graph, Node, Place, Vector};
use std::collections::VecDeque;

/// How far ahead an operation may be taken from.
const LOOK_AHEAD: usize = 96;
/// With this many values waiting, the other registers are needed for constants and loads.
const MAX_WAITING: usize = 10;
/// Time is counted in the turns to begin an operation, of which a cycle has about so many.
const OPERATIONS_IN_A_CYCLE: usize = 3;

#[derive(Clone, Copy)]
pub(super) enum Step {
    Apply(Vector),
    Store(Place, Vector),
}

impl Step {
    pub fn operands<'a>(&'a self, graph: &'a Graph) -> &'a [Vector] {
        match self {
            Self::Apply(vector) => graph.operands(*vector),
            Self::Store(_, vector) => std::slice::from_ref(vector),
        }
    }
}

pub(super) fn schedule(graph: &Graph) -> Vec<Step> {
    let mut left = depth_first(graph);
    let mut uses = vec![0; graph.nodes.len()];
    left.iter().flat_map(|step| step.operands(graph)).for_each(|operand| uses[operand.0] += 1);
    let is_applied = |vector: &Vector| matches!(graph.nodes[vector.0], Node::Apply(..));
    let mut ready_at: Vec<usize> =
        (0..graph.nodes.len()).map(|node| if is_applied(&Vector(node)) { usize::MAX } else { 0 }).collect();

    let mut steps = Vec::new();
    let mut now = 0;
    let mut waiting = 0;
    while !left.is_empty() {
        let start =
            |step: &Step| step.operands(graph).iter().fold(now, |start, operand| ready_at[operand.0].max(start));
        let choices = left.iter().take(if waiting < MAX_WAITING { LOOK_AHEAD } else { 1 }).map(start).enumerate();
        let first_ready = choices.clone().find(|&(_, start)| start == now);
        let (place, start) = first_ready.or_else(|| choices.min_by_key(|&(_, start)| start)).expect("a step is left");
        let step = left.remove(place).expect("it has been found there");
        now = start + 1;
        for operand in step.operands(graph) {
            uses[operand.0] -= 1;
            waiting -= usize::from(uses[operand.0] == 0 && is_applied(operand));
        }
        if let Step::Apply(vector) = step
            && let Node::Apply(operation, _) = graph.nodes[vector.0]
        {
            ready_at[vector.0] = start + OPERATIONS_IN_A_CYCLE * usize::from(operation.cycles);
            waiting += 1;
        }
        steps.push(step);
    }
    steps
}

/// It has only what the stores need.
fn depth_first(graph: &Graph) -> VecDeque<Step> {
    let mut is_ready: Vec<bool> = graph.nodes.iter().map(|node| !matches!(node, Node::Apply(..))).collect();
    let mut steps = VecDeque::new();
    for &(place, stored) in &graph.stores {
        let mut wanted = vec![stored];
        while let Some(&vector) = wanted.last() {
            if let Some(&operand) = graph.operands(vector).iter().find(|operand| !is_ready[operand.0]) {
                wanted.push(operand);
                continue;
            }
            if !is_ready[vector.0] {
                steps.push_back(Step::Apply(vector));
            }
            is_ready[vector.0] = true;
            wanted.pop();
        }
        steps.push_back(Step::Store(place, stored));
    }
    steps
}
