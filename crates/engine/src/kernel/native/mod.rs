//! Machine code that is made at run time, so that a rule's values stay in the processor's registers.
//!
//! A kernel describes one *turn* of a loop as a [`Graph`] of vector operations, and gets a [`Routine`] that runs it.
//! The code is AVX2. Where the processor lacks that, or the system forbids new code, there is no routine, and the kernel
//! does the same work in its portable way.
//!
//! ```text
//! Graph ─schedule─▶ steps ─registers─▶ instructions ─assemble─▶ Routine
//! ```

mod assemble;
mod graph;
pub(super) mod operation;
mod registers;
mod routine;
mod schedule;

pub(super) use graph::{Graph, Input, Vector};
pub(super) use routine::{Routine, is_available};

/// Bytes in a vector.
pub(super) const VECTOR: usize = 32;
