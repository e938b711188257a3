//! Any two-state function of a 3 x 3 block, as a binary decision diagram that is run on whole vectors.
//!
//! Each gate picks one of two earlier values by one cell of the block. The gates are a list, so they are run for
//! several rows at a time, to spread the cost of reading the list.

use super::band::{across, own_cells};
use crate::layout::Layout;
use fearless_simd::{prelude::*, u16x16};
use std::cell::RefCell;

/// Rows that share one pass over the gates.
const ROWS: usize = 4;

#[derive(Clone)]
pub(crate) struct Circuit {
    /// Values 0 and 1 are the constants, and each gate's result is the next value. Nine inputs need at most 141 gates.
    stages: Vec<Stage>,
    output: u8,
}

/// The gates that one cell of the block works.
#[derive(Clone)]
struct Stage {
    /// In reading order.
    cell: usize,
    gates: Vec<Gate>,
}

/// The values that a gate picks where its cell is dead, and where it is alive.
#[derive(Clone, Copy, PartialEq)]
struct Gate {
    dead: u8,
    alive: u8,
}

/// Room for every value, in cache lines.
#[repr(align(64))]
struct Values([[[u64; 8]; ROWS]; 256]);

impl Circuit {
    /// The size of a diagram depends on the order of its inputs, so they are moved about while that helps.
    pub fn new(truth: &[u8; 512]) -> Self {
        let mut order: Vec<usize> = (0..9).collect();
        loop {
            let moves = (0..9).flat_map(|from| (0..9).map(move |to| (from, to))).map(|(from, to)| {
                let mut moved = order.clone();
                let cell = moved.remove(from);
                moved.insert(to, cell);
                moved
            });
            // The first move leaves the order as it is, so it wins unless another is really better.
            let best = moves.min_by_key(|moved| Self::ordered(truth, moved).gates()).unwrap_or_default();
            if best == order {
                return Self::ordered(truth, &order);
            }
            order = best;
        }
    }

    fn ordered(truth: &[u8; 512], order: &[usize]) -> Self {
        // Every block, with the first cell of the order varying fastest.
        let mut blocks = vec![0usize];
        for cell in order {
            let with_cell: Vec<usize> = blocks.iter().map(|block| block | 256 >> cell).collect();
            blocks.extend(with_cell);
        }
        // Each stage halves the list: two values that differ only in its cell become one gate.
        let mut values: Vec<u8> = blocks.iter().map(|&block| truth[block]).collect();
        let mut stages = Vec::new();
        let mut first_result = 2;
        for &cell in order {
            let mut gates: Vec<Gate> = Vec::new();
            let merge = |&[dead, alive]: &[u8; 2]| {
                if dead == alive {
                    return dead;
                }
                let gate = Gate { dead, alive };
                let number = gates.iter().position(|&known| known == gate).unwrap_or_else(|| {
                    gates.push(gate);
                    gates.len() - 1
                });
                first_result + number as u8
            };
            values = values.as_chunks().0.iter().map(merge).collect();
            first_result += gates.len() as u8;
            if !gates.is_empty() {
                stages.push(Stage { cell, gates });
            }
        }
        Self { stages, output: values[0] }
    }

    fn gates(&self) -> usize {
        self.stages.iter().map(|stage| stage.gates.len()).sum()
    }

    /// Runs the circuit on one small vector, whose block is given row by row.
    #[inline(always)]
    pub fn one<S: Simd>(&self, simd: S, block: [[u16x16<S>; 3]; 3]) -> u16x16<S> {
        let mut values = [u16x16::splat(simd, 0); 144];
        values[1] = !values[0];
        let mut next = 2;
        for Stage { cell, gates } in &self.stages {
            let pick = block[cell / 3][cell % 3];
            for &Gate { dead, alive } in gates {
                values[next] = (values[usize::from(alive)] & pick) | (values[usize::from(dead)] & !pick);
                next += 1;
            }
        }
        values[usize::from(self.output)]
    }

    #[inline(always)]
    pub fn step<S: Simd>(&self, simd: S, layout: &Layout, src: &[u64], dst: &mut [u64]) -> bool {
        thread_local!(static VALUES: RefCell<Option<Box<Values>>> = const { RefCell::new(None) });
        let mut scratch = VALUES.take().unwrap_or_else(|| Box::new(Values([[[0; 8]; ROWS]; 256])));
        let values = &mut scratch.0;
        values[1] = [[u64::MAX; 8]; ROWS];
        let Layout { pad, words, stride, .. } = *layout;
        let len = S::u64s::LEN;
        let rows = dst.len() / stride;
        let tail = layout.tail();
        let zero = S::u64s::splat(simd, 0);
        let mut changed = zero;
        for top in (0..rows).step_by(ROWS) {
            for word in (0..words).step_by(len) {
                let mut inputs = [[zero; 3]; ROWS + 2];
                for (i, input) in inputs.iter_mut().enumerate() {
                    *input = across(simd, src, (top + i).min(rows + 1) * stride + pad + word);
                }
                let mut next = 2u8;
                for Stage { cell, gates } in &self.stages {
                    let mut picks = [zero; ROWS];
                    for (i, pick) in picks.iter_mut().enumerate() {
                        *pick = inputs[i + cell / 3][cell % 3];
                    }
                    for &Gate { dead, alive } in gates {
                        for (i, &pick) in picks.iter().enumerate() {
                            let dead =
                                S::u64s::from_slice(simd, &values[usize::from(dead)].as_flattened()[i * len..][..len]);
                            let alive =
                                S::u64s::from_slice(simd, &values[usize::from(alive)].as_flattened()[i * len..][..len]);
                            let result = &mut values[usize::from(next)].as_flattened_mut()[i * len..][..len];
                            ((alive & pick) | (dead & !pick)).store_slice(result);
                        }
                        next = next.wrapping_add(1);
                    }
                }
                for i in 0..ROWS.min(rows - top) {
                    let new = &values[usize::from(self.output)].as_flattened()[i * len..][..len];
                    dst[(top + i) * stride + pad + word..][..len].copy_from_slice(new);
                    let flipped = S::u64s::from_slice(simd, new) ^ inputs[i + 1][1];
                    changed |= flipped & own_cells(simd, layout, &tail, word);
                }
            }
        }
        VALUES.set(Some(scratch));
        changed.simd_eq(0).any_false()
    }
}
