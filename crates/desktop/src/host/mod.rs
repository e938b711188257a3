//! The desktop as the studio's host: a thread for the world, threads for jobs, and the system's clock and folders.

mod jobs;
mod launch;
mod outbox;
mod thread;
mod watcher;

pub use thread::{Closer, StudioThread};
