//! PNG files: as pictures of cells, and as rasters of values.

use crate::pattern_file::{Anchor, Content, PatternFile};
use crate::picture::Picture;
use crate::raster::{Raster, bits_at};
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::{Grid, Size, memory};
use png::{ColorType, OutputInfo, Transformations};

pub const SIGNATURE: &[u8] = b"\x89PNG";
const MAX_PIXELS: usize = 1 << 28;

struct Image {
    size: Size,
    pixels: Vec<Grey>,
    /// The highest brightness and opacity.
    white: u16,
    /// Its samples number a palette's colours, or have so few bits that a brightness is a multiple of them.
    is_coded: bool,
}

#[derive(Clone, Copy)]
struct Grey {
    brightness: u16,
    opacity: u16,
}

struct Decoded {
    frame: OutputInfo,
    data: Vec<u8>,
    is_coded: bool,
}

fn decode(bytes: &[u8], transformations: Transformations) -> Result<Decoded> {
    let damaged = |error: png::DecodingError| Error::new(format!("the PNG is damaged: {error}")).cure("save it again");
    let mut decoder = png::Decoder::new(std::io::Cursor::new(bytes));
    decoder.set_transformations(transformations);
    let mut reader = decoder.read_info().map_err(damaged)?;
    let info = reader.info();
    let (width, height) = (info.width as usize, info.height as usize);
    let is_coded = info.color_type == ColorType::Indexed || (info.bit_depth as u8) < 8;
    // Deflate packs at most about 1000 bytes into one, so a header that claims more is lying.
    let fits = width.saturating_mul(height) <= MAX_PIXELS && info.raw_bytes() / 1100 <= bytes.len();
    let Some(size) = reader.output_buffer_size().filter(|_| fits) else {
        return Err(Error::limit(format!(
            "the PNG claims {width} x {height} pixels, more than it holds or than the limit of {MAX_PIXELS}"
        ))
        .cure("save it again, smaller"));
    };
    memory::check((size + width * height * size_of::<f64>()) as u128, "its pixels")?;
    let mut data = vec![0; size];
    let frame = reader.next_frame(&mut data).map_err(damaged)?;
    data.truncate(frame.buffer_size());
    Ok(Decoded { frame, data, is_coded })
}

fn read(bytes: &[u8]) -> Result<Image> {
    let Decoded { frame, data, is_coded } = decode(bytes, Transformations::EXPAND)?;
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
    let pixels = data.chunks_exact(depth * samples).map(pixel).collect();
    Ok(Image { size: Size::new(frame.width as usize, frame.height as usize), pixels, white, is_coded })
}

pub fn read_board(bytes: &[u8]) -> Result<PatternFile> {
    let Image { size, pixels, white, .. } = read(bytes)?;
    let is_on_clear = pixels.iter().any(|grey| grey.opacity == 0);
    let is_opaque = |grey: &Grey| grey.opacity > white / 2;
    let has_only_dark_ink =
        is_on_clear && pixels.iter().filter(|grey| is_opaque(grey)).all(|grey| grey.brightness <= white / 2);
    let share = |value: u16| f64::from(value) / f64::from(white);
    let level = |grey: &Grey| match (is_on_clear, is_opaque(grey)) {
        (false, _) => (255.0 * share(grey.brightness) * share(grey.opacity)).round() as u8,
        (true, false) => 0,
        (true, true) if has_only_dark_ink => u8::MAX,
        (true, true) => ((255.0 * share(grey.brightness)).round() as u8).max(1),
    };
    let levels = Grid { width: size.width, height: size.height, cells: pixels.iter().map(level).collect() };
    let content = Content::Picture(Picture { levels, is_on_clear });
    Ok(PatternFile { content, size, anchor: Anchor::Board, ..PatternFile::default() })
}

/// The stored values, as in GDAL; for colours, the brightness. What is transparent is missing.
pub fn read_raster(bytes: &[u8]) -> Result<Raster> {
    let Image { size, pixels, is_coded, .. } = read(bytes)?;
    let stored = if is_coded { codes(bytes)? } else { pixels.iter().map(|grey| grey.brightness).collect() };
    let value = |(grey, stored): (&Grey, u16)| if grey.opacity == 0 { f64::NAN } else { stored.into() };
    let values = pixels.iter().zip(stored).map(value).collect();
    Ok(Raster::unplaced(size, values))
}

fn codes(bytes: &[u8]) -> Result<Vec<u16>> {
    let Decoded { frame, data, .. } = decode(bytes, Transformations::IDENTITY)?;
    let bits = frame.bit_depth as usize;
    let rows = data.chunks_exact(frame.line_size);
    Ok(rows.flat_map(|row| (0..frame.width as usize).map(|x| bits_at(row, x * bits, bits) as u16)).collect())
}
