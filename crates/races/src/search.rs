//! How many soups a search takes apart in a second.

use crate::harness::{Bench, figure, timed};
use cellweave_census::{Search, Soups};
use cellweave_diagnostic::Result;
use cellweave_engine::Progress;

const SOUPS: u64 = 3000;

pub fn run(bench: &Bench) -> Result<()> {
    for ruleset in ["life", "day-and-night", "23/34/4"] {
        let rule = &bench.load(ruleset)?.rule;
        let rate = || {
            let search = Search::new(rule, Soups::all(SOUPS, 0))?;
            timed(|| search.run(&Progress::default())).map(|seconds| SOUPS as f64 / seconds)
        };
        let all_threads = rate()?;
        let one_thread = bench.one_thread.install(rate)?;
        let what = format!("{SOUPS} soups of {ruleset}, on all threads and on one");
        figure(&what, format!("{all_threads:.0} and {one_thread:.0} a second"))?;
    }
    Ok(())
}
