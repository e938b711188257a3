//! What lies over the canvas.

pub mod bare;
pub mod canvas;
pub mod dialogs;
pub mod full_screen;
pub mod help;
pub mod notices;
pub mod path_box;
pub mod record;
pub mod variants;
