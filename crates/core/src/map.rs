//! A raster under the world: a value for each cell, and which cells are water.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Map {
    pub width: usize,
    pub height: usize,
    /// Row by row from the north; NaN where the value is missing.
    pub values: Vec<f64>,
    pub sea_level: Option<f64>,
    pub place: Georeference,
}

/// Where a raster lies. This is stored in `.weave` files.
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

impl Default for Georeference {
    fn default() -> Self {
        let (keys, key_numbers, key_text) = Default::default();
        Self { west: 0.0, north: 0.0, cell_width: 1.0, cell_height: 1.0, keys, key_numbers, key_text }
    }
}

impl Georeference {
    /// The coordinates of a cell's centre.
    pub fn centre(&self, x: i64, y: i64) -> (f64, f64) {
        (self.west + (x as f64 + 0.5) * self.cell_width, self.north - (y as f64 + 0.5) * self.cell_height)
    }

    /// The cell that holds a point.
    pub fn cell(&self, east: f64, north: f64) -> (i64, i64) {
        let (x, y) = ((east - self.west) / self.cell_width, (self.north - north) / self.cell_height);
        // A point on a grid line belongs to the next cell, even where the division falls a hair short.
        ((x + 1e-9).floor() as i64, (y + 1e-9).floor() as i64)
    }
}

impl Map {
    fn get(&self, x: i64, y: i64) -> Option<f64> {
        let inside = (x as u64) < self.width as u64 && (y as u64) < self.height as u64;
        inside.then(|| self.values[y as usize * self.width + x as usize])
    }

    pub fn value(&self, x: i64, y: i64) -> f64 {
        self.get(x, y).unwrap_or(f64::NAN)
    }

    /// Past the border is not water.
    pub fn is_water(&self, x: i64, y: i64) -> bool {
        self.get(x, y).is_some_and(|value| value.is_nan() || self.sea_level.is_some_and(|level| value < level))
    }

    pub fn is_coast(&self, x: i64, y: i64) -> bool {
        self.get(x, y).is_some()
            && !self.is_water(x, y)
            && (-1..=1).any(|dy| (-1..=1).any(|dx| self.is_water(x + dx, y + dy)))
    }
}
