//! Internal to cellweave: organisms that move, see, merge, breed and learn on top of a bounded world.
//!
//! After each generation of the automaton they take a turn. All of them look and choose at once, from the same world,
//! each with random numbers of its own. Then they act one after another in a fixed order. So a seed fixes the whole
//! history on any number of threads.

mod body;
mod colony;
mod genome;
mod occupants;
mod policy;
mod settings;
mod sight;
#[cfg(test)]
mod tests;
mod turn;

pub use colony::{Colony, Organism, Record, Summary, Totals};
pub use genome::Genome;
pub use policy::{Forager, Learner, Line, Memory, Move, NamedPolicy, Policy, Senses};
pub use settings::Settings;
