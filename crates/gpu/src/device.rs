//! What the engine sees of it all.

use crate::adapter::Gpu;
use crate::program::Program;
use crate::refusal;
use crate::resident::ResidentWorld;
use crate::wgsl::LAST_GENERATION;
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::{Device, DeviceProgram, Resident, World};
use std::sync::Arc;

impl Device for Gpu {
    fn name(&self) -> &str {
        self.name()
    }

    fn is_software(&self) -> bool {
        self.is_software()
    }

    fn has_failed(&self) -> bool {
        self.check().is_err()
    }

    fn compile(&self, world: &World) -> Result<Arc<dyn DeviceProgram>> {
        Ok(Arc::new(self.attempt(|| Program::new(self, world))?))
    }
}

impl DeviceProgram for Program {
    fn limit(&self) -> Option<(u64, Error)> {
        let why = || refusal(format!("it reads the generation, which needs 64 bits past {LAST_GENERATION}"));
        self.reads_the_generation.then(|| (LAST_GENERATION as u64, why()))
    }

    fn upload(self: Arc<Self>, world: &World) -> Result<Box<dyn Resident>> {
        let gpu = self.gpu.clone();
        Ok(Box::new(gpu.attempt(|| ResidentWorld::new(self, world))?))
    }
}
