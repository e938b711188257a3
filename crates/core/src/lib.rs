//! The engine of cellweave: rulesets, the tables that they compile to, and the worlds that they run on.
//!
//! A [`Ruleset`] is a list of conditions over `n`, the sum of a cell's neighbours, and `s`, its state. The conditions
//! run once, to fill a table; a [`World`] then steps that table on vector kernels.
//!
//! ```
//! use cellweave_core::{Edges, Ruleset, World};
//!
//! let life = Ruleset::new()
//!     .condition(|n, s| if n < 2 || n > 3 { 0 } else { s })
//!     .condition(|n, s| if n == 3 { 1 } else { s })
//!     .start_rule(|x, y| y == 2 && (1..=3).contains(&x));
//!
//! let mut world = World::new(&life, 5, 5, Edges::Torus, 0)?;
//! world.step(1)?;
//! assert_eq!([world.get(2, 1), world.get(2, 2), world.get(2, 3)], [1, 1, 1]);
//! assert_eq!(world.population(), 3);
//! # Ok::<(), cellweave_core::Error>(())
//! ```
#![warn(missing_docs)]

#[doc(hidden)]
mod bounded;
mod cell;
#[doc(hidden)]
mod chance;
#[doc(hidden)]
mod compile;
mod edges;
mod error;
#[doc(hidden)]
mod grid;
#[doc(hidden)]
mod kernel;
mod layout;
#[doc(hidden)]
mod map;
mod neighbourhood;
mod params;
#[doc(hidden)]
mod pattern;
#[doc(hidden)]
mod plane;
#[doc(hidden)]
mod quadtree;
#[doc(hidden)]
mod rule;
mod ruleset;
mod shade;
mod site;
#[cfg(test)]
mod tests;
mod world;

pub use cell::Cell;
pub use edges::Edges;
pub use error::Error;
pub use neighbourhood::Neighbourhood;
pub use params::Params;
pub use ruleset::Ruleset;
pub use site::Site;
pub use world::World;

/// What the other cellweave crates need. Like every `doc(hidden)` item, it may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::bounded::Ground;
    pub use crate::chance::{Random, Stream, soup_row};
    pub use crate::compile::{Branch, Inputs, Progress, Report, TABLE_LIMIT, compile, trace};
    pub use crate::edges::Join;
    pub use crate::error::Result;
    pub use crate::grid::{Grid, Rect};
    pub use crate::kernel::{KERNELS, simd_name};
    pub use crate::map::{Georeference, Map};
    pub use crate::neighbourhood::{MAX_RADIUS, Stencil};
    pub use crate::params::Param;
    pub use crate::pattern::Pattern;
    pub use crate::plane::PLANE_LIMIT;
    pub use crate::quadtree::{Quad, Quadtree};
    pub use crate::rule::{Digit, Outcome, Rule};
    pub use crate::ruleset::Info;
    pub use crate::site::{Layer, Question, Sheet, lay};
    pub use crate::world::Stop;
}
