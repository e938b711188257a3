//! A zip archive of one pattern, with the rule files that it needs.

use crate::pattern_file::PatternFile;
use crate::rule_file::{self, CarriedRule};
use crate::text;
use cellweave_diagnostic::{Error, Result, clip};
use std::io::Cursor;
use zip::ZipArchive;

pub const SIGNATURE: &[u8] = b"PK\x03\x04";
const MAX_ENTRIES: usize = 10_000;
/// Of all its rule files together.
const MAX_RULE_BYTES: u64 = 4 * rule_file::MAX_BYTES;
const PATTERN_EXTENSIONS: [&str; 7] = ["rle", "mc", "lif", "life", "l", "cells", "mcl"];

type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

struct Entry {
    index: usize,
    path: String,
}

impl Entry {
    /// Its file's name before the extension, if that is one of these.
    fn stem(&self, extensions: &[&str]) -> Option<&str> {
        let name = self.path.rsplit(['/', '\\']).next()?;
        let (stem, extension) = name.strip_suffix(".gz").unwrap_or(name).rsplit_once('.')?;
        // macOS puts a hidden twin beside each file.
        (!name.starts_with('.') && extensions.iter().any(|known| known.eq_ignore_ascii_case(extension))).then_some(stem)
    }

    fn text(&self, archive: &mut Archive, limit: u64) -> Result<String> {
        let bytes = text::read_all(archive.by_index(self.index).map_err(damaged)?, limit);
        bytes.and_then(text::unzip).and_then(text::decode).map_err(|error| self.blame(error))
    }

    fn blame(&self, error: Error) -> Error {
        error.during(format!("in {}", clip(&self.path)))
    }
}

fn damaged(error: zip::result::ZipError) -> Error {
    Error::new(format!("the zip archive cannot be read: {error}"))
        .cure("unpack it with another program, or download it again")
}

pub fn read(bytes: &[u8]) -> Result<PatternFile> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if archive.len() > MAX_ENTRIES {
        return Err(
            Error::limit(format!("the archive has more than the limit of {MAX_ENTRIES} files")).cure("unpack it")
        );
    }
    let count = archive.len();
    let entry =
        |index| Ok(Entry { index, path: String::from_utf8_lossy(archive.by_index_raw(index)?.name_raw()).into() });
    let entries: Vec<Entry> = (0..count).map(entry).collect::<Result<_, _>>().map_err(damaged)?;
    let pattern = only_pattern(&entries)?;
    let mut file =
        crate::read_text(&pattern.text(&mut archive, text::MAX_BYTES)?).map_err(|error| pattern.blame(error))?;
    let mut room = MAX_RULE_BYTES;
    for (entry, name) in entries.iter().filter_map(|entry| Some((entry, entry.stem(&["rule"])?))) {
        let text = entry.text(&mut archive, rule_file::MAX_BYTES)?;
        room = room.checked_sub(text.len() as u64).ok_or_else(|| {
            Error::limit(format!("its rules are larger than the limit of {} MB", MAX_RULE_BYTES >> 20))
                .cure("unpack it")
        })?;
        file.carried_rules.push(CarriedRule { name: name.into(), entry: Some(entry.path.clone()), text });
    }
    Ok(file)
}

fn only_pattern(entries: &[Entry]) -> Result<&Entry> {
    const SHOWN: usize = 5;
    let patterns: Vec<&Entry> = entries.iter().filter(|entry| entry.stem(&PATTERN_EXTENSIONS).is_some()).collect();
    match patterns[..] {
        [only] => Ok(only),
        [] => Err(Error::new("this is a zip archive or a spreadsheet, with no pattern file in it")
            .cure("unpack it, or save the sheet as CSV")),
        _ => {
            let names: Vec<String> = patterns.iter().take(SHOWN).map(|entry| clip(&entry.path)).collect();
            let cause = format!("the archive holds {} patterns, among them {}", patterns.len(), names.join(", "));
            Err(Error::new(cause).cure("unpack it, and open one of them"))
        }
    }
}
