//! Loops over bit planes, each with a circuit for its own rule.

use super::{Aligned, Loop, SIDE};
use cellweave_engine::World;
use fearless_simd::{Level, dispatch, prelude::*};
use std::marker::PhantomData;

/// In words: before a row's cells, and from one row to the next.
const MARGIN: usize = 8;
const PITCH: usize = SIDE / 64 + MARGIN;
const LEN: usize = (SIDE + 3) * PITCH;

/// The bits of the count of a 3 x 3 block.
pub struct Count<V> {
    one: V,
    two: V,
    four: V,
    eight: V,
}

pub trait Circuit: Clone + Sync {
    /// Whether a live cell rests for a generation, as state 2, in a second plane.
    const RESTS: bool = false;
    fn is_alive_next<S: Simd>(count: Count<S::u64s>, cell: S::u64s) -> S::u64s;
}

#[derive(Clone)]
pub struct Life;
#[derive(Clone)]
pub struct ThreeFour;
#[derive(Clone)]
pub struct DayAndNight;
#[derive(Clone)]
pub struct BriansBrain;

impl Circuit for Life {
    #[inline(always)]
    fn is_alive_next<S: Simd>(Count { one, two, four, .. }: Count<S::u64s>, cell: S::u64s) -> S::u64s {
        (one & two & !four) | (cell & four & !(one | two))
    }
}

impl Circuit for ThreeFour {
    #[inline(always)]
    fn is_alive_next<S: Simd>(Count { one, two, four, .. }: Count<S::u64s>, cell: S::u64s) -> S::u64s {
        let odd_around_the_dead = one & !cell;
        (two ^ four) & !(odd_around_the_dead ^ two)
    }
}

impl Circuit for DayAndNight {
    #[inline(always)]
    fn is_alive_next<S: Simd>(Count { one, two, four, eight }: Count<S::u64s>, cell: S::u64s) -> S::u64s {
        eight | (four & (two ^ cell)) | (one & two & (four | !cell))
    }
}

impl Circuit for BriansBrain {
    const RESTS: bool = true;
    #[inline(always)]
    fn is_alive_next<S: Simd>(Count { one, two, four, .. }: Count<S::u64s>, cell: S::u64s) -> S::u64s {
        two & !(one | four | cell)
    }
}

#[derive(Clone)]
pub struct Planes<C> {
    /// The live cells and the resting ones.
    old: [Aligned<u64>; 2],
    new: [Aligned<u64>; 2],
    circuit: PhantomData<C>,
}

/// The word of a cell, and its bit in that.
fn place(x: usize, y: usize) -> (usize, usize) {
    ((y + 1) * PITCH + MARGIN + x / 64, x % 64)
}

fn cells() -> impl Iterator<Item = (usize, usize)> {
    (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| (x, y)))
}

impl<C: Circuit> Loop for Planes<C> {
    fn of(world: &World) -> Self {
        let blank = || [Aligned::zeros(LEN), Aligned::zeros(LEN)];
        let mut old = blank();
        for (x, y) in cells() {
            let (word, bit) = place(x, y);
            if let Some(plane) = world.get(x as i64, y as i64).checked_sub(1) {
                old[usize::from(plane)].get_mut()[word] |= 1 << bit;
            }
        }
        Self { old, new: blank(), circuit: PhantomData }
    }

    fn step(&mut self, level: Level) {
        let old = self.old.each_ref().map(Aligned::get);
        let new = self.new.each_mut().map(Aligned::get_mut);
        dispatch!(level, simd => step::<_, C>(simd, old, new));
        std::mem::swap(&mut self.old, &mut self.new);
    }

    fn agrees_with(&self, world: &World) -> bool {
        cells().all(|(x, y)| {
            let (word, bit) = place(x, y);
            let [alive, resting] = self.old.each_ref().map(|plane| plane.get()[word] >> bit & 1);
            alive + 2 * resting == u64::from(world.get(x as i64, y as i64))
        })
    }
}

/// Walks down each strip, with the sums of the rows above in registers.
#[inline(always)]
fn step<S: Simd, C: Circuit>(simd: S, [alive, resting]: [&[u64]; 2], [new_alive, new_resting]: [&mut [u64]; 2]) {
    let len = S::u64s::LEN;
    for x in (MARGIN..PITCH).step_by(len) {
        let (_, mut above) = row_sum(simd, &alive[x - 1..]);
        let (mut cell, mut here) = row_sum(simd, &alive[PITCH + x - 1..]);
        let old_rows = alive[2 * PITCH + x - 1..].chunks_exact(PITCH).zip(resting[PITCH + x..].chunks_exact(PITCH));
        let new_rows =
            new_alive[PITCH + x..].chunks_exact_mut(PITCH).zip(new_resting[PITCH + x..].chunks_exact_mut(PITCH));
        for ((row_below, resting), (new_alive, new_resting)) in old_rows.zip(new_rows).take(SIDE) {
            let (cell_below, below) = row_sum(simd, row_below);
            let [one, carry] = add::<S>(above[0], here[0], below[0]);
            let [twos, fours] = add::<S>(above[1], here[1], below[1]);
            let count = Count { one, two: carry ^ twos, four: fours ^ (carry & twos), eight: fours & carry & twos };
            let mut next = C::is_alive_next::<S>(count, cell);
            if C::RESTS {
                next &= !S::u64s::from_slice(simd, &resting[..len]);
                cell.store_slice(&mut new_resting[..len]);
            }
            next.store_slice(&mut new_alive[..len]);
            (above, here, cell) = (here, below, cell_below);
        }
    }
}

/// The cells that begin at `words[1]`, and the two bits of the sum of each with those beside it.
#[inline(always)]
fn row_sum<S: Simd>(simd: S, words: &[u64]) -> (S::u64s, [S::u64s; 2]) {
    let len = S::u64s::LEN;
    let before = S::u64s::from_slice(simd, &words[..len]);
    let cells = S::u64s::from_slice(simd, &words[1..][..len]);
    let after = S::u64s::from_slice(simd, &words[2..][..len]);
    (cells, add::<S>((cells << 1) | (before >> 63), cells, (cells >> 1) | (after << 63)))
}

#[inline(always)]
fn add<S: Simd>(a: S::u64s, b: S::u64s, c: S::u64s) -> [S::u64s; 2] {
    [a ^ b ^ c, (a & b) | ((a ^ b) & c)]
}
