//! Internal to cellweave: what patterns are, and what soups leave behind.
//!
//! A rule is asked only for its outline, such as its reach and its lattice. What it does, its symmetries too, is found
//! by running cells by themselves on the infinite plane.
//!
//! ```text
//! soup ─settle─▶ ash ─grouping─▶ cycles that never meet ─parting─▶ cycles that need no other ─canonical─▶ Objects
//! ```

mod apgcode;
mod canonical;
mod cycle;
mod grouping;
mod object;
mod objects;
mod observer;
mod parting;
mod search;
mod settle;
#[cfg(test)]
mod tests;

pub use object::{Kind, Object};
pub use observer::Observer;
pub use search::{Census, Find, PROBES, SOUP, Search, Soups};
pub use settle::Fate;
