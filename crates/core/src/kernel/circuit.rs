//! Any two-state function of a 3 x 3 block, as a binary decision diagram that is run on whole vectors.
//!
//! Each gate picks one of two earlier values by one cell of the block. The gates are a list, so they are run for
//! several rows at a time, to spread the cost of reading the list.

use super::bits::across;
use super::own_cells;
use crate::layout::Layout;
use fearless_simd::{prelude::*, u16x16};
use std::cell::RefCell;

/// Rows that share one pass over the gates.
const ROWS: usize = 4;

#[derive(Clone)]
pub(crate) struct Circuit {
    /// Each cell of the block in reading order, with the `[if dead, if alive]` of the gates that it works. Values 0
    /// and 1 are the constants, and each gate's result is the next value. Nine inputs need at most 141 gates.
    stages: Vec<(usize, Vec<[u8; 2]>)>,
    output: u8,
}

/// Room for every value, in cache lines.
#[repr(align(64))]
struct Values([[[u64; 8]; ROWS]; 256]);

impl Circuit {
    /// The size of a diagram depends on the order of its inputs, so they are moved about while that helps.
    pub fn new(table: &[u8; 512]) -> Self {
        let mut order: Vec<usize> = (0..9).collect();
        let mut best = Self::ordered(table, &order);
        loop {
            let moves = (0..81).map(|i| {
                let mut moved = order.clone();
                let cell = moved.remove(i / 9);
                moved.insert(i % 9, cell);
                (Self::ordered(table, &moved), moved)
            });
            match moves.min_by_key(|(circuit, _)| circuit.gates()) {
                Some(better) if better.0.gates() < best.gates() => (best, order) = better,
                _ => return best,
            }
        }
    }

    fn ordered(table: &[u8; 512], order: &[usize]) -> Self {
        let mut blocks = vec![0usize];
        for cell in order {
            blocks.extend_from_within(..);
            let half = blocks.len() / 2;
            blocks[half..].iter_mut().for_each(|block| *block |= 256 >> cell);
        }
        let mut values: Vec<u8> = blocks.iter().map(|&block| table[block]).collect();
        let mut stages = Vec::new();
        let mut first = 2;
        for &cell in order {
            let mut gates: Vec<[u8; 2]> = Vec::new();
            let mut gate = |&pair: &[u8; 2]| {
                if pair[0] == pair[1] {
                    return pair[0];
                }
                let known = gates.iter().position(|&known| known == pair);
                first + known.unwrap_or_else(|| (gates.len(), gates.push(pair)).0) as u8
            };
            values = values.as_chunks().0.iter().map(&mut gate).collect();
            first += gates.len() as u8;
            stages.extend((!gates.is_empty()).then_some((cell, gates)));
        }
        Self { stages, output: values[0] }
    }

    fn gates(&self) -> usize {
        self.stages.iter().map(|stage| stage.1.len()).sum()
    }

    /// Runs the circuit on one small vector, whose block is given row by row.
    #[inline(always)]
    pub fn one<S: Simd>(&self, simd: S, block: [[u16x16<S>; 3]; 3]) -> u16x16<S> {
        let mut values = [u16x16::splat(simd, 0); 144];
        values[1] = !values[0];
        let mut next = 2;
        for (cell, gates) in &self.stages {
            let pick = block[cell / 3][cell % 3];
            for &[dead, alive] in gates {
                values[next] = (values[usize::from(alive)] & pick) | (values[usize::from(dead)] & !pick);
                next += 1;
            }
        }
        values[usize::from(self.output)]
    }

    #[inline(always)]
    pub fn step<S: Simd>(&self, simd: S, layout: &Layout, src: &[u64], dst: &mut [u64]) -> bool {
        thread_local!(static VALUES: RefCell<Option<Box<Values>>> = const { RefCell::new(None) });
        let mut room = VALUES.take().unwrap_or_else(|| Box::new(Values([[[0; 8]; ROWS]; 256])));
        let values = &mut room.0;
        values[1] = [[u64::MAX; 8]; ROWS];
        let Layout { pad, words, stride, .. } = *layout;
        let len = S::u64s::LEN;
        let rows = dst.len() / stride;
        let tail = layout.tail();
        let mut changed = S::u64s::splat(simd, 0);
        for top in (0..rows).step_by(ROWS) {
            for word in (0..words).step_by(len) {
                let mut inputs = [[changed; 3]; ROWS + 2];
                for (i, input) in inputs.iter_mut().enumerate() {
                    *input = across(simd, src, (top + i).min(rows + 1) * stride + pad + word);
                }
                let mut next = 2u8;
                for (cell, gates) in &self.stages {
                    let mut picks = [changed; ROWS];
                    for (i, pick) in picks.iter_mut().enumerate() {
                        *pick = inputs[i + cell / 3][cell % 3];
                    }
                    for &[dead, alive] in gates {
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
        VALUES.set(Some(room));
        changed.simd_eq(0).any_false()
    }
}
