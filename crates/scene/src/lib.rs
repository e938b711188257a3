//! Internal to cellweave: flags, a file and the config to a ready world, and a world back to files.
//!
//! ```text
//! Flags ──────┐
//! OpenedFile ─┼─resolve─▶ Description ─build─▶ Scene ─▶ Output
//! Config ─────┘                │                 ▲
//!                   Difference of two ─▶ Revision
//! ```
//!
//! [`Workspace`] does the reading that those steps need.

mod assets;
mod bounds;
mod catalogue;
mod checksums;
mod clipboard;
mod config;
mod description;
mod difference;
mod environment;
mod film;
mod flags;
mod golly;
mod header;
mod identity;
mod input_files;
mod input_layers;
mod library;
mod lru;
mod named_rule;
mod object_export;
mod opened;
mod output;
pub mod patterns;
mod placing;
mod raster_source;
mod resume;
mod revision;
mod ruleset;
mod saved;
mod scatter;
mod scene;
mod setup;
mod sheets;
mod sidecars;
mod source;
mod stable;
mod start;
#[cfg(test)]
mod tests;
mod weave;
mod workspace;
mod world_options;

pub use assets::Assets;
pub use catalogue::{Example, PatternFolder, RULESET_GROUPS, ruleset_group, ruleset_rank};
pub use cellweave_script::Scripts;
pub use clipboard::{PastedPattern, copy_text};
pub use config::{Config, Located, WindowSettings, write_config};
pub use description::{Description, MapChoice};
pub use difference::Difference;
pub use environment::Environment;
pub use film::Film;
pub use flags::{ConfigChoice, Flags, MapSource, Purpose, Start};
pub use golly::rule_name;
pub use identity::{Counted, Identity, object_name};
pub use input_files::InputFiles;
pub use input_layers::InputLayers;
pub use library::{FIRST_SCRIPT, Library, RULESET_EXTENSIONS, read_source};
pub use named_rule::GOLLYS_FOLDERS;
pub use object_export::ObjectExport;
pub use opened::OpenedFile;
pub use output::{Format, Output, write_board, write_rle, write_weave};
pub use raster_source::RasterSource;
pub use revision::{FreshStart, Revised, Revision};
pub use ruleset::LoadedRuleset;
pub use scene::{Colouring, MAX_AREA, MAX_LISTED_CELLS, Provenance, Scene};
pub use setup::{PlacedMap, Setup, WorldInputs};
pub use source::{Code, RulesetChoice, RustRuleset, ScriptOrigin, Source};
pub use stable::{Stable, Watch};
pub use workspace::{Cache, Workspace};
pub use world_options::{DEFAULT_BOUNDS, WorldOptions};
