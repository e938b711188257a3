//! What beats what: flags, then a file, then the config, then the ruleset. Nothing here reads a file.

mod description;
mod difference;
mod revision;
mod world;

pub use description::{Description, LayerSource, MapChoice};
pub(crate) use description::{NamedBy, Resolver, start_in_force};
pub use difference::Difference;
pub use revision::{FreshStart, Revision, lasting_world};
pub(crate) use world::world_of_run;
