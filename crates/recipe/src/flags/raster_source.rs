//! Where the values of a map or of a layer come from.

use cellweave_diagnostic::{Note, Result};
use cellweave_exchange::sidecars;
use cellweave_formats::raster::{Crop, Raster, Subset};
use cellweave_storage::{Storage, file_label};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub enum RasterSource {
    File {
        path: PathBuf,
        /// Counted from 1.
        band: Option<usize>,
    },
    /// It is in memory already.
    Array(Arc<Raster>),
}

impl RasterSource {
    /// A file as users name one: `rain.tif`, or `rain.tif@2` for a band of it.
    pub fn named(name: impl Into<PathBuf>) -> Self {
        let name = name.into();
        let with_band = || {
            let (path, number) = name.to_str()?.rsplit_once('@')?;
            Some(Self::File { path: path.into(), band: Some(number.parse().ok()?) })
        };
        with_band().unwrap_or(Self::File { path: name, band: None })
    }

    pub fn path(&self) -> Option<&Path> {
        if let Self::File { path, .. } = self { Some(path) } else { None }
    }

    pub fn band(&self) -> Option<usize> {
        if let Self::File { band, .. } = self { *band } else { None }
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
            Self::File { path, band } => {
                sidecars::read_layer(storage, path, Subset { band: *band, crop }, notes).map(Arc::new)
            }
            Self::Array(raster) if crop.is_some() => Raster::clone(raster).cropped_if_placed(crop).map(Arc::new),
            Self::Array(raster) => Ok(raster.clone()),
        }
    }
}
