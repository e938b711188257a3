//! A number for each cell: GeoTIFF, ESRI ASCII grids, numpy's arrays and PNG height maps.

pub mod ascii;
pub mod geotiff;
mod place;

pub(crate) use place::MAX_CELLS;
pub use place::{Coordinates, Crop, Georeference, Raster};

use crate::image::{self, Grey, Image};
use crate::{npy, numbers, text};
use cellweave_diagnostic::{Error, Result};

pub fn is_tiff(bytes: &[u8]) -> bool {
    matches!(bytes, [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..])
}

/// Reads a map in any format, told by its content. It must have been through [`text::unzip`].
pub fn read(bytes: Vec<u8>, crop: Option<Crop>) -> Result<Raster> {
    if is_tiff(&bytes) {
        return geotiff::read(&bytes, crop);
    }
    let unknown = || {
        Error::new("this is not a GeoTIFF, an ESRI ASCII grid, a .npy or a PNG")
            .cure("convert it, as with gdal_translate IN OUT.tif")
    };
    let whole = match read_array(&bytes) {
        Some(array) => array?,
        None => ascii::read(&text::decode(bytes).ok().filter(|text| ascii::is_grid(text)).ok_or_else(unknown)?)?,
    };
    whole.cropped(crop)
}

/// The same for a layer, which may also be a CSV board. What lies nowhere is not cropped.
pub fn read_layer(bytes: Vec<u8>, crop: Option<Crop>) -> Result<Raster> {
    if is_tiff(&bytes) {
        return geotiff::read(&bytes, crop);
    }
    read_array(&bytes).unwrap_or_else(|| {
        let text = text::decode(bytes)?;
        if ascii::is_grid(&text) { ascii::read(&text)?.cropped(crop) } else { numbers::read_values(&text) }
    })
}

/// It is `None` for what is neither a `.npy` nor a PNG.
fn read_array(bytes: &[u8]) -> Option<Result<Raster>> {
    if bytes.starts_with(npy::SIGNATURE) {
        return Some(npy::read(bytes));
    }
    let value = |grey: &Grey| if grey.opacity == 0 { f64::NAN } else { grey.brightness.into() };
    let raster = |Image { size, pixels, .. }| Raster {
        size,
        values: pixels.iter().map(value).collect(),
        place: Georeference::unplaced(size.height),
    };
    bytes.starts_with(image::SIGNATURE).then(|| image::read(bytes).map(raster))
}
