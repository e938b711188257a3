//! Prints shaders, by filling in each `template`.
//!
//! A `formula` becomes a function, through `integers`, `floats` and `inputs`, and `lanes` calls that for each cell. A
//! rule of two states may be `gates` instead. `reductions` count and add up, and `ranks` order cells for `top`.
//! Each of them fills a `draft`.

mod draft;
mod edges;
mod floats;
mod formula;
mod gates;
mod given;
mod inputs;
mod integers;
mod lanes;
mod ranks;
mod reductions;
mod template;

pub use formula::LAST_GENERATION;
pub use gates::{circuit_of, of_gates};
pub use given::Uniforms;
pub use lanes::{of_blocks, of_formulas};
pub use ranks::{Cut, DIGIT_BITS, Probe, Ranking};
pub use reductions::{Reduction, SUMMARY_WORDS};

use crate::plane::{Layout, Plane};
use cellweave_engine::Size;
use given::Draws;

/// Of the bindings. Before it come what a dispatch is given, and the tables.
pub const FIRST_PLANE: usize = 2;

#[derive(Default)]
pub struct Shader {
    pub source: String,
    /// In the order of their bindings.
    pub reads: Vec<Plane>,
    pub writes: Vec<Plane>,
    pub tables: Vec<u32>,
    pub uniforms: Vec<Uniforms>,
    pub draws: Vec<Draws>,
    /// The cells of one workgroup.
    pub group: Size,
    /// About how many operations a cell takes.
    cost: usize,
}

impl Shader {
    pub fn work_of_a_row(&self, layout: &Layout) -> u64 {
        layout.size.width as u64 * self.cost.max(1) as u64
    }
}
