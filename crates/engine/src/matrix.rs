//! A matrix that a condition lays over the board, for `sum` and `mean`.

use crate::cell::Cell;
use crate::formula::folded::Folded;
use crate::formula::single::{self, Group};
use crate::formula::{Bounds, Span};
use crate::geometry::Offset;
use crate::neighbourhood::{Stencil, centred};
use cellweave_diagnostic::Result;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Matrix(pub(crate) Entries);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Entries {
    Whole(Stencil),
    /// In reading order, which is the order that they are added in, and without the zeros.
    Real(Vec<(Offset, f64)>),
    /// These two are for a sum in 32 bits.
    Single(Vec<Group>),
    Folded(Folded),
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

    pub(crate) fn is_whole(&self) -> bool {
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
        self.sum_of(false, &|dx, dy| at(dx, dy).into())
    }

    /// Over values that are floats, or else integers.
    pub(crate) fn sum_of(&self, are_real: bool, at: &impl Fn(i32, i32) -> f64) -> Number {
        match &self.0 {
            Entries::Whole(stencil) => stencil.sum_of(are_real, at),
            Entries::Real(entries) => {
                Number::Real(entries.iter().fold(0.0, |sum, &((dx, dy), entry)| sum + entry * at(dx, dy)))
            }
            Entries::Single(groups) => Number::Real(single::sum(groups, at).into()),
            Entries::Folded(folded) => Number::Real(folded.sum(at).into()),
        }
    }

    fn entries(&self) -> Box<dyn Iterator<Item = (Offset, f64)> + '_> {
        match &self.0 {
            Entries::Whole(stencil) => {
                Box::new(stencil.terms.iter().map(|term| ((term.dx, term.dy), term.times.into())))
            }
            Entries::Real(entries) => Box::new(entries.iter().copied()),
            Entries::Single(groups) => Box::new(
                groups.iter().flat_map(|group| group.offsets.iter().map(|&offset| (offset, group.entry.into()))),
            ),
            Entries::Folded(folded) => Box::new(folded.entries().map(|(offset, entry)| (offset, entry.into()))),
        }
    }

    pub(crate) fn offsets(&self) -> impl Iterator<Item = Offset> {
        self.entries().map(|(offset, _)| offset)
    }

    /// The same for a sum in 32 bits.
    pub(crate) fn in_single(&self) -> Self {
        if let Some(folded) = Folded::of(&self.entries().map(|(offset, entry)| (offset, entry as f32)).collect()) {
            return Self(Entries::Folded(folded));
        }
        let mut by_entry = BTreeMap::<u32, Vec<Offset>>::new();
        for (offset, entry) in self.entries() {
            by_entry.entry((entry as f32).to_bits()).or_default().push(offset);
        }
        let group = |(bits, offsets)| Group { entry: f32::from_bits(bits), offsets };
        Self(Entries::Single(by_entry.into_iter().map(group).collect()))
    }

    /// Of its sums, over values within some bounds that hold 0.
    pub(crate) fn bounds(&self, values: Bounds) -> Bounds {
        if let (Entries::Whole(stencil), Bounds::Whole(span)) = (&self.0, values) {
            let negative = i128::from(stencil.negative_total());
            let positive = i128::from(stencil.total()) - negative;
            let [low, high] = [span.low, span.high].map(i128::from);
            return Bounds::Whole(Span::around([positive * low + negative * high, positive * high + negative * low]));
        }
        let [low, high] = values.ends();
        // Each addition in 32 bits may round outwards.
        let slack = if matches!(self.0, Entries::Single(_) | Entries::Folded(_)) { 1.125 } else { 1.0 };
        let extreme = |side: fn(f64, f64) -> f64| {
            slack * self.entries().fold(0.0, |sum, (_, entry)| sum + side(entry * low, entry * high))
        };
        Bounds::around_reals([extreme(f64::min), extreme(f64::max)]).or_nan(values.may_be_nan())
    }
}

impl Stencil {
    pub fn sum_of(&self, are_real: bool, at: impl Fn(i32, i32) -> f64) -> Number {
        let terms = self.terms.iter().map(|term| (term.times, at(term.dx, term.dy)));
        if are_real {
            Number::Real(terms.fold(0.0, |sum, (times, value)| sum + f64::from(times) * value))
        } else {
            Number::Whole(terms.fold(0, |sum: i64, (times, value)| sum.wrapping_add(i64::from(times) * value as i64)))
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
