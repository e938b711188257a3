//! What the studio's own pages show.

mod finds;
mod library;
mod script;
mod work;

pub use finds::{FindsView, IdentityView, ObjectView};
pub use library::{Catalogue, LibraryEntry, PatternList, Picture, VARIANTS, VariantView};
pub use script::{ScriptId, ScriptView, Standing};
pub use work::{Budget, DrawingView, WorkId, WorkItem, WorkKind, WorkView};
