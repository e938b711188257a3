//! `cellweave bench`: every figure in the manual, measured on this machine.

mod evolution;
mod golly;
mod plane;
mod program;
mod rules;
mod scaling;

use crate::console::{self, print};
use cellweave_core::internal::{Progress, Result, simd_name};
use cellweave_core::{Edges, World};
use cellweave_scene::{Assets, Code, Entry, Fitting, Library, Scene, Source, fill_random};
use golly::Golly;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

/// Short runs are repeated until they add up to this many seconds.
const LEAST: f64 = 0.5;
/// Each figure is the best of up to this many such measurements, since other programs can only make one worse.
const TRIES: usize = 5;

#[derive(clap::Args)]
pub struct Arguments {
    /// What to measure
    #[arg(value_enum, default_value = "rules")]
    groups: Vec<Group>,
    /// Golly's own folder of patterns, for the HashLife races
    #[arg(long, value_name = "FOLDER", default_value = "/usr/share/golly/Patterns")]
    golly_patterns: PathBuf,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Group {
    /// Soups under six rules, against bgolly; and two against a plain loop
    Rules,
    /// Threads, large and small worlds, empty space and memory
    Scaling,
    /// The infinite plane, against bgolly's QuickLife and HashLife
    Plane,
    /// Loading scripts, files and maps
    Loading,
    /// Frames, strokes and speed in the window, without a display
    Window,
    /// Turns of many organisms
    Organisms,
    /// The experiment on evolution and learning
    Evolution,
    /// All of these
    All,
}

struct Bench {
    /// Without the user's own scripts, which could stand in for the built-in ones.
    library: Library,
    one: rayon::ThreadPool,
    threads: usize,
    golly: Option<Golly>,
    folder: tempfile::TempDir,
}

pub fn run(Arguments { groups, golly_patterns }: Arguments, assets: Arc<Assets>) -> Result<()> {
    let library = Library { assets, folders: Vec::new() };
    let threads = rayon::current_num_threads();
    let bench = Bench { library, one: console::pool(1)?, threads, golly: Golly::find(), folder: tempfile::tempdir()? };
    let peer = bench.golly.as_ref().map_or("bgolly is not installed, so there is no race".into(), Golly::name);
    print(format!("cellweave {} on {threads} threads with {}; {peer}", env!("CARGO_PKG_VERSION"), simd_name()))?;
    if cfg!(debug_assertions) {
        console::warn("this is a debug build, and far slower than one made with --release");
    }
    let parts: [(Group, &dyn Fn() -> Result<()>); 7] = [
        (Group::Rules, &|| rules::run(&bench)),
        (Group::Scaling, &|| scaling::run(&bench)),
        (Group::Plane, &|| plane::run(&bench, &golly_patterns)),
        (Group::Loading, &|| program::loading(&bench)),
        (Group::Window, &|| program::window(&bench)),
        (Group::Organisms, &|| program::organisms(&bench)),
        (Group::Evolution, &|| evolution::run(&bench)),
    ];
    let wanted = parts.iter().filter(|part| groups.contains(&part.0) || groups.contains(&Group::All));
    wanted.into_iter().try_for_each(|part| print("").and_then(|()| part.1()))
}

impl Bench {
    /// A name, a rule string, or a script's text.
    fn entry(&self, ruleset: &str) -> Result<Arc<Entry>> {
        let script = || Source { name: "bench".into(), code: Code::Script { text: ruleset.into(), path: None } };
        let source = if ruleset.contains("#{") { script() } else { self.library.named(ruleset)? };
        Entry::load(source, Default::default(), &Progress::default())
    }

    fn soup(&self, ruleset: &str, side: usize, edges: Edges, density: f64) -> Result<Scene> {
        let entry = self.entry(ruleset)?;
        let size = (side, side);
        let ground = entry.ground(size, edges, None, &Progress::default())?;
        let mut scene = Scene::empty(Fitting { entry, size, edges, ground }, Default::default())?;
        let home = scene.home();
        if density > 0.0 {
            fill_random(&mut scene.world, home, density, 1);
        }
        Ok(scene)
    }

    /// Seconds for stepping, on all threads and on one.
    fn both(&self, world: &World, generations: u64) -> Result<(f64, f64)> {
        Ok((stepping(world, generations)?, self.one.install(|| stepping(world, generations))?))
    }
}

/// The seconds that one run takes, from a function that does one and says how long its timed part was.
fn measure(mut once: impl FnMut() -> Result<f64>) -> Result<f64> {
    let mut best = f64::INFINITY;
    let mut spent = 0.0;
    for _ in 0..TRIES {
        let mut total = 0.0;
        let mut runs = 0.0;
        while total < LEAST && runs < 1e4 {
            total = total + once()?;
            runs = runs + 1.0;
        }
        best = best.min(total / runs);
        spent += total;
        if spent > 10.0 * LEAST {
            break;
        }
    }
    Ok(best)
}

fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<f64> {
    let started = Instant::now();
    work().map(|result| (started.elapsed().as_secs_f64(), std::hint::black_box(result)).0)
}

fn stepping(world: &World, generations: u64) -> Result<f64> {
    measure(|| {
        let mut world = world.clone();
        timed(|| world.step(generations))
    })
}

/// In 10^9 cells a second.
fn rate(side: usize, generations: u64, seconds: f64) -> f64 {
    (side * side) as f64 * generations as f64 / seconds / 1e9
}

fn figure(what: &str, value: impl std::fmt::Display) -> Result<()> {
    print(format!("{what:<64} {value}"))
}
