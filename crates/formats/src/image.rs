//! PNG files as one brightness for each pixel.

use crate::{Anchor, Cells, Document};
use cellweave_core::Error;
use cellweave_core::internal::{Grid, Result};

pub const SIGNATURE: &[u8] = b"\x89PNG";
const MAX_PIXELS: usize = 1 << 28;

pub struct Image {
    pub width: usize,
    pub height: usize,
    /// Brightness and opacity, both up to `white`.
    pub pixels: Vec<[u16; 2]>,
    pub white: u16,
}

pub fn read(bytes: &[u8]) -> Result<Image> {
    let damaged = |error: png::DecodingError| Error::new(format!("the PNG is damaged: {error}")).cure("save it again");
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(damaged)?;
    let (width, height) = (reader.info().width as usize, reader.info().height as usize);
    // Deflate packs at most about 1000 bytes into one, so a header that claims more is lying.
    let fits = width.saturating_mul(height) <= MAX_PIXELS && reader.info().raw_bytes() / 1100 <= bytes.len();
    let Some(size) = reader.output_buffer_size().filter(|_| fits) else {
        return Err(Error::new(format!(
            "the PNG claims {width} x {height} pixels, more than it holds or than the limit of {MAX_PIXELS}"
        ))
        .cure("save it again, smaller"));
    };
    let mut data = vec![0; size];
    let frame = reader.next_frame(&mut data).map_err(damaged)?;
    let depth = if frame.bit_depth == png::BitDepth::Sixteen { 2 } else { 1 };
    let samples = frame.color_type.samples();
    let white = if depth == 2 { u16::MAX } else { 255 };
    let pixel = |bytes: &[u8]| {
        let sample = |i: usize| bytes[i * depth..][..depth].iter().fold(0, |value, &byte| value << 8 | u32::from(byte));
        let grey =
            if samples < 3 { sample(0) } else { (299 * sample(0) + 587 * sample(1) + 114 * sample(2) + 500) / 1000 };
        [grey as u16, if samples % 2 == 0 { sample(samples - 1) as u16 } else { white }]
    };
    let pixels = data[..frame.buffer_size()].chunks_exact(depth * samples).map(pixel).collect();
    Ok(Image { width: frame.width as usize, height: frame.height as usize, pixels, white })
}

pub fn read_board(bytes: &[u8]) -> Result<Document> {
    let Image { width, height, pixels, white } = read(bytes)?;
    let level = |&[grey, opacity]: &[u16; 2]| {
        (255.0 * f64::from(grey) * f64::from(opacity) / f64::from(white).powi(2)).round() as u8
    };
    let cells = Cells::Brightness(Grid { width, height, cells: pixels.iter().map(level).collect() });
    Ok(Document { cells, size: (width as i64, height as i64), anchor: Anchor::Board, ..Document::default() })
}
