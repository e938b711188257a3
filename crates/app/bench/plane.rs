//! The infinite plane, where both programs step the same world, so their populations must agree.

use super::golly::Lap;
use super::{Bench, measure};
use crate::console::{self, print};
use cellweave_core::internal::Result;
use cellweave_core::{Edges, Error};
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
            console::note(format!("{} is missing; --golly-patterns says where to look", file.display()));
        }
    }
    if ratios.len() == 3 {
        print(format!("The geometric mean of the last three ratios is {:.2}x", ratios.iter().product::<f64>().cbrt()))?;
    }
    Ok(())
}

fn laps(mut once: impl FnMut() -> Result<Lap>) -> Result<Lap> {
    let mut last = Lap::default();
    let seconds = measure(|| once().map(|lap| (lap.seconds, last = lap).0))?;
    Ok(Lap { seconds, ..last })
}

/// Races the best of some of Golly's engines.
fn race(bench: &Bench, label: &str, file: &Path, generations: u64, engines: &[&str]) -> Result<Option<f64>> {
    let ours = laps(|| bench.child(Some(file), &format!("-n {generations}")))?;
    let mut best = None::<(Lap, &str)>;
    for (golly, &engine) in bench.golly.iter().flat_map(|golly| engines.iter().map(move |engine| (golly, engine))) {
        let lap = laps(|| golly.step(file, engine, generations))?;
        if lap.population != ours.population {
            return Err(Error::new(format!(
                "{label}: the population is {}, but {} in Golly",
                ours.population, lap.population
            )));
        }
        best = best.filter(|best| best.0.seconds < lap.seconds).or(Some((lap, engine)));
    }
    let show = |lap: &Lap| {
        format!("{:>10.4}{:>7}", lap.seconds, lap.megabytes.map_or("-".into(), |size| format!("{size:.0}")))
    };
    let ratio = best.as_ref().map(|best| best.0.seconds / ours.seconds);
    let (theirs, engine) = best.as_ref().map_or(("-".into(), "-"), |best| (show(&best.0), best.1));
    let shown = ratio.map_or("-".into(), |ratio| format!("{ratio:.2}x"));
    print(format!("{label:<30}{engine:<14}{theirs:>17}   {}{shown:>8}", show(&ours)))?;
    Ok(ratio)
}
