//! Where cells lie: edges, rectangles and maps.

use crate::error::Error;
use cellweave_engine::{self as engine, Size};
use std::sync::Arc;

/// What lies past the border of a world that is W cells wide and H high.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Edges {
    /// Cells of state 0.
    #[default]
    Dead,
    /// Cells of state 0, and the world's own outermost ring is always 0 too.
    Rim,
    /// The opposite side.
    Torus,
    /// Left joins right; dead above and below.
    Cylinder,
    /// Left joins right; top joins bottom mirrored, so (x, −1) is (W − 1 − x, H − 1).
    Klein,
    /// Left joins right; over a pole you come down half a world away. W must be even.
    Globe,
    /// No border at all.
    Infinite,
    /// The world's own reflection, so that nothing flows out: (−k, y) is (k − 1, y), and likewise on every side.
    Mirror,
}

impl Edges {
    pub(crate) fn for_engine(self) -> engine::Edges {
        match self {
            Self::Dead => engine::Edges::Dead,
            Self::Rim => engine::Edges::Rim,
            Self::Torus => engine::Edges::Torus,
            Self::Cylinder => engine::Edges::Cylinder,
            Self::Klein => engine::Edges::Klein,
            Self::Globe => engine::Edges::Globe,
            Self::Mirror => engine::Edges::Mirror,
            Self::Infinite => engine::Edges::Infinite,
        }
    }
}

/// A rectangle of cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    /// Its leftmost column.
    pub x: i64,
    /// Its top row.
    pub y: i64,
    /// How many columns it has.
    pub width: u64,
    /// How many rows it has.
    pub height: u64,
}

/// A value for each cell of a world, such as its height, for start rules and zone rules to read.
///
/// A cell is water, and always in state 0, where its value is NaN or below the sea level.
#[derive(Clone, Debug)]
pub struct Map(pub(crate) Arc<engine::Map>);

impl Map {
    /// A map of these values, row by row from the top. It fails unless there is one for each cell.
    pub fn new(width: usize, height: usize, values: Vec<f64>, sea_level: Option<f64>) -> Result<Self, Error> {
        let size = Size::new(width, height);
        if size.area() != values.len() as u128 {
            let cause = format!("a map of {size} cells cannot have {} values", values.len());
            return Err(Error::new(cause, "give one value for each cell"));
        }
        Ok(Self(Arc::new(engine::Map { size, values, sea_level })))
    }
}
