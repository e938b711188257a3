//! What a pattern file says, in any format.

use crate::comment::Comment;
use crate::raster::Raster;
use cellweave_diagnostic::{Error, Result, clip};
use cellweave_engine::{Grid, PLANE_LIMIT, Pattern, Point, Quadtree, Size};

#[derive(Debug, Default)]
pub struct PatternFile {
    pub content: Content,
    /// The size that it gives, if any; its cells may reach further.
    pub size: Size,
    pub anchor: Anchor,
    /// With its suffix.
    pub rule: Option<String>,
    pub generation: u64,
    pub comments: Vec<Comment>,
}

impl PatternFile {
    pub fn of_raster(raster: Raster) -> Self {
        Self { size: raster.size, content: Content::Raster(raster), anchor: Anchor::Board, ..Self::default() }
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
    /// From 0 to 255, to be spread over the rule's states.
    Brightness(Grid),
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
