//! Replaces each run of instructions by one routine, in which their values never leave the processor's registers.

use super::Program;
use super::instruction::{Action, Instruction, Operand};
use super::lower::{Uniform, in_a_lane};
use super::translate::{self, Setting};
use crate::kernel::native::Routine;
use fearless_simd::Level;
use rustc_hash::{FxHashMap, FxHashSet};

/// Instructions in one routine, so that the processor keeps its loop decoded.
const MAX_RUN: usize = 256;
/// A longer program is left as it is, since making its routines would keep the user waiting.
const MAX_INSTRUCTIONS: usize = 1 << 13;

/// Each instruction of the program has a register of its own. `has_rows` says that neighbouring cells lie side by side.
pub(super) fn fused(level: Level, mut program: Program, has_rows: bool) -> Program {
    if program.instructions.len() > MAX_INSTRUCTIONS {
        return program;
    }
    let constant = |&(uniform, register): &(Uniform, usize)| match uniform {
        Uniform::Constant(value) => Some((register, value)),
        Uniform::Node(node) => Some((register, in_a_lane(&program.formula, node, program.formula.constant(node)?))),
    };
    let constants = program.uniforms.iter().filter_map(constant).collect();
    let setting = Setting { widths: &program.widths, constants, has_rows };
    let fuser = Fuser { level, setting, reads: reads(&program.instructions, &program.results) };
    program.instructions = fuser.fuse(std::mem::take(&mut program.instructions));

    let still_read = reads(&program.instructions, &program.results);
    program.uniforms.retain(|(_, register)| still_read.contains_key(register));
    program
}

/// How often each register is read.
fn reads(instructions: &[Instruction], results: &[Operand]) -> FxHashMap<usize, usize> {
    let mut reads = FxHashMap::default();
    let operands = instructions.iter().flat_map(|instruction| &instruction.operands).chain(results);
    for register in operands.filter_map(Operand::register) {
        *reads.entry(register).or_default() += 1;
    }
    reads
}

struct Fuser<'a> {
    level: Level,
    setting: Setting<'a>,
    reads: FxHashMap<usize, usize>,
}

impl Fuser<'_> {
    fn fuse(&self, instructions: Vec<Instruction>) -> Vec<Instruction> {
        let mut fused = Vec::new();
        let mut run: Vec<Instruction> = Vec::new();
        let mut instructions = instructions.into_iter();
        while let Some(instruction) = instructions.next() {
            if let Action::Branch(count) = instruction.action {
                fused.extend(self.routines(std::mem::take(&mut run)));
                let body = self.fuse(instructions.by_ref().take(count).collect());
                fused.push(Instruction { action: Action::Branch(body.len()), ..instruction });
                fused.extend(body);
            } else if self.setting.can_translate(&instruction) {
                run.push(instruction);
            } else {
                // It goes before the run, unless it needs something from that.
                let written: FxHashSet<usize> = run.iter().map(|earlier| earlier.outs[0]).collect();
                if instruction.operands.iter().filter_map(Operand::register).any(|read| written.contains(&read)) {
                    fused.extend(self.routines(std::mem::take(&mut run)));
                }
                fused.push(instruction);
            }
        }
        fused.extend(self.routines(run));
        fused
    }

    /// A run that is too large for one routine is halved.
    fn routines(&self, mut run: Vec<Instruction>) -> Vec<Instruction> {
        if let Some(routine) = self.routine(&run) {
            return vec![routine];
        }
        if run.len() < 2 {
            return run;
        }
        let second_half = run.split_off(run.len() / 2);
        [run, second_half].into_iter().flat_map(|half| self.routines(half)).collect()
    }

    fn routine(&self, run: &[Instruction]) -> Option<Instruction> {
        if !(1..=MAX_RUN).contains(&run.len()) {
            return None;
        }
        let own_reads = reads(run, &[]);
        let is_read_later = |out: &usize| own_reads.get(out) != self.reads.get(out);
        let outs: Vec<usize> = run.iter().map(|instruction| instruction.outs[0]).filter(is_read_later).collect();
        let (graph, operands) = translate::graph(&self.setting, run, &outs);
        Some(Instruction { action: Action::Native(Routine::new(self.level, graph)?.into()), operands, outs })
    }
}
