//! Maps: GeoTIFF, ESRI ASCII grids and PNG height maps.

pub mod ascii;
pub mod geotiff;

use crate::{image, text};
use cellweave_core::Error;
use cellweave_core::internal::{Georeference, Map, Result};
use std::ops::Range;

/// The most cells in a map, after cropping.
pub const MAX_CELLS: usize = 1 << 28;

/// West, south, east and north.
pub type Crop = [f64; 4];

pub(crate) fn is_tiff(bytes: &[u8]) -> bool {
    matches!(bytes, [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..])
}

/// Reads a map in any format, told by its content. It must have been through [`text::unzip`].
pub fn read(bytes: Vec<u8>, crop: Option<Crop>) -> Result<Map> {
    if is_tiff(&bytes) {
        return geotiff::read(&bytes, crop);
    }
    let unknown = || {
        Error::new("this is not a GeoTIFF, an ESRI ASCII grid or a PNG")
            .cure("convert it, as with gdal_translate IN OUT.tif")
    };
    let whole = if bytes.starts_with(image::SIGNATURE) {
        let image::Image { width, height, pixels, .. } = image::read(&bytes)?;
        let values = pixels.iter().map(|&[grey, opacity]| if opacity == 0 { f64::NAN } else { grey.into() }).collect();
        Map {
            width,
            height,
            values,
            sea_level: None,
            place: Georeference { north: height as f64, ..Default::default() },
        }
    } else {
        let text = text::decode(bytes).ok().filter(|text| ascii::is_grid(text));
        ascii::read(&text.ok_or_else(unknown)?)?
    };
    let (columns, rows, place) = window(whole.width, whole.height, &whole.place, crop)?;
    let values = rows.clone().flat_map(|y| &whole.values[y * whole.width..][columns.clone()]).copied().collect();
    Ok(Map { width: columns.len(), height: rows.len(), values, sea_level: None, place })
}

/// The columns and rows whose centres lie inside the crop, and where they lie.
fn window(
    width: usize,
    height: usize,
    place: &Georeference,
    crop: Option<Crop>,
) -> Result<(Range<usize>, Range<usize>, Georeference)> {
    let mut columns = 0..width;
    let mut rows = 0..height;
    if let Some([west, south, east, north]) = crop {
        let span = |from: f64, to: f64, cell: f64, len: usize| {
            let end = |cells: f64| cells.clamp(0.0, len as f64) as usize;
            end((from / cell - 0.5 - 1e-9).ceil())..end((to / cell + 0.5 + 1e-9).floor())
        };
        columns = span(west - place.west, east - place.west, place.cell_width, width);
        rows = span(place.north - north, place.north - south, place.cell_height, height);
        if columns.is_empty() || rows.is_empty() {
            let right = place.west + width as f64 * place.cell_width;
            let bottom = place.north - height as f64 * place.cell_height;
            return Err(Error::new(format!("the crop {west},{south},{east},{north} holds no cell of the map"))
                .cure(format!("give WEST,SOUTH,EAST,NORTH within {},{bottom},{right},{}", place.west, place.north)));
        }
    }
    if columns.len().saturating_mul(rows.len()) > MAX_CELLS {
        return Err(Error::new(format!(
            "the map has {} x {} cells, past the limit of {MAX_CELLS}",
            columns.len(),
            rows.len()
        ))
        .cure("take a part with --crop, or resample it with gdal_translate -outsize"));
    }
    let west = place.west + columns.start as f64 * place.cell_width;
    let north = place.north - rows.start as f64 * place.cell_height;
    Ok((columns, rows, Georeference { west, north, ..place.clone() }))
}
