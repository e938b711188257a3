//! The arguments of `World`, as the program's flags.

use cellweave_assets::built_in;
use cellweave_diagnostic::{Note, Result};
use cellweave_engine::{Edges, Grid, KernelName, ParamValues, Progress, Size, memory, update_named};
use cellweave_formats::raster::{Raster, check_frames};
use cellweave_picture::Framing;
use cellweave_recipe::{
    ConfigChoice, Environment, Flags, InputFiles, MapSource, RasterSource, RulesetChoice, Start, Workspace,
};
use cellweave_scene::{Scene, Source};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

/// `Settings` in `_settings.py`, which has checked each value by itself.
#[derive(FromPyObject)]
pub struct Settings {
    ruleset: Option<Ruleset>,
    size: Option<(usize, usize)>,
    edges: Option<String>,
    seed: Option<u64>,
    params: ParamValues,
    file: Option<PathBuf>,
    board: Option<Array>,
    /// States that lie somewhere, as `f64`.
    raster: Option<Array>,
    random: Option<f64>,
    place: Vec<String>,
    layers: BTreeMap<String, Values>,
    map: Option<Values>,
    crop: Option<[f64; 4]>,
    sea_level: Option<f64>,
    config: Option<PathBuf>,
    preset: Option<String>,
    smooth: bool,
    kernel: Option<String>,
    update: Option<String>,
}

#[derive(FromPyObject)]
enum Ruleset {
    Named(String),
    Script {
        #[pyo3(attribute("_name"))]
        name: String,
        #[pyo3(attribute("_script"))]
        script: String,
    },
}

#[derive(FromPyObject)]
enum Values {
    Array(Array),
    File(PathBuf),
}

/// Row after row: bytes for states, and otherwise `f64`.
#[derive(FromPyObject)]
pub struct Array {
    width: usize,
    height: usize,
    frames: usize,
    data: PyBackedBytes,
    /// Where it lies, if it says.
    transform: Option<[f64; 6]>,
    crs: Option<String>,
}

impl Array {
    /// It is copied, and the copy is then laid on a world.
    fn check_memory(&self) -> Result<()> {
        memory::check(3 * self.data.len() as u128, "taking in the array")
    }

    pub fn states(&self) -> Result<Grid> {
        self.check_memory()?;
        Ok(Grid { width: self.width, height: self.height, cells: self.data.to_vec() })
    }

    /// Its first frame.
    pub fn raster(&self) -> Result<Raster> {
        self.check_memory()?;
        self.frame(0)
    }

    fn frame(&self, number: usize) -> Result<Raster> {
        let bytes = self.data.len() / self.frames;
        let values =
            self.data[number * bytes..][..bytes].as_chunks().0.iter().map(|&bytes| f64::from_ne_bytes(bytes)).collect();
        let size = Size::new(self.width, self.height);
        match self.transform {
            Some(transform) => Raster::placed(size, values, transform, self.crs.as_deref()),
            None => Ok(Raster::unplaced(size, values)),
        }
    }
}

impl Values {
    fn into_source(self) -> Result<RasterSource> {
        Ok(match self {
            Self::Array(array) if array.frames > 1 => {
                check_frames(Size::new(array.width, array.height), array.frames)?;
                RasterSource::Frames((0..array.frames).map(|number| array.frame(number)).collect::<Result<_>>()?)
            }
            Self::Array(array) => RasterSource::Array(array.raster()?.into()),
            Self::File(path) => RasterSource::named(path),
        })
    }
}

impl From<Ruleset> for RulesetChoice {
    fn from(ruleset: Ruleset) -> Self {
        match ruleset {
            Ruleset::Named(text) => Self::Named(text),
            Ruleset::Script { name, script } => Self::Source(Source::unfiled(&name, &script)),
        }
    }
}

pub fn environment() -> Environment {
    Environment { open_gpu: cellweave_gpu::open, ..Environment::native(built_in().into()) }
}

impl Settings {
    pub fn build(self, progress: &Progress, notes: &mut Vec<Note>) -> Result<(Scene, InputFiles)> {
        let flags = self.into_flags()?;
        let workspace = Workspace::find(environment(), &flags, notes)?;
        let description = workspace.describe(&flags, notes)?;
        let mut scene = workspace.build(&description, progress, notes)?;
        workspace.use_kernel(&flags, &mut scene, notes)?;
        notes.extend(scene.ruleset.report.traps.iter().map(Note::from));
        Ok((scene, InputFiles::of_run(&description, &workspace)))
    }

    fn into_flags(self) -> Result<Flags> {
        let board = self.board.map(|board| board.states().map(Arc::new)).transpose()?;
        let raster = self.raster.map(|states| states.raster().map(Arc::new)).transpose()?;
        let layers = self.layers.into_iter().map(|(name, values)| Ok((name, values.into_source()?)));
        let crop = self.crop.map(Into::into);
        Ok(Flags {
            config: self.config.map_or(ConfigChoice::None, ConfigChoice::File),
            ruleset: self.ruleset.map(Into::into),
            size: self.size.map(|(width, height)| Size::new(width, height)),
            edges: self.edges.as_deref().map(Edges::parse).transpose()?,
            seed: self.seed,
            preset: self.preset,
            smooth: self.smooth,
            kernel: self.kernel.as_deref().map(KernelName::parse).transpose()?,
            update: self.update.as_deref().map(update_named).transpose()?,
            set: self.params,
            start: Start { file: self.file, raster, board, random: self.random, place: self.place, ..Start::default() },
            map: MapSource { raster: self.map.map(Values::into_source).transpose()?, crop, sea_level: self.sea_level },
            layers: layers.collect::<Result<_>>()?,
            ..Flags::default()
        })
    }
}

/// A picture's scale and its size.
#[derive(FromPyObject)]
pub struct FramingArguments(Option<f64>, Option<(usize, usize)>);

impl From<FramingArguments> for Framing {
    fn from(FramingArguments(scale, size): FramingArguments) -> Self {
        Self { scale, size: size.map(|(width, height)| Size::new(width, height)) }
    }
}
