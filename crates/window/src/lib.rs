//! Internal to cellweave: the window. This is the only user of winit, pixels and egui.
//!
//! It turns input into commands for the studio, and shows the frames that come back.

mod input;
mod screen;
mod shell;
mod system;
mod ui;

use cellweave_core::internal::Result;
use cellweave_studio::{Opening, Studio};
use winit::event_loop::EventLoop;

/// Runs the window until it is closed.
pub fn open(opening: Opening) -> Result<()> {
    let size = (opening.workspace.config.win_width, opening.workspace.config.win_height);
    cellweave_editor::Keymap::new(&opening.workspace.config)?;
    system::check()?;
    let events = EventLoop::new().map_err(|_| system::no_display())?;
    let proxy = events.create_proxy();
    let studio = Studio::start(opening, move || _ = proxy.send_event(()))?;
    let mut shell = shell::Shell::new(studio, size);
    events.run_app(&mut shell).map_err(|_| system::no_display())?;
    shell.finish()
}
