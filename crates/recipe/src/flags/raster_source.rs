//! Where the values of a map or of a layer come from.

use cellweave_diagnostic::{Note, Result};
use cellweave_exchange::sidecars;
use cellweave_formats::raster::{Crop, Raster};
use cellweave_storage::{Storage, file_label};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub enum RasterSource {
    File(PathBuf),
    /// It is in memory already.
    Array(Arc<Raster>),
}

impl RasterSource {
    pub fn path(&self) -> Option<&Path> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    /// What messages call it, as the source of the layer of this name.
    pub(crate) fn label(&self, layer: &str) -> String {
        self.path().map_or_else(|| format!("the array for `{layer}`"), file_label)
    }

    pub(crate) fn read_layer(
        &self,
        storage: &Storage,
        crop: Option<Crop>,
        notes: &mut Vec<Note>,
    ) -> Result<Arc<Raster>> {
        match self {
            Self::File(path) => sidecars::read_layer(storage, path, crop, notes).map(Arc::new),
            Self::Array(raster) if crop.is_some() => Raster::clone(raster).cropped_if_placed(crop).map(Arc::new),
            Self::Array(raster) => Ok(raster.clone()),
        }
    }
}
