//! The rates of rulesets, each from its own start.

use super::stopwatch::{rate, stepping, timed};
use super::world_of;
use crate::console::{self, print};
use cellweave_diagnostic::Result;
use cellweave_engine::Size;
use cellweave_recipe::{Flags, RulesetChoice, Workspace};

const SIDE: usize = 1024;
/// A run is about this many seconds long, and at most so many generations.
const SECONDS: f64 = 0.2;
const MAX_GENERATIONS: f64 = 200.0;

pub fn run(workspace: &Workspace, names: impl IntoIterator<Item = String>) -> Result<()> {
    let pool_of_one = console::pool(1)?;
    print("Rates in 10^9 cells/s   kernel   generations  all threads  one thread")?;
    for name in names {
        let ruleset = Some(RulesetChoice::Named(name.clone()));
        let flags = Flags { ruleset, size: Some(Size::new(SIDE, SIDE)), ..Flags::default() };
        let world = world_of(workspace, &flags)?;
        // The very first step also makes the machine code.
        world.clone().step(1)?;
        let first_generation = timed(|| world.clone().step(1))?;
        let generations = (SECONDS / first_generation).clamp(1.0, MAX_GENERATIONS) as u64;
        let all_threads = stepping(&world, generations)?;
        let one_thread = pool_of_one.install(|| stepping(&world, generations))?;
        let [all, one] = [all_threads, one_thread].map(|seconds| rate(SIDE, generations, seconds));
        print(format!("{name:<24}{:<9}{generations:>11}{all:>13.3}{one:>12.3}", world.kernel()))?;
    }
    Ok(())
}
