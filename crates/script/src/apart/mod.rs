//! Runs a script apart from the program, so that it can be ended: in a child process, or in a browser's worker.

mod errands;
mod message;
#[cfg(not(target_family = "wasm"))]
mod sandbox;
mod watchdog;

pub use errands::{Errands, run_errand, sighting_message};
pub use message::TICK;
#[cfg(not(target_family = "wasm"))]
pub use sandbox::{serve_if_asked, serve_or_launch_with};
