//! A whole run as the value of a link's `run`: a version, a dot, and then its `.weave` in zlib and URL-safe Base64.
//!
//! Links of every released version must go on opening.

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use cellweave_diagnostic::{Error, Kind, Result};
use cellweave_exchange::{check_version, is_weave, write_weave};
use cellweave_formats::text::read_all;
use cellweave_scene::Scene;
use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;
use std::io::BufWriter;

const VERSION: u32 = 1;
/// Once it is unpacked.
pub const MAX_BYTES: u64 = 32 << 20;

pub fn pack(scene: &Scene) -> Result<String> {
    let mut zip = BufWriter::new(ZlibEncoder::new(Vec::new(), Compression::default()));
    write_weave(&mut zip, scene)?;
    let zip = zip.into_inner().map_err(|error| error.into_error())?;
    if zip.total_in() > MAX_BYTES {
        return Err(too_large());
    }
    Ok(format!("{VERSION}.{}", BASE64_URL_SAFE_NO_PAD.encode(zip.finish()?)))
}

pub fn too_large() -> Error {
    Error::limit("this run is too large for a link or a page").cure("save it as a .weave, and send that")
}

/// Gives the bytes of a `.weave`, unzipped.
pub fn unpack(text: &str) -> Result<Vec<u8>> {
    let damaged =
        || Error::new("its run is damaged, or has been cut short").cure("ask for the link again, or for a file");
    let (version, packed) = text.split_once('.').ok_or_else(damaged)?;
    check_version(version, VERSION)?;
    let zipped = BASE64_URL_SAFE_NO_PAD.decode(packed).map_err(|_| damaged())?;
    let bytes = read_all(ZlibDecoder::new(&zipped[..]), MAX_BYTES).map_err(|error| match error.kind() {
        Kind::Limit => error.during("its run cannot be unpacked").cure("ask for a file"),
        _ => damaged(),
    })?;
    if is_weave(&bytes) { Ok(bytes) } else { Err(damaged()) }
}
