//! Pictures for files: how large they are, and their bytes as PNG or GIF.

mod animation;
mod medium;
mod still;

pub use animation::Animation;
pub use medium::{Framing, Medium};
pub use still::{write_png, write_rows_as_png};
