//! Internal to cellweave: flags, a file and the config to a ready scene.
//!
//! ```text
//! Flags ──────┐
//! OpenedFile ─┼─resolve─▶ Description ─build─▶ Scene
//! Config ─────┘                │                 ▲
//!                   Difference of two ─▶ Revision
//! ```
//!
//! `precedence` says what beats what, and reads no file. A [`Workspace`] does the reading that those steps need.

mod assets;
mod build;
mod checksums;
mod config;
mod environment;
mod flags;
mod input_files;
mod library;
mod link;
mod precedence;
mod recipe;
mod start;
#[cfg(test)]
mod tests;

pub use assets::{Assets, Example};
pub use build::{Cache, Revised, Sharing, Workspace, map_of_ruleset, replace_layer};
pub use config::{Config, Located, WindowSettings, write_config};
pub use environment::Environment;
pub use flags::{ConfigChoice, Flags, MapSource, Purpose, RasterSource, RulesetChoice, Start, values};
pub use input_files::InputFiles;
pub use library::{FIRST_SCRIPT, Library, PatternFolder, RULESET_EXTENSIONS, RULESET_GROUPS};
pub use library::{read_source, ruleset_group, ruleset_rank};
pub use link::Link;
pub use precedence::{Description, Difference, FreshStart, MapChoice, Revision, lasting_world};
pub use recipe::Recipe;
pub use start::{lay_start, replace_cells};
