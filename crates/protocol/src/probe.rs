//! What there is to know of the cell under the pointer.

use cellweave_engine::{Account, BlockAccount, Branch, Digit, Inputs, Number, Offset, Point};
use cellweave_formats::raster::Coordinates;
use cellweave_organisms::Organism;
use cellweave_picture::Shading;
use serde::{Deserialize, Serialize};

/// The cell under the pointer.
#[derive(Clone, Serialize, Deserialize)]
pub struct Probe {
    pub place: Point,
    pub state: u8,
    /// One for each layer.
    pub values: Vec<Number>,
    pub on_map: Option<MapReading>,
    pub habitable: bool,
    pub organism: Option<SeenOrganism>,
    /// Only while the Why page is open.
    pub why: Option<Why>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct MapReading {
    pub value: f64,
    /// Of the cell's centre.
    pub coordinates: Coordinates,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SeenOrganism {
    pub organism: Organism,
    /// The cells that it sees.
    pub sight: Vec<Point>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Why {
    /// The cell itself and its nearer neighbours, as the rule sees them across the edges.
    pub around: Vec<Neighbour>,
    pub state: u8,
    /// What matters to all the conditions, for a cell in this state.
    pub sums: Vec<(Digit, i64)>,
    pub zone: u8,
    /// Where the conditions are a table: what it is given, and what each makes of that once it has been traced.
    pub inputs: Option<Inputs>,
    pub branches: Option<Vec<Branch>>,
    /// Where they are not: what each reads and makes of it.
    pub accounts: Vec<Account>,
    pub block: Option<BlockAccount>,
    pub next: u8,
    pub layers: Vec<LayerStory>,
}

/// What one layer's functions do at a cell.
#[derive(Clone, Serialize, Deserialize)]
pub struct LayerStory {
    /// Its values at the cell, and at the nearer of those that they read.
    pub around: Vec<(Offset, f64)>,
    pub shading: Shading,
    pub accounts: Vec<Account>,
    /// Its next value; in a derived layer, its present one.
    pub result: f64,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Neighbour {
    pub offset: Offset,
    pub state: u8,
}
