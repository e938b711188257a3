//! The part of a raster's file that is to be read.

use super::Crop;
use cellweave_diagnostic::{Error, Result};

#[derive(Clone, Copy, Default)]
pub struct Subset {
    /// Counted from 1, as GDAL does.
    pub band: Option<usize>,
    pub crop: Option<Crop>,
}

impl Subset {
    /// Of the first band.
    pub fn within(crop: Option<Crop>) -> Self {
        Self { band: None, crop }
    }

    /// Counted from 0, in a file with this many bands.
    pub(crate) fn band_index(&self, bands: usize) -> Result<usize> {
        let band = self.band.unwrap_or(1);
        if (1..=bands).contains(&band) {
            return Ok(band - 1);
        }
        Err(if bands == 1 {
            Error::new(format!("it has only one band, so there is no band {band}")).cure(format!("leave out @{band}"))
        } else {
            Error::new(format!("it has {bands} bands, so there is no band {band}"))
                .cure(format!("name one from @1 to @{bands}"))
        })
    }
}
