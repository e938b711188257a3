//! Run-length encoded patterns, with Golly's extensions for many states and for a position.
//!
//! With more than two states, 0 is `.`, 1 to 24 are `A` to `X`, and each further 24 have `p` to `y` before those.

mod read;
mod write;

pub use read::read;
pub(crate) use read::{MAX_LINES_ABOVE_HEADER, is_header};
pub use write::{Writer, sparse_to_text, to_text};
