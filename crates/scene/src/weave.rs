//! What comes before the pattern's text in a `.weave`: its map.
//!
//! `docs/files.md` describes the format. Files of every released version must go on opening.

use crate::saved::check_version;
use crate::setup::PlacedMap;
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::{Map, Size};
use cellweave_formats::raster::Georeference;
use serde::{Deserialize, Serialize};
use std::io::{self, Write};
use std::sync::Arc;

const SIGNATURE: &[u8] = b"cellweave weave ";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct MapHeader {
    width: usize,
    height: usize,
    sea_level: Option<f64>,
    place: Georeference,
}

pub fn write_map(out: &mut impl Write, placed: Option<&PlacedMap>) -> io::Result<()> {
    let header = placed.map(|PlacedMap { map, place, .. }| MapHeader {
        width: map.size.width,
        height: map.size.height,
        sea_level: map.sea_level,
        place: place.clone(),
    });
    out.write_all(SIGNATURE)?;
    writeln!(out, "{VERSION}\n{}", serde_json::to_string(&header)?)?;
    for values in placed.iter().flat_map(|placed| placed.map.values.chunks(1 << 12)) {
        out.write_all(&values.iter().flat_map(|value| value.to_le_bytes()).collect::<Vec<u8>>())?;
    }
    Ok(())
}

/// Takes that off the front of a file, if it is a `.weave`.
pub fn take_map(bytes: &mut Vec<u8>) -> Result<Option<PlacedMap>> {
    let Some(rest) = bytes.strip_prefix(SIGNATURE) else { return Ok(None) };
    let damaged = || Error::new("its map is damaged").cure("copy the file again");
    let [version, header, rest] = rest.splitn(3, |&byte| byte == b'\n').collect::<Vec<_>>()[..] else {
        return Err(damaged());
    };
    check_version(&String::from_utf8_lossy(version), VERSION)?;
    let header: Option<MapHeader> = serde_json::from_slice(header).map_err(|_| damaged())?;
    let len =
        header.as_ref().map_or(0, |header| header.width.saturating_mul(header.height).saturating_mul(size_of::<f64>()));
    let (values, text) = rest.split_at_checked(len).ok_or_else(damaged)?;
    let values = values.as_chunks().0.iter().map(|&bytes| f64::from_le_bytes(bytes)).collect();
    bytes.drain(..bytes.len() - text.len());
    Ok(header.map(|MapHeader { width, height, sea_level, place }| PlacedMap {
        map: Arc::new(Map { size: Size::new(width, height), values, sea_level }),
        place,
        file: None,
    }))
}
