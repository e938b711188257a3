//! What a pattern file says, in any format.

use crate::comment::Comment;
use crate::picture::Picture;
use crate::raster::Raster;
use crate::rule_file::CarriedRule;
use crate::suffix::Bounds;
use crate::text;
use cellweave_diagnostic::{Error, Note, Result, clip};
use cellweave_engine::{PLANE_LIMIT, Pattern, Point, Quadtree, Size};

#[derive(Debug, Default)]
pub struct PatternFile {
    pub content: Content,
    /// The size that it gives, if any; its cells may reach further.
    pub size: Size,
    pub anchor: Anchor,
    /// With its suffix.
    pub rule: Option<String>,
    /// Its world, where that is not as Golly would read the suffix.
    pub bounds: Option<Bounds>,
    pub carried_rules: Vec<CarriedRule>,
    pub generation: u64,
    pub comments: Vec<Comment>,
    /// What was guessed, or left out, in reading it.
    pub notes: Vec<Note>,
}

impl PatternFile {
    pub fn of_raster(mut raster: Raster) -> Self {
        let notes = std::mem::take(&mut raster.notes);
        Self { size: raster.size, notes, content: Content::Raster(raster), anchor: Anchor::Board, ..Self::default() }
    }
    /// Cells and nothing else.
    pub fn of(pattern: Pattern, anchor: Anchor) -> Self {
        Self { content: Content::Loose(pattern), anchor, ..Self::default() }
    }
}

#[derive(Debug)]
pub enum Content {
    Loose(Pattern),
    Tree(Quadtree),
    Picture(Picture),
    /// Its values are the states exactly.
    Raster(Raster),
}

impl Default for Content {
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

/// What is written before the cells.
#[derive(Default)]
pub struct Header {
    /// With its suffix.
    pub rule: Option<String>,
    /// The top left, in Golly's coordinates.
    pub position: Option<Point>,
    pub generation: u64,
    pub comments: Vec<Comment>,
    pub two_states: bool,
}

/// The rule that `line` begins with. As in Golly it ends at white space, unless that is plainly inside it: beside a
/// slash, after one of its own commas, or between the words of a name.
pub(crate) fn rule_at_start(line: &str) -> Option<String> {
    let line = text::trim(line);
    let has_more_keys = line.contains('=');
    let is_a_name = line.chars().all(|c| c.is_alphabetic() || " '-".contains(c));
    let mut rule = String::new();
    for word in line.split(text::is_blank).filter(|word| !word.is_empty()) {
        let takes_commas = rule.contains(':') || (rule.starts_with(['R', 'r']) && !has_more_keys);
        let follows_a_comma =
            rule.ends_with(',') && takes_commas && !(has_more_keys && word.starts_with(char::is_alphabetic));
        if !(rule.is_empty()
            || is_a_name
            || follows_a_comma
            || rule.ends_with(['/', ':'])
            || word.starts_with(['/', ':']))
        {
            break;
        }
        if is_a_name && !rule.is_empty() {
            rule.push(' ');
        }
        rule += word;
    }
    Some(rule.trim_end_matches(',').to_string()).filter(|rule| !rule.is_empty())
}

/// The coordinate that `part`, a slice of `text`, holds.
pub(crate) fn coordinate(text: &str, part: &str) -> Result<i64> {
    let number = part.trim().parse().ok().filter(|number| (-PLANE_LIMIT..=PLANE_LIMIT).contains(number));
    number.ok_or_else(|| {
        let error = Error::new(format!("`{}` is not a coordinate", clip(part)));
        error.cure("write a whole number within 2^62 - 2^20 of 0").at_part(text, part)
    })
}

/// The same for a generation.
pub(crate) fn generation(text: &str, part: &str) -> Result<u64> {
    part.replace(',', "").parse().map_err(|_| {
        let error = Error::new(format!("`{}` is not a generation", clip(part)));
        error.cure("write a whole number below 2^64").at_part(text, part)
    })
}
