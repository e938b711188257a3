//! The files that a run writes. Each is written by itself, so one that fails takes no other along.

use super::film::{self, Film};
use crate::advance::NEVER_AGAIN;
use crate::console;
use crate::flags::Span;
use crate::table::{Row, Table};
use crate::values::{Parsed, number};
use cellweave_diagnostic::{Error, Note, Result};
use cellweave_picture::Medium;
use cellweave_scene::{AtomicFile, Format, Originals, Output, Scene};
use std::path::{Path, PathBuf};

const DEFAULT_FPS: f64 = 20.0;

#[derive(clap::Args)]
pub struct OutputFlags {
    /// Write .rle, .mc, .weave, .cells, .txt, .csv, .png, .gif, .tif, .asc or .rule, or - for the terminal; repeatable
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// Pixels for each cell of a picture; below 1 for an overview [default: about 800 pixels in all]
    #[arg(long, value_name = "PIXELS", value_parser = scale)]
    scale: Option<f64>,
    /// Generations from one frame of a GIF to the next [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    stride: Option<u64>,
    /// Frames a second of a GIF [default: 20]
    #[arg(long, value_name = "N", value_parser = fps)]
    fps: Option<f64>,
    /// Write each state's count for every generation, as CSV
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,
}

fn scale(text: &str) -> Parsed<f64> {
    Some(number(text)?).filter(|scale| (1e-17..=512.0).contains(scale)).ok_or("choose above 0, up to 512".into())
}

fn fps(text: &str) -> Parsed<f64> {
    let cure = "choose from 0.01 to 50; browsers slow down a GIF that is faster";
    Some(number(text)?).filter(|fps| (0.01..=50.0).contains(fps)).ok_or(cure.into())
}

/// Where a file that may not exist yet would lie.
fn place_of(path: &Path) -> Option<PathBuf> {
    let in_real_folder = || Some(Path::new(".").join(path).parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_real_folder)
}

impl OutputFlags {
    fn paths(&self) -> impl Iterator<Item = &Path> {
        self.output.iter().map(PathBuf::as_path).filter(|path| *path != "-")
    }

    pub fn printed_boards(&self) -> usize {
        self.output.len() - self.paths().count()
    }

    /// Refuses names that cannot work, and names the flags that no output has a use for.
    pub fn check_names(&self) -> Result<()> {
        let formats = self.paths().map(Format::of).collect::<Result<Vec<_>>>()?;
        if let Some(stats) = &self.stats {
            if stats == "-" {
                return Err(Error::new("--stats needs a file").cure("write --stats counts.csv"));
            }
            if place_of(stats).is_some() && self.paths().any(|path| place_of(path) == place_of(stats)) {
                return Err(Error::new("both --stats and -o name it")
                    .cure("give each its own")
                    .in_file(stats.display()));
            }
        }
        let has_gif = formats.contains(&Format::Gif);
        let has_picture = has_gif || formats.contains(&Format::Png);
        for (flag, is_idle, needed) in [
            ("--stride", self.stride.is_some() && !has_gif, "a .gif"),
            ("--fps", self.fps.is_some() && !has_gif, "a .gif"),
            ("--scale", self.scale.is_some() && !has_picture, "a .png or a .gif"),
        ] {
            if is_idle {
                console::note(Note::new(format!("{flag} has no effect, since no output is {needed}")));
            }
        }
        Ok(())
    }

    /// Refuses to replace what the run is made from.
    pub fn spare(&self, originals: &Originals) -> Result<()> {
        if let Some(stats) = &self.stats {
            originals.check_table_output(stats)?;
            Format::check_table_name(stats)?;
        }
        self.paths().try_for_each(|path| originals.check_world_output(path))
    }
}

pub struct Outputs {
    stats: Option<Table<AtomicFile>>,
    films: Vec<Film>,
    /// Those that hold only the last generation.
    stills: Vec<Output>,
    scale: Option<f64>,
    film_stride: u64,
}

impl Outputs {
    /// Fails for whatever can be known not to work before the run.
    pub fn create(flags: &OutputFlags, scene: &Scene, span: &Span) -> Result<Self> {
        let mut files = Vec::new();
        for path in flags.paths() {
            let output = Output::create(path)?;
            output.format.check(scene, flags.scale).map_err(|error| error.in_file(path.display()))?;
            files.push(output);
        }
        let (gifs, mut stills): (Vec<Output>, Vec<Output>) =
            files.into_iter().partition(|file| file.format == Format::Gif);
        // Time may be short after a signal. A pattern's notes depend on whether its .rule is there.
        stills.sort_by_key(|still| (still.format != Format::GollyRule, !still.format.holds_the_run()));
        let stats = match &flags.stats {
            Some(path) => Some(Table::new(AtomicFile::create(path)?, path.display())),
            None => None,
        };
        let film_stride = flags.stride.unwrap_or(1);
        let mut films = Vec::new();
        if !gifs.is_empty() {
            let view = scene.view_of(film::frame(scene, span, film_stride)?, flags.scale, Medium::Animated);
            let begin = |gif: Output| Film::begin(gif.file, view, flags.fps.unwrap_or(DEFAULT_FPS), film_stride);
            // How large it is on the plane is known only after a trial run, so that counts as a late error.
            films.extend(gifs.into_iter().filter_map(|gif| begin(gif).map_err(console::report).ok()));
        }
        Ok(Self { stats, films, stills, scale: flags.scale, film_stride })
    }

    /// How many generations may pass from one call of `add` to the next.
    pub fn stride(&self) -> u64 {
        if self.stats.is_some() {
            1
        } else if self.films.is_empty() {
            NEVER_AGAIN
        } else {
            self.film_stride
        }
    }

    /// An output that fails is reported and given up.
    pub fn add(&mut self, scene: &Scene) {
        if let Some(Err(error)) = self.stats.as_mut().map(|table| table.add(&Row::counts(scene, 0))) {
            console::report(error);
            self.stats = None;
        }
        self.films.retain_mut(|film| film.add_if_due(scene).map_err(console::report).is_ok());
    }

    /// Writes what can be written, and reports the rest. Gives the number of files that are written.
    pub fn finish(self, scene: &Scene) -> usize {
        let mut results = Vec::new();
        results.extend(self.stats.map(|table| table.finish()?.commit()));
        for still in self.stills {
            let view = (still.format == Format::Png).then(|| scene.view_of(scene.extent(), self.scale, Medium::Still));
            results.push(console::noting(|notes| still.write(scene, view, notes)));
        }
        results.extend(self.films.into_iter().map(|film| film.finish(scene)));
        let written = results.iter().filter(|result| result.is_ok()).count();
        results.into_iter().filter_map(Result::err).for_each(console::report);
        written
    }
}
