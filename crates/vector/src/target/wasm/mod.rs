//! WebAssembly's SIMD. Its registers are the locals of a function, to which the browser then gives real ones.

mod encode;
mod opcodes;
mod select;

use super::native::{Graph, Job, Processor};
use crate::program::{Lane, Opcode, Program};
use crate::schedule::Step;

const VECTOR_BYTES: usize = 16;
/// Between what x86 and ARM have.
const REGISTERS: usize = 24;

pub(super) struct Wasm;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    /// It takes its operands from the stack, and leaves its result there.
    Plain(Opcode, Lane),
    /// For each byte of the second operand, that byte of the first, or 0 past its end.
    Swizzle,
    Not,
    MultiplyHigh,
    Gather {
        stream: u16,
        scale: u8,
    },
    /// The number of the iteration's first cell, in each lane.
    FirstColumn,
    Call(u16),
    Mark,
}

impl Processor for Wasm {
    type Code = Operation;

    fn vector_bytes(&self) -> usize {
        VECTOR_BYTES
    }

    fn registers(&self) -> usize {
        REGISTERS
    }

    fn select(&self, program: &Program, steps: &[Step]) -> Graph<Operation> {
        select::select(program, steps)
    }

    fn encode(&self, job: &Job<Operation>) -> Option<Vec<u8>> {
        Some(encode::module(job))
    }
}
