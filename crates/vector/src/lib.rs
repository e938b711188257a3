//! Internal to cellweave: vector programs that name no processor, and the targets that run them.
//!
//! A [`Program`] is one *iteration* of a loop over rows: it loads vectors from *streams*, works on their lanes, and stores
//! vectors. It does not know how long a vector is, nor what a cell is.
//!
//! ```text
//! Builder ─▶ Program ─schedule─▶ steps ─┬─▶ interpreter
//!                                       └─select─▶ instructions ─allocate─▶ registers ─encode─▶ x86, NEON or WebAssembly
//! ```

mod builder;
mod program;
mod schedule;
mod stream;
mod target;
#[cfg(test)]
mod tests;

pub use builder::Builder;
pub use program::{Function, Lane, Opcode, Place, Program, Value};
pub use stream::{Memory, Stream};
pub use target::{Routine, Target, Workspace};

/// Bytes in the longest vector of any processor. A run may touch each row as far as the next multiple of this.
pub const LONGEST_VECTOR: usize = 64;
