//! Soups on a torus, against Golly on its plane.

use crate::harness::{Bench, Times, measure, print, rate};
use cellweave_diagnostic::Result;
use cellweave_engine::{Edges, World};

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
    Ok(())
}

/// `peer` is the seconds that the peer takes for the same work.
pub fn row(bench: &Bench, label: &str, world: &World, generations: u64, peer: Option<f64>) -> Result<()> {
    print_row(label, world, generations, bench.times(world, generations)?, peer)
}

pub fn print_row(label: &str, world: &World, generations: u64, times: Times, peer: Option<f64>) -> Result<()> {
    let Times { all_threads: all, one_thread: one } = times;
    let side = world.rect().unwrap_or_default().width as usize;
    let ratio = |ours: f64| peer.map_or("-".into(), |peer| format!("{:.2}x", peer / ours));
    let theirs = peer.map_or("-".into(), |peer| format!("{:.3}", rate(side, generations, peer)));
    let fast = rate(side, generations, all);
    let single = rate(side, generations, one);
    let kernel = world.kernel().as_str();
    print(format!("{label:<24}{kernel:<8}{theirs:>8}{fast:>12.2}{:>9}{single:>11.2}{:>9}", ratio(all), ratio(one)))
}
