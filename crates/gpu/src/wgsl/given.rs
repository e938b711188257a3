//! What the processor works out for each dispatch, since it needs 64 bits: the values that are the same for all cells,
//! and the keys of the rows' draws. `world.wgsl` reads them.

use super::Shader;
use super::integers::clamped;
use crate::plane::Layout;
use cellweave_engine::Statistic;
use cellweave_ir::formula::{Formula, Input};
use cellweave_ir::operation::float;
use cellweave_space::chance::{RowDraws, seed_of_layer};
use std::collections::HashMap;
use std::ops::Range;

/// Before the uniforms come the top row and the generation's parity.
pub const FIRST_UNIFORM: usize = 2;

/// Each result has two words: an integer's low bits and its clamped value, or a float's bits twice.
pub struct Uniforms {
    pub formula: Formula,
}

impl Uniforms {
    pub fn words(&self, generation: u64, statistics: &HashMap<Statistic, f64>) -> Vec<u32> {
        let formula = &self.formula;
        let values = formula.values(|_, input| match input {
            Input::Statistic(statistic) => formula.held(statistic, statistics[&statistic]),
            _ => generation as i64,
        });
        let words = formula.results.iter().flat_map(|&result| match values[result.index()] {
            bits if formula.is_float(result) => [(float(bits) as f32).to_bits(); 2],
            integer => [integer as u32, clamped(integer)],
        });
        words.collect()
    }
}

/// Whose numbers are drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum Draws {
    /// A layer's, or with `None` the cells'.
    Of(Option<usize>),
    Blocks,
}

impl Draws {
    fn of_row(self, layout: &Layout, seed: u64, generation: u64, y: i64) -> RowDraws {
        match self {
            Self::Of(layer) => RowDraws::new(seed_of_layer(seed, layer), generation, y),
            Self::Blocks => {
                let top = y - ((y + (generation % 2) as i64) & 1);
                RowDraws::of_blocks(seed, generation, top.rem_euclid(layout.size.height as i64))
            }
        }
    }
}

impl Shader {
    pub fn given(&self, layout: &Layout, rows: Range<usize>, seed: u64, generation: u64, uniforms: &[u32]) -> Vec<u32> {
        let mut words = [&[rows.start as u32, (generation % 2) as u32], uniforms].concat();
        for y in rows.filter(|_| !self.draws.is_empty()) {
            words.extend(self.draws.iter().flat_map(|draws| draws.of_row(layout, seed, generation, y as i64).words()));
        }
        words
    }
}
