//! What comes before the pattern's text in a `.weave`: its map, and its layers.
//!
//! `docs/files.md` describes the format. Files of every released version must go on opening.

use crate::saved::check_version;
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::{Field, Frames, Grid, Map, Range, Size, Span, memory};
use cellweave_formats::raster::{Georeference, check_frames};
use cellweave_scene::{PlacedMap, Scene};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::num::NonZeroU64;
use std::sync::Arc;

const SIGNATURE: &[u8] = b"cellweave weave ";
const VERSION: u32 = 3;
const FIRST_VERSION_WITH_LAYERS: u32 = 2;

#[derive(Default)]
pub struct Front {
    pub map: Option<PlacedMap>,
    pub layers: Option<SavedLayers>,
}

pub struct SavedLayers {
    pub size: Size,
    pub place: Option<Georeference>,
    pub layers: BTreeMap<String, SavedLayer>,
    /// They may have been laid from values that the layers no longer have.
    pub zones: Option<Arc<Grid>>,
}

pub struct SavedLayer {
    pub field: Arc<Field>,
    /// It came from a file, so no start rule can lay it again.
    pub is_given: bool,
    /// If it is a series.
    pub frames: Option<Frames>,
    /// The generations that each of them lasted.
    pub series: Option<NonZeroU64>,
}

#[derive(Serialize, Deserialize)]
struct MapHeader {
    width: usize,
    height: usize,
    sea_level: Option<f64>,
    place: Georeference,
}

#[derive(Serialize, Deserialize)]
struct LayersHeader {
    width: u32,
    height: u32,
    place: Option<Georeference>,
    layers: Vec<LayerHeader>,
    zones: bool,
}

impl LayersHeader {
    fn size(&self) -> Size {
        Size::new(self.width as usize, self.height as usize)
    }
}

#[derive(Serialize, Deserialize)]
struct LayerHeader {
    name: String,
    #[serde(rename = "type")]
    sample: Sample,
    given: bool,
    /// Of a series. They follow its present values.
    #[serde(default)]
    frames: usize,
    series: Option<NonZeroU64>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Sample {
    Float32,
    Int32,
    Uint32,
}

impl Sample {
    fn of(range: Range) -> Self {
        match range {
            Range::Float { .. } => Self::Float32,
            Range::Integer(span) if span.low < 0 => Self::Int32,
            Range::Integer(_) => Self::Uint32,
        }
    }

    fn range(self) -> Range {
        match self {
            Self::Float32 => Range::ANY,
            Self::Int32 => Range::Integer(Span::new(i32::MIN.into(), i32::MAX.into())),
            Self::Uint32 => Range::Integer(Span::new(0, u32::MAX.into())),
        }
    }

    fn bytes(self, value: f64) -> [u8; 4] {
        match self {
            Self::Float32 => (value as f32).to_le_bytes(),
            Self::Int32 => (value as i32).to_le_bytes(),
            Self::Uint32 => (value as u32).to_le_bytes(),
        }
    }

    fn value(self, bytes: [u8; 4]) -> f64 {
        match self {
            Self::Float32 => f32::from_le_bytes(bytes).into(),
            Self::Int32 => i32::from_le_bytes(bytes).into(),
            Self::Uint32 => u32::from_le_bytes(bytes).into(),
        }
    }
}

/// How many bytes the map and the layers take.
pub fn front_bytes(scene: &Scene) -> u128 {
    let ground = scene.world.ground_with_layers();
    let frames: usize = ground.series.iter().flatten().map(|frames| frames.len()).sum();
    let of_layers = size_of::<f32>() * (ground.fields.iter().flatten().count() + frames);
    let of_map = if scene.map.is_some() { size_of::<f64>() } else { 0 };
    scene.size.area() * (of_layers + of_map) as u128
}

pub fn write_front(out: &mut impl Write, scene: &Scene) -> io::Result<()> {
    out.write_all(SIGNATURE)?;
    writeln!(out, "{VERSION}")?;
    write_map(out, scene.map.as_deref())?;
    write_layers(out, scene)
}

fn write_map(out: &mut impl Write, placed: Option<&PlacedMap>) -> io::Result<()> {
    let header = placed.map(|PlacedMap { map, place, .. }| MapHeader {
        width: map.size.width,
        height: map.size.height,
        sea_level: map.sea_level,
        place: place.clone(),
    });
    writeln!(out, "{}", serde_json::to_string(&header)?)?;
    for values in placed.iter().flat_map(|placed| placed.map.values.chunks(1 << 12)) {
        out.write_all(&values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>())?;
    }
    Ok(())
}

fn write_layers(out: &mut impl Write, scene: &Scene) -> io::Result<()> {
    let ground = scene.world.ground_with_layers();
    let infos = scene.ruleset.rule.layers();
    let stored = || ground.fields.iter().enumerate().filter_map(|(layer, field)| Some((layer, field.as_ref()?)));
    let frames_of = |layer: usize| ground.frames(layer).map_or(&[][..], |frames| frames);
    let describe = |(layer, field): (usize, &Arc<Field>)| LayerHeader {
        name: infos[layer].name.clone(),
        sample: Sample::of(field.range()),
        given: scene.given.layers.contains_key(&infos[layer].name),
        frames: frames_of(layer).len(),
        series: infos[layer].series,
    };
    // What only the map says is not said twice, so that the run can be opened on another.
    let place = scene.given.place.clone().filter(|_| scene.given.size.is_some());
    // Without layers, the zone rule lays the same zones again.
    let zones = ground.zones.as_ref().filter(|_| !infos.is_empty());
    let header = LayersHeader {
        width: scene.size.width as u32,
        height: scene.size.height as u32,
        place,
        layers: stored().map(describe).collect(),
        zones: zones.is_some(),
    };
    writeln!(out, "{}", serde_json::to_string(&header)?)?;
    for field in stored().flat_map(|(layer, present)| std::iter::once(present).chain(frames_of(layer))) {
        let sample = Sample::of(field.range());
        for y in 0..scene.size.height {
            out.write_all(&field.row(y).into_iter().flat_map(|value| sample.bytes(value)).collect::<Vec<u8>>())?;
        }
    }
    zones.into_iter().try_for_each(|zones| out.write_all(&zones.cells))
}

/// Of bytes that have been unzipped.
pub fn is_weave(bytes: &[u8]) -> bool {
    bytes.starts_with(SIGNATURE)
}

/// Takes that off the front of a file, if it is a `.weave`.
pub fn take_front(bytes: &mut Vec<u8>) -> Result<Front> {
    let Some(rest) = bytes.strip_prefix(SIGNATURE) else { return Ok(Front::default()) };
    let damaged = |what: &str| Error::new(format!("{what} damaged")).cure("copy the file again");
    let mut reader = Reader(rest);
    let version = check_version(&String::from_utf8_lossy(reader.line().unwrap_or_default()), VERSION)?;
    let map = reader.map().ok_or_else(|| damaged("its map is"))?;
    let has_layers = version >= FIRST_VERSION_WITH_LAYERS;
    let layers = has_layers.then(|| {
        let header: LayersHeader = reader.json().ok_or_else(|| damaged("its layers are"))?;
        let size = header.size();
        header.layers.iter().try_for_each(|layer| check_frames(size, layer.frames))?;
        let fields: u128 = header.layers.iter().map(|layer| 1 + layer.frames as u128).sum();
        if fields * size.area() > reader.0.len() as u128 {
            return Err(damaged("its layers are"));
        }
        if fields > 0 {
            memory::check(fields * Field::most_bytes(size), format_args!("{fields} x {size} values"))?;
        }
        reader.layers(header).ok_or_else(|| damaged("its layers are"))
    });
    let layers = layers.transpose()?;
    // Anything but RLE or Macrocell might be an archive, and unpack to any size.
    if !matches!(reader.0, [b'#' | b'x' | b'[', ..]) {
        return Err(damaged("its cells are"));
    }
    bytes.drain(..bytes.len() - reader.0.len());
    Ok(Front { map, layers })
}

/// The bytes that are left. Each method gives `None` where they are not what it expects.
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn line(&mut self) -> Option<&'a [u8]> {
        let length = self.0.iter().position(|&byte| byte == b'\n')?;
        Some(&self.0.split_off(..=length)?[..length])
    }

    fn json<T: DeserializeOwned>(&mut self) -> Option<T> {
        serde_json::from_slice(self.line()?).ok()
    }

    fn values<const BYTES: usize>(&mut self, size: Size) -> Option<&'a [[u8; BYTES]]> {
        let length = usize::try_from(size.area()).ok().filter(|&cells| cells > 0)?.checked_mul(BYTES)?;
        Some(self.0.split_off(..length)?.as_chunks().0)
    }

    fn map(&mut self) -> Option<Option<PlacedMap>> {
        let Some(MapHeader { width, height, sea_level, place }) = self.json()? else { return Some(None) };
        let size = Size::new(width, height);
        let values = self.values(size)?.iter().map(|&bytes| f64::from_le_bytes(bytes)).collect();
        Some(Some(PlacedMap::new(Map { size, values, sea_level }, place)))
    }

    fn field(&mut self, sample: Sample, size: Size) -> Option<Arc<Field>> {
        let samples = self.values(size)?;
        let mut field = Field::blank(sample.range(), size);
        for (y, row) in (0..).zip(samples.chunks(size.width)) {
            field.write_row(0, y, &Vec::from_iter(row.iter().map(|&bytes| sample.value(bytes))));
        }
        Some(field.into())
    }

    fn layers(&mut self, header: LayersHeader) -> Option<SavedLayers> {
        let size @ Size { width, height } = header.size();
        let LayersHeader { place, layers: headers, zones, .. } = header;
        let mut layers = BTreeMap::new();
        for LayerHeader { name, sample, given, frames, series } in headers {
            let field = self.field(sample, size)?;
            let frames: Frames = (0..frames).map(|_| self.field(sample, size)).collect::<Option<Vec<_>>>()?.into();
            let frames = (!frames.is_empty()).then_some(frames);
            layers.insert(name, SavedLayer { field, is_given: given, frames, series });
        }
        let zones = if zones { Some(self.values::<1>(size)?.as_flattened().to_vec()) } else { None };
        Some(SavedLayers { size, place, layers, zones: zones.map(|cells| Arc::new(Grid { width, height, cells })) })
    }
}
