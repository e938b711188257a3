//! What the processor works out for each dispatch, since it needs 64 bits: the values that are the same for all cells,
//! and the keys of the rows' draws. `world.wgsl` reads them.

use super::Shader;
use super::integers::clamped;
use super::ranks::Cut;
use crate::plane::Layout;
use cellweave_ir::formula::Formula;
use cellweave_ir::operation::float;
use cellweave_passes::Mask;
use cellweave_space::chance::{RowDraws, seed_of_layer};
use std::ops::Range;

/// Before the uniforms come the top row and the generation's parity.
pub const FIRST_UNIFORM: usize = 2;

pub enum Uniforms {
    /// Each result has two words: an integer's low bits and its clamped value, or a float's bits twice.
    Values(Formula),
    /// The [`Cut`] of a call of `top`.
    Top(Mask),
}

impl Uniforms {
    /// In words.
    pub fn len(&self) -> usize {
        match self {
            Self::Values(formula) => 2 * formula.results.len(),
            Self::Top(_) => Cut::WORDS,
        }
    }

    /// Of one result among `Values`.
    pub fn words_of(value: i64, is_float: bool) -> [u32; 2] {
        if is_float { [(float(value) as f32).to_bits(); 2] } else { [value as u32, clamped(value)] }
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
