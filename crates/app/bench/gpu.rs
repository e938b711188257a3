//! The GPU against the rate at which it can copy a world's planes, which no rule can beat.

use super::stopwatch::{measure, rate, timed};
use super::world_of;
use crate::console::print;
use cellweave_diagnostic::Result;
use cellweave_engine::{Edges, Size};
use cellweave_gpu::Gpu;
use cellweave_recipe::{Flags, RulesetChoice, Start, Workspace};
use std::sync::Arc;

/// Each with the bytes of a cell, and the density of its soup unless it has its own start.
const RULES: [(&str, f64, Option<f64>); 3] =
    [("life", 0.125, Some(0.35)), ("brians-brain", 1.0, Some(0.35)), ("gray-scott", 8.0, None)];

pub fn run(workspace: &Workspace) -> Result<()> {
    let gpu = match Gpu::shared() {
        Ok(gpu) => gpu,
        Err(error) => return print(error.cause()),
    };
    let (most, generations) = if gpu.is_software() { (1024, 4) } else { (16384, 256) };
    let plane_bytes = |side: usize| (side * side * size_of::<f32>()) as u64;
    let side = std::iter::successors(Some(most), |side| Some(side / 2))
        .find(|&side| plane_bytes(side) <= gpu.largest_buffer());
    let side = side.unwrap_or(1);
    let caveat = if gpu.is_software() { ", which is only software" } else { "" };
    print(format!("On {}{caveat}, with a torus of {side}^2; rates in 10^9 cells/s", gpu.name()))?;
    let bytes_a_second = plane_bytes(side) as f64 / measure(|| gpu.time_a_copy(plane_bytes(side)))?;
    print(format!("It copies its memory at {:.0} GB/s", bytes_a_second / 1e9))?;
    for (name, cell_bytes, random) in RULES {
        let flags = Flags {
            ruleset: Some(RulesetChoice::Named(name.into())),
            size: Some(Size::new(side, side)),
            edges: Some(Edges::Torus),
            start: Start { random, ..Start::default() },
            ..Flags::default()
        };
        let mut world = world_of(workspace, &flags)?;
        world.use_device(Arc::new(gpu.clone()))?;
        // The first step uploads it.
        world.step(1)?;
        let speed = rate(side, generations, measure(|| timed(|| world.step(generations)))?);
        let share = speed * 1e9 * cell_bytes / bytes_a_second;
        print(format!("{name:<24}{speed:.2}, which is {share:.3} of copying"))?;
    }
    Ok(())
}
