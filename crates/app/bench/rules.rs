//! Soups on a torus, against Golly on its plane, and against a plain loop.

use super::harness::{Bench, Times, measure, rate, timed};
use crate::console::print;
use cellweave_diagnostic::Result;
use cellweave_engine::{Definition, Edges, Ground, Neighbourhood, Progress, Random, Ruleset, Size, Stream, World};
use cellweave_engine::{compile, lay_soup};
use std::hint::black_box;

const B34: &str = "#{ conditions: [|n, s| n == 3 || n == 4] }";

/// The label, the ruleset, the soup's side and density, the generations, and Golly's algorithm.
const RACES: [(&str, &str, usize, f64, u64, &str); 6] = [
    ("Life", "life", 2048, 0.35, 1000, "QuickLife"),
    ("B34/S34", B34, 2048, 0.35, 400, "QuickLife"),
    ("B2-a3/S23-q4z", "B2-a3/S23-q4z", 2048, 0.35, 400, "QuickLife"),
    ("Brian's Brain", "brians-brain", 1024, 0.35, 200, "Generations"),
    ("Embers, five states", "embers", 1024, 0.8, 30, "RuleLoader"),
    ("Bosco, radius 5", "bosco", 1024, 0.5, 400, "Larger than Life"),
];

pub fn run(bench: &Bench) -> Result<()> {
    print("Rates in 10^9 cells/s   kernel      peer  all threads   ratio  one thread   ratio")?;
    for (label, ruleset, side, density, generations, algorithm) in RACES {
        let scene = bench.soup(ruleset, side, Edges::Torus, density)?;
        let peer = bench.golly.as_ref().map(|golly| {
            let edges = if scene.world.rule().reach() > 1 { Edges::Torus } else { Edges::Infinite };
            let theirs = bench.soup(ruleset, side, edges, density)?;
            if algorithm == "RuleLoader" {
                bench.write(&theirs, &format!("{}.rule", theirs.safe_name()))?;
            }
            let file = bench.write(&theirs, "soup.rle")?;
            measure(|| Ok(golly.step(&file, algorithm, generations)?.seconds))
        });
        row(bench, label, &scene.world, generations, peer.transpose()?)?;
    }
    print("Against a plain loop over the same Rust closures, on one thread:")?;
    let blur = |n: i64, s: i64| (n + s) / 9;
    let drift = |n: i64, s: i64| s + 2 + n % 3;
    let wrap = |_: i64, s: i64| if s == 255 { 0 } else { s };
    let world = soup(Ruleset::new().max_state(255).condition(blur).condition(drift).condition(wrap), 1.0)?;
    let conditions: [&dyn Fn(i64, i64) -> i64; 3] = black_box([&blur, &drift, &wrap]);
    let plain = plain_loop(&world, |around, s| {
        let n = around.iter().map(|&s| i64::from(s)).sum();
        conditions.iter().fold(s.into(), |s, condition| condition(n, s).clamp(0, 255)) as u8
    })?;
    row(bench, "256 states", &world, PLAIN_GENERATIONS, Some(plain))?;

    let forest = Ruleset::new().max_state(2).neighbourhood(Neighbourhood::VonNeumann);
    let world = soup(forest.condition_with(|cell| fire(cell.s(), cell.count(2), |p| cell.chance(p))), 0.5)?;
    let mut random = Random::new(1, Stream::Tools, 0, 0);
    let burning = |around: [u8; 8]| [1, 3, 4, 6].iter().filter(|&&i| around[i] == 2).count() as i64;
    let plain = plain_loop(&world, |around, s| fire(s.into(), burning(around), |p| random.chance(p)) as u8)?;
    row(bench, "Forest fire, chance", &world, PLAIN_GENERATIONS, Some(plain))
}

const PLAIN_SIDE: usize = 2048;
const PLAIN_GENERATIONS: u64 = 20;

fn fire(s: i64, burning: i64, mut chance: impl FnMut(f64) -> bool) -> i64 {
    match s {
        1 => 1 + i64::from(burning > 0 || chance(0.000_03)),
        _ => (s == 0 && chance(0.01)).into(),
    }
}

fn soup(ruleset: Ruleset, density: f64) -> Result<World> {
    let (rule, _) = compile(&Definition::of(ruleset), &Progress::default())?;
    let size = Size::new(PLAIN_SIDE, PLAIN_SIDE);
    let mut world = World::empty(rule, size, Edges::Torus, Ground::default())?;
    world.resume(1, 0);
    lay_soup(&mut world, size.at(0, 0), density, 1);
    Ok(world)
}

/// What one would write without tables or vectors. The edges cost no division.
fn plain_loop(world: &World, mut next: impl FnMut([u8; 8], u8) -> u8) -> Result<f64> {
    let start = world.read(world.rect().unwrap_or_default());
    let before = |i: usize| i.checked_sub(1).unwrap_or(PLAIN_SIDE - 1);
    let after = |i: usize| if i + 1 == PLAIN_SIDE { 0 } else { i + 1 };
    measure(|| {
        let mut old = start.clone();
        let mut new = start.clone();
        timed(|| {
            for _ in 0..PLAIN_GENERATIONS {
                for (y, row) in new.cells.chunks_mut(PLAIN_SIDE).enumerate() {
                    let up = old.row(before(y));
                    let here = old.row(y);
                    let down = old.row(after(y));
                    for (x, cell) in row.iter_mut().enumerate() {
                        let w = before(x);
                        let e = after(x);
                        *cell = next([up[w], up[x], up[e], here[w], here[e], down[w], down[x], down[e]], here[x]);
                    }
                }
                std::mem::swap(&mut old, &mut new);
            }
            Ok(old)
        })
    })
}

fn row(bench: &Bench, label: &str, world: &World, generations: u64, peer: Option<f64>) -> Result<()> {
    let Times { all_threads: all, one_thread: one } = bench.times(world, generations)?;
    let side = world.rect().unwrap_or_default().width as usize;
    let ratio = |ours: f64| peer.map_or("-".into(), |peer| format!("{:.1}x", peer / ours));
    let theirs = peer.map_or("-".into(), |peer| format!("{:.3}", rate(side, generations, peer)));
    let fast = rate(side, generations, all);
    let single = rate(side, generations, one);
    let kernel = world.kernel().as_str();
    print(format!("{label:<24}{kernel:<8}{theirs:>8}{fast:>13.2}{:>8}{single:>12.2}{:>8}", ratio(all), ratio(one)))
}
