//! What the two kernels at one bit a cell share: zones, and the small squares that HashLife steps.

use super::adder::Polynomial;
use super::band::Band;
use super::circuit::Circuit;
use crate::layout::{Buffer, Layout};
use crate::rule::Rule;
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
    pub fn for_zones(rule: &Rule, make: fn(&[u8; 512]) -> Option<Self>) -> Option<Vec<Self>> {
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

    fn step(&self, level: Level, layout: &Layout, src: &[u64], dst: &mut [u64]) -> bool {
        match self {
            Self::Adder(polynomial) => dispatch!(level, simd => polynomial.step(simd, layout, src, dst)),
            Self::Circuit(circuit) => dispatch!(level, simd => circuit.step(simd, layout, src, dst)),
        }
    }
}

/// Steps the whole band as zone 0, and then as each other zone that it has, keeping that zone's cells.
pub(super) fn step(level: Level, zones: &[Logic], band: Band) -> bool {
    thread_local!(static OTHER: RefCell<Buffer> = RefCell::default());
    let changed = zones[0].step(level, band.layout, band.src, band.dst);
    if band.zones.is_empty() {
        return changed;
    }
    for (logic, mask) in zones[1..].iter().zip(band.zones) {
        let mask = &mask[band.y as usize * band.layout.stride..][..band.dst.len()];
        if mask.iter().any(|&word| word != 0) {
            OTHER.with_borrow_mut(|other| {
                let other = other.reserve(mask.len(), band.layout.pad);
                logic.step(level, band.layout, band.src, other);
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
