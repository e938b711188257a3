//! Internal to cellweave: all that a user can do in the window, with no window, disk or clock.
//!
//! The [`Editor`] takes commands and elapsed time, and hands each to the part that owns that state. What it cannot
//! do itself comes back as [`Effect`]s, and what there is to show as a status.

mod brush;
mod camera;
mod counts;
mod document;
mod editor;
mod figures;
mod history;
mod ink;
mod inspector;
mod keys;
mod notices;
mod pending;
mod piece;
mod player;
mod revisions;
mod selection;
mod stamp;
#[cfg(test)]
mod tests;
mod timeline;
mod tools;
mod unkept;

pub use document::Versions;
pub use editor::{Editor, Effect};
pub use keys::keymap;
pub use notices::{Notices, Topic};
pub use pending::{Pending, ScriptChange};
pub use revisions::Uptake;
pub use unkept::Stage;
