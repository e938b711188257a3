//! Reads files from disk or from standard input.

use crate::saved::{self, Saved};
use cellweave_core::internal::{Map, Result};
use cellweave_formats::{Document, text};
use std::fs::File;
use std::path::Path;
use std::sync::OnceLock;

/// The most bytes in a script or a config.
const MAX_TEXT: u64 = 16 << 20;

pub fn label(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

fn read(path: &Path, limit: u64) -> Result<Vec<u8>> {
    // A sweep reads its input once for each run.
    static INPUT: OnceLock<Result<Vec<u8>>> = OnceLock::new();
    if path == "-" {
        return INPUT.get_or_init(|| text::read_all(std::io::stdin(), limit)).clone();
    }
    text::read_all(File::open(path)?, limit)
}

/// A script or a config. Web pages indent these with no-break spaces, which neither Rhai nor TOML takes.
pub fn text(path: &Path) -> Result<String> {
    let text = read(path, MAX_TEXT).and_then(text::decode).map_err(|error| error.in_file(label(path)))?;
    Ok(text.replace('\u{a0}', " "))
}

/// A file's bytes, unzipped.
pub fn bytes(path: &Path) -> Result<Vec<u8>> {
    read(path, text::MAX_BYTES).and_then(text::unzip).map_err(|error| error.in_file(label(path)))
}

/// A pattern file, with what cellweave saved in it beside the cells.
pub struct Opened {
    pub label: String,
    pub document: Document,
    pub saved: Option<Saved>,
    pub map: Option<Map>,
}

pub fn parse_pattern(mut bytes: Vec<u8>) -> Result<(Option<Saved>, Document, Option<Map>)> {
    let map = saved::take_weave_map(&mut bytes)?;
    let document = cellweave_formats::read(bytes)?;
    Ok((Saved::read(&document.comments)?, document, map))
}

pub fn pattern(path: &Path, notices: &mut Vec<String>) -> Result<Opened> {
    let label = label(path);
    let (mut saved, document, map) = parse_pattern(bytes(path)?).map_err(|error| error.in_file(&label))?;
    if saved.take_if(|saved| !saved.matches(document.rule.as_deref())).is_some() {
        notices.push(format!(
            "the rule in {label} has been changed since it was saved, so the settings saved with it are not used"
        ));
    }
    Ok(Opened { label, document, saved, map })
}
