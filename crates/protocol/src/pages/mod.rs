//! What the studio's own pages show.

mod finds;
mod library;
mod script;

pub use finds::{FindsView, IdentityView, ObjectView};
pub use library::{Catalogue, LibraryEntry, PatternList, Picture, VARIANTS, VariantView};
pub use script::{ScriptView, Standing};
