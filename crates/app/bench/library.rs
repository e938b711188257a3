//! Every built-in ruleset from its own start, so that no slow one hides behind Life.

use super::harness::{Bench, Times, rate, timed};
use crate::console::print;
use cellweave_diagnostic::Result;
use cellweave_engine::Size;
use cellweave_recipe::{Config, Flags, RulesetChoice};

const SIDE: usize = 1024;
/// A run is about this many seconds long, and at most so many generations.
const SECONDS: f64 = 0.2;
const MAX_GENERATIONS: f64 = 200.0;

pub fn run(bench: &Bench) -> Result<()> {
    print("Rates in 10^9 cells/s   kernel   generations  all threads  one thread")?;
    for name in bench.library.names() {
        let ruleset = Some(RulesetChoice::Named(name.clone()));
        let flags = Flags { ruleset, size: Some(Size::new(SIDE, SIDE)), ..Flags::default() };
        let world = bench.build(Config::default(), &flags)?.world;
        // The very first step also makes the machine code.
        world.clone().step(1)?;
        let first_generation = timed(|| world.clone().step(1))?;
        let generations = (SECONDS / first_generation).clamp(1.0, MAX_GENERATIONS) as u64;
        let Times { all_threads, one_thread } = bench.times(&world, generations)?;
        let [all, one] = [all_threads, one_thread].map(|seconds| rate(SIDE, generations, seconds));
        print(format!("{name:<24}{:<9}{generations:>11}{all:>13.3}{one:>12.3}", world.kernel()))?;
    }
    Ok(())
}
