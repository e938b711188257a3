//! Which cells are neighbours, and how much each one counts.

use crate::error::{Error, Result};
use serde::{Deserialize, Serialize};

#[doc(hidden)]
pub const MAX_RADIUS: u32 = 500;
/// Keeps every sum far inside 64 bits.
const MAX_ENTRY: i64 = 1 << 24;

/// The cells whose states are summed into `n`, for a radius r.
///
/// ```
/// use cellweave_core::{Neighbourhood, Ruleset};
///
/// let disc = Ruleset::new().neighbourhood(Neighbourhood::Circle).radius(5);
/// let wind = Ruleset::new().neighbourhood(Neighbourhood::Matrix(vec![vec![3, 0, 1]]));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Neighbourhood {
    /// The square: |dx| ≤ r and |dy| ≤ r.
    #[default]
    Moore,
    /// The diamond: |dx| + |dy| ≤ r.
    VonNeumann,
    /// The hexagon: the part of the square where |dx − dy| ≤ r.
    Hex,
    /// The disc: dx² + dy² ≤ r² + r.
    Circle,
    /// Rows of multipliers, of odd height and width, centred on the cell. The centre counts too.
    Matrix(Vec<Vec<i64>>),
}

/// A neighbourhood spelt out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[doc(hidden)]
pub struct Stencil {
    pub radius: usize,
    /// The cells lie on a hexagonal lattice.
    pub hex: bool,
    /// `(dx, dy, multiplier)` in reading order, without the zeros.
    pub terms: Vec<(i32, i32, i32)>,
}

impl Stencil {
    pub fn new(shape: &Neighbourhood, radius: u32) -> Result<Self> {
        if !(1..=MAX_RADIUS).contains(&radius) {
            return Err(
                Error::new(format!("radius is {radius}")).cure(format!("choose a radius from 1 to {MAX_RADIUS}"))
            );
        }
        let r = radius as i32;
        let inside: fn(i32, i32, i32) -> bool = match shape {
            Neighbourhood::Moore => |_, _, _| true,
            Neighbourhood::VonNeumann => |dx, dy, r| dx.abs() + dy.abs() <= r,
            Neighbourhood::Hex => |dx, dy, r| (dx - dy).abs() <= r,
            Neighbourhood::Circle => |dx, dy, r| dx * dx + dy * dy <= r * r + r,
            Neighbourhood::Matrix(rows) if radius == 1 => return Self::from_matrix(rows),
            Neighbourhood::Matrix(_) => {
                return Err(Error::new("a matrix has its own size, so radius does not apply").cure("remove radius"));
            }
        };
        let square = (-r..=r).flat_map(|dy| (-r..=r).map(move |dx| (dx, dy, 1)));
        let terms = square.filter(|&(dx, dy, _)| (dx, dy) != (0, 0) && inside(dx, dy, r)).collect();
        Ok(Self { radius: radius as usize, hex: *shape == Neighbourhood::Hex, terms })
    }

    fn from_matrix(rows: &[Vec<i64>]) -> Result<Self> {
        let height = rows.len();
        let width = rows.first().map_or(0, Vec::len);
        if let Some(odd) = rows.iter().position(|row| row.len() != width) {
            let cause = format!("row {} of the matrix has {} entries, but row 1 has {width}", odd + 1, rows[odd].len());
            return Err(Error::new(cause).cure("make all rows equally long"));
        }
        let radius = (width.max(height) / 2).max(1);
        if width % 2 == 0 || height % 2 == 0 || radius > MAX_RADIUS as usize {
            let cure = format!("give it an odd width and height, up to {}, so it has a centre", 2 * MAX_RADIUS + 1);
            return Err(Error::new(format!("the neighbourhood matrix is {width} wide and {height} high")).cure(cure));
        }
        let mut terms = Vec::new();
        for (y, row) in rows.iter().enumerate() {
            for (x, &entry) in row.iter().enumerate().filter(|(_, entry)| **entry != 0) {
                if !(-MAX_ENTRY..=MAX_ENTRY).contains(&entry) {
                    let cause = format!("the matrix entry {entry} is past the limit of ±{MAX_ENTRY}");
                    return Err(Error::new(cause).cure("use smaller entries"));
                }
                terms.push((x as i32 - width as i32 / 2, y as i32 - height as i32 / 2, entry as i32));
            }
        }
        Ok(Self { radius, hex: false, terms })
    }

    /// Whether this is the named neighbourhood, at its own radius.
    pub fn is(&self, shape: &Neighbourhood) -> bool {
        Self::new(shape, self.radius as u32).is_ok_and(|named| named.terms == self.terms)
    }

    /// The sum of the negative multipliers, and of the positive ones.
    pub(crate) fn totals(&self) -> (i64, i64) {
        let multipliers = self.terms.iter().map(|term| i64::from(term.2));
        multipliers.fold((0, 0), |(negative, positive), m| (negative + m.min(0), positive + m.max(0)))
    }
}
