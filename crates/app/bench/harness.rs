//! What all the groups share: worlds to measure, and how a time is taken.

use super::golly::{Golly, Lap, watch};
use crate::console::{self, print};
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::{Edges, ParamValues, Progress, Size, World, lay_soup};
use cellweave_exchange::Output;
use cellweave_picture::Style;
use cellweave_recipe::{Assets, Config, Environment, Flags, Library, Workspace};
use cellweave_scene::{LoadedRuleset, Scene, Setup, Source, WorldInputs};
use cellweave_storage::Storage;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Instant;

/// Short runs are repeated until they add up to this many seconds.
const LEAST: f64 = 0.5;
/// Each figure is the best of up to this many such measurements, since other programs can only make one worse.
const TRIES: usize = 5;

pub struct Bench {
    /// Without the user's own scripts, which could stand in for the built-in ones.
    pub library: Library,
    pub one_thread: rayon::ThreadPool,
    pub threads: usize,
    pub golly: Option<Golly>,
    folder: tempfile::TempDir,
}

/// Seconds for the same work.
pub struct Times {
    pub all_threads: f64,
    pub one_thread: f64,
}

impl Bench {
    pub fn new(assets: Arc<Assets>) -> Result<Self> {
        Ok(Self {
            library: Library {
                environment: Environment::native(assets),
                folders: Vec::new(),
                rule_folders: Vec::new(),
            },
            one_thread: console::pool(1)?,
            threads: rayon::current_num_threads(),
            golly: Golly::find(),
            folder: tempfile::tempdir()?,
        })
    }

    /// A name, a rule string, or a script's text.
    pub fn load(&self, ruleset: &str) -> Result<Arc<LoadedRuleset>> {
        let source =
            if ruleset.contains("#{") { Source::unfiled("bench", ruleset) } else { self.library.named(ruleset)? };
        self.library.load(source, ParamValues::new(), &Progress::default())
    }

    pub fn soup(&self, ruleset: &str, side: usize, edges: Edges, density: f64) -> Result<Scene> {
        let setup = Setup::new(
            self.load(ruleset)?,
            Size::new(side, side),
            edges,
            WorldInputs::default(),
            &Progress::default(),
        )?;
        let mut scene = Scene::empty(setup, Style::default())?;
        let home = scene.home();
        if density > 0.0 {
            lay_soup(&mut scene.world, home, density, 1);
        }
        Ok(scene)
    }

    pub fn workspace(&self, config: Config) -> Workspace {
        Workspace { config, library: self.library.clone() }
    }

    pub fn build(&self, config: Config, flags: &Flags) -> Result<Scene> {
        let workspace = self.workspace(config);
        let description = workspace.describe(flags, &mut Vec::new())?;
        workspace.build(&description, &Progress::default(), &mut Vec::new())
    }

    pub fn write(&self, scene: &Scene, name: &str) -> Result<PathBuf> {
        let path = self.folder.path().join(name);
        Output::create(&Storage::disk(), &path)?.write(scene, None, &mut Vec::new())?;
        Ok(path)
    }

    pub fn times(&self, world: &World, generations: u64) -> Result<Times> {
        let all_threads = stepping(world, generations)?;
        let one_thread = self.one_thread.install(|| stepping(world, generations))?;
        Ok(Times { all_threads, one_thread })
    }

    /// `cellweave run` with these words, and a file if there is one, as a child whose memory can be watched.
    pub fn child(&self, file: Option<&Path>, words: &str) -> Result<Lap> {
        #[derive(serde::Deserialize)]
        struct Printed {
            seconds: f64,
            population: u128,
        }
        let config = self.folder.path().join("empty.toml");
        std::fs::write(&config, "")?;
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["run", "--json", "--config"]).arg(config).args(file).args(words.split(' '));
        let (text, megabytes) = watch(&mut command)?;
        let failed = |_| Error::new(format!("`cellweave run {words}` failed")).cure("run it alone to see why");
        let Printed { seconds, population } = serde_json::from_str(&text).map_err(failed)?;
        Ok(Lap { seconds, population: population.to_string(), megabytes })
    }
}

/// The seconds that one run takes, from a function that does one and says how long its timed part was.
pub fn measure(mut once: impl FnMut() -> Result<f64>) -> Result<f64> {
    let mut best = f64::INFINITY;
    let mut spent = 0.0;
    for _ in 0..TRIES {
        let mut total = 0.0;
        let mut runs = 0.0;
        while total < LEAST && runs < 1e4 {
            total += once()?;
            runs += 1.0;
        }
        best = best.min(total / runs);
        spent += total;
        if spent > 10.0 * LEAST {
            break;
        }
    }
    Ok(best)
}

/// Dropping the result is not timed.
pub fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<f64> {
    let started = Instant::now();
    let _result = std::hint::black_box(work()?);
    Ok(started.elapsed().as_secs_f64())
}

pub fn stepping(world: &World, generations: u64) -> Result<f64> {
    measure(|| {
        let mut world = world.clone();
        timed(|| world.step(generations))
    })
}

/// In 10^9 cells a second.
pub fn rate(side: usize, generations: u64, seconds: f64) -> f64 {
    (side * side) as f64 * generations as f64 / seconds / 1e9
}

pub fn ms(seconds: f64) -> String {
    format!("{:.1} ms", 1000.0 * seconds)
}

pub fn figure(what: &str, value: impl std::fmt::Display) -> Result<()> {
    print(format!("{what:<64} {value}"))
}
