//! The infinite plane, where both programs step the same world, so their populations must agree.

use super::golly::Lap;
use super::harness::{Bench, measure};
use crate::console::{self, print};
use cellweave_diagnostic::{Error, Note, Result};
use cellweave_engine::Edges;
use cellweave_scene::patterns;
use std::path::Path;

pub fn run(bench: &Bench, golly_patterns: &Path) -> Result<()> {
    print("On the plane                  Golly's engine   seconds    MiB  our seconds    MiB   ratio")?;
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
    let mut ratios = Vec::new();
    for (name, power) in [("catacryst.mc", 28), ("gotts-dots.mc", 40), ("metapixel-galaxy.mc.gz", 20)] {
        let file = golly_patterns.join("HashLife").join(name);
        if file.is_file() {
            let label = format!("{}, 2^{power}", name.split('.').next().unwrap_or(name));
            ratios.extend(race(bench, &label, &file, 1 << power, &["HashLife"])?);
        } else {
            console::note(Note::new(format!("{} is missing; --golly-patterns says where to look", file.display())));
        }
    }
    if ratios.len() == 3 {
        print(format!("The geometric mean of the last three ratios is {:.2}x", ratios.iter().product::<f64>().cbrt()))?;
    }
    Ok(())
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
fn race(bench: &Bench, label: &str, file: &Path, generations: u64, engines: &[&str]) -> Result<Option<f64>> {
    let ours = laps(|| bench.child(Some(file), &format!("-n {generations}")))?;
    let show = |lap: &Lap| {
        let megabytes = lap.megabytes.map_or("-".into(), |size| format!("{size:.0}"));
        format!("{:>10.4}{megabytes:>7}", lap.seconds)
    };
    let Some(golly) = &bench.golly else {
        print(format!("{label:<30}{:<14}{:>17}   {}{:>8}", "-", "-", show(&ours), "-"))?;
        return Ok(None);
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
    print(format!("{label:<30}{best_engine:<14}{:>17}   {}{ratio:>7.2}x", show(&best), show(&ours)))?;
    Ok(Some(ratio))
}
