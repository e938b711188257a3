//! The flags that say which files a run writes.

use super::history::History;
use crate::console;
use cellweave_diagnostic::{Error, Note, Result};
use cellweave_engine::Size;
use cellweave_exchange::Format;
use cellweave_recipe::InputFiles;
use cellweave_recipe::values::{Parsed, number, size};
use std::path::{Path, PathBuf};

/// An output with this in its name is written again and again.
pub const GENERATION: &str = "{generation}";

#[derive(clap::Args)]
pub struct OutputFlags {
    /// Write .rle, .mc, .weave, .cells, .txt, .csv, .npy, .png, .gif, .mp4, .webm, .tif, .asc or .rule, or - for the terminal;
    /// repeatable. With {generation} in its name, a file for each
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// Pixels for each cell of a picture; below 1 for an overview [default: about 800 pixels in all]
    #[arg(long, value_name = "PIXELS", value_parser = scale)]
    pub scale: Option<f64>,
    /// The pixels of a picture or a film, in whose middle the cells lie [default: just those of the cells]
    #[arg(long, value_name = "WxH", value_parser = size)]
    pub frame_size: Option<Size>,
    /// Generations from one frame of a film to the next [default: as --every]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub stride: Option<u64>,
    /// Frames a second of a film [default: 20]
    #[arg(long, value_name = "N", value_parser = fps)]
    pub fps: Option<f64>,
    /// Write each state's count and each layer's figures over time, as CSV
    #[arg(long, value_name = "FILE")]
    pub stats: Option<PathBuf>,
    /// Write the boards over time: a .npy of frames, or for a world one cell high a .png
    #[arg(long, value_name = "FILE")]
    pub history: Option<PathBuf>,
    /// Generations from one row of --stats, frame of --history and {generation} file to the next [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub every: Option<u64>,
    /// Write the map's water as missing values in .npy and .csv, as it always is in .tif and .asc
    #[arg(long)]
    pub water_as_nodata: bool,
}

fn scale(text: &str) -> Parsed<f64> {
    Some(number(text)?).filter(|scale| (1e-17..=512.0).contains(scale)).ok_or("choose above 0, up to 512".into())
}

fn fps(text: &str) -> Parsed<f64> {
    Some(number(text)?).filter(|fps| (0.01..=120.0).contains(fps)).ok_or("choose from 0.01 to 120".into())
}

pub fn is_series(path: &Path) -> bool {
    path.to_string_lossy().contains(GENERATION)
}

/// Refuses two flags that name one file, which need not exist yet.
pub fn check_apart(outputs: &[(&str, &Path)]) -> Result<()> {
    let place_of = |path: &Path| {
        let in_real_folder = || Some(Path::new(".").join(path).parent()?.canonicalize().ok()?.join(path.file_name()?));
        path.canonicalize().ok().or_else(in_real_folder)
    };
    let mut flags = std::collections::BTreeMap::new();
    for &(flag, path) in outputs {
        let earlier = place_of(path).and_then(|place| flags.insert(place, flag));
        if let Some(earlier) = earlier.filter(|&earlier| (earlier, flag) != ("-o", "-o")) {
            let error = Error::new(format!("both {earlier} and {flag} name it"));
            return Err(error.cure("give each its own").in_file(path.display()));
        }
    }
    Ok(())
}

impl OutputFlags {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.output.iter().map(PathBuf::as_path).filter(|path| *path != "-")
    }

    pub fn printed_boards(&self) -> usize {
        self.output.len() - self.paths().count()
    }

    /// Refuses names that cannot work, and names the flags that no output has a use for.
    pub fn check_names(&self) -> Result<()> {
        if self.stats.as_ref().is_some_and(|stats| stats == "-") {
            return Err(Error::new("--stats needs a file").cure("write --stats counts.csv"));
        }
        self.history.as_deref().map(History::check_name).transpose()?;
        let formats = self.paths().chain(self.history.as_deref()).map(Format::of).collect::<Result<Vec<_>>>()?;
        let over_time = [("--stats", &self.stats), ("--history", &self.history)];
        let over_time = over_time.into_iter().filter_map(|(flag, path)| Some((flag, path.as_deref()?)));
        check_apart(&Vec::from_iter(over_time.clone().chain(self.paths().map(|path| ("-o", path)))))?;
        let has_film = formats.iter().any(|format| format.is_a_film());
        let has_frame = self.paths().any(|path| Format::of(path).is_ok_and(|format| format.medium().is_some()));
        let has_picture = has_film || formats.contains(&Format::Png);
        let follows_time = has_film || over_time.count() > 0 || self.paths().any(is_series);
        let has_values = formats.iter().any(|format| format.holds_values());
        for (flag, is_idle, needed) in [
            ("--stride", self.stride.is_some() && !has_film, "a film"),
            ("--fps", self.fps.is_some() && !has_film, "a film"),
            ("--scale", self.scale.is_some() && !has_picture, "a picture or a film"),
            ("--frame-size", self.frame_size.is_some() && !has_frame, "a picture or a film"),
            ("--every", self.every.is_some() && !follows_time, "--stats, --history or named with {generation}"),
            ("--water-as-nodata", self.water_as_nodata && !has_values, "a raster, a .npy or a .csv"),
        ] {
            if is_idle {
                console::note(Note::new(format!("{flag} has no effect, since no output is {needed}")));
            }
        }
        Ok(())
    }

    /// Refuses to replace what the run is made from.
    pub fn spare(&self, input_files: &InputFiles) -> Result<()> {
        self.stats.iter().chain(&self.history).try_for_each(|path| input_files.check_table_output(path))?;
        self.stats.as_deref().map(Format::check_table_name).transpose()?;
        self.paths().try_for_each(|path| input_files.check_world_output(path))
    }
}
