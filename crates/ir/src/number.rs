//! An integer or a float, as a script sees it.

use cellweave_space::neighbourhood::Stencil;
use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Number {
    Integer(i64),
    Float(f64),
}

impl Number {
    /// Over values that are floats, or else integers.
    pub fn sum_under(stencil: &Stencil, are_floats: bool, at: impl Fn(i32, i32) -> f64) -> Number {
        let terms = stencil.terms.iter().map(|term| (term.times, at(term.dx, term.dy)));
        if are_floats {
            Number::Float(terms.fold(0.0, |sum, (times, value)| sum + f64::from(times) * value))
        } else {
            Number::Integer(terms.fold(0, |sum: i64, (times, value)| sum.wrapping_add(i64::from(times) * value as i64)))
        }
    }

    #[inline]
    pub fn as_float(self) -> f64 {
        match self {
            Self::Integer(integer) => integer as f64,
            Self::Float(float) => float,
        }
    }

    /// As a formula holds it.
    #[inline]
    pub fn bits(self) -> i64 {
        match self {
            Self::Integer(integer) => integer,
            Self::Float(float) => float.to_bits() as i64,
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Integer(integer) => integer.fmt(f),
            Self::Float(float) => (*float as f32).fmt(f),
        }
    }
}
