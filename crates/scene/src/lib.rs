//! Internal to cellweave: settings, flags and files to a ready world, and a world back to files.

mod atomic;
mod config;
mod entry;
mod library;
mod open;
mod order;
mod output;
pub mod patterns;
mod recent;
mod request;
mod saved;
mod scene;
mod stable;
mod start;
mod workspace;
mod write_back;

pub use atomic::AtomicFile;
pub use cellweave_script::suggestion;
pub use config::Config;
pub use entry::Entry;
pub use library::{Assets, Code, FIRST_SCRIPT, Library, RustRuleset, Source, user_folders, write_script};
pub use open::parse_pattern;
pub use order::{Delivery, Order};
pub use output::{Format, Output};
pub use request::{MapSource, Request, Start, parse_edges};
pub use scene::{Colouring, Fitting, Scene};
pub use stable::{Stable, Watch};
pub use start::fill_random;
pub use workspace::Workspace;
pub use write_back::write_back;
