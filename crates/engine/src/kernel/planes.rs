//! Steps a rule of a few states in bit planes, where a neighbour either counts or does not: Brian's Brain, WireWorld.
//!
//! The cells are stored as bytes. A run that is long enough to repay it packs them into planes, and unpacks them after.

use super::lookup::Lookup;
use super::wired::{Wired, planes_for};
use super::{Kernel, KernelName, Kind};
use crate::layout::Layout;
use crate::rule::Rule;
use crate::storage::Storage;
use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::{Level, dispatch, prelude::*};

/// With more, the gates take longer to find than a rule should take to load.
const MAX_STATES: usize = 32;

pub(crate) struct Planes {
    /// It steps rows of planes.
    pub kernel: Kernel,
    count: usize,
    codes: Lookup,
    states: Lookup,
}

impl Planes {
    /// Packing and unpacking take about as long as so many generations gain.
    pub const GENERATIONS_TO_REPAY: u64 = 8;

    pub(super) fn new(level: Level, rule: &Rule) -> Option<Self> {
        if !(3..=MAX_STATES).contains(&rule.states()) || rule.max_zone() > 0 || !rule.is_local() {
            return None;
        }
        let codes = codes(rule)?;
        let kind = Kind::Wired(Wired::new(level, rule, 0, &codes)?.into());
        let name = KernelName::Planes;
        let kernel =
            Kernel { name, storage: Storage::Bits, level, kind, planes: None, blocks: None, layers: Vec::new() };
        let count = planes_for(&codes);
        let state_of = |code: u8| codes.iter().position(|&known| known == code).unwrap_or(0) as u8;
        let states = (0..1 << count).map(state_of).collect();
        Some(Self { kernel, count, codes: codes.into_iter().collect(), states })
    }

    pub fn layout(&self, width: usize) -> Layout {
        Layout::new(Storage::Bits, width, 1).with_planes(self.count)
    }

    /// Packs rows of bytes, without their pads.
    pub fn pack(&self, of_bytes: &Layout, bytes: &[u64], planes: &mut [u64]) {
        let layout = self.layout(of_bytes.width);
        let rows = bytes.chunks(of_bytes.stride).zip(planes.chunks_mut(layout.stride));
        dispatch!(self.kernel.level, simd => {
            for (bytes, planes) in rows {
                let cells = cast_slice(&bytes[of_bytes.pad..][..of_bytes.words]).as_chunks().0;
                for (bit, plane) in planes.chunks_mut(layout.plane_stride()).enumerate() {
                    for (word, cells) in plane[layout.pad..].iter_mut().zip(cells) {
                        *word = self.packed(simd, cells, 1 << bit);
                    }
                }
            }
        });
    }

    pub fn unpack(&self, of_bytes: &Layout, planes: &[u64], bytes: &mut [u64]) {
        let layout = self.layout(of_bytes.width);
        let rows = bytes.chunks_mut(of_bytes.stride).zip(planes.chunks(layout.stride));
        dispatch!(self.kernel.level, simd => {
            for (bytes, planes) in rows {
                let cells = cast_slice_mut(&mut bytes[of_bytes.pad..][..of_bytes.words]).as_chunks_mut().0;
                for (word, cells) in (layout.pad..).zip(cells) {
                    self.spread(simd, &planes[word..], layout.plane_stride(), cells);
                }
            }
        });
    }

    /// One bit of the codes of a word's cells.
    #[inline(always)]
    fn packed<S: Simd>(&self, simd: S, cells: &[u8; 64], bit: u8) -> u64 {
        let mut word = 0;
        for at in (0..64).step_by(S::u8s::LEN) {
            let codes = self.codes.get(simd, S::u8s::from_slice(simd, &cells[at..][..S::u8s::LEN]));
            word |= (codes & bit).simd_eq(bit).to_bitmask() << at;
        }
        word
    }

    /// `words` begins with the cells' word in the first plane.
    #[inline(always)]
    fn spread<S: Simd>(&self, simd: S, words: &[u64], plane_stride: usize, cells: &mut [u8; 64]) {
        let zero = S::u8s::splat(simd, 0);
        for at in (0..64).step_by(S::u8s::LEN) {
            let mut codes = zero;
            for plane in 0..self.count {
                let is_set = S::mask8s::from_bitmask(simd, words[plane * plane_stride] >> at);
                codes |= is_set.select(S::u8s::splat(simd, 1 << plane), zero);
            }
            self.states.get(simd, codes).store_slice(&mut cells[at..][..S::u8s::LEN]);
        }
    }
}

/// A state's code is whether it counts, and above that its number among those that do, or do not. There are none if
/// neighbours can be told apart in more ways.
fn codes(rule: &Rule) -> Option<Vec<u8>> {
    let states = || 0..=rule.max_state();
    let counts = |state: u8| rule.tells_apart(0, state);
    let first_that_counts = states().find(|&state| counts(state))?;
    let are_alike = states().all(|state| !counts(state) || !rule.tells_apart(state, first_that_counts));
    let code = |state: u8| {
        let number = (0..state).filter(|&earlier| counts(earlier) == counts(state)).count() as u8;
        number << 1 | u8::from(counts(state))
    };
    are_alike.then(|| states().map(code).collect())
}
