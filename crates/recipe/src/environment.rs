//! What a run is made with, beside what the user asks for.

use crate::assets::Assets;
use cellweave_scene::Scripts;
use cellweave_storage::{Memory, Storage};
use std::sync::Arc;

#[derive(Clone)]
pub struct Environment {
    pub assets: Arc<Assets>,
    pub storage: Storage,
    pub scripts: Scripts,
}

impl Environment {
    /// The disk, and a child process for each script.
    #[cfg(not(target_family = "wasm"))]
    pub fn native(assets: Arc<Assets>) -> Self {
        Self { assets, storage: Storage::disk(), scripts: Scripts::sandboxed() }
    }

    /// No files yet, and nothing outside the process.
    pub fn in_memory(assets: Assets) -> Self {
        Self { assets: assets.into(), storage: Storage::new(Memory::default()), scripts: Scripts::in_process() }
    }
}
