//! Maps: GeoTIFF, ESRI ASCII grids and PNG height maps.

pub mod ascii;
pub mod geotiff;
mod place;

pub use place::{Coordinates, Crop, Georeference, Raster};

use crate::image::{self, Grey, Image};
use crate::text;
use cellweave_diagnostic::{Error, Result};

pub(crate) fn is_tiff(bytes: &[u8]) -> bool {
    matches!(bytes, [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..])
}

/// Reads a map in any format, told by its content. It must have been through [`text::unzip`].
pub fn read(bytes: Vec<u8>, crop: Option<Crop>) -> Result<Raster> {
    if is_tiff(&bytes) {
        return geotiff::read(&bytes, crop);
    }
    let whole = if bytes.starts_with(image::SIGNATURE) {
        let Image { size, pixels, .. } = image::read(&bytes)?;
        let value = |grey: &Grey| if grey.opacity == 0 { f64::NAN } else { grey.brightness.into() };
        Raster { size, values: pixels.iter().map(value).collect(), place: Georeference::unplaced(size.height) }
    } else {
        let text = text::decode(bytes).ok().filter(|text| ascii::is_grid(text)).ok_or_else(|| {
            Error::new("this is not a GeoTIFF, an ESRI ASCII grid or a PNG")
                .cure("convert it, as with gdal_translate IN OUT.tif")
        })?;
        ascii::read(&text)?
    };
    let window = whole.place.window(whole.size, crop)?;
    let row = |y: usize| &whole.values[y * whole.size.width..][window.columns.clone()];
    let values = window.rows.clone().flat_map(row).copied().collect();
    Ok(Raster { size: window.size(), values, place: window.place })
}
