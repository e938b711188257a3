//! Turns of many organisms.

use crate::harness::{Bench, figure, measure, ms, timed};
use cellweave_diagnostic::Result;
use cellweave_engine::Edges;
use cellweave_organisms::{Colony, Settings};

const TURNS: u64 = 32;

pub fn run(bench: &Bench) -> Result<()> {
    let few = one_turn(bench, 1024, 10_000)?;
    let many = one_turn(bench, 3238, 100_000)?;
    figure("a generation and a turn of 10,000 organisms on 1024^2", ms(few))?;
    figure("of 100,000 on 3238^2", format!("{}, {:.1}x", ms(many), many / few))
}

fn one_turn(bench: &Bench, side: usize, count: u32) -> Result<f64> {
    let mut scene = bench.soup("meadow", side, Edges::Torus, 0.3)?;
    // Neither births nor deaths, so that the number stays; every level from 1 to 10.
    let settings = Settings { count, start_level: 10, start_energy: 1e6, breed_energy: 1e9, ..Settings::default() };
    scene.colony = Some(Colony::found(settings, bench.library.assets().policy.clone(), &scene.world)?);
    scene.step(TURNS, &|_| false)?;
    let seconds = measure(|| {
        let mut scene = scene.clone();
        timed(|| scene.step(TURNS, &|_| false))
    })?;
    Ok(seconds / TURNS as f64)
}
