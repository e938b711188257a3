//! A still life, an oscillator or a spaceship, and the field's words for it.

use crate::apgcode;
use cellweave_engine::{Lattice, Point, Sparse};
use serde::{Deserialize, Serialize};
use std::hash::{Hash, Hasher};

/// Two are equal if they are the same object, in whatever phase and orientation each was found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Object {
    pub period: u64,
    /// How far `cells` move in one period.
    pub displacement: Point,
    /// Its phase with the fewest cells, for generation 0, at the origin or under a block rule within one cell of it.
    pub cells: Sparse,
    pub lattice: Lattice,
    /// Under a rule of two states, unless it would be very long.
    pub apgcode: Option<String>,
}

impl Eq for Object {}

/// Under one rule all else follows from the cells.
impl Hash for Object {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.cells.hash(state);
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    StillLife,
    Oscillator,
    Spaceship,
}

impl Kind {
    pub fn of(period: u64, displacement: Point) -> Self {
        match (period, displacement) {
            (1, (0, 0)) => Self::StillLife,
            (_, (0, 0)) => Self::Oscillator,
            _ => Self::Spaceship,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::StillLife => "still life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
        }
    }

    /// As in "c/4 diagonal spaceship, period 4".
    pub fn in_words(period: u64, displacement: Point, lattice: Lattice) -> String {
        match Self::of(period, displacement) {
            Self::StillLife => "still life".into(),
            Self::Oscillator => format!("oscillator, period {period}"),
            Self::Spaceship => format!("{} spaceship, period {period}", velocity(period, displacement, lattice)),
        }
    }
}

impl Object {
    pub fn kind(&self) -> Kind {
        Kind::of(self.period, self.displacement)
    }

    pub fn in_words(&self) -> String {
        Kind::in_words(self.period, self.displacement, self.lattice)
    }

    /// What it is called if its rule is Life.
    pub fn name_in_life(&self) -> Option<&'static str> {
        apgcode::name_in_life(self.apgcode.as_ref()?)
    }
}

pub(crate) fn greatest_common_divisor(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { greatest_common_divisor(b, a % b) }
}

/// In lowest terms, as a share of c, which is one cell in each generation.
fn velocity(period: u64, (dx, dy): Point, lattice: Lattice) -> String {
    // Hexagons have a third axis. The two shorter of the three distances are the steps of a shortest path.
    let [lesser, greater] = match lattice {
        Lattice::Square => sorted([dx, dy].map(i64::unsigned_abs)),
        Lattice::Hex => {
            let [least, middle, _] = sorted([dx, dy, dx - dy].map(i64::unsigned_abs));
            [least, middle]
        }
    };
    let common = [lesser, greater].into_iter().fold(period, greatest_common_divisor);
    let [lesser, greater, period] = [lesser, greater, period].map(|number| number / common);
    let direction = match lesser {
        0 => "orthogonal",
        _ if lesser == greater => "diagonal",
        _ => "oblique",
    };
    let distance = match greater {
        _ if direction == "oblique" => format!("({greater},{lesser})"),
        1 => String::new(),
        _ => greater.to_string(),
    };
    let divisor = if period == 1 { String::new() } else { format!("/{period}") };
    format!("{distance}c{divisor} {direction}")
}

fn sorted<const N: usize>(mut numbers: [u64; N]) -> [u64; N] {
    numbers.sort_unstable();
    numbers
}
