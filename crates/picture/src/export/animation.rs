//! Pictures as a GIF. Only one frame is in memory at a time.

use super::medium::Medium;
use crate::colour::Pixel;
use crate::view::View;
use cellweave_diagnostic::{Error, Result};
use rustc_hash::FxHashMap;
use std::io::Write;

fn gif_fault(error: gif::EncodingError) -> Error {
    if let gif::EncodingError::Io(error) = error { error.into() } else { Error::new(error) }
}

/// A GIF that is being written.
pub struct Animation<W: Write> {
    encoder: gif::Encoder<W>,
    width: usize,
    height: usize,
    frames_per_second: f64,
    frames: u64,
}

impl<W: Write> Animation<W> {
    pub fn new(out: W, view: &View, frames_per_second: f64) -> Result<Self> {
        Medium::Gif.check(view)?;
        let mut encoder = gif::Encoder::new(out, view.width as u16, view.height as u16, &[]).map_err(gif_fault)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(gif_fault)?;
        Ok(Self { encoder, width: view.width, height: view.height, frames_per_second, frames: 0 })
    }

    /// Adds a frame of the view's size.
    pub fn add(&mut self, mut pixels: Vec<Pixel>) -> Result<()> {
        let Self { width, height, .. } = *self;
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
