//! GeoTIFF. Only the strips or tiles under the crop are decoded, and of several bands only the first is read.

use super::place::{Crop, Georeference, Raster};
use crate::sheet::{Samples, Sheet};
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::Size;
use std::io::{Cursor, Seek, Write};
use tiff::decoder::{ChunkType, Decoder, DecodingResult, Limits};
use tiff::encoder::colortype::{ColorType, Gray8, Gray32Float, Gray64Float, GrayI32};
use tiff::encoder::{Compression, DeflateLevel, TiffEncoder, TiffValue};
use tiff::tags::Tag;
use tiff::{TiffError, TiffResult};

type Reader<'a> = Decoder<Cursor<&'a [u8]>>;

const GDAL_METADATA: Tag = Tag::Unknown(42112);
/// The key that says whether coordinates are of a cell's corner (1) or of its centre (2).
const RASTER_TYPE: u16 = 1025;
const REWRITE: &str = "write it again with gdal_translate -b 1 -co COMPRESS=DEFLATE IN OUT.tif";

fn refused(error: TiffError) -> Error {
    let kind = if matches!(error, TiffError::UnsupportedError(_)) {
        "this kind of TIFF is not supported"
    } else {
        "the TIFF is damaged"
    };
    Error::new(format!("{kind}: {error}")).cure(REWRITE)
}

pub(super) fn read(bytes: &[u8], crop: Option<Crop>) -> Result<Raster> {
    let mut reader = open(bytes)?;
    let (width, height) = reader.dimensions().map_err(refused)?;
    let size = Size::new(width as usize, height as usize);
    let (place, upside_down) = georeference(&mut reader, size.height)?;
    let window = place.window(size, crop)?;
    let meaning = Meaning::of(&mut reader);
    let (chunk_width, chunk_height) = reader.chunk_dimensions();
    let chunk = Size::new(chunk_width.max(1) as usize, chunk_height.max(1) as usize);
    let counts_tag =
        if reader.get_chunk_type() == ChunkType::Tile { Tag::TileByteCounts } else { Tag::StripByteCounts };
    let byte_counts = reader.get_tag_u64_vec(counts_tag).map_err(refused)?;
    let columns = window.columns.clone();
    let stored_rows =
        if upside_down { size.height - window.rows.end..size.height - window.rows.start } else { window.rows.clone() };
    let mut values = vec![0.0; window.size().area() as usize];
    for top in (stored_rows.start / chunk.height * chunk.height..stored_rows.end).step_by(chunk.height) {
        for left in (columns.start / chunk.width * chunk.width..columns.end).step_by(chunk.width) {
            let index = top / chunk.height * size.width.div_ceil(chunk.width) + left / chunk.width;
            let across = chunk.width.min(size.width - left);
            let down = chunk.height.min(size.height - top);
            // A sparse file leaves out the chunks that hold nothing.
            let samples = match byte_counts.get(index) {
                Some(0) => Vec::new(),
                _ => samples(reader.read_chunk(index as u32).map_err(refused)?, meaning.nodata),
            };
            let bands = (samples.len() / (across * down)).max(1);
            for y in stored_rows.start.max(top)..stored_rows.end.min(top + down) {
                let row = if upside_down { size.height - 1 - y } else { y } - window.rows.start;
                for x in columns.start.max(left)..columns.end.min(left + across) {
                    let sample = samples.get(((y - top) * across + x - left) * bands);
                    values[row * columns.len() + x - columns.start] = meaning.value(sample.copied());
                }
            }
        }
    }
    Ok(Raster { size: window.size(), values, place: window.place })
}

/// What GDAL's tags say of the first band's samples.
struct Meaning {
    nodata: Option<f64>,
    scale: f64,
    offset: f64,
}

impl Meaning {
    fn of(reader: &mut Reader) -> Self {
        let nodata = reader.get_tag_ascii_string(Tag::GdalNodata).unwrap_or_default().trim().parse().ok();
        let metadata = reader.get_tag_ascii_string(GDAL_METADATA).unwrap_or_default();
        let item = |role: &str| {
            let (_, rest) = metadata.split_once(&format!("sample=\"0\" role=\"{role}\">"))?;
            rest.split('<').next()?.parse().ok()
        };
        Self { nodata, scale: item("scale").unwrap_or(1.0), offset: item("offset").unwrap_or(0.0) }
    }

    fn value(&self, sample: Option<f64>) -> f64 {
        let absent = if self.nodata.is_some() { f64::NAN } else { 0.0 };
        sample.unwrap_or(absent) * self.scale + self.offset
    }
}

/// A reader for a TIFF of a kind that is supported.
fn open(bytes: &[u8]) -> Result<Reader<'_>> {
    let mut limits = Limits::default();
    // No compression packs more than this into a byte, so a damaged header cannot ask for much.
    limits.decoding_buffer_size = bytes.len().saturating_mul(40_000).min(2 << 30);
    limits.intermediate_buffer_size = limits.decoding_buffer_size;
    let mut reader = Decoder::new(Cursor::new(bytes)).map_err(refused)?.with_limits(limits);
    let compression = reader.find_tag_unsigned::<u16>(Tag::Compression).map_err(refused)?;
    let lacking =
        [(7, "JPEG"), (34887, "LERC"), (34925, "LZMA"), (50001, "WebP"), (50002, "JPEG XL"), (52546, "JPEG XL")];
    if let Some((_, name)) = lacking.iter().find(|(code, _)| Some(*code) == compression) {
        return Err(Error::new(format!("{name} compression is not supported")).cure(REWRITE));
    }
    let bits = reader
        .find_tag_unsigned_vec::<u16>(Tag::BitsPerSample)
        .map_err(refused)?
        .and_then(|bits| bits.first().copied());
    if !matches!(bits, Some(8 | 16 | 32 | 64)) {
        return Err(Error::new(format!("samples of {} bits are not supported", bits.unwrap_or(1)))
            .cure(format!("{REWRITE} -ot Int32")));
    }
    Ok(reader)
}

/// The samples as numbers, with NaN for nodata.
fn samples(chunk: DecodingResult, nodata: Option<f64>) -> Vec<f64> {
    fn widen<T>(samples: Vec<T>, nodata: Option<f64>, widen: impl Fn(T) -> f64) -> Vec<f64> {
        samples.into_iter().map(widen).map(|value| if Some(value) == nodata { f64::NAN } else { value }).collect()
    }
    // The text of a nodata value is rarely a 32-bit float exactly, and may be rounded past the largest one.
    let narrow =
        nodata.map(|value| if value.is_finite() { (value as f32).clamp(f32::MIN, f32::MAX).into() } else { value });
    match chunk {
        DecodingResult::U8(samples) => widen(samples, nodata, f64::from),
        DecodingResult::U16(samples) => widen(samples, nodata, f64::from),
        DecodingResult::U32(samples) => widen(samples, nodata, f64::from),
        DecodingResult::U64(samples) => widen(samples, nodata, |value| value as f64),
        DecodingResult::I8(samples) => widen(samples, nodata, f64::from),
        DecodingResult::I16(samples) => widen(samples, nodata, f64::from),
        DecodingResult::I32(samples) => widen(samples, nodata, f64::from),
        DecodingResult::I64(samples) => widen(samples, nodata, |value| value as f64),
        DecodingResult::F16(samples) => widen(samples, narrow, f64::from),
        DecodingResult::F32(samples) => {
            let at_limit = narrow.is_some_and(|value: f64| value.abs() > 3.4028e38);
            widen(samples, narrow, |value| if at_limit && value.abs() > 3.4028e38 { f64::NAN } else { value.into() })
        }
        DecodingResult::F64(samples) => widen(samples, nodata, f64::from),
    }
}

/// Where the raster lies, and whether its rows run from south to north.
fn georeference(reader: &mut Reader, height: usize) -> Result<(Georeference, bool)> {
    let mut numbers = |tag| reader.get_tag_f64_vec(tag).unwrap_or_default();
    let scale = numbers(Tag::ModelPixelScaleTag);
    let tie = numbers(Tag::ModelTiepointTag);
    let matrix = numbers(Tag::ModelTransformationTag);
    let key_numbers = numbers(Tag::GeoDoubleParamsTag);
    let warp = |what: &str| {
        Err(Error::new(format!("{what} is not supported")).cure("make it north up with gdalwarp IN OUT.tif"))
    };
    let (mut west, mut top, cell_width, down) = match (&scale[..], &tie[..], &matrix[..]) {
        (&[dx, dy, ..], &[i, j, _, x, y, ..], _) => (x - i * dx, y + j * dy, dx, dy),
        (_, _, &[dx, 0.0, _, x, 0.0, dy, _, y, ..]) => (x, y, dx, -dy),
        (_, _, [_, ..]) => return warp("a rotated map"),
        (_, [_, ..], _) => return warp("a map that is placed by control points"),
        _ => (0.0, height as f64, 1.0, 1.0),
    };
    if !(cell_width > 0.0 && down != 0.0 && [west, top, cell_width, down].iter().all(|number| number.is_finite())) {
        return warp("a map that is mirrored or has no cell size");
    }
    let mut keys = reader.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default();
    if let Some(key) = keys.chunks_exact_mut(4).skip(1).find(|key| key[0] == RASTER_TYPE && key[3] == 2) {
        key[3] = 1;
        west -= cell_width / 2.0;
        top += down / 2.0;
    }
    let key_text = reader.get_tag_ascii_string(Tag::GeoAsciiParamsTag).unwrap_or_default();
    let north = top.max(top - down * height as f64);
    Ok((Georeference { west, north, cell_width, cell_height: down.abs(), keys, key_numbers, key_text }, down < 0.0))
}

/// An item of GDAL's metadata, as `write` gives it.
pub fn item(bytes: &[u8], name: &str) -> Result<Option<String>> {
    let metadata = open(bytes)?.get_tag_ascii_string(GDAL_METADATA).unwrap_or_default();
    let rest = metadata.split_once(&format!("<Item name=\"{name}\">"));
    Ok(rest.and_then(|(_, rest)| rest.split('<').next()).map(String::from))
}

/// `items` are names and values for GDAL's metadata, with nothing in them that XML would have to escape.
pub fn write(out: impl Write + Seek, sheet: &Sheet, place: &Georeference, items: &[(&str, String)]) -> Result<()> {
    let image = Image { sheet, place, items };
    let written = match sheet.samples(sheet.may_be_missing) {
        Samples::U8 => image.write::<Gray8>(out, u8::MAX, |value| value as u8),
        Samples::I32 => image.write::<GrayI32>(out, i32::MIN, |value| value as i32),
        Samples::F32 => image.write::<Gray32Float>(out, f32::NAN, |value| value as f32),
        Samples::F64 => image.write::<Gray64Float>(out, f64::NAN, |value| value),
    };
    written.map_err(|error| if let TiffError::IoError(error) = error { error.into() } else { Error::new(error) })
}

struct Image<'a> {
    sheet: &'a Sheet<'a>,
    place: &'a Georeference,
    items: &'a [(&'a str, String)],
}

impl Image<'_> {
    fn write<C: ColorType<Inner: Copy + ToString>>(
        &self,
        out: impl Write + Seek,
        nodata: C::Inner,
        narrow: fn(f64) -> C::Inner,
    ) -> TiffResult<()>
    where
        [C::Inner]: TiffValue,
    {
        let Self { sheet, place, items } = *self;
        let mut encoder = TiffEncoder::new(out)?.with_compression(Compression::Deflate(DeflateLevel::Balanced));
        let mut image = encoder.new_image::<C>(sheet.size.width as u32, sheet.size.height as u32)?;
        let tags = image.encoder();
        if sheet.may_be_missing {
            tags.write_tag(Tag::GdalNodata, &nodata.to_string()[..])?;
        }
        if !items.is_empty() {
            let items: String =
                items.iter().map(|(name, value)| format!("<Item name=\"{name}\">{value}</Item>")).collect();
            tags.write_tag(GDAL_METADATA, &format!("<GDALMetadata>{items}</GDALMetadata>")[..])?;
        }
        tags.write_tag(Tag::ModelPixelScaleTag, &[place.cell_width, place.cell_height, 0.0][..])?;
        tags.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, place.west, place.north, 0.0][..])?;
        if !place.keys.is_empty() {
            tags.write_tag(Tag::GeoKeyDirectoryTag, &place.keys[..])?;
        }
        if !place.key_numbers.is_empty() {
            tags.write_tag(Tag::GeoDoubleParamsTag, &place.key_numbers[..])?;
        }
        if !place.key_text.is_empty() {
            // The encoder takes only ASCII, and the keys point into this text by bytes.
            let text: String =
                place.key_text.bytes().map(|byte| if (1..128).contains(&byte) { byte.into() } else { '?' }).collect();
            tags.write_tag(Tag::GeoAsciiParamsTag, &text[..])?;
        }
        let sample = |value: f64| if value.is_nan() { nodata } else { narrow(value) };
        image.write_data(&sheet.rows().flatten().map(sample).collect::<Vec<_>>())
    }
}
