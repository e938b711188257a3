//! Internal to cellweave: steps a bounded world on a GPU. The engine knows it only as a [`Device`].
//!
//! `wgsl` prints a rule's formulas as shaders, and `program` compiles those for one world. A `resident` copy of that
//! world lies in `plane`s on the `adapter`, and is stepped there.

mod adapter;
mod device;
mod plane;
mod program;
mod resident;
mod wgsl;

pub use adapter::Gpu;

use cellweave_diagnostic::{Error, Result, Setting};
use cellweave_engine::Device;
use std::fmt::Display;
use std::sync::Arc;

/// The fastest adapter that there is.
pub fn open() -> Result<Arc<dyn Device>> {
    Ok(Arc::new(Gpu::shared()?))
}

fn refusal(why: impl Display) -> Error {
    Error::new(format!("the GPU cannot run this: {why}")).adjust(Setting::Kernel, "step it on the processor")
}
