//! Internal to cellweave: the editor with its scripts, its files and its jobs, as a state machine over a [`Host`].
//!
//! A request or a tick comes in, and frames go out. Nothing here blocks: a part with slow work starts a *task*, keeps
//! it, and takes its result at a later tick.

mod context;
mod explore;
mod files;
mod finds;
mod host;
mod offloader;
mod rule;
mod script;
mod stepper;
mod studio;
mod task;
#[cfg(test)]
mod tests;
mod work;

pub use host::{Host, Job, Lane};
pub use studio::{Opening, Studio};
pub use task::Task;
