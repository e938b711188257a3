//! The cheapest way to sum a stencil, as lists of rows to add.
//!
//! Plainly, a stencil takes one addition for each of its cells. Two tricks make a large one cheaper.
//!
//! **Running totals.** If each row holds the total of its column so far, then a stretch of a column is its last row less
//! the row above its first, whatever its height. So a stencil costs one addition for each place where its multiplier
//! changes down a column: a disc of radius r takes about 4r, not 3r².
//!
//! **Spans.** All columns of a square are alike, so their sums can be added across in fours: 4 columns, then 4 of those
//! spans, and so on. The square's side is then put together from the widest spans that fit, as a number is from its
//! digits in base 4, and costs the logarithm of the radius.

use crate::neighbourhood::{Neighbourhood, Stencil};

pub(super) struct Stages {
    /// Whether the ring's rows are running totals.
    pub running: bool,
    /// Each is a row that is the sum of its addends. The last is the stencil's sum, and the others lead to it.
    pub stages: Vec<Vec<Addend>>,
}

/// A row, read from `dx` cells right of the halo's left, times a multiplier.
#[derive(Clone, Copy)]
pub(super) struct Addend {
    pub row: Row,
    pub dx: usize,
    pub times: i64,
}

#[derive(Clone, Copy)]
pub(super) enum Row {
    /// One of the latest rows of cells: 1 is the stencil's top row, `2 * radius + 1` its bottom row, and 0 the row
    /// above it, which only running totals need.
    Ring(usize),
    Stage(usize),
}

fn of_ring(row: usize, dx: usize, times: i64) -> Addend {
    Addend { row: Row::Ring(row), dx, times }
}

/// The stencil as it is.
pub(super) fn plain(stencil: &Stencil) -> Vec<Addend> {
    let from_corner = |offset: i32| (offset + stencil.radius as i32) as usize;
    stencil
        .terms
        .iter()
        .map(|term| of_ring(from_corner(term.dy) + 1, from_corner(term.dx), term.times.into()))
        .collect()
}

impl Stages {
    pub fn new(stencil: &Stencil) -> Self {
        if stencil.radius > 1 && stencil.named() == Some(Neighbourhood::Moore) {
            return Self { running: true, stages: square(stencil.radius) };
        }
        let plain = plain(stencil);
        let differences = differences(stencil.radius, &plain);
        // Keeping the totals costs about two additions.
        if differences.len() + 2 < plain.len() {
            Self { running: true, stages: vec![differences] }
        } else {
            Self { running: false, stages: vec![plain] }
        }
    }

    pub fn additions(&self) -> usize {
        self.stages.iter().map(Vec::len).sum()
    }
}

/// The same sum over running totals: each cell is its own row less the one above, and most of those cancel.
fn differences(radius: usize, plain: &[Addend]) -> Vec<Addend> {
    let side = 2 * radius + 1;
    let mut multipliers = vec![0; (side + 1) * side];
    for &Addend { row, dx, times } in plain {
        let Row::Ring(row) = row else { continue };
        multipliers[row * side + dx] += times;
        multipliers[(row - 1) * side + dx] -= times;
    }
    let left_over = multipliers.into_iter().enumerate().filter(|&(_, times)| times != 0);
    left_over.map(|(i, times)| of_ring(i / side, i % side, times)).collect()
}

/// Stage k sums a span of 4^k whole columns.
fn square(radius: usize) -> Vec<Vec<Addend>> {
    let side = 2 * radius + 1;
    let span_width = |stage: usize| 4usize.pow(stage as u32);
    let span = |stage: usize, dx: usize| Addend { row: Row::Stage(stage), dx, times: 1 };
    let one_column = vec![of_ring(side, 0, 1), of_ring(0, 0, -1)];
    let mut stages = vec![one_column];
    // A wider span pays only if it is used at least twice.
    while 2 * span_width(stages.len()) <= side {
        let last = stages.len() - 1;
        stages.push((0..4).map(|i| span(last, i * span_width(last))).collect());
    }
    // The cell itself is no neighbour, so it is taken away.
    let mut total = vec![of_ring(radius + 1, radius, -1), of_ring(radius, radius, 1)];
    let mut covered = 0;
    for stage in (0..stages.len()).rev() {
        while covered + span_width(stage) <= side {
            total.push(span(stage, covered));
            covered += span_width(stage);
        }
    }
    stages.push(total);
    stages
}
