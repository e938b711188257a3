//! What a run is made with, beside what the user asks for.

use crate::assets::Assets;
use cellweave_diagnostic::{Error, Note, Result};
use cellweave_engine::Device;
use cellweave_scene::Scripts;
use cellweave_storage::{Memory, Storage};
use std::sync::Arc;

#[derive(Clone)]
pub struct Environment {
    pub assets: Arc<Assets>,
    pub storage: Storage,
    pub scripts: Scripts,
    pub open_gpu: fn() -> Result<Arc<dyn Device>>,
}

impl Environment {
    /// With no GPU.
    pub fn new(assets: Arc<Assets>, storage: Storage, scripts: Scripts) -> Self {
        let open_gpu = || Err(Error::new("this build cannot use a GPU").cure("build it with the feature `gpu`"));
        Self { assets, storage, scripts, open_gpu }
    }

    pub fn gpu(&self, notes: &mut Vec<Note>) -> Result<Arc<dyn Device>> {
        let gpu = (self.open_gpu)()?;
        if gpu.is_software() {
            notes.push(Note::new(format!(
                "the GPU, {}, is only software, and far slower than the processor's own kernels",
                gpu.name()
            )));
        }
        Ok(gpu)
    }

    /// The disk, and a child process for each script.
    #[cfg(not(target_family = "wasm"))]
    pub fn native(assets: Arc<Assets>) -> Self {
        Self::new(assets, Storage::disk(), Scripts::sandboxed())
    }

    /// No files yet, and nothing outside the process.
    pub fn in_memory(assets: Assets) -> Self {
        Self::new(assets.into(), Storage::new(Memory::default()), Scripts::in_process())
    }
}
