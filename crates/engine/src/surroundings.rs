//! The states around a cell that a function is called for: a piece of a board, or ones that are made up.

use crate::cell::Moment;
use crate::chance::{RowDraws, absorb};
use crate::frame::Frame;
use crate::geometry::Offset;

#[derive(Debug)]
pub(crate) enum Surroundings {
    /// While a table is filled, a cell knows only that table's inputs.
    Unknown,
    Empty,
    Patch(Patch),
    Probe(Probe),
}

/// Rows of cells, with one of them chosen.
#[derive(Debug)]
pub(crate) struct Patch {
    pub cells: Vec<u8>,
    pub stride: usize,
    pub centre: usize,
}

impl Surroundings {
    /// A copy of some cells within `reach`, whose states `at(dx, dy)` gives.
    pub fn copy(reach: usize, cells: impl IntoIterator<Item = Offset>, at: &impl Fn(i32, i32) -> u8) -> Self {
        let stride = 2 * reach + 1;
        let mut patch = Patch { cells: vec![0; stride * stride], stride, centre: reach * stride + reach };
        for (dx, dy) in cells.into_iter().chain([(0, 0)]) {
            let index = patch.index(dx, dy);
            patch.cells[index] = at(dx, dy);
        }
        Self::Patch(patch)
    }

    /// Chooses another cell of a patch.
    #[inline]
    pub fn move_to(&mut self, centre: usize) {
        if let Self::Patch(patch) = self {
            patch.centre = centre;
        }
    }

    pub fn are_known(&self) -> bool {
        !matches!(self, Self::Unknown)
    }

    #[inline]
    pub fn at(&self, dx: i32, dy: i32) -> u8 {
        match self {
            Self::Unknown | Self::Empty => 0,
            Self::Patch(patch) => patch.cells.get(patch.index(dx, dy)).copied().unwrap_or(0),
            Self::Probe(probe) => probe.at(dx, dy),
        }
    }
}

impl Patch {
    #[inline]
    fn index(&self, dx: i32, dy: i32) -> usize {
        self.centre.wrapping_add_signed(dy as isize * self.stride as isize + dx as isize)
    }
}

/// Random surroundings. Most of their cells are in one of two states, in shares that vary from probe to probe, so that
/// sums and counts take values from all of their ranges. Fingerprints are made of them, so they may never change.
#[derive(Debug)]
pub(crate) struct Probe {
    pub moment: Moment,
    draws: RowDraws,
    states: u32,
    own: u8,
    first: u8,
    second: u8,
    /// Out of 256: the cells that are in any state, and of the rest those that are in the first.
    stray_share: u8,
    first_share: u8,
}

impl Probe {
    pub fn new(number: u64, frame: &Frame) -> Self {
        let [zone, own, first, second, stray, first_share, ..] = absorb(0, number).to_le_bytes();
        let states = frame.states() as u32;
        let state = |byte: u8| (u32::from(byte) % states) as u8;
        let zone = (usize::from(zone) % frame.zones()) as u8;
        Self {
            moment: Moment { zone, generation: number, draws: RowDraws::new(1, number, 0), x: 0 },
            draws: RowDraws::new(0, number, 0),
            states,
            own: state(own),
            first: state(first),
            second: state(second),
            stray_share: stray.saturating_sub(128),
            first_share,
        }
    }

    pub fn at(&self, dx: i32, dy: i32) -> u8 {
        if (dx, dy) == (0, 0) {
            return self.own;
        }
        let [stray, first, state, _] = self.draws.at(((dy << 16) + dx) as u32).to_le_bytes();
        if stray < self.stray_share {
            (u32::from(state) % self.states) as u8
        } else if first < self.first_share {
            self.first
        } else {
            self.second
        }
    }
}
