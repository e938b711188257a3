//! Internal to cellweave: bytes to values and back. Patterns, rule strings and rasters; never a live world.

pub mod board;
pub mod macrocell;
pub mod raster;
pub mod rle;
pub mod rule_file;
pub mod rule_string;
pub mod suffix;
pub mod text;

mod image;
mod plain;
mod table;
#[cfg(test)]
mod tests;

use cellweave_core::Error;
use cellweave_core::internal::{Grid, PLANE_LIMIT, Pattern, Quadtree, Result};

/// What a pattern file says.
#[derive(Debug, Default)]
pub struct Document {
    pub cells: Cells,
    /// The width and height that it gives; its cells may reach further.
    pub size: (i64, i64),
    pub anchor: Anchor,
    /// With its suffix.
    pub rule: Option<String>,
    pub generation: u64,
    /// The `#C` lines, without that prefix, and their line numbers.
    pub comments: Vec<(usize, String)>,
}

#[derive(Debug)]
pub enum Cells {
    Loose(Pattern),
    Tree(Quadtree),
    /// From 0 to 255, to be spread over the rule's states.
    Brightness(Grid),
}

impl Default for Cells {
    fn default() -> Self {
        Self::Loose(Pattern::default())
    }
}

/// Where a file's cells belong.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Anchor {
    #[default]
    Centre,
    /// The file is a whole board, which brings its size.
    Board,
    /// Its (0, 0) lies here in Golly's coordinates.
    Golly(i64, i64),
    /// Its coordinates are the world's own.
    World,
}

/// Reads a pattern in any format, told by its content. It must have been through [`text::unzip`].
pub fn read(bytes: Vec<u8>) -> Result<Document> {
    if bytes.starts_with(image::SIGNATURE) {
        return image::read_board(&bytes);
    }
    if raster::is_tiff(&bytes) {
        return Err(Error::new("this is a TIFF, not a pattern").cure("to use it as a map, give it with --map"));
    }
    read_text(&text::decode(bytes)?)
}

fn read_text(text: &str) -> Result<Document> {
    let lines = || text.lines().map(text::trim).filter(|line| !line.is_empty());
    let mut body = lines().filter(|line| !line.starts_with(['#', '!']));
    let first = lines().next().unwrap_or_default();
    let begins = |prefix: &str| first.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
    let refuse = |cause: &str, cure: &str| Err(Error::new(cause).cure(cure).at_part(text, first));
    if first.is_empty() {
        Err(Error::new("the file is empty").cure("save the pattern again"))
    } else if begins("[M2]") {
        macrocell::read(text)
    } else if begins("#Life 1.06") {
        plain::read_life_106(text)
    } else if begins("#Life") {
        plain::read_life_105(text)
    } else if begins("<") {
        refuse("this is a web page, not a pattern", "download the raw file, or copy the pattern's text into a file")
    } else if begins("ncols") {
        refuse("this is an ESRI grid, not a pattern", "to use it as a map, give it with --map")
    } else if begins("#MCell") {
        refuse("MCell files are not supported", "open it in Golly, and save it as RLE")
    } else if body.clone().take(50).any(rle::is_header) {
        rle::read(text)
    } else if let Some(header) = body.clone().take(10).find(|line| table::is_list_header(line)) {
        table::read_list(text, header)
    } else {
        let Some(line) = body.next() else {
            return if first == "!" { rle::read(text) } else { plain::read_cells(text) };
        };
        if line.contains(['$', '!'])
            || (line.contains(['b', 'o'])
                && line.chars().all(|c| "bo0123456789".contains(c))
                && line.contains(|c| c != 'o'))
        {
            rle::read(text)
        } else if line.contains([',', ';', '\t'])
            || line.starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '"')
        {
            if line.contains(|c: char| c.is_ascii_alphabetic()) && text.contains('$') {
                rle::read(text)
            } else {
                table::read_board(text)
            }
        } else if text.contains('$') && !first.starts_with('!') {
            rle::read(text)
        } else if line.starts_with(['.', 'O', 'o', '*', 'X']) && lines().any(|line| line.starts_with("#P")) {
            plain::read_life_105(text)
        } else if line.starts_with(['.', 'O', 'o', '*', 'X']) {
            plain::read_cells(text)
        } else {
            let cure = "use RLE, macrocell, plaintext, Life 1.05 or 1.06, a board of digits, CSV or PNG, with no title above it";
            Err(Error::new("this is in no pattern format that is known").cure(cure).at_part(text, line))
        }
    }
}

/// A coordinate that `part`, a slice of `text`, holds.
fn coordinate(text: &str, part: &str) -> Result<i64> {
    let number = part.trim().parse().ok().filter(|number: &i64| number.unsigned_abs() <= PLANE_LIMIT as u64);
    let cure = "write a whole number between -2^62 and 2^62";
    number
        .ok_or_else(|| Error::new(format!("`{}` is not a coordinate", text::clip(part))).cure(cure).at_part(text, part))
}
