//! Where on Earth a raster lies.

use super::Crop;
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::{CellSize, Point, Size};
use serde::{Deserialize, Serialize};

/// In cells: a point on a grid line counts as on it, even where a division falls a hair short.
pub(super) const HAIR: f64 = 1e-9;
/// Degrees around the Earth.
pub(super) const TURN: f64 = 360.0;
/// Of the ellipsoid WGS 84, in metres.
const EQUATORIAL_RADIUS: f64 = 6_378_137.0;
const ECCENTRICITY_SQUARED: f64 = 0.006_694_379_990_14;

// GeoTIFF's keys, and values of theirs.
const MODEL_TYPE: u16 = 1024;
const PROJECTED: u16 = 1;
const GEOGRAPHIC: u16 = 2;
const USER_DEFINED: u16 = 32767;
const GEOGRAPHIC_CODE: u16 = 2048;
const PROJECTED_CODE: u16 = 3072;
const PROJECTION_CITATION: u16 = 3073;
const IN_KEY_TEXT: u16 = 34737;
/// How ArcGIS and GDAL put a coordinate system's well-known text into a citation.
const WKT_MARK: &str = "ESRI PE String = ";

/// A cell's corner is at `x + column * across + row * skew_x`, `y + column * skew_y + row * down`.
#[derive(Clone, Copy)]
pub(super) struct Transform {
    pub x: f64,
    pub across: f64,
    pub skew_x: f64,
    pub y: f64,
    pub skew_y: f64,
    pub down: f64,
}

impl Transform {
    pub fn runs_northwards(&self) -> bool {
        self.down > 0.0
    }

    /// Of a raster with this many rows.
    pub fn place(&self, height: usize) -> Result<Georeference> {
        let Self { x, across, skew_x, y, skew_y, down } = *self;
        if skew_x != 0.0 || skew_y != 0.0 {
            return Err(needs_warping("a rotated map"));
        }
        if !(across > 0.0 && down != 0.0 && [x, y, across, down].iter().all(|number| number.is_finite())) {
            return Err(needs_warping("a map that is mirrored or has no cell size"));
        }
        Ok(Georeference::new(x, y.max(y + down * height as f64), across, down.abs()))
    }
}

pub(super) fn needs_warping(what: &str) -> Error {
    Error::new(format!("{what} is not supported")).cure("make it north up with gdalwarp IN OUT.tif")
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
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Coordinates {
    pub east: f64,
    pub north: f64,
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

    /// The cell of a raster of this size that holds a point. One on a grid line belongs to the next cell.
    pub fn cell_at(&self, Coordinates { east, north }: Coordinates, size: Size) -> Point {
        let cell = |distance: f64, side: f64| (distance / side + HAIR).floor() as i64;
        let column = |shift: f64| cell(east + shift - self.west, self.cell_width);
        let is_inside = |x: &i64| self.is_in_degrees(size) && (0..size.width as i64).contains(x);
        let x = [0.0, TURN, -TURN].into_iter().map(column).find(is_inside).unwrap_or(column(0.0));
        (x, cell(self.north - north, self.cell_height))
    }

    /// The value of one of GeoTIFF's keys, or where it is to be found.
    pub(super) fn key(&self, wanted: u16) -> Option<u16> {
        self.keys.chunks_exact(4).skip(1).find(|key| key[0] == wanted).map(|key| key[3])
    }

    /// Whether its coordinates are longitudes and latitudes. Where no system is named, its extent decides.
    pub(super) fn is_in_degrees(&self, size: Size) -> bool {
        let Crop { west, south, east, north } = self.extent(size);
        let fits_the_earth =
            west.abs().max(east.abs()) <= 1.5 * TURN && north.abs().max(south.abs()) <= 90.0 + self.cell_height;
        match (self.key(MODEL_TYPE), self.projection()) {
            (Some(GEOGRAPHIC), _) => true,
            (Some(PROJECTED), _) => false,
            (_, Some(text)) => text.to_uppercase().contains("GEOG") && !text.starts_with("PROJ"),
            _ => fits_the_earth && self.if_placed(size).is_some(),
        }
    }

    /// A made-up grid begins at the origin, and is not meant for the Gulf of Guinea.
    pub fn has_cells_in_degrees(&self, size: Size) -> bool {
        let Crop { west, south, .. } = self.extent(size);
        let is_made_up = !self.has_a_system() && west == 0.0 && south.abs() < HAIR;
        !is_made_up && self.is_in_degrees(size)
    }

    /// In its own unit, or in metres at the middle latitude where that is degrees. A raster that lies nowhere has none.
    pub fn cell_size(&self, size: Size) -> Option<CellSize> {
        self.if_placed(size)?;
        let Crop { south, north, .. } = self.extent(size);
        if !self.has_cells_in_degrees(size) {
            return Some(CellSize { width: self.cell_width, height: self.cell_height });
        }
        let latitude = ((north + south) / 2.0).to_radians();
        let sine = libm::sin(latitude);
        let flattening_term = 1.0 - ECCENTRICITY_SQUARED * sine * sine;
        let prime_vertical_radius = EQUATORIAL_RADIUS / flattening_term.sqrt();
        let meridional_radius = prime_vertical_radius * (1.0 - ECCENTRICITY_SQUARED) / flattening_term;
        Some(CellSize {
            width: self.cell_width.to_radians() * prime_vertical_radius * libm::cos(latitude),
            height: self.cell_height.to_radians() * meridional_radius,
        })
    }

    /// Its coordinate system as the text of a `.prj` file, if it is known so.
    pub fn projection(&self) -> Option<&str> {
        self.key_text.split_once(WKT_MARK)?.1.split('|').next()
    }

    pub(super) fn set_projection(&mut self, text: &str) {
        self.key_text = format!("{WKT_MARK}{text}|");
        self.key_numbers.clear();
        let directory = [1, 1, 0, 2];
        let model = [MODEL_TYPE, 0, 1, USER_DEFINED];
        let citation = [PROJECTION_CITATION, IN_KEY_TEXT, self.key_text.len() as u16, 0];
        self.keys = [directory, model, citation].concat();
    }

    /// From well-known text, or from `EPSG:CODE`. GIS programs know a system best by its code, so that is what is kept.
    pub(super) fn set_system(&mut self, text: &str, size: Size) {
        let text = text.trim();
        let code = epsg_code_in(text);
        let model = match text.get(..4) {
            Some("PROJ") => Some(PROJECTED),
            Some("GEOG") => Some(GEOGRAPHIC),
            _ if text.contains('[') => None,
            _ => Some(if self.is_in_degrees(size) { GEOGRAPHIC } else { PROJECTED }),
        };
        let Some((code, model)) = code.zip(model) else { return self.set_projection(&text.replace('|', " ")) };
        let key = if model == PROJECTED { PROJECTED_CODE } else { GEOGRAPHIC_CODE };
        self.keys = [[1, 1, 0, 2], [MODEL_TYPE, 0, 1, model], [key, 0, 1, code]].concat();
    }

    /// Its coordinate system as `EPSG:CODE` or as well-known text, if it is known so.
    pub fn system(&self) -> Option<String> {
        self.epsg_code().map(|code| format!("EPSG:{code}")).or(self.projection().map(String::from))
    }

    /// The number of its coordinate system in the EPSG registry, if it is known so.
    pub fn epsg_code(&self) -> Option<u16> {
        let key = match self.key(MODEL_TYPE)? {
            PROJECTED => PROJECTED_CODE,
            GEOGRAPHIC => GEOGRAPHIC_CODE,
            _ => return None,
        };
        self.key(key).filter(|code| (1..USER_DEFINED).contains(code))
    }

    pub fn has_a_system(&self) -> bool {
        self.key(MODEL_TYPE).is_some()
    }
}

/// Well-known text ends with the code of the whole system, if that has one: `AUTHORITY["EPSG","4326"]]`.
fn epsg_code_in(text: &str) -> Option<u16> {
    let upper = text.to_uppercase();
    let (_, after) = upper.rsplit_once("EPSG")?;
    let code = if text.contains('[') { after.strip_suffix("]]")? } else { after };
    code.trim_matches([':', '"', ',', ' ']).parse().ok().filter(|code| (1..USER_DEFINED).contains(code))
}
