//! GeoTIFF, read as GDAL reads it. Of several bands only the first is taken.

use super::chunks::{Chunks, Reader, open};
use super::crop::{Crop, Window};
use super::meaning::{self, Meaning};
use super::place::{Georeference, Transform, needs_warping};
use super::{Raster, Sidecars, reverse_rows};
use crate::sheet::{Samples, Sheet};
use cellweave_diagnostic::{Error, Result};
use roxmltree::{Document, Node};
use std::io::{Seek, Write};
use tiff::encoder::colortype::{ColorType, Gray8, Gray32Float, Gray64Float, GrayI32};
use tiff::encoder::{Compression, DeflateLevel, TiffEncoder, TiffValue};
use tiff::tags::Tag;
use tiff::{TiffError, TiffResult};

const GDAL_METADATA: Tag = Tag::Unknown(42112);
/// The key that says whether coordinates are of a cell's corner (1) or of its centre (2).
const RASTER_TYPE: u16 = 1025;
const VERTICAL_SYSTEM: u16 = 4096;
/// How many of a file's images are searched for its mask.
const MAX_IMAGES: usize = 64;

pub(super) fn read(bytes: &[u8], crop: Option<Crop>, sidecars: &Sidecars) -> Result<Raster> {
    let mut reader = open(bytes)?;
    let mut image = Chunks::of(bytes, &mut reader)?;
    let size = image.size;
    let transform = sidecars.transform(transform(&mut reader)?);
    let mut place =
        transform.map_or(Ok(Georeference::unplaced(size.height)), |transform| transform.place(size.height))?;
    read_system(&mut reader, &mut place);
    let vertical = if image.bands == 1 { vertical_meaning(&mut reader, &place) } else { Meaning::default() };
    let meaning = sidecars.meaning.or(own_meaning(&mut reader)).or(vertical);
    sidecars.project(&mut place);
    let alpha_band = alpha_band(&mut reader, image.bands);
    let mut mask = inner_mask(bytes, &mut reader, &image)?.or(sidecars.mask(size)?);
    let runs_northwards = transform.is_some_and(|transform| transform.runs_northwards());
    Window::of(&place, size, crop)?.gather(|columns, rows| {
        let rows = if runs_northwards { size.height - rows.end..size.height - rows.start } else { rows };
        let mut values = image.read(0, columns.clone(), rows.clone(), meaning.nodata.unwrap_or(0.0))?;
        meaning.apply(&mut values, image.has_narrow_floats());
        if let Some(mask) = &mut mask {
            meaning::mask(&mut values, &mask.read(0, columns.clone(), rows, 0.0)?);
        } else if let Some(band) = alpha_band {
            meaning::mask(&mut values, &image.read(band, columns.clone(), rows, 0.0)?);
        }
        if runs_northwards {
            reverse_rows(&mut values, columns.len());
        }
        Ok(values)
    })
}

/// The last band, if it is one.
fn alpha_band(reader: &mut Reader, bands: usize) -> Option<usize> {
    let extra_samples = reader.find_tag_unsigned_vec::<u16>(Tag::ExtraSamples).ok()??;
    (bands > 1 && matches!(extra_samples.last(), Some(1 | 2))).then(|| bands - 1)
}

/// Leaves the reader at a later image.
fn inner_mask<'a>(bytes: &'a [u8], reader: &mut Reader, image: &Chunks) -> Result<Option<Chunks<'a>>> {
    const FULL_SIZED_MASK: u32 = 4;
    for _ in 0..MAX_IMAGES {
        if !reader.more_images() || reader.next_image().is_err() {
            break;
        }
        if reader.get_tag_u32(Tag::NewSubfileType).is_ok_and(|kind| kind == FULL_SIZED_MASK) {
            return Ok(Some(Chunks::of(bytes, reader)?).filter(|mask| mask.size == image.size));
        }
    }
    Ok(None)
}

/// The text of the first item of GDAL's metadata that is wanted.
fn metadata(reader: &mut Reader, is_wanted: impl Fn(&Node) -> bool) -> Option<String> {
    let xml = reader.get_tag_ascii_string(GDAL_METADATA).ok()?;
    Some(Document::parse(&xml).ok()?.descendants().find(is_wanted)?.text()?.into())
}

fn own_meaning(reader: &mut Reader) -> Meaning {
    let nodata = reader.get_tag_ascii_string(Tag::GdalNodata).unwrap_or_default().trim().parse().ok();
    let mut number = |role: &str| {
        let is_wanted = |item: &Node| item.attribute("sample") == Some("0") && item.attribute("role") == Some(role);
        metadata(reader, is_wanted)?.trim().parse().ok()
    };
    Meaning { nodata, scale: number("scale"), offset: number("offset") }
}

fn numbers(reader: &mut Reader, tag: Tag) -> Vec<f64> {
    reader.get_tag_f64_vec(tag).unwrap_or_default()
}

/// With a vertical system, heights are scaled and tied as the other two coordinates are.
fn vertical_meaning(reader: &mut Reader, place: &Georeference) -> Meaning {
    match (&numbers(reader, Tag::ModelPixelScaleTag)[..], &numbers(reader, Tag::ModelTiepointTag)[..]) {
        (&[_, _, scale, ..], &[_, _, sample, _, _, height, ..])
            if scale != 0.0 && place.key(VERTICAL_SYSTEM).is_some() =>
        {
            Meaning { nodata: None, scale: Some(scale), offset: Some(height - sample * scale) }
        }
        _ => Meaning::default(),
    }
}

fn is_of_centres(key: &[u16]) -> bool {
    key[0] == RASTER_TYPE && key[3] == 2
}

fn transform(reader: &mut Reader) -> Result<Option<Transform>> {
    let scale = numbers(reader, Tag::ModelPixelScaleTag);
    let tie = numbers(reader, Tag::ModelTiepointTag);
    let matrix = numbers(reader, Tag::ModelTransformationTag);
    let mut transform = match (&scale[..], &tie[..], &matrix[..]) {
        (&[dx, dy, ..], &[i, j, _, x, y, ..], _) => {
            Transform { x: x - i * dx, across: dx, skew_x: 0.0, y: y + j * dy, skew_y: 0.0, down: -dy }
        }
        (_, _, &[across, skew_x, _, x, skew_y, down, _, y, ..]) => Transform { x, across, skew_x, y, skew_y, down },
        (_, [_, ..], _) => return Err(needs_warping("a map that is placed by control points")),
        _ => return Ok(None),
    };
    if reader.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default().chunks_exact(4).any(is_of_centres) {
        transform.x -= transform.across / 2.0;
        transform.y -= transform.down / 2.0;
    }
    Ok(Some(transform))
}

fn read_system(reader: &mut Reader, place: &mut Georeference) {
    place.keys = reader.get_tag_u16_vec(Tag::GeoKeyDirectoryTag).unwrap_or_default();
    // A place is always that of a corner.
    place.keys.chunks_exact_mut(4).filter(|key| is_of_centres(key)).for_each(|key| key[3] = 1);
    place.key_numbers = numbers(reader, Tag::GeoDoubleParamsTag);
    place.key_text = reader.get_tag_ascii_string(Tag::GeoAsciiParamsTag).unwrap_or_default();
}

/// An item of GDAL's metadata, as `write` gives it.
pub fn item(bytes: &[u8], name: &str) -> Result<Option<String>> {
    Ok(metadata(&mut open(bytes)?, |item| item.attribute("name") == Some(name)))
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
