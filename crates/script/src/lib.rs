//! Internal to cellweave: turns Rhai scripts into rulesets, in a process that a script cannot harm.
//!
//! This is the only user of Rhai. What comes back from a script is data: rules, cells and text.

#[macro_use]
mod engine;
mod apart;
mod board;
mod comparisons;
mod context;
mod errors;
mod field;
mod instance;
mod keys;
mod maths;
mod matrices;
mod questions;
mod runner;
mod script;
mod syntax;
mod task;
#[cfg(test)]
mod tests;
mod translate;
mod traps;
pub mod vocabulary;
mod writes;

pub use apart::{Errands, TICK, run_errand, sighting_message};
#[cfg(not(target_family = "wasm"))]
pub use apart::{serve_if_asked, serve_or_launch_with};
pub use runner::{Runner, Scripts};
pub use script::Script;
pub use task::{Answer, Compiled, Task};
