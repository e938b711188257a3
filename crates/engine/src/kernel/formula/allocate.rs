//! Lets instructions share registers, and chooses how long those are.

use super::Program;
use super::instruction::{Operand, Width};
use super::lanes::GROUP;
use rustc_hash::FxHashMap;

/// What all registers together should take, to stay in the first-level cache.
const CACHE_BYTES: usize = 28 << 10;
/// In shorter registers, getting to each instruction would take longer than doing it.
const LEAST_CHUNK: usize = 512;
const MOST_CHUNK: usize = 2048;
/// What they may take, at any cost in speed.
const MAX_BYTES: usize = 16 << 20;

/// A register is free again after the last instruction that reads it.
pub(super) fn with_few_registers(mut program: Program) -> Program {
    let mut last_reads = vec![0; program.widths.len()];
    for (step, instruction) in program.instructions.iter().enumerate() {
        registers(&instruction.operands).for_each(|register| last_reads[register] = step);
    }
    let kept = registers(&program.results).chain(program.uniforms.iter().map(|&(_, register)| register));
    kept.for_each(|register| last_reads[register] = usize::MAX);

    let mut pool = Pool { old_widths: std::mem::take(&mut program.widths), ..Pool::default() };
    for (_, register) in &mut program.uniforms {
        *register = pool.take(*register);
    }
    for (step, instruction) in program.instructions.iter_mut().enumerate() {
        let mut finished: Vec<usize> =
            registers(&instruction.operands).filter(|&old| last_reads[old] == step).collect();
        finished.sort_unstable();
        finished.dedup();
        instruction.outs.iter_mut().for_each(|out| *out = pool.take(*out));
        pool.rename(&mut instruction.operands);
        finished.into_iter().for_each(|old| pool.give_back(old));
    }
    pool.rename(&mut program.results);

    let bytes_a_cell = pool.widths.iter().map(|&width| width as usize).sum::<usize>().max(1);
    let wanted = (CACHE_BYTES / bytes_a_cell).clamp(LEAST_CHUNK, MOST_CHUNK);
    // A power of two, as the widths of large worlds often are.
    let chunk = (1 << wanted.min(MAX_BYTES / bytes_a_cell).max(GROUP).ilog2()) as usize;
    Program { widths: pool.widths, chunk, ..program }
}

fn registers(operands: &[Operand]) -> impl Iterator<Item = usize> {
    operands.iter().filter_map(Operand::register)
}

#[derive(Default)]
struct Pool {
    old_widths: Vec<Width>,
    widths: Vec<Width>,
    /// The new register of each old one.
    names: FxHashMap<usize, usize>,
    free: FxHashMap<Width, Vec<usize>>,
}

impl Pool {
    fn take(&mut self, old: usize) -> usize {
        let width = self.old_widths[old];
        let new = self.free.entry(width).or_default().pop().unwrap_or_else(|| {
            self.widths.push(width);
            self.widths.len() - 1
        });
        self.names.insert(old, new);
        new
    }

    fn give_back(&mut self, old: usize) {
        self.free.entry(self.old_widths[old]).or_default().push(self.names[&old]);
    }

    fn rename(&self, operands: &mut [Operand]) {
        for operand in operands {
            if let Operand::Register(register) = operand {
                *register = self.names[register];
            }
        }
    }
}
