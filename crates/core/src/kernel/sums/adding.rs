//! The neighbour sums of one row after another.
//!
//! Each weighting of the states has a ring of the latest rows. Where it saves work, the ring holds running totals down
//! each column, so that a column of equal multipliers of any height is two terms. A square then also sums across in
//! steps of 4, 16 and 64 columns, and costs the logarithm of its radius. Sums wrap, in the narrowest lanes that hold
//! the final result.

use crate::Neighbourhood;
use crate::kernel::lookup::Lookup;
use crate::layout::Buffer;
use crate::neighbourhood::Stencil;
use crate::rule::{Digit, Rule};
use fearless_simd::{SimdIntElement, prelude::*};
use std::collections::BTreeMap;
use std::ops::Range;

/// Vectors that one pass over the terms works on.
const UNROLL: usize = 8;

pub(super) trait Lane: SimdIntElement + bytemuck::Pod + From<u8> + Into<u32> {
    type Vector<S: Simd>: SimdInt<S, Element = Self>;
    fn wrap(value: i64) -> Self;
    fn plus(self, other: Self) -> Self;
}

macro_rules! lanes {
    ($($lane:ident $vector:ident),*) => {$(
        impl Lane for $lane {
            type Vector<S: Simd> = S::$vector;
            #[inline(always)]
            fn wrap(value: i64) -> Self {
                value as Self
            }
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
        }
    )*};
}
lanes!(u8 u8s, u16 u16s, u32 u32s);

pub(crate) struct Adding {
    /// The largest value of any sum.
    pub largest: u64,
    radius: usize,
    /// The last stage is the sum; the others are partial sums that it refers to.
    stages: Vec<Vec<Term>>,
    /// The stencil as it is, for comparing states.
    plain: Vec<Term>,
    rings: Vec<Ring>,
    slots: Vec<Slot>,
}

/// A row, shifted by `dx` from the left of the halo, times a multiplier.
#[derive(Clone, Copy)]
struct Term {
    row: Row,
    dx: usize,
    times: i64,
}

#[derive(Clone, Copy)]
enum Row {
    /// 0 is the row above the neighbourhood, and `2 * radius + 1` is its last.
    Ring(usize),
    Stage(usize),
}

struct Ring {
    weights: Vec<i64>,
    /// The same where they fit bytes, and whether they are the states themselves.
    bytes: Option<(Lookup, bool)>,
    offset: i64,
    running: bool,
}

/// One input of the table. Which digit it is may depend on the cell's state.
struct Slot {
    digits: Vec<Option<Digit>>,
    /// The state that is counted, for each state.
    targets: Lookup,
    how: How,
}

enum How {
    /// One ring serves all states.
    Sum(usize),
    /// Every `(target, ring)` is summed, and each cell picks its own.
    Pick(Vec<(u8, usize)>),
    /// Each neighbour, from a ring of plain states, is compared with the cell's target.
    Compare(usize),
}

impl Adding {
    pub fn new(rule: &Rule) -> Self {
        let (running, stages, plain) = plan(&rule.stencil);
        let cost: usize = stages.iter().map(Vec::len).sum::<usize>() + 4;
        let mut rings = Vec::new();
        let mut known = BTreeMap::new();
        let mut ring = |digit: Option<Digit>| {
            *known.entry(digit).or_insert_with(|| {
                let states = || ((0..=rule.max_state.into()).collect(), -rule.count.low);
                let (weights, offset): (Vec<i64>, i64) = digit.map_or_else(states, |digit| rule.unit_weights(digit));
                let bytes = weights.iter().all(|&weight| weight < 256).then(|| {
                    (weights.iter().map(|&weight| weight as u8).collect(), (0..).zip(&weights).all(|(s, &w)| s == w))
                });
                rings.push(Ring { weights, bytes, offset, running: running && digit.is_some() });
                rings.len() - 1
            })
        };
        let mut slots = Vec::new();
        for place in 0.. {
            // `n` has the first slot, and each state's counts have the next ones.
            let digit_of = |s: u8| {
                let (n, counts) = rule.digits(s).split_at(usize::from(rule.digits(s).first() == Some(&Digit::N)));
                if place == 0 { n.first() } else { counts.get(place - 1) }.copied()
            };
            let digits: Vec<Option<Digit>> = (0..=rule.max_state).map(digit_of).collect();
            let target = |digit: Option<Digit>| if let Some(Digit::Count(state)) = digit { state } else { 0 };
            let distinct: std::collections::BTreeSet<Digit> = digits.iter().flatten().copied().collect();
            let how = match distinct.len() {
                0 if place == 0 => continue,
                0 => break,
                1 => How::Sum(ring(distinct.first().copied())),
                many if many * cost < plain.len() => {
                    How::Pick(distinct.iter().map(|&digit| (target(Some(digit)), ring(Some(digit)))).collect())
                }
                _ => How::Compare(ring(None)),
            };
            slots.push(Slot { targets: digits.iter().copied().map(target).collect(), digits, how });
        }
        let largest = rule.all_digits().iter().map(|&digit| rule.scale(digit).size - 1).max().unwrap_or(0);
        Self { largest, radius: rule.stencil.radius, stages, plain, rings, slots }
    }

    pub fn terms(&self) -> usize {
        let staged: usize = self.stages.iter().map(Vec::len).sum();
        let cost = |slot: &Slot| match &slot.how {
            How::Sum(_) => staged,
            How::Pick(choices) => staged * choices.len(),
            How::Compare(_) => self.plain.len(),
        };
        self.slots.iter().map(cost).sum()
    }

    /// For each row of sums, the digit that it is for a cell in each state.
    pub fn slots(&self) -> Vec<Vec<Option<Digit>>> {
        self.slots.iter().map(|slot| slot.digits.clone()).collect()
    }

    /// Begins a strip `len` cells wide.
    #[inline(always)]
    pub(super) fn strip<'a, T: Lane>(&'a self, scratch: &'a mut Scratch, len: usize) -> Strip<'a, T> {
        // Passes run past the end of a row to a whole number of vectors, and read further on from there.
        let pitch = (len + 4 * self.radius + 2 * 64).next_multiple_of(64);
        let rows = self.rings.len() * (2 * self.radius + 2) + self.stages.len() + self.slots.len();
        let lanes = bytemuck::cast_slice_mut(scratch.lanes.reserve(rows * pitch * size_of::<T>() / 8, 0));
        let bytes = bytemuck::cast_slice_mut(scratch.bytes.reserve(pitch / 8, 0));
        Strip { adding: self, lanes, bytes, terms: &mut scratch.terms, len, pitch, oldest: 0 }
    }
}

/// Whether to keep running totals, the stages that sum the stencil, and its plain terms.
fn plan(stencil: &Stencil) -> (bool, Vec<Vec<Term>>, Vec<Term>) {
    let r = stencil.radius;
    let side = 2 * stencil.radius + 1;
    let term = |row, dx, times| Term { row: Row::Ring(row), dx, times };
    let place = |d: i32| (d + r as i32) as usize;
    let plain: Vec<Term> = stencil.terms.iter().map(|&(dx, dy, m)| term(place(dy) + 1, place(dx), m.into())).collect();
    if r > 1 && stencil.is(&Neighbourhood::Moore) {
        let mut stages = vec![vec![term(side, 0, 1), term(0, 0, -1)]];
        let span = |stage: usize, dx: usize| Term { row: Row::Stage(stage), dx, times: 1 };
        while 2 * 4usize.pow(stages.len() as u32) <= side {
            let last = stages.len() - 1;
            stages.push((0..4).map(|i| span(last, i * 4usize.pow(last as u32))).collect());
        }
        let mut total = vec![term(r + 1, r, -1), term(r, r, 1)];
        let mut dx = 0;
        for stage in (0..stages.len()).rev() {
            while dx + 4usize.pow(stage as u32) <= side {
                total.push(span(stage, dx));
                dx += 4usize.pow(stage as u32);
            }
        }
        stages.push(total);
        return (true, stages, plain);
    }
    let mut steps = vec![0; (side + 1) * side];
    for &(dx, dy, times) in &stencil.terms {
        steps[(place(dy) + 1) * side + place(dx)] += i64::from(times);
        steps[place(dy) * side + place(dx)] -= i64::from(times);
    }
    let steps = steps.iter().enumerate().filter(|step| *step.1 != 0).map(|(i, &times)| term(i / side, i % side, times));
    let steps: Vec<Term> = steps.collect();
    if steps.len() + 2 < plain.len() { (true, vec![steps], plain) } else { (false, vec![plain.clone()], plain) }
}

#[derive(Default)]
pub(super) struct Scratch {
    lanes: Buffer,
    bytes: Buffer,
    terms: Vec<(usize, i64)>,
}

/// `lanes` holds rows `pitch` apart: each ring, a row for each stage, and a row for each slot.
pub(super) struct Strip<'a, T> {
    adding: &'a Adding,
    lanes: &'a mut [T],
    bytes: &'a mut [u8],
    /// `(place in lanes, multiplier)` for the pass in hand.
    terms: &'a mut Vec<(usize, i64)>,
    len: usize,
    pitch: usize,
    oldest: usize,
}

impl<T: Lane> Strip<'_, T> {
    #[inline(always)]
    fn start(&self, ring: usize, row: Row) -> usize {
        let depth = 2 * self.adding.radius + 2;
        self.pitch
            * match row {
                Row::Ring(row) if self.oldest + row < depth => ring * depth + self.oldest + row,
                Row::Ring(row) => ring * depth + self.oldest + row - depth,
                Row::Stage(stage) => self.adding.rings.len() * depth + stage,
            }
    }

    /// Takes in the next row of cells, with its halo. Running totals may start from anything, as only their
    /// differences are used.
    #[inline(always)]
    pub fn push<S: Simd>(&mut self, simd: S, cells: &[u8]) {
        let last = 2 * self.adding.radius + 1;
        for (i, ring) in self.adding.rings.iter().enumerate() {
            let new = self.start(i, Row::Ring(0));
            let above = self.start(i, Row::Ring(last));
            let rows = self.lanes.get_disjoint_mut([new..new + cells.len(), above..above + cells.len()]);
            let [new, above] = rows.expect("a ring has at least two rows");
            let weights = match &ring.bytes {
                Some((_, true)) => cells,
                Some((lookup, false)) => {
                    lookup.map(simd, cells, self.bytes);
                    &self.bytes[..cells.len()]
                }
                None => {
                    for ((new, &above), &s) in new.iter_mut().zip(&*above).zip(cells) {
                        let weight = T::wrap(ring.weights[usize::from(s)]);
                        *new = if ring.running { above.plus(weight) } else { weight };
                    }
                    continue;
                }
            };
            if ring.running {
                for ((new, &above), &weight) in new.iter_mut().zip(&*above).zip(weights) {
                    *new = above.plus(weight.into());
                }
            } else {
                for (new, &weight) in new.iter_mut().zip(weights) {
                    *new = weight.into();
                }
            }
        }
        self.oldest = if self.oldest == last { 0 } else { self.oldest + 1 };
    }

    /// The sums for `cells`, the row in the middle of the ring: a row for each slot, and how far apart they lie.
    #[inline(always)]
    pub fn sums<S: Simd>(&mut self, simd: S, cells: &[u8]) -> (&[T], usize) {
        let Adding { stages, plain, rings, slots, .. } = self.adding;
        let spare = self.start(0, Row::Stage(stages.len() - 1));
        let first = self.start(0, Row::Stage(stages.len()));
        for (i, slot) in slots.iter().enumerate() {
            let out = first + i * self.pitch;
            match &slot.how {
                How::Sum(ring) => self.sum(simd, *ring, out),
                How::Pick(choices) => {
                    for (nth, &(target, ring)) in choices.iter().enumerate() {
                        self.sum(simd, ring, spare);
                        slot.targets.map(simd, cells, self.bytes);
                        let (before, after) = self.lanes.split_at_mut(out);
                        for ((out, &sum), &own) in after[..self.len].iter_mut().zip(&before[spare..]).zip(&*self.bytes)
                        {
                            *out = if (own == target) | (nth == 0) { sum } else { *out };
                        }
                    }
                }
                How::Compare(ring) => {
                    slot.targets.map(simd, cells, self.bytes);
                    for (lane, &target) in self.lanes[spare..][..self.len].iter_mut().zip(&*self.bytes) {
                        *lane = target.into();
                    }
                    self.locate(*ring, plain);
                    self.pass::<S, true>(simd, out, self.len, rings[*ring].offset, spare);
                }
            }
        }
        (&self.lanes[first..], self.pitch)
    }

    #[inline(always)]
    fn sum<S: Simd>(&mut self, simd: S, ring: usize, out: usize) {
        let Adding { stages, rings, radius, .. } = self.adding;
        for (stage, terms) in stages.iter().enumerate() {
            self.locate(ring, terms);
            let partial = (self.start(ring, Row::Stage(stage)), self.len + 2 * radius, 0);
            let (out, len, offset) =
                if stage + 1 < stages.len() { partial } else { (out, self.len, rings[ring].offset) };
            self.pass::<S, false>(simd, out, len, offset, 0);
        }
    }

    #[inline(always)]
    fn locate(&mut self, ring: usize, terms: &[Term]) {
        self.terms.clear();
        for term in terms {
            self.terms.push((self.start(ring, term.row) + term.dx, term.times));
        }
    }

    /// Adds up the located terms into the row at `out`. With `COMPARE`, a term is 1 where it equals the row at `targets`.
    #[inline(always)]
    fn pass<S: Simd, const COMPARE: bool>(&mut self, simd: S, out: usize, len: usize, offset: i64, targets: usize) {
        // Rows are a little longer than a power of two, by their halo, so the rest goes in smaller steps.
        let bulk = if COMPARE { 0 } else { len - len % (UNROLL * T::Vector::<S>::LEN) };
        self.part::<S, COMPARE, UNROLL>(simd, out, 0..bulk, offset, targets);
        self.part::<S, COMPARE, 2>(simd, out, bulk..len, offset, targets);
    }

    #[inline(always)]
    fn part<S: Simd, const COMPARE: bool, const UNROLL: usize>(
        &mut self,
        simd: S,
        out: usize,
        range: Range<usize>,
        offset: i64,
        targets: usize,
    ) {
        let width = T::Vector::<S>::LEN;
        let splat = inlined!(|value: i64| T::Vector::<S>::splat(simd, T::wrap(value)));
        for x in range.step_by(UNROLL * width) {
            let load = inlined!(|at: usize| {
                let lanes = &self.lanes[at + x..][..UNROLL * width];
                let mut vectors = [splat(0); UNROLL];
                for (i, vector) in vectors.iter_mut().enumerate() {
                    *vector = T::Vector::<S>::from_slice(simd, &lanes[i * width..][..width]);
                }
                vectors
            });
            let mut sums = [splat(offset); UNROLL];
            let own = load(targets);
            for &(at, times) in self.terms.iter() {
                // The choice is made outside, so that each load is an operand of its addition.
                macro_rules! each {
                    (|$sum:ident, $value:ident, $own:pat_param| $new:expr) => {
                        for ((sum, $value), $own) in sums.iter_mut().zip(load(at)).zip(own) {
                            let $sum = *sum;
                            *sum = $new;
                        }
                    };
                }
                match times {
                    _ if COMPARE => each!(|sum, value, own| value.simd_eq(own).select(sum + splat(times), sum)),
                    1 => each!(|sum, value, _| sum + value),
                    -1 => each!(|sum, value, _| sum - value),
                    _ => each!(|sum, value, _| sum + value * splat(times)),
                }
            }
            for (sum, lanes) in sums.iter().zip(self.lanes[out + x..][..UNROLL * width].chunks_exact_mut(width)) {
                sum.store_slice(lanes);
            }
        }
    }
}
