//! The window: it turns input into requests, sends each to whoever carries it out, and shows the frames that come back.

mod file_dialog;
mod identity;
mod input;
mod keyboard;
mod screen;
mod shell;
mod system;

use crate::host::{Closer, StudioThread};
use cellweave_diagnostic::{Error, Result};
use cellweave_editor::keymap;
use cellweave_protocol::Platform;
use cellweave_studio::Opening;
use winit::event_loop::EventLoop;

/// Runs the window until it is closed. `on_start` gets a way to close it from another thread.
///
/// Errors at the end go to `report`, since on macOS this function may never return.
pub fn open(opening: Opening, on_start: impl FnOnce(Closer), report: fn(Error)) -> Result<()> {
    let settings = &opening.recipe.config().window;
    let size = settings.size;
    // A mistake in the config is shown even where there is no display.
    keymap(Platform::Desktop, settings)?;
    system::check()?;
    let events = EventLoop::new().map_err(|_| system::no_display())?;
    let proxy = events.create_proxy();
    let studio = StudioThread::start(opening, move || proxy.send_event(()).unwrap_or_default())?;
    on_start(studio.closer());
    events.run_app(&mut shell::Shell::new(studio, size, report)).map_err(|_| system::no_display())
}
