//! What all the groups share: worlds to measure, and a way to print.

use crate::golly::{Golly, Lap, watch};
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::{Edges, ParamValues, Progress, Size, World, lay_soup};
use cellweave_exchange::Output;
use cellweave_picture::Style;
use cellweave_recipe::{Config, Environment, Flags, Library, Workspace};
use cellweave_scene::{LoadedRuleset, Scene, Setup, Source, WorldInputs};
use cellweave_storage::Storage;
use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

pub use cellweave::stopwatch::{measure, rate, stepping, timed};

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
    pub fn new() -> Result<Self> {
        Ok(Self {
            library: Library {
                environment: Environment::native(cellweave_assets::built_in().into()),
                folders: Vec::new(),
                rule_folders: Vec::new(),
            },
            one_thread: pool_of_one()?,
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

pub fn pool_of_one() -> Result<rayon::ThreadPool> {
    rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(16 << 20).build().map_err(Error::internal)
}

pub fn print(line: impl std::fmt::Display) -> Result<()> {
    Ok(writeln!(stdout(), "{line}")?)
}

pub fn ms(seconds: f64) -> String {
    format!("{:.1} ms", 1000.0 * seconds)
}

pub fn figure(what: &str, value: impl std::fmt::Display) -> Result<()> {
    print(format!("{what:<64} {value}"))
}
