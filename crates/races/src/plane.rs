//! The infinite plane, where both programs step the same world, so their populations must agree.

use crate::golly::Lap;
use crate::harness::{Bench, measure, print};
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::Edges;
use cellweave_scene::patterns;
use std::path::Path;

/// Each with the power of two that it is run to, and Golly's engine for it.
const GOLLYS_PATTERNS: [(&str, u32, &str); 10] = [
    ("HashLife/catacryst.mc", 28, "HashLife"),
    ("HashLife/gotts-dots.mc", 40, "HashLife"),
    ("HashLife/metapixel-galaxy.mc.gz", 20, "HashLife"),
    ("Larger-than-Life/R500-alien-bug.rle", 5, "Larger than Life"),
    ("Loops/Langtons-Loops.rle", 16, "RuleLoader"),
    ("Loops/Byl-Loop.rle", 16, "RuleLoader"),
    ("Loops/Evoloop.rle", 13, "RuleLoader"),
    ("Turmites/FibonacciSpiral.rle", 24, "RuleLoader"),
    ("Turmites/LangtonsAnt_LLRR.rle", 19, "RuleLoader"),
    ("WireWorld/primes.mc", 20, "RuleLoader"),
];

pub fn run(bench: &Bench, golly_patterns: &Path) -> Result<()> {
    print("On the plane                  Golly's engine   seconds    MiB  our secs    MiB   ratio")?;
    for (label, ruleset, side, generations) in [
        ("Life soup, 2048^2", "life", 2048, 1000),
        ("Life soup, 512^2", "life", 512, 1000),
        ("B34/S34 soup, 1024^2", "B34/S34", 1024, 400),
    ] {
        let file = bench.write(&bench.soup(ruleset, side, Edges::Infinite, 0.35)?, "soup.rle")?;
        race(bench, &format!("{label}, {generations}"), &file, generations, &["QuickLife"])?;
    }
    for name in ["r-pentomino", "acorn"] {
        let mut scene = bench.soup("life", 1, Edges::Infinite, 0.0)?;
        scene.world.write(0, 0, &patterns::find(name)?.grid());
        race(bench, &format!("{name}, 10^5"), &bench.write(&scene, "seed.rle")?, 100_000, &["QuickLife", "HashLife"])?;
    }
    for radius in [300, 500] {
        let file = bench.write(&bench.soup(&bosco_of(radius), 4 * radius, Edges::Infinite, 0.33)?, "soup.rle")?;
        race(bench, &format!("Bosco at radius {radius}, 20"), &file, 20, &["Larger than Life"])?;
    }
    for (path, power, engine) in GOLLYS_PATTERNS {
        let file = golly_patterns.join(path);
        if file.is_file() {
            let name = path.split(['/', '.']).nth(1).unwrap_or(path);
            race(bench, &format!("{name}, 2^{power}"), &file, 1 << power, &[engine])?;
        } else {
            print(format!("{} is missing; --golly-patterns says where to look", file.display()))?;
        }
    }
    Ok(())
}

/// Bosco's rule, with its counts scaled to a larger neighbourhood.
fn bosco_of(radius: usize) -> String {
    let [least, most_to_stay, most_for_birth] = [34, 58, 45].map(|count| count * (2 * radius + 1).pow(2) / 121);
    format!("R{radius},C0,M1,S{least}..{most_to_stay},B{least}..{most_for_birth},NM")
}

fn laps(mut once: impl FnMut() -> Result<Lap>) -> Result<Lap> {
    let mut last = Lap::default();
    let seconds = measure(|| {
        last = once()?;
        Ok(last.seconds)
    })?;
    Ok(Lap { seconds, ..last })
}

/// Races the best of some of Golly's engines.
fn race(bench: &Bench, label: &str, file: &Path, generations: u64, engines: &[&str]) -> Result<()> {
    let ours = laps(|| bench.child(Some(file), &format!("-n {generations}")))?;
    let show = |lap: &Lap| {
        let megabytes = lap.megabytes.map_or("-".into(), |size| format!("{size:.0}"));
        format!("{:>8.4}{megabytes:>7}", lap.seconds)
    };
    let Some(golly) = &bench.golly else {
        return print(format!("{label:<30}{:<16}{:>15}   {}{:>8}", "-", "-", show(&ours), "-"));
    };
    let mut best = Lap { seconds: f64::INFINITY, ..Lap::default() };
    let mut best_engine = "";
    for engine in engines {
        let lap = laps(|| golly.step(file, engine, generations))?;
        if lap.population != ours.population {
            let cause = format!("{label}: the population is {}, but {} in Golly", ours.population, lap.population);
            return Err(Error::new(cause));
        }
        if lap.seconds < best.seconds {
            best = lap;
            best_engine = engine;
        }
    }
    let ratio = best.seconds / ours.seconds;
    print(format!("{label:<30}{best_engine:<16}{:>15}   {}{ratio:>7.2}x", show(&best), show(&ours)))
}
