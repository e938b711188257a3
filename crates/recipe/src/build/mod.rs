//! Makes the scene that a description or a revision asks for.

mod layers;
mod lru;
mod map;
mod resume;
mod revision;
mod sharing;
mod workspace;

pub use layers::replace_layer;
pub use map::map_of_ruleset;
pub use revision::Revised;
pub use sharing::Sharing;
pub use workspace::{Cache, Workspace};
