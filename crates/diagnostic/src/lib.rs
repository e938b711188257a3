//! Internal to cellweave: errors and notes as data.
//!
//! An [`Error`] has a kind, a place, a cause and a cure. Code may look at the kind and the cure, but never reads the
//! prose. A cure that means changing a [`Setting`] does not say how: each front end adds that, through its [`Wording`].

mod cure;
mod error;
mod place;
mod text;

pub use cure::{Cure, Note, Setting, Wording};
pub use error::{Error, Kind, Result};
pub use place::Place;
pub use text::{clip, printable};
