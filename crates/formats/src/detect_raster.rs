//! Tells a raster's format by its content.

use crate::raster::{Crop, Raster, Sidecars, ascii, geotiff, is_tiff};
use crate::{archive, image, npy, numbers, text};
use cellweave_diagnostic::{Error, Result};

/// Reads a map in any format, told by its content. It must have been through [`text::unzip`].
pub fn read_map(bytes: Vec<u8>, crop: Option<Crop>, sidecars: &Sidecars) -> Result<Raster> {
    if is_tiff(&bytes) {
        return geotiff::read(&bytes, crop, sidecars);
    }
    let unknown = || {
        Error::new("this is not a GeoTIFF, an ESRI ASCII grid, a .npy or a PNG")
            .cure("convert it, as with gdal_translate IN OUT.tif")
    };
    let whole = match read_array(&bytes) {
        Some(array) => array?,
        None => ascii::read(&text::decode(bytes).ok().filter(|text| ascii::is_grid(text)).ok_or_else(unknown)?)?,
    };
    sidecars.apply(whole)?.cropped(crop)
}

/// The same for a layer, which may also be a CSV board. What lies nowhere is not cropped.
pub fn read_layer(bytes: Vec<u8>, crop: Option<Crop>, sidecars: &Sidecars) -> Result<Raster> {
    if is_tiff(&bytes) {
        return geotiff::read(&bytes, crop, sidecars);
    }
    let whole = match read_array(&bytes) {
        Some(array) => sidecars.apply(array?)?,
        None => match text::decode(bytes)? {
            text if ascii::is_grid(&text) => return sidecars.apply(ascii::read(&text)?)?.cropped(crop),
            text => return numbers::read_values(&text),
        },
    };
    whole.cropped_if_placed(crop)
}

/// It is `None` for what may be text.
fn read_array(bytes: &[u8]) -> Option<Result<Raster>> {
    if archive::is_archive(bytes) {
        return Some(Err(archive::no_raster(bytes)));
    }
    if bytes.starts_with(npy::SIGNATURE) {
        return Some(npy::read(bytes));
    }
    bytes.starts_with(image::SIGNATURE).then(|| image::read_raster(bytes))
}
