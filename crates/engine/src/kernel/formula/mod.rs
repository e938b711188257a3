//! The kernel for formulas. It does one operation at a time over a chunk of a row, some hundred cells long.
//!
//! Each value has a *register*: a buffer with a lane for each cell, as narrow as the value's bounds allow. Registers
//! are reused, so that they stay in the first-level cache. Cells are read where they lie, and sums come from the strips
//! of the `sums` kernel.
//!
//! ```text
//! formula ─optimise─▶ formula ─lower─▶ instructions ─allocate─▶ Program ─▶ Machine
//! ```

mod allocate;
mod branches;
mod instruction;
mod lanes;
mod lower;
mod machine;
mod optimise;
mod single;
mod summing;

pub(super) use machine::Row;

use super::band::Band;
use crate::chance::RowDraws;
use crate::formula::{Formula, Linked, Node};
use fearless_simd::Level;
use instruction::{Instruction, Operand, Width};
use std::cell::RefCell;
use summing::{RunningSum, Sum, SumBuffers};

pub(super) struct Program {
    formula: Formula,
    /// The nodes that are the same for all cells of a generation, in order.
    uniform_nodes: Vec<Node>,
    /// The registers that hold those throughout.
    uniforms: Vec<(lower::Uniform, usize)>,
    instructions: Vec<Instruction>,
    /// Of each register.
    widths: Vec<Width>,
    sums: Vec<Sum>,
    results: Vec<Operand>,
    /// Bytes in each of them.
    result_bytes: usize,
    /// Lanes in a register, a multiple of 64.
    pub chunk: usize,
    /// About how many additions of bytes one cell takes.
    pub cost: usize,
}

impl Program {
    /// For the first `results` of a formula's results.
    pub fn new(linked: &Linked, results: usize) -> Self {
        let formula = optimise::optimised(&linked.frame, &linked.formula, results);
        allocate::with_few_registers(lower::lowered(&linked.frame, formula))
    }

    /// Steps a band of bytes, into rows that have its results' width. Says whether it got as far as any draw.
    pub fn step(&self, level: Level, band: &mut Band) -> bool {
        thread_local!(static BUFFERS: RefCell<SumBuffers> = RefCell::default());
        let width = band.layout.width;
        let pad = band.layout.pad * 8;
        let stride = band.layout.stride * 8;
        let cells: &[u8] = bytemuck::cast_slice(band.src);
        let zones: &[u8] = band.zones.first().map_or(&[], |zones| bytemuck::cast_slice(zones));
        let dst: &mut [u8] = bytemuck::cast_slice_mut(band.dst);
        BUFFERS.with_borrow_mut(|buffers| {
            self.with_machine(band.generation, |machine| {
                for left in (0..width).step_by(self.chunk) {
                    let len = self.chunk.min(width - left);
                    let mut sums = RunningSum::all(&self.sums, buffers, len);
                    for (number, out) in dst.chunks_mut(stride * self.result_bytes).enumerate() {
                        let y = band.y + number as i64;
                        let row = Row {
                            cells,
                            centre: (number + band.layout.radius) * stride + pad + left,
                            across: 1,
                            down: stride,
                            zones: zones
                                .get((y as usize).wrapping_mul(stride).wrapping_add(pad + left)..)
                                .unwrap_or_default(),
                            fields: band.fields,
                            above: (band.y as usize).wrapping_mul(stride),
                            draws: RowDraws::new(band.seed, band.generation, y),
                            x: (band.x + left as i64) as u32,
                            len,
                        };
                        machine.run(level, &row, &mut sums);
                        let result = machine.result(0, &row);
                        out[(pad + left) * self.result_bytes..][..result.len()].copy_from_slice(result);
                    }
                }
                machine.has_drawn
            })
        })
    }
}
