//! What the two kernels at one bit a cell share: zones, and the small squares that HashLife steps.

use super::adder::Polynomial;
use super::band::Band;
use super::circuit::Circuit;
use super::wired::Wired;
use crate::layout::Buffer;
use crate::rule::Rule;
use crate::simd::vector_bytes;
use fearless_simd::{Level, dispatch, prelude::*, u16x16};
use std::cell::RefCell;

/// Each zone costs a whole pass, so past this many the general kernel is quicker.
const MAX_ZONES: u8 = 8;

/// A two-state rule of radius 1 as Boolean logic.
#[derive(Clone)]
pub(crate) enum Logic {
    Adder(Box<Polynomial>),
    Circuit(Circuit),
}

impl Logic {
    /// What `make` makes of each zone's truth table, if the rule has such tables and it takes them all.
    fn for_zones(rule: &Rule, make: fn(&[u8; 512]) -> Option<Self>) -> Option<Vec<Self>> {
        if rule.max_state() > 1 || rule.max_zone() >= MAX_ZONES {
            return None;
        }
        (0..=rule.max_zone()).map(|zone| make(&rule.truth_table(zone)?)).collect()
    }

    /// The quickest logic for a rule without zones.
    pub fn best(rule: &Rule) -> Option<Self> {
        Self::for_zones(rule, |truth| Self::adder(truth).or_else(|| Self::circuit(truth)))?.pop()
    }

    pub fn adder(truth: &[u8; 512]) -> Option<Self> {
        Some(Self::Adder(Polynomial::new(truth)?.into()))
    }

    pub fn circuit(truth: &[u8; 512]) -> Option<Self> {
        Some(Self::Circuit(Circuit::new(truth)))
    }

    /// Steps a 16 x 16 square, one row in each `u16`. Its outermost cells go wrong, a ring in each generation.
    pub fn step_square(&self, level: Level, rows: [u16; 16], generations: usize) -> [u16; 16] {
        dispatch!(level, simd => {
            let mut cells = u16x16::from_slice(simd, &rows);
            for _ in 0..generations {
                let up = cells.slide::<15>(cells);
                let down = cells.slide::<1>(cells);
                let block = [[up << 1, up, up >> 1], [cells << 1, cells, cells >> 1], [down << 1, down, down >> 1]];
                cells = match self {
                    Self::Adder(polynomial) => polynomial.one(simd, block),
                    Self::Circuit(circuit) => circuit.one(simd, block),
                };
            }
            cells.to_array()
        })
    }
}

/// How the cells of one zone are stepped.
pub(super) enum Zone {
    Wired(Box<Wired>),
    Portable(Logic),
}

impl Zone {
    /// One for each of a rule's zones, if `make` takes them all.
    pub fn all(level: Level, rule: &Rule, make: fn(&[u8; 512]) -> Option<Logic>) -> Option<Vec<Self>> {
        let quickest = |(zone, logic): (u8, Logic)| {
            // The adder's vectors are then twice as wide as a routine's, and its gates have three inputs.
            let is_quicker = matches!(logic, Logic::Adder(_)) && vector_bytes(level) == 64;
            let wired = if is_quicker { None } else { Wired::new(level, rule, zone, &[0, 1]) };
            wired.map_or(Self::Portable(logic), |wired| Self::Wired(wired.into()))
        };
        Some((0..).zip(Logic::for_zones(rule, make)?).map(quickest).collect())
    }

    fn step(&self, level: Level, band: Band) -> bool {
        let Band { layout, src, .. } = band;
        match self {
            Self::Wired(wired) => wired.step(band),
            Self::Portable(Logic::Adder(adder)) => dispatch!(level, simd => adder.step(simd, layout, src, band.dst)),
            Self::Portable(Logic::Circuit(gates)) => dispatch!(level, simd => gates.step(simd, layout, src, band.dst)),
        }
    }
}

/// Steps the whole band as zone 0, and then as each other zone that it has, keeping that zone's cells.
pub(super) fn step(level: Level, zones: &[Zone], band: Band) -> bool {
    thread_local!(static OTHER: RefCell<Buffer> = RefCell::default());
    let changed = zones[0].step(level, Band { dst: band.dst, ..band });
    if band.zones.is_empty() {
        return changed;
    }
    for (zone, mask) in zones[1..].iter().zip(band.zones) {
        let mask = &mask[band.y as usize * band.layout.stride..][..band.dst.len()];
        if mask.iter().any(|&word| word != 0) {
            OTHER.with_borrow_mut(|other| {
                let other = other.reserve(mask.len(), band.layout.pad);
                zone.step(level, Band { dst: other, ..band });
                dispatch!(level, _simd => {
                    for ((cells, other), mask) in band.dst.iter_mut().zip(&*other).zip(mask) {
                        *cells ^= (*cells ^ other) & mask;
                    }
                });
            });
        }
    }
    band.has_changed()
}
