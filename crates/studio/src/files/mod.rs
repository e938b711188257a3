//! The files that the user names: opening them, saving runs, and pictures.

mod names;
mod opener;
mod recorder;
mod saver;
mod sharer;

pub use names::{file_name, free_path, has_extension};
pub use opener::{Opener, scene_of_file};
pub use recorder::Recorder;
pub use saver::Saver;
pub use sharer::Sharer;
