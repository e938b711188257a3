//! Rules against what a compiler makes of each: a loop for that one rule, on vectors of this machine's instruction set.
//!
//! The loops have no edges to keep, and one thread. We step a torus, which costs more; but the boards are compared
//! inside a dead border, which is what a loop's margin of zeros amounts to.

mod bits;
mod bytes;
mod floats;

use super::rules::print_row;
use crate::harness::{Bench, Times, print, rate, timed};
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::{Edges, World};
use fearless_simd::Level;

const SIDE: usize = 1024;
/// Bytes in a cache line.
const LINE: usize = 64;
const ROUNDS: usize = 20;

/// A rule's own loop, with its cells.
trait Loop: Clone + Sync {
    fn of(world: &World) -> Self;
    fn step(&mut self, level: Level);
    fn agrees_with(&self, world: &World) -> bool;
}

pub fn run(bench: &Bench) -> Result<()> {
    print("Rates in 10^9 cells/s   kernel      loop  all threads   ratio  one thread   ratio")?;
    let soup = |ruleset: &'static str| move |edges| Ok(bench.soup(ruleset, SIDE, edges, 0.35)?.world);
    race::<bits::Planes<bits::Life>>(bench, "Life", 1000, soup("life"))?;
    race::<bits::Planes<bits::ThreeFour>>(bench, "B34/S34", 1000, soup("B34/S34"))?;
    race::<bits::Planes<bits::DayAndNight>>(bench, "Day & Night", 500, soup("day-and-night"))?;
    race::<bits::Planes<bits::BriansBrain>>(bench, "Brian's Brain", 1000, soup("brians-brain"))?;
    race::<bytes::Bytes<bytes::Lava>>(bench, "Lava", 100, soup("lava"))?;
    race::<bytes::Bytes<bytes::Hodgepodge>>(bench, "Hodgepodge", 100, soup("hodgepodge"))?;
    race::<floats::GrayScott>(bench, "Gray-Scott", 100, |edges| floats::world(bench, edges))
}

/// The loops alone, on vectors of 128 bits, as a browser has. `web/bench.js` reads these lines.
pub fn run_narrow(bench: &Bench) -> Result<()> {
    let soup = |ruleset: &str| Ok::<_, Error>(bench.soup(ruleset, SIDE, Edges::Dead, 0.35)?.world);
    print("The loops' rates in 10^9 cells/s, on vectors of 128 bits")?;
    time_narrow::<bits::Planes<bits::BriansBrain>>("brians-brain", 1000, &soup("brians-brain")?)?;
    time_narrow::<bytes::Bytes<bytes::Lava>>("lava", 100, &soup("lava")?)?;
    time_narrow::<bytes::Bytes<bytes::Hodgepodge>>("hodgepodge", 100, &soup("hodgepodge")?)?;
    time_narrow::<floats::GrayScott>("gray-scott", 100, &floats::world(bench, Edges::Dead)?)
}

fn time_narrow<L: Loop>(label: &str, generations: u64, world: &World) -> Result<()> {
    let level = Level::new();
    #[cfg(target_arch = "x86_64")]
    let level = level.as_sse4_2().map_or(level, Level::Sse4_2);
    let start = L::of(world);
    let mut best = f64::INFINITY;
    for _ in 0..ROUNDS {
        best = best.min(looping(&mut start.clone(), generations, level)?);
    }
    print(format!("{label} {:.3}", rate(SIDE, generations, best)))
}

fn looping(cells: &mut impl Loop, generations: u64, level: Level) -> Result<f64> {
    timed(|| {
        (0..generations).for_each(|_| cells.step(level));
        Ok(())
    })
}

/// The three take turns, so that a machine whose speed swings treats them alike. Each keeps its best time.
fn race<L: Loop>(bench: &Bench, label: &str, generations: u64, world: impl Fn(Edges) -> Result<World>) -> Result<()> {
    let level = Level::new();
    let looping = |cells: &mut L| looping(cells, generations, level);
    let mut bordered = world(Edges::Dead)?;
    let start = L::of(&bordered);
    let mut cells = start.clone();
    let mut peer = looping(&mut cells)?;
    bordered.step(generations)?;
    if !cells.agrees_with(&bordered) {
        return Err(Error::new(format!("the loop for {label} runs another rule")).cure("report this as a bug"));
    }

    let torus = world(Edges::Torus)?;
    let stepping = |mut world: World| timed(|| world.step(generations));
    let mut best = Times { all_threads: f64::INFINITY, one_thread: f64::INFINITY };
    for _ in 0..ROUNDS {
        peer = peer.min(bench.one_thread.install(|| looping(&mut start.clone()))?);
        best.one_thread = best.one_thread.min(bench.one_thread.install(|| stepping(torus.clone()))?);
        best.all_threads = best.all_threads.min(stepping(torus.clone())?);
    }
    print_row(label, &torus, generations, best, Some(peer))
}

/// Zeros that begin at a cache line.
struct Aligned<T> {
    values: Vec<T>,
    start: usize,
}

impl<T: Copy + Default> Clone for Aligned<T> {
    fn clone(&self) -> Self {
        let len = self.values.len() - LINE;
        let mut copy = Self::zeros(len);
        copy.get_mut()[..len].copy_from_slice(&self.get()[..len]);
        copy
    }
}

impl<T: Copy + Default> Aligned<T> {
    fn zeros(len: usize) -> Self {
        let values = vec![T::default(); len + LINE];
        Self { start: values.as_ptr().align_offset(LINE), values }
    }

    fn get(&self) -> &[T] {
        &self.values[self.start..]
    }

    fn get_mut(&mut self) -> &mut [T] {
        &mut self.values[self.start..]
    }
}
