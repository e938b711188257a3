//! Where on Earth a raster lies, and which of its cells a crop keeps.

use cellweave_diagnostic::{Error, Result, Setting};
use cellweave_engine::{Point, Size};
use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::Range;

/// The most cells in a map, after cropping.
pub(crate) const MAX_CELLS: u128 = 1 << 28;
/// In cells: a point on a grid line counts as on it, even where a division falls a hair short.
const HAIR: f64 = 1e-9;

/// A raster's values, row by row from the north; NaN where one is missing.
#[derive(Clone, Debug)]
pub struct Raster {
    pub size: Size,
    pub values: Vec<f64>,
    pub place: Georeference,
}

impl Raster {
    pub fn cropped(self, crop: Option<Crop>) -> Result<Self> {
        let window = self.place.window(self.size, crop)?;
        if window.size() == self.size {
            return Ok(self);
        }
        let row = |y: usize| &self.values[y * self.size.width..][window.columns.clone()];
        let values = window.rows.clone().flat_map(row).copied().collect();
        Ok(Self { size: window.size(), values, place: window.place })
    }
}

/// This is stored in `.weave` files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Georeference {
    /// The outer corner of the top left cell.
    pub west: f64,
    pub north: f64,
    pub cell_width: f64,
    pub cell_height: f64,
    /// The coordinate system, as GeoTIFF's key directory and its two tables of values.
    pub keys: Vec<u16>,
    pub key_numbers: Vec<f64>,
    pub key_text: String,
}

/// A point in a raster's own coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coordinates {
    pub east: f64,
    pub north: f64,
}

/// A box in a raster's own coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Crop {
    pub west: f64,
    pub south: f64,
    pub east: f64,
    pub north: f64,
}

impl fmt::Display for Crop {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{},{},{},{}", self.west, self.south, self.east, self.north)
    }
}

impl From<[f64; 4]> for Crop {
    fn from([west, south, east, north]: [f64; 4]) -> Self {
        Self { west, south, east, north }
    }
}

/// The part of a raster that is kept.
pub(super) struct Window {
    pub columns: Range<usize>,
    pub rows: Range<usize>,
    pub place: Georeference,
}

impl Window {
    pub fn size(&self) -> Size {
        Size::new(self.columns.len(), self.rows.len())
    }
}

impl Georeference {
    /// With no coordinate system.
    pub fn new(west: f64, north: f64, cell_width: f64, cell_height: f64) -> Self {
        Self {
            west,
            north,
            cell_width,
            cell_height,
            keys: Vec::new(),
            key_numbers: Vec::new(),
            key_text: String::new(),
        }
    }

    /// For a raster that lies nowhere: cells of side 1, with the bottom left at the origin.
    pub fn unplaced(height: usize) -> Self {
        Self::new(0.0, height as f64, 1.0, 1.0)
    }

    /// Itself, unless it is that of a raster of this size that lies nowhere.
    pub fn if_placed(&self, size: Size) -> Option<&Self> {
        (*self != Self::unplaced(size.height)).then_some(self)
    }

    /// The outer edges of a raster of this size.
    pub fn extent(&self, size: Size) -> Crop {
        let east = self.west + size.width as f64 * self.cell_width;
        Crop { west: self.west, south: self.north - size.height as f64 * self.cell_height, east, north: self.north }
    }

    /// Whether two rasters of this size have each edge within a hundredth of a cell of the other's.
    pub fn agrees_with(&self, other: &Self, size: Size) -> bool {
        let [ours, theirs] = [self, other].map(|place| place.extent(size));
        let across = [ours.west - theirs.west, ours.east - theirs.east].map(|gap| gap / self.cell_width);
        let down = [ours.north - theirs.north, ours.south - theirs.south].map(|gap| gap / self.cell_height);
        across.into_iter().chain(down).all(|cells| cells.abs() < 0.01)
    }

    pub fn centre_of(&self, x: i64, y: i64) -> Coordinates {
        Coordinates {
            east: self.west + (x as f64 + 0.5) * self.cell_width,
            north: self.north - (y as f64 + 0.5) * self.cell_height,
        }
    }

    /// The cell that holds a point. One on a grid line belongs to the next cell.
    pub fn cell_at(&self, Coordinates { east, north }: Coordinates) -> Point {
        let (x, y) = ((east - self.west) / self.cell_width, (self.north - north) / self.cell_height);
        ((x + HAIR).floor() as i64, (y + HAIR).floor() as i64)
    }

    /// The cells of a raster of this size whose centres lie inside the crop.
    pub(super) fn window(&self, size: Size, crop: Option<Crop>) -> Result<Window> {
        let mut columns = 0..size.width;
        let mut rows = 0..size.height;
        if let Some(crop @ Crop { west, south, east, north }) = crop {
            columns = centres_between(west - self.west, east - self.west, self.cell_width, size.width);
            rows = centres_between(self.north - north, self.north - south, self.cell_height, size.height);
            if columns.is_empty() || rows.is_empty() {
                let error = Error::new(format!("the crop {crop} holds no cell of the map"));
                return Err(error.cure(format!("give WEST,SOUTH,EAST,NORTH within {}", self.extent(size))));
            }
        }
        let west = self.west + columns.start as f64 * self.cell_width;
        let north = self.north - rows.start as f64 * self.cell_height;
        let window = Window { columns, rows, place: Self { west, north, ..self.clone() } };
        if window.size().area() > MAX_CELLS {
            return Err(Error::limit(format!("the map has {} cells, past the limit of {MAX_CELLS}", window.size()))
                .adjust(Setting::Crop, "resample it with gdal_translate -outsize, or take a part"));
        }
        Ok(window)
    }
}

/// Of `len` cells along one axis, those whose centres lie between two distances from its start.
fn centres_between(from: f64, to: f64, cell: f64, len: usize) -> Range<usize> {
    let inside = |cells: f64| cells.clamp(0.0, len as f64) as usize;
    inside((from / cell - 0.5 - HAIR).ceil())..inside((to / cell + 0.5 + HAIR).floor())
}
