//! Internal to cellweave: all that a user can do in the window, with no window, disk or clock.
//!
//! The [`Editor`] takes [`Command`]s and elapsed time, and hands each to the part that owns that state. What it cannot
//! do itself comes back as [`Effect`]s, and what there is to show as a [`Status`].

mod actions;
mod brush;
mod camera;
mod command;
mod counts;
mod document;
mod editor;
mod figures;
mod history;
mod ink;
mod inspector;
mod keys;
mod notices;
mod piece;
mod player;
mod revisions;
pub mod script_text;
mod selection;
mod stamp;
mod status;
#[cfg(test)]
mod tests;
mod timeline;
mod tools;

pub use actions::{Action, GROUPS, Section, actions};
pub use brush::{Brush, Shape, Symmetry, Tool};
pub use command::{
    Button, Command, DesktopCommand, Dialog, FindCommand, Request, ScriptCommand, StudioCommand, Tab, WanderCommand,
};
pub use counts::Sample;
pub use document::{Board, Versions};
pub use editor::{Editor, Effect};
pub use inspector::{LayerStory, MapReading, Neighbour, Probe, SeenOrganism, Why};
pub use keys::{Chord, Keymap};
pub use notices::{Message, Notice, Notices, Offer, Topic};
pub use piece::PasteMode;
pub use player::Speed;
pub use stamp::StampSource;
pub use status::{Options, Status};
