//! Pictures as PNG and GIF. Neither holds more than a band or a frame in memory.

use crate::raster::{Pixel, Subject};
use crate::view::View;
use cellweave_core::Error;
use cellweave_core::internal::Result;
use rustc_hash::FxHashMap;
use std::io::Write;

impl View {
    /// Refuses a picture that would be absurdly large.
    pub fn check_size(&self, animated: bool) -> Result<()> {
        let (side, pixels) = if animated { (u16::MAX.into(), 1 << 26) } else { (1 << 20, 1 << 28) };
        if self.width.max(self.height) <= side && self.width as u64 * self.height as u64 <= pixels {
            return Ok(());
        }
        let fitting = self.scale * 2000.0 / self.width.max(self.height) as f64;
        let cause = format!(
            "the picture would be too large: {} x {} pixels, past the limit of {side} a side and {pixels} in all",
            self.width, self.height
        );
        Err(Error::new(cause).cure(format!("use --scale {fitting:.1e} for an overview, or save the cells as .mc")))
    }
}

pub fn write_png(out: impl Write, subject: &Subject, view: &View) -> Result<()> {
    view.check_size(false)?;
    let mut encoder = png::Encoder::new(out, view.width as u32, view.height as u32);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header().map_err(png_fault)?;
    let mut stream = writer.stream_writer().map_err(png_fault)?;
    let rows = if view.ball.is_some() { view.height } else { ((1 << 21) / view.width.max(1)).max(1) };
    for top in (0..view.height).step_by(rows) {
        let band = view.band(top, rows.min(view.height - top));
        let mut pixels = vec![[0; 4]; band.width * band.height];
        subject.draw(&band, &mut pixels, band.width);
        stream.write_all(&pixels.iter().flat_map(|&[r, g, b, _]| [r, g, b]).collect::<Vec<u8>>())?;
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
    size: (usize, usize),
    frames_per_second: f64,
    pub frames: u64,
}

impl<W: Write> Animation<W> {
    pub fn new(out: W, view: &View, frames_per_second: f64) -> Result<Self> {
        view.check_size(true)?;
        let mut encoder = gif::Encoder::new(out, view.width as u16, view.height as u16, &[]).map_err(gif_fault)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(gif_fault)?;
        Ok(Self { encoder, size: (view.width, view.height), frames_per_second, frames: 0 })
    }

    /// Adds a frame, of the first view's size whatever this view's is.
    pub fn add(&mut self, subject: &Subject, view: &View) -> Result<()> {
        let mut view = *view;
        let (width, height) = self.size;
        (view.width, view.height) = self.size;
        let mut pixels = vec![[0; 4]; width * height];
        subject.draw(&view, &mut pixels, width);
        let mut frame = match index(&pixels) {
            Some((indices, palette)) => {
                gif::Frame::from_palette_pixels(width as u16, height as u16, indices, palette, None)
            }
            None => gif::Frame::from_rgba_speed(width as u16, height as u16, pixels.as_flattened_mut(), 20),
        };
        // Delays are whole hundredths of a second, so each makes up for the rounding of those before it.
        let time = |frame: u64| (100.0 * frame as f64 / self.frames_per_second).round();
        frame.delay = (time(self.frames + 1) - time(self.frames)) as u16;
        self.frames = self.frames + 1;
        self.encoder.write_frame(&frame).map_err(gif_fault)
    }

    pub fn finish(self) -> Result<W> {
        self.encoder.into_inner().map_err(gif_fault)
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
