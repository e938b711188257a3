//! A sum in 32 bits under a large matrix that is the same on both sides of each axis, as a ring or a disc is.
//!
//! Rows that lie as far above the middle as below it are added first. A column of the matrix then gives the same sum
//! for the cell on its left as for the one on its right, so a kernel needs only a quarter of the products. Those are
//! fused with their additions, which gives the same bits on every processor, though slowly on those before AVX2.

use crate::geometry::Offset;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A smaller matrix gains nothing by it.
const LEAST_ENTRIES: usize = 65;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Folded {
    /// The lower halves of the columns from the middle one to the right, without their zeros.
    pub columns: Vec<Vec<Entry>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub dy: i32,
    pub times: f32,
}

impl Folded {
    pub fn of(entries: &BTreeMap<Offset, f32>) -> Option<Self> {
        let is_mirrored = |(&(dx, dy), entry): (&Offset, &f32)| {
            [(-dx, dy), (dx, -dy)].iter().all(|image| entries.get(image) == Some(entry))
        };
        if entries.len() < LEAST_ENTRIES || !entries.iter().all(is_mirrored) {
            return None;
        }
        let (&(last_dx, _), _) = entries.last_key_value()?;
        let column = |dx: i32| entries.range((dx, 0)..=(dx, i32::MAX)).map(|(&(_, dy), &times)| Entry { dy, times });
        Some(Self { columns: (0..=last_dx).map(|dx| column(dx).collect()).collect() })
    }

    pub fn entries(&self) -> impl Iterator<Item = (Offset, f32)> {
        let quarter = (0..).zip(&self.columns).flat_map(|(dx, column)| column.iter().map(move |&entry| (dx, entry)));
        quarter.flat_map(|(dx, Entry { dy, times })| {
            both_sides(dx).flat_map(move |dx| both_sides(dy).map(move |dy| ((dx, dy), times)))
        })
    }

    /// In the order in which a kernel adds.
    pub fn sum(&self, at: &impl Fn(i32, i32) -> f64) -> f32 {
        let mut total = 0.0;
        for (dx, column) in (0..).zip(&self.columns) {
            for dx in both_sides(dx) {
                let pair = |dy: i32| both_sides(dy).fold(0.0, |pair, dy| pair + at(dx, dy) as f32);
                total += column.iter().fold(0.0, |sum, entry| entry.times.mul_add(pair(entry.dy), sum));
            }
        }
        total
    }
}

/// The offsets at a distance from the middle: two, or for 0 only the one.
#[inline(always)]
pub(crate) fn both_sides(distance: i32) -> impl Iterator<Item = i32> + Clone {
    [-distance, distance].into_iter().take(if distance == 0 { 1 } else { 2 })
}
