//! Internal to cellweave: all that a user can do in the window, with no window, disk or clock.
//!
//! The [`Editor`] takes [`Command`]s and elapsed time. What it cannot do itself comes back as [`Effect`]s, and what
//! there is to show as a [`Status`].

mod actions;
mod brush;
mod camera;
mod command;
mod editor;
mod gesture;
mod history;
mod inspect;
mod keys;
mod orders;
mod pace;
mod selection;
mod status;
#[cfg(test)]
mod tests;
mod time;
mod timeline;

pub use actions::{Action, GROUPS, actions};
pub use brush::{Shape, Symmetry};
pub use command::{Button, Command, Effect, Outside, Tab, Tool};
pub use editor::{Controls, Editor};
pub use inspect::{Probe, RuleMap, Spot, Why};
pub use keys::{Chord, Keymap};
pub use status::{Notice, Sample, Status};
