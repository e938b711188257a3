//! What the user asks for on the command line, and the tables of the config that say the same things.

mod raster_source;
pub mod values;

pub use raster_source::RasterSource;
pub(crate) use raster_source::too_many_frames;

use cellweave_engine::Update;
use cellweave_engine::{Edges, Grid, KernelName, Point, Size};
use cellweave_formats::raster::{Crop, Raster};
use cellweave_scene::{LoadedRuleset, Source};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The world flags. Whatever is left out comes from the pattern file, and then from the config.
#[derive(Clone, Debug, Default)]
pub struct Flags {
    pub purpose: Purpose,
    pub config: ConfigChoice,
    pub ruleset: Option<RulesetChoice>,
    /// Where Golly's rule files are looked for, before the config's folders.
    pub rule_folders: Vec<PathBuf>,
    pub size: Option<Size>,
    pub edges: Option<Edges>,
    pub seed: Option<u64>,
    /// In place of the ruleset's own.
    pub update: Option<Update>,
    /// One of the ruleset's, in place of the params of the config or a saved run.
    pub preset: Option<String>,
    /// Params, and the organisms' settings as `organisms.NAME`. Booleans are 0 and 1.
    pub set: BTreeMap<String, f64>,
    pub start: Start,
    pub map: MapSource,
    /// The first values of some layers, by their names.
    pub layers: BTreeMap<String, RasterSource>,
    pub show: Option<String>,
    /// Whether a layer of floats is drawn smoothly, whatever the config or the file says.
    pub smooth: bool,
    pub kernel: Option<KernelName>,
}

/// Which config is read.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum ConfigChoice {
    /// `./config.toml`, or else the user's own, if either is there.
    #[default]
    Nearest,
    None,
    File(PathBuf),
    /// A built-in one, by its name.
    Example(String),
}

/// What the world is for, which decides how much of the config applies.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Purpose {
    #[default]
    Run,
    /// To try a ruleset's own start and zones: without the config's start or organisms.
    Check,
    /// To show a file that has been opened in the window: with only the config's world, seed and colours.
    OpenAlone,
    /// To follow a link, which means the same to everyone: with nothing of the config.
    Link,
}

/// The first cells: `[start]`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Start {
    pub file: Option<PathBuf>,
    /// States that are in memory and lie somewhere. They are taken as a file of them would be.
    pub raster: Option<Arc<Raster>>,
    /// States that are in memory already, for the middle of the world.
    pub board: Option<Arc<Grid>>,
    pub random: Option<f64>,
    /// Each as `PATTERN@X,Y`.
    pub place: Vec<String>,
    /// What the files among those are relative to.
    pub place_folder: PathBuf,
    pub scatter: Option<u32>,
    /// Each with its state.
    pub cells: Vec<(Point, u8)>,
    pub fill: bool,
    pub diagonal: bool,
    pub invert: bool,
}

impl Start {
    /// Whether it takes the place of the ruleset's own start.
    pub fn replaces_own(&self) -> bool {
        self.is_handmade() || self.random.is_some() || self.scatter.is_some() || self.fill || self.diagonal
    }

    /// Whether it has cells that someone chose, and that suit only the rulesets which they were chosen for.
    pub fn is_handmade(&self) -> bool {
        self.file.is_some()
            || self.raster.is_some()
            || self.board.is_some()
            || !self.place.is_empty()
            || !self.cells.is_empty()
    }
}

/// The map: `[map]`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MapSource {
    pub raster: Option<RasterSource>,
    pub crop: Option<Crop>,
    pub sea_level: Option<f64>,
}

impl MapSource {
    /// What the built-in map's file is called.
    pub const EARTH: &str = "earth";

    /// All of a file.
    pub fn of_file(path: impl Into<PathBuf>) -> Self {
        Self { raster: Some(RasterSource::File { path: path.into(), band: None }), ..Self::default() }
    }

    /// The one that a ruleset is meant for, if it has one.
    pub(crate) fn of_ruleset(ruleset: &LoadedRuleset) -> Option<Self> {
        Some(Self { crop: Some(ruleset.info.earth?.into()), ..Self::of_file(Self::EARTH) })
    }

    pub fn path(&self) -> Option<&Path> {
        self.raster.as_ref()?.path()
    }

    pub fn band(&self) -> Option<usize> {
        self.raster.as_ref()?.band()
    }
}

#[derive(Clone, Debug)]
pub enum RulesetChoice {
    /// A name, a path or a rule string, to be read afresh.
    Named(String),
    Source(Source),
}

impl RulesetChoice {
    pub fn name(&self) -> &str {
        match self {
            Self::Named(name) => name,
            Self::Source(source) => &source.name,
        }
    }
}
