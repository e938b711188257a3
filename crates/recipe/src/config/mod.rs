//! `config.toml`: what it holds, and where it is found.

mod read;
mod value;
mod write;

pub use write::write_config;

use crate::environment::Environment;
use crate::flags::{ConfigChoice, MapSource, RasterSource, Start};
use cellweave_diagnostic::{Note, Place, Result, Setting};
use cellweave_engine::{KernelName, Size};
use cellweave_organisms::Settings;
use cellweave_picture::Style;
use cellweave_scene::WorldOptions;
use cellweave_storage::Storage;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const NAME: &str = "config.toml";

/// Its paths are relative to the current folder, but for the ruleset's, which is from [`folder`](Self::folder).
#[derive(Clone, Debug, PartialEq)]
pub struct Config {
    /// Where it was read from, unless it is built in.
    pub path: Option<PathBuf>,
    /// Whether it sets anything at all.
    pub has_keys: bool,
    pub ruleset: Option<Located<String>>,
    pub rule_folders: Vec<PathBuf>,
    pub world: WorldOptions,
    pub seed: u64,
    pub kernel: Option<KernelName>,
    pub style: Style,
    pub params: BTreeMap<String, Located<f64>>,
    pub start: Start,
    pub map: MapSource,
    pub layers: BTreeMap<String, RasterSource>,
    pub organisms: Option<Settings>,
    pub window: WindowSettings,
    /// The address of the page, under which links are made.
    pub site: Option<String>,
}

/// The settings that only the window has a use for.
#[derive(Clone, Debug, PartialEq)]
pub struct WindowSettings {
    /// In pixels.
    pub size: Size,
    pub update_ms: f64,
    pub paused: bool,
    /// The keys for each command, by its name.
    pub keys: BTreeMap<String, Located<Vec<String>>>,
}

/// A value whose faults show only later, with the place to point at then.
#[derive(Clone, Debug, PartialEq)]
pub struct Located<T> {
    pub value: T,
    pub place: Place,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            path: None,
            has_keys: false,
            ruleset: None,
            rule_folders: Vec::new(),
            world: WorldOptions::default(),
            seed: 0,
            kernel: None,
            style: Style::default(),
            params: BTreeMap::new(),
            start: Start::default(),
            map: MapSource::default(),
            layers: BTreeMap::new(),
            organisms: None,
            site: None,
            window: WindowSettings {
                size: Size::new(1280, 720),
                update_ms: 50.0,
                paused: false,
                keys: BTreeMap::new(),
            },
        }
    }
}

impl Config {
    pub(crate) fn find(environment: &Environment, choice: &ConfigChoice, notes: &mut Vec<Note>) -> Result<Self> {
        let Environment { assets, storage, .. } = environment;
        match choice {
            ConfigChoice::Nearest => Self::nearest(storage, notes),
            ConfigChoice::None => Ok(Self::default()),
            ConfigChoice::File(path) => Self::parse(&storage.text(path)?, Some(path)),
            ConfigChoice::Example(name) => Self::parse(assets.example(name)?, None),
        }
    }

    fn nearest(storage: &Storage, notes: &mut Vec<Note>) -> Result<Self> {
        let here = Path::new(NAME);
        if storage.is_file(here) {
            let text = storage.text(here)?;
            if !read::is_foreign(&text) {
                let config = Self::parse(&text, Some(here))?;
                notes.extend(config.doubt());
                return Ok(config);
            }
            notes.push(Note::new(
                "./config.toml has none of cellweave's keys, so it is passed over as another program's",
            ));
        }
        match storage.user_folders().map(|folders| folders.config.join(NAME)).filter(|path| storage.is_file(path)) {
            Some(path) => Self::parse(&storage.text(&path)?, Some(&path)),
            None => Ok(Self::default()),
        }
    }

    /// Many programs have a `seed` or `[params]`, so a file that names no ruleset may not be meant for this one.
    fn doubt(&self) -> Option<Note> {
        let seed = (self.seed != 0).then(|| format!("seed = {}", self.seed));
        let params = self.params.iter().map(|(name, param)| format!("{name} = {}", param.value));
        let settings: Vec<String> = seed.into_iter().chain(params).collect();
        let note = Note::new(format!("./config.toml sets {}", settings.join(", ")));
        let is_in_doubt = self.ruleset.is_none() && !settings.is_empty();
        is_in_doubt.then(|| note.adjust(Setting::Config, "if it is another program's, leave it out"))
    }

    pub fn parse(text: &str, path: Option<&Path>) -> Result<Self> {
        read::read(text, path)
    }

    /// Whether its file still holds settings of ours, or a mistake in them. One that never had any has lost none.
    pub fn is_still_there(&self, storage: &Storage) -> bool {
        let Some(path) = self.path.as_ref().filter(|_| self.has_keys) else { return true };
        let holds_settings = |text: String| !read::is_blank(&text) && !read::is_foreign(&text);
        storage.exists(path) && storage.text(path).map_or(true, holds_settings)
    }

    /// Where it lies.
    pub fn folder(&self) -> &Path {
        self.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))
    }
}
