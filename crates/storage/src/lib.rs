//! Internal to cellweave: where files are kept. All reading and writing of files goes through a [`Storage`].
//!
//! Behind it is the disk, or else memory, for a host that has no disk.

mod backend;
#[cfg(not(target_family = "wasm"))]
mod disk;
mod memory;
mod storage;

pub use backend::{Backend, Container, FileKind, Metadata, NewFile, NewVideo, UserFolders, Video};
#[cfg(not(target_family = "wasm"))]
pub use disk::{AtomicFile, remove_unfinished_files};
pub use memory::Memory;
pub use storage::{Storage, file_label};
