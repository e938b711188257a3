//! Tells a pattern's format by its content, since people's file names do not.

use crate::pattern_file::PatternFile;
use crate::{image, macrocell, npy, numbers, plain, raster, rle, text};
use cellweave_diagnostic::{Error, Result};

/// Reads a pattern in any format. It must have been through [`text::unzip`].
pub fn read(bytes: Vec<u8>) -> Result<PatternFile> {
    if bytes.starts_with(image::SIGNATURE) {
        return image::read_board(&bytes);
    }
    if raster::is_tiff(&bytes) || bytes.starts_with(npy::SIGNATURE) {
        return raster::read(bytes, None).map(PatternFile::of_raster);
    }
    read_text(&text::decode(bytes)?)
}

/// The same for text that has been through [`text::decode`].
pub fn read_text(text: &str) -> Result<PatternFile> {
    let Some(first) = lines(text).next() else {
        return Err(Error::new("the file is empty").cure("save the pattern again"));
    };
    let begins = |prefix: &str| first.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
    let refusal = |cause: &str| Error::new(cause).at_part(text, first);
    if begins("[M2]") {
        macrocell::read(text)
    } else if begins("#Life 1.06") {
        plain::read_life_106(text)
    } else if begins("#Life") {
        plain::read_life_105(text)
    } else if begins("<") {
        Err(refusal("this is a web page, not a pattern")
            .cure("download the raw file, or copy the pattern's text into a file"))
    } else if raster::ascii::is_grid(text) {
        raster::ascii::read(text).map(PatternFile::of_raster)
    } else if begins("#MCell") {
        Err(refusal("MCell files are not supported").cure("open it in Golly, and save it as RLE"))
    } else {
        read_unmarked(text, first)
    }
}

fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.lines().map(text::trim).filter(|line| !line.is_empty())
}

/// A file whose `first` line does not say what it is goes by a header, or else by its first line of cells.
fn read_unmarked(text: &str, first: &str) -> Result<PatternFile> {
    let mut body = lines(text).filter(|line| !line.starts_with(['#', '!']));
    if body.clone().take(rle::MAX_LINES_ABOVE_HEADER).any(rle::is_header) {
        return rle::read(text);
    }
    if let Some(header) = body.clone().take(10).find(|line| numbers::is_list_header(line)) {
        return numbers::read_list(text, header);
    }
    let Some(line) = body.next() else {
        return if first == "!" { rle::read(text) } else { plain::read_cells(text) };
    };
    let has_only_runs = line.chars().all(|c| "bo0123456789".contains(c));
    let is_runs =
        line.contains(['$', '!']) || (has_only_runs && line.contains(['b', 'o']) && line.contains(|c| c != 'o'));
    let is_numbers =
        line.contains([',', ';', '\t']) || line.starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '"');
    let is_drawn = line.starts_with(['.', 'O', 'o', '*', 'X']);
    // RLE whose first row is longer than a line shows its `$` only further down.
    let may_be_long_runs =
        if is_numbers { line.contains(|c: char| c.is_ascii_alphabetic()) } else { !first.starts_with('!') };
    if is_runs || (may_be_long_runs && text.contains('$')) {
        rle::read(text)
    } else if is_numbers {
        numbers::read_board(text)
    } else if is_drawn && lines(text).any(|line| line.starts_with("#P")) {
        plain::read_life_105(text)
    } else if is_drawn {
        plain::read_cells(text)
    } else {
        let cure = "use RLE, macrocell, plaintext, Life 1.05 or 1.06, a board of digits, CSV, PNG or a raster, with no title above it";
        Err(Error::new("this is in no pattern format that is known").cure(cure).at_part(text, line))
    }
}
