//! A number for each cell: GeoTIFF, ESRI ASCII grids, numpy's arrays and PNG height maps.

pub mod ascii;
pub mod geotiff;

mod chunks;
mod compression;
mod crop;
mod directory;
mod meaning;
mod metadata;
mod place;
mod sidecars;

pub(crate) use chunks::bits_at;
pub use crop::Crop;
pub(crate) use crop::MAX_CELLS;
pub use place::{Coordinates, Georeference};
pub use sidecars::Sidecars;

use cellweave_diagnostic::{Note, Result};
use cellweave_engine::Size;
use crop::Window;

/// A raster's values, row by row from the north; NaN where one is missing.
#[derive(Clone, Debug, PartialEq)]
pub struct Raster {
    pub size: Size,
    pub values: Vec<f64>,
    pub place: Georeference,
    /// What was guessed, or left out, in reading it.
    pub notes: Vec<Note>,
}

impl Raster {
    pub fn new(size: Size, values: Vec<f64>, place: Georeference) -> Self {
        Self { size, values, place, notes: Vec::new() }
    }

    /// One that lies nowhere.
    pub fn unplaced(size: Size, values: Vec<f64>) -> Self {
        Self::new(size, values, Georeference::unplaced(size.height))
    }

    pub fn cropped(self, crop: Option<Crop>) -> Result<Self> {
        let window = Window::of(&self.place, self.size, crop)?;
        if window.size() == self.size && window.place == self.place {
            return Ok(self);
        }
        window.gather(|columns, rows| {
            let row = |y: usize| &self.values[y * self.size.width..][columns.clone()];
            Ok(rows.flat_map(row).copied().collect())
        })
    }
}

pub fn is_tiff(bytes: &[u8]) -> bool {
    matches!(bytes, [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..])
}

/// For the rows of a raster that is stored from south to north.
fn reverse_rows(values: &mut [f64], width: usize) {
    values.reverse();
    values.chunks_mut(width).for_each(<[f64]>::reverse);
}
