//! Cells that take turns, against a loop for each rule; and what it costs to ask about the whole board.

use crate::harness::{Bench, print, timed};
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::{Edges, Random, Stream, World};

/// Each a power of two, so that a loop wraps by a mask.
const SIDES: [usize; 3] = [128, 1024, 2048];
const TURNS_TIMED: usize = 1 << 22;
const SIDE_OF_QUESTIONS: usize = 1024;
const GENERATIONS: usize = 200;
const ROUNDS: usize = 15;

const MAGNET: &str = r#"#{ update: "random", neighbourhood: "von_neumann", conditions: [|n, s| chance(1 / (1 + exp((8 - 4 * n) / 3.0)))] }"#;
const SAND: &str =
    r#"#{ update: "shuffled", conditions: [|n, s| if s == 1 && at(0, 1) == 0 { swap(0, 1) } else { s }] }"#;

/// Each has a name, a script, and what stands for `SHARE` in that: first a constant, and then a question.
const QUESTIONS: [(&str, &str, [&str; 2]); 4] = [
    (
        "An epidemic, with share",
        "#{ max_state: 2, conditions: [|n, s| {
            let contact = if SHARE > 0.3 { 0.01 } else { 0.08 };
            if s == 0 { chance(contact * count(1)) } else if chance(0.1) { (s + 1) % 3 } else { s }
        }] }",
        ["0.1", "share(1)"],
    ),
    (
        "Life, with share",
        "#{ conditions: [|n, s| n == 3 || s == 1 && n == 2 || SHARE < 0.01 && n == 6] }",
        ["0.1", "share(1)"],
    ),
    (
        "Brian's Brain, with share",
        "#{ max_state: 2, conditions: [|n, s| if s == 0 { count(1) == 2 && SHARE < 0.9 } else { (s + 1) % 3 }] }",
        ["0.1", "share(1)"],
    ),
    (
        "Diffusion, with average",
        "#{ layers: #{ u: #{ range: [0.0, 1.0], start_rule: |x, y| random(0.0, 1.0), conditions: [|n, s| 0.1 * (n + s + SHARE)] } } }",
        ["0.5", "average(\"u\")"],
    ),
];

pub fn run(bench: &Bench) -> Result<()> {
    print("Nanoseconds for a turn, on one thread     loop    ours   ratio")?;
    race(bench, "A magnet, at random", MAGNET, magnet)?;
    race(bench, "Sand, shuffled", SAND, sand)?;
    print("\nNanoseconds for a cell, on one thread  without    with   times")?;
    for (label, script, forms) in QUESTIONS {
        let soup = |form: &str| {
            Ok::<_, Error>(bench.soup(&script.replace("SHARE", form), SIDE_OF_QUESTIONS, Edges::Torus, 0.35)?.world)
        };
        let [plain, asking] = [soup(forms[0])?, soup(forms[1])?];
        let times = best_times(bench, [&|| stepping(&plain, GENERATIONS), &|| stepping(&asking, GENERATIONS)])?;
        let [without, with] = times.map(|seconds| 1e9 * seconds / (GENERATIONS * SIDE_OF_QUESTIONS.pow(2)) as f64);
        print(format!("{label:<38}{without:8.3}{with:8.3}{:7.2}x", with / without))?;
    }
    Ok(())
}

/// The best time of each. They alternate, so that a machine whose speed swings treats them alike.
fn best_times(bench: &Bench, rivals: [&(dyn Fn() -> Result<f64> + Sync); 2]) -> Result<[f64; 2]> {
    let mut best = [f64::INFINITY; 2];
    for _ in 0..ROUNDS {
        for (best, rival) in best.iter_mut().zip(rivals) {
            *best = best.min(bench.one_thread.install(rival)?);
        }
    }
    Ok(best)
}

/// Without the first generation, which makes room for the next.
fn stepping(world: &World, generations: usize) -> Result<f64> {
    let mut world = world.clone();
    world.step(1)?;
    timed(|| world.step(generations as u64))
}

/// A torus, and the numbers that a loop draws.
#[derive(Clone)]
struct Torus {
    side: usize,
    cells: Vec<u8>,
    random: Random,
}

impl Torus {
    fn of(world: &World, side: usize) -> Self {
        let cells = world.read(world.rect().unwrap_or_default()).cells;
        Self { side, cells, random: Random::new(0, Stream::Tools, 0, 0) }
    }

    #[inline]
    fn index(&self, x: usize, y: usize) -> usize {
        (y & (self.side - 1)) * self.side + (x & (self.side - 1))
    }

    /// The share of cells that are alive above a dead one. The two sides draw differently, so only such figures agree.
    fn exposed_share(&self) -> f64 {
        let below = self.cells.iter().cycle().skip(self.side);
        self.cells.iter().zip(below).filter(|(cell, below)| cell > below).count() as f64 / self.cells.len() as f64
    }
}

fn race(bench: &Bench, label: &str, script: &str, step: fn(&mut Torus)) -> Result<()> {
    for side in SIDES {
        let world = bench.soup(script, side, Edges::Torus, 0.35)?.world;
        let generations = TURNS_TIMED / side.pow(2);
        let mut theirs = Torus::of(&world, side);
        let mut ours = world.clone();
        step(&mut theirs);
        ours.step(1)?;
        if (theirs.exposed_share() - Torus::of(&ours, side).exposed_share()).abs() > 0.015 {
            return Err(Error::new(format!("the loop for {label} runs another rule")).cure("report this as a bug"));
        }
        let looping = || {
            let mut torus = Torus::of(&world, side);
            timed(|| {
                (0..generations).for_each(|_| step(&mut torus));
                Ok(torus)
            })
        };
        let times = best_times(bench, [&looping, &|| stepping(&world, generations)])?;
        let [peer, own] = times.map(|seconds| 1e9 * seconds / TURNS_TIMED as f64);
        print(format!("{:<38}{peer:8.1}{own:8.1}{:7.2}x", format!("{label}, on {side} x {side}"), peer / own))?;
    }
    Ok(())
}

fn magnet(torus: &mut Torus) {
    let odds: [u32; 5] =
        std::array::from_fn(|n| (f64::from(u32::MAX) / (1.0 + ((8.0 - 4.0 * n as f64) / 3.0).exp())) as u32);
    for _ in 0..torus.cells.len() {
        let word = torus.random.word();
        let [x, y] = [word, word >> 16].map(|bits| torus.side + (bits as usize & (torus.side - 1)));
        let around = [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)];
        let n: u8 = around.into_iter().map(|(x, y)| torus.cells[torus.index(x, y)]).sum();
        let own = torus.index(x, y);
        torus.cells[own] = u8::from(((word >> 32) as u32) < odds[usize::from(n)]);
    }
}

/// A grain that has moved has had its turn, which a flag on it says.
fn sand(torus: &mut Torus) {
    const HAS_MOVED: u8 = 2;
    let mut order = Vec::from_iter(0..torus.cells.len() as u32);
    for last in 1..order.len() {
        order.swap(last, torus.random.index(last + 1));
    }
    let last_cell = torus.cells.len() - 1;
    for own in order.into_iter().map(|own| own as usize) {
        let below = (own + torus.side) & last_cell;
        if torus.cells[own] == 1 && torus.cells[below] == 0 {
            torus.cells[own] = 0;
            torus.cells[below] = 1 | HAS_MOVED;
        }
    }
    torus.cells.iter_mut().for_each(|cell| *cell &= !HAS_MOVED);
}
