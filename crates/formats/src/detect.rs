//! Tells a pattern's format by its content, since people's file names do not.

use crate::detect_raster::read_map;
use crate::pattern_file::PatternFile;
use crate::raster::{Sidecars, Subset};
use crate::{archive, image, macrocell, mcell, npy, numbers, plain, raster, rle, rule_file, text};
use cellweave_diagnostic::{Error, Result, Setting};

/// Reads a pattern in any format. It must have been through [`text::unzip`].
pub fn read(bytes: Vec<u8>, sidecars: &Sidecars) -> Result<PatternFile> {
    if bytes.starts_with(image::SIGNATURE) {
        return image::read_board(&bytes);
    }
    if archive::is_archive(&bytes) {
        return archive::read(&bytes);
    }
    if raster::is_tiff(&bytes) || bytes.starts_with(npy::SIGNATURE) {
        return read_map(bytes, Subset::default(), sidecars).map(PatternFile::of_raster);
    }
    let text = text::decode(bytes)?;
    if raster::ascii::is_grid(&text) {
        return sidecars.apply(raster::ascii::read(&text)?, 0).map(PatternFile::of_raster);
    }
    read_text(&text)
}

/// The same for cells in text that has been through [`text::decode`].
pub fn read_text(text: &str) -> Result<PatternFile> {
    if rule_file::is_rule_file(text) {
        return Err(
            Error::new("this is a rule file, with no cells").adjust(Setting::Ruleset, "choose it as the ruleset")
        );
    }
    let (cells, rule) = rule_file::split_off(text)?;
    Ok(PatternFile { carried_rules: rule.into_iter().collect(), ..read_cells(cells)? })
}

fn read_cells(text: &str) -> Result<PatternFile> {
    let Some(first) = lines(text).next() else {
        return Err(Error::new("the file is empty").cure("save the pattern again"));
    };
    let begins = |prefix: &str| first.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
    let refusal = |cause: &str| Error::new(cause).at_part(text, first);
    if begins("[M2]") {
        macrocell::read(text)
    } else if begins("#Life") {
        plain::read_life(text)
    } else if begins("<") {
        Err(refusal("this is a web page, not a pattern")
            .cure("download the raw file, or copy the pattern's text into a file"))
    } else if lines(text).take_while(|line| line.starts_with('#')).any(mcell::is_mark) {
        mcell::read(text)
    } else {
        read_unmarked(text, first)
    }
}

fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.lines().map(text::trim).filter(|line| !line.is_empty())
}

/// A file whose `first` line does not say what it is goes by a header, or else by its first line of cells.
fn read_unmarked(text: &str, first: &str) -> Result<PatternFile> {
    let body = lines(text).filter(|line| !line.starts_with(['#', '!']));
    if body.clone().take(rle::MAX_LINES_ABOVE_HEADER).any(rle::is_header) {
        return rle::read(text);
    }
    if let Some(header) = body.clone().take(10).find(|line| numbers::is_list_header(line)) {
        return numbers::read_list(text, header);
    }
    if plain::is_bells(first, body.clone()) {
        return plain::read_bells(text);
    }
    let Some(line) = body.clone().next() else {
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
    if is_runs || (may_be_long_runs && body.clone().any(|line| line.contains('$'))) {
        rle::read(text)
    } else if is_numbers {
        numbers::read_board(text)
    } else if is_drawn && lines(text).any(|line| line.starts_with("#P")) {
        plain::read_life(text)
    } else if is_drawn {
        plain::read_cells(text)
    } else {
        let cure = "use RLE, macrocell, plaintext, Life 1.05 or 1.06, MCell, a board of digits, CSV, PNG or a raster, with no title above it";
        Err(Error::new("this is in no pattern format that is known").cure(cure).at_part(text, line))
    }
}
