//! A matrix that a condition lays over the board, for `sum` and `mean`.

use crate::cell::Cell;
use crate::formula::Bounds;
use crate::geometry::Offset;
use crate::neighbourhood::{Stencil, centred};
use cellweave_diagnostic::Result;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Matrix(pub(crate) Entries);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Entries {
    Whole(Stencil),
    /// In reading order, which is the order that they are added in, and without the zeros.
    Real(Vec<(Offset, f64)>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Whole(i64),
    Real(f64),
}

impl Matrix {
    pub fn of_integers(rows: &[Vec<i64>]) -> Result<Self> {
        Ok(Self(Entries::Whole(Stencil::from_matrix(rows)?)))
    }

    pub fn of_floats(rows: &[Vec<f64>]) -> Result<Self> {
        Ok(Self(Entries::Real(centred(rows)?.filter(|&(_, entry)| entry != 0.0).collect())))
    }

    pub fn is_whole(&self) -> bool {
        matches!(self.0, Entries::Whole(_))
    }

    /// The sum of its entries.
    pub fn total(&self) -> f64 {
        self.sum(&|_, _| 1).as_real()
    }

    /// Each entry times the state under it, added up.
    pub fn sum_around(&self, cell: &mut Cell) -> Number {
        let sum = self.sum(&|dx, dy| cell.peek_at(dx, dy));
        cell.ask_about(self.offsets(), sum);
        sum
    }

    pub(crate) fn sum(&self, at: &impl Fn(i32, i32) -> u8) -> Number {
        match &self.0 {
            Entries::Whole(stencil) => Number::Whole(stencil.sum(|dx, dy| at(dx, dy).into())),
            Entries::Real(entries) => {
                Number::Real(entries.iter().fold(0.0, |sum, &((dx, dy), entry)| sum + entry * f64::from(at(dx, dy))))
            }
        }
    }

    pub(crate) fn offsets(&self) -> Box<dyn Iterator<Item = Offset> + '_> {
        match &self.0 {
            Entries::Whole(stencil) => Box::new(stencil.offsets()),
            Entries::Real(entries) => Box::new(entries.iter().map(|&(offset, _)| offset)),
        }
    }

    /// Of its sums.
    pub(crate) fn bounds(&self, max_state: u8) -> Bounds {
        match &self.0 {
            Entries::Whole(stencil) => Bounds::Whole(stencil.span(max_state.into())),
            Entries::Real(entries) => {
                let extreme = |side: fn(f64, f64) -> f64| {
                    entries.iter().fold(0.0, |sum, &(_, entry)| sum + side(entry, 0.0) * f64::from(max_state))
                };
                Bounds::around_reals([extreme(f64::min), extreme(f64::max)])
            }
        }
    }
}

impl Number {
    pub fn as_real(self) -> f64 {
        match self {
            Self::Whole(whole) => whole as f64,
            Self::Real(real) => real,
        }
    }

    /// As a formula holds it.
    pub(crate) fn bits(self) -> i64 {
        match self {
            Self::Whole(whole) => whole,
            Self::Real(real) => real.to_bits() as i64,
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Whole(whole) => whole.fmt(f),
            Self::Real(real) => (*real as f32).fmt(f),
        }
    }
}
