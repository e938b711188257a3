//! Chooses WebAssembly's instructions for each operation.

use super::{Operation, VECTOR_BYTES};
use crate::program::{Lane, Op, Opcode, Program, Value};
use crate::schedule::Step;
use crate::target::native::{self, Form, Home, Node};

type Graph = native::Graph<Operation>;

pub(super) fn select(program: &Program, steps: &[Step]) -> Graph {
    let not = |graph: &mut Graph, mask: Node| graph.apply(Operation::Not, Form::PLAIN, &[mask]);
    Graph::of(program, steps, VECTOR_BYTES, |graph, value| node_of(graph, program, value), not)
}

fn node_of(graph: &mut Graph, program: &Program, value: Value) -> Node {
    let Op { opcode, lane, slots } = *program.op(value);
    let operands @ [a, b, c] = slots.map(|operand| graph.node(operand));
    match opcode {
        // Here it is the second operand that is negated, and the first that is taken where either is NaN.
        Opcode::AndNot => apply(graph, opcode, lane, &[b, a]),
        Opcode::Min | Opcode::Max if lane.is_float() => apply(graph, opcode, lane, &[b, a]),
        Opcode::Select => apply(graph, opcode, lane, &[b, c, a]),
        Opcode::MultiplyHigh => graph.apply(Operation::MultiplyHigh, Form::PLAIN, &[a, b]),
        Opcode::Column(part) => {
            let cells = [0, 1, 2, 3].map(|lane| 4 * u32::from(part) + lane);
            let cells = graph.repeated(bytemuck::cast_slice(&cells));
            let first = graph.apply(Operation::FirstColumn, Form::PLAIN, &[]);
            apply(graph, Opcode::Add, Lane::U32, &[first, cells])
        }
        Opcode::LookUp(table) => look_up(graph, &program.tables[usize::from(table)], a),
        Opcode::Gather { stream, scale } => {
            let limit = graph.fetch(Home::Limit(stream));
            let index = apply(graph, Opcode::Min, Lane::U32, &[a, limit]);
            graph.apply(Operation::Gather { stream, scale }, Form::PLAIN, &[index])
        }
        Opcode::Call(function) => graph.apply(Operation::Call(function), Form::PLAIN, &[a, b]),
        Opcode::Mark => graph.apply(Operation::Mark, Form::PLAIN, &[a]),
        _ => apply(graph, opcode, lane, &operands[..opcode.arity()]),
    }
}

/// Each 16 entries give the lanes whose index lies among them, and 0 for the others.
fn look_up(graph: &mut Graph, table: &[u8], index: Node) -> Node {
    let mut found = None;
    for (first, entries) in (0..).step_by(VECTOR_BYTES).zip(table.chunks(VECTOR_BYTES)) {
        let entries = graph.repeated(entries);
        let start = graph.repeated(&[first as u8]);
        let within = if first == 0 { index } else { apply(graph, Opcode::Subtract, Lane::U8, &[index, start]) };
        let these = graph.apply(Operation::Swizzle, Form::PLAIN, &[entries, within]);
        found = Some(found.map_or(these, |so_far| apply(graph, Opcode::Or, Lane::U8, &[so_far, these])));
    }
    found.expect("a table has entries")
}

fn apply(graph: &mut Graph, opcode: Opcode, lane: Lane, operands: &[Node]) -> Node {
    graph.apply(Operation::Plain(opcode, lane), Form::PLAIN, operands)
}
