//! Pictures as PNG. Only a band of one is in memory at a time.

use super::medium::{Medium, roomy_scale};
use crate::blocks::Subject;
use crate::colour::Rgb;
use crate::raster::draw;
use crate::view::{Tiling, View};
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::Size;
use std::io::{self, Write};

/// Pixels of a PNG that are drawn at a time.
const BAND_PIXELS: usize = 1 << 21;

pub fn write_png(out: impl Write, subject: &Subject, view: &View) -> Result<()> {
    Medium::Still.check(view)?;
    let rows = if view.ball.is_some() { view.height } else { (BAND_PIXELS / view.width.max(1)).max(1) };
    let band = |top: usize| {
        let pixels = draw(subject, &view.band(top, rows.min(view.height - top)));
        Ok(pixels.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect())
    };
    write_bands(out, Size::new(view.width, view.height), (0..view.height).step_by(rows).map(band))
}

/// For rows that are in no world. Each holds numbers of colours in the palette, and a cell has a whole number of pixels.
pub fn write_rows_as_png(
    out: impl Write,
    size: Size,
    scale: Option<f64>,
    palette: &[Rgb],
    rows: impl Iterator<Item = io::Result<Vec<u8>>>,
) -> Result<()> {
    let scale = scale.unwrap_or(roomy_scale(size.at(0, 0))).round().max(1.0) as usize;
    Medium::Still.check(&View::of(size.at(0, 0), scale as f64, Tiling::Square))?;
    let enlarged = |row: Vec<u8>| {
        let colours = row.into_iter().flat_map(|number| std::iter::repeat_n(palette[usize::from(number)], scale));
        colours.flatten().collect::<Vec<u8>>().repeat(scale)
    };
    write_bands(out, Size::new(size.width * scale, size.height * scale), rows.map(|row| row.map(enlarged)))
}

fn write_bands(out: impl Write, size: Size, bands: impl Iterator<Item = io::Result<Vec<u8>>>) -> Result<()> {
    let mut encoder = png::Encoder::new(out, size.width as u32, size.height as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header().map_err(png_fault)?;
    let mut stream = writer.stream_writer().map_err(png_fault)?;
    for band in bands {
        stream.write_all(&band?)?;
    }
    stream.finish().and_then(|()| writer.finish()).map_err(png_fault)
}

fn png_fault(error: png::EncodingError) -> Error {
    if let png::EncodingError::IoError(error) = error { error.into() } else { Error::new(error) }
}
