//! Internal to cellweave: the desktop. It is the studio's host, and has the window, which is the only user of winit and
//! pixels.

mod alert;
mod host;
mod window;

pub use alert::{alert, leave_own_console};
pub use host::{Closer, StudioThread};
pub use window::open;
