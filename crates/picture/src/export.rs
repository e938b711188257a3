//! Pictures as PNG and GIF. Neither holds more than a band or a frame in memory.

use crate::blocks::Subject;
use crate::colour::{Pixel, Rgb};
use crate::raster::draw;
use crate::view::{Tiling, View};
use cellweave_diagnostic::{Error, Result, Setting};
use cellweave_engine::memory;
use cellweave_engine::{Rect, Size};
use rustc_hash::FxHashMap;
use std::io::{self, Write};

/// Without a scale, small cells are enlarged to about this many pixels in all.
const ENLARGED: i64 = 800;
/// Cells that are too many for a pixel each are shrunk to at most this many.
const OVERVIEW: f64 = 2048.0;
/// Pixels of a PNG that are drawn at a time.
const BAND_PIXELS: usize = 1 << 21;

/// A kind of picture, which has its limits.
#[derive(Clone, Copy, PartialEq)]
pub enum Medium {
    Still,
    Animated,
}

fn roomy_scale(rect: Rect) -> f64 {
    (ENLARGED / rect.width.max(rect.height).max(1)).clamp(1, 32) as f64
}

impl Medium {
    /// A view of exactly `rect`: at a scale, or with none at one that suits it and fits.
    pub fn view_of(self, rect: Rect, scale: Option<f64>, tiling: Tiling) -> View {
        let view = View::of(rect, scale.unwrap_or(roomy_scale(rect)), tiling);
        if scale.is_some() || self.check(&view).is_ok() {
            return view;
        }
        // A power of two, so that each pixel is one block of cells.
        let halvings = (view.width.max(view.height) as f64 / OVERVIEW).log2().ceil();
        View::of(rect, 0.5f64.powf(halvings), tiling)
    }

    /// Refuses a picture that would be absurdly large.
    pub fn check(self, view: &View) -> Result<()> {
        let (max_side, max_pixels) = match self {
            Self::Still => (1 << 20, 1 << 28),
            Self::Animated => (u16::MAX.into(), 1 << 26),
        };
        let View { width, height, .. } = *view;
        if width.max(height) <= max_side && width as u64 * height as u64 <= max_pixels {
            return Ok(());
        }
        let cause = format!(
            "the picture would be too large: {width} x {height} pixels, past the limit of {max_side} a side and {max_pixels} in all"
        );
        let fitting = view.scale * OVERVIEW / width.max(height) as f64;
        Err(Error::limit(cause).adjust(Setting::Scale, format!("take an overview at {fitting:.1e} pixels a cell")))
    }
}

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

fn gif_fault(error: gif::EncodingError) -> Error {
    if let gif::EncodingError::Io(error) = error { error.into() } else { Error::new(error) }
}

/// A GIF that is being written.
pub struct Animation<W: Write> {
    encoder: gif::Encoder<W>,
    width: usize,
    height: usize,
    frames_per_second: f64,
    pub frames: u64,
}

impl<W: Write> Animation<W> {
    pub fn new(out: W, view: &View, frames_per_second: f64) -> Result<Self> {
        Medium::Animated.check(view)?;
        let mut encoder = gif::Encoder::new(out, view.width as u16, view.height as u16, &[]).map_err(gif_fault)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(gif_fault)?;
        Ok(Self { encoder, width: view.width, height: view.height, frames_per_second, frames: 0 })
    }

    /// Adds a frame, of the first view's size whatever this view's is.
    pub fn add(&mut self, subject: &Subject, view: &View) -> Result<()> {
        let Self { width, height, .. } = *self;
        // The pixels, their indices, and those compressed.
        memory::check(Size::new(width, height).area() * (size_of::<Pixel>() + 4) as u128, "a frame")?;
        let mut view = *view;
        view.width = width;
        view.height = height;
        let mut pixels = draw(subject, &view);
        let mut frame = match index(&pixels) {
            Some((indices, palette)) => {
                gif::Frame::from_palette_pixels(width as u16, height as u16, indices, palette, None)
            }
            None => gif::Frame::from_rgba_speed(width as u16, height as u16, pixels.as_flattened_mut(), 20),
        };
        // Delays are whole hundredths of a second, so each makes up for the rounding of those before it.
        let time = |frame: u64| (100.0 * frame as f64 / self.frames_per_second).round();
        frame.delay = (time(self.frames + 1) - time(self.frames)) as u16;
        self.frames += 1;
        self.encoder.write_frame(&frame).map_err(gif_fault)
    }

    pub fn finish(self) -> Result<W> {
        self.encoder.into_inner().map_err(gif_fault)
    }
}

impl Animation<Vec<u8>> {
    /// The bytes that have come since it was last asked.
    pub fn take_bytes(&mut self) -> Vec<u8> {
        std::mem::take(self.encoder.get_mut())
    }
}

/// The pixels as indices into a palette, if 256 colours are enough.
fn index(pixels: &[Pixel]) -> Option<(Vec<u8>, Vec<u8>)> {
    let mut known = FxHashMap::default();
    let mut indices = Vec::with_capacity(pixels.len());
    let mut palette = Vec::new();
    for run in pixels.chunk_by(|a, b| a == b) {
        let index = *known.entry(u32::from_ne_bytes(run[0])).or_insert_with(|| {
            palette.extend(&run[0][..3]);
            palette.len() / 3 - 1
        });
        indices.resize(indices.len() + run.len(), u8::try_from(index).ok()?);
    }
    Some((indices, palette))
}
