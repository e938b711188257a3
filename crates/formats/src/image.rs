//! PNG files as one brightness for each pixel.

use crate::pattern_file::{Anchor, Content, PatternFile};
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::{Grid, Size};

pub const SIGNATURE: &[u8] = b"\x89PNG";
const MAX_PIXELS: usize = 1 << 28;

pub struct Image {
    pub size: Size,
    pub pixels: Vec<Grey>,
    /// The highest brightness and opacity.
    pub white: u16,
}

#[derive(Clone, Copy)]
pub struct Grey {
    pub brightness: u16,
    pub opacity: u16,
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
        return Err(Error::limit(format!(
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
        // The weights of ITU-R BT.601. An even number of samples ends in an alpha.
        let brightness =
            if samples < 3 { sample(0) } else { (299 * sample(0) + 587 * sample(1) + 114 * sample(2) + 500) / 1000 };
        let opacity = if samples % 2 == 0 { sample(samples - 1) as u16 } else { white };
        Grey { brightness: brightness as u16, opacity }
    };
    let pixels = data[..frame.buffer_size()].chunks_exact(depth * samples).map(pixel).collect();
    Ok(Image { size: Size::new(frame.width as usize, frame.height as usize), pixels, white })
}

pub fn read_board(bytes: &[u8]) -> Result<PatternFile> {
    let Image { size, pixels, white } = read(bytes)?;
    let level = |grey: &Grey| {
        (255.0 * f64::from(grey.brightness) * f64::from(grey.opacity) / f64::from(white).powi(2)).round() as u8
    };
    let grid = Grid { width: size.width, height: size.height, cells: pixels.iter().map(level).collect() };
    Ok(PatternFile { content: Content::Brightness(grid), size, anchor: Anchor::Board, ..PatternFile::default() })
}
