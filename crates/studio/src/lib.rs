//! Internal to cellweave: the editor on a worker thread, with its clock, its files and its background jobs.
//!
//! Commands go in, and frames and prompts come out. Nothing here knows of a window.
//!
//! Each part owns its state. One that has slow work gives the worker a job, and is later handed that job's result.

mod autosave;
mod catalogue;
mod draft;
mod draft_store;
mod finds;
mod jobs;
mod loading;
mod miniature;
mod outbox;
mod recording;
mod reload;
mod reviser;
mod saving;
mod scripts;
mod shelf;
mod studio;
#[cfg(test)]
mod tests;
mod wander;
mod watcher;
mod worker;

pub use studio::{Closer, Studio};
pub use worker::Opening;
