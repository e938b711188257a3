//! Loops over bytes, written without branches and in narrow integers, so that the compiler vectorises them.

use super::{Aligned, Loop, SIDE};
use cellweave_engine::World;
use fearless_simd::{Level, dispatch};
use std::marker::PhantomData;

const PITCH: usize = SIDE + 64;
/// Of the top left cell.
const FIRST: usize = 2 * PITCH + 64;

/// Five rows, from two cells left of the middle one's first.
type Rows = [u8; 4 * PITCH + SIDE + 4];

pub trait Logic: Clone + Sync {
    /// For the cell `x` of the middle row.
    fn next(rows: &Rows, x: usize) -> u8;
}

#[inline(always)]
fn at(rows: &Rows, x: usize, dx: isize, dy: isize) -> u8 {
    rows[x + (dx + 2) as usize + (dy + 2) as usize * PITCH]
}

/// The sum of a row's cells up to `REACH` from the middle, which fits a byte.
#[inline(always)]
fn across<const REACH: isize>(rows: &Rows, x: usize, dy: isize) -> u16 {
    let mut sum = 0u8;
    for dx in -REACH..REACH + 1 {
        sum += at(rows, x, dx, dy);
    }
    sum.into()
}

#[derive(Clone)]
pub struct Lava;
#[derive(Clone)]
pub struct Hodgepodge;

impl Logic for Lava {
    #[inline(always)]
    fn next(rows: &Rows, x: usize) -> u8 {
        let s = u16::from(at(rows, x, 0, 0));
        let outer = across::<1>(rows, x, -2) + across::<1>(rows, x, 2);
        let n = outer + across::<2>(rows, x, -1) + across::<2>(rows, x, 0) + across::<2>(rows, x, 1) - s;
        let cooled = ((n / 20 + 2 * s) / 3).min(s).saturating_sub(2);
        let lit = if n >= 160 { 47 } else { 0 };
        (if s == 0 { lit } else { cooled }) as u8
    }
}

impl Logic for Hodgepodge {
    #[inline(always)]
    fn next(rows: &Rows, x: usize) -> u8 {
        let s = at(rows, x, 0, 0);
        let (mut total, mut well, mut ill) = (u16::from(s), 0u8, 0u8);
        for (dx, dy) in [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)] {
            let neighbour = at(rows, x, dx, dy);
            total += u16::from(neighbour);
            well += u8::from(neighbour == 0);
            ill += u8::from(neighbour == 63);
        }
        let caught = (8 - well - ill) / 3 + ill / 3;
        // Adding 2^23 puts a whole float into its lowest bits. A cast would saturate, and not vectorise.
        let mean = (f32::from(total) / f32::from(9 - well)).floor() + 8_388_608.0;
        let worse = (mean.to_bits() as u16).min(63 - 14) as u8 + 14;
        let infected_next = if s < 63 { worse } else { 0 };
        if s == 0 { caught } else { infected_next }
    }
}

#[derive(Clone)]
pub struct Bytes<L> {
    old: Aligned<u8>,
    new: Aligned<u8>,
    logic: PhantomData<L>,
}

impl<L: Logic> Loop for Bytes<L> {
    fn of(world: &World) -> Self {
        let [mut old, new] = [(); 2].map(|()| Aligned::zeros((SIDE + 5) * PITCH));
        for (y, row) in (0..SIDE as i64).zip(old.get_mut()[FIRST..].chunks_mut(PITCH)) {
            (0..SIDE as i64).zip(row).for_each(|(x, cell)| *cell = world.get(x, y));
        }
        Self { old, new, logic: PhantomData }
    }

    fn step(&mut self, level: Level) {
        for start in (FIRST..).step_by(PITCH).take(SIDE) {
            let rows = self.old.get()[start - 2 * PITCH - 2..].first_chunk().expect("there is a margin");
            let new = self.new.get_mut()[start..].first_chunk_mut().expect("there is a margin");
            dispatch!(level, _simd => step_row::<L>(rows, new));
        }
        std::mem::swap(&mut self.old, &mut self.new);
    }

    fn agrees_with(&self, world: &World) -> bool {
        let mut rows = (0..SIDE as i64).zip(self.old.get()[FIRST..].chunks(PITCH));
        rows.all(|(y, row)| (0..SIDE as i64).zip(row).all(|(x, &cell)| cell == world.get(x, y)))
    }
}

#[inline(always)]
fn step_row<L: Logic>(rows: &Rows, new: &mut [u8; SIDE]) {
    for (x, new) in new.iter_mut().enumerate() {
        *new = L::next(rows, x);
    }
}
