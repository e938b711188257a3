//! `cellweave join`: one probability map from those of a sweep's parts.

use super::{Origin, ProbabilityMap, RUNS, STATE, create_file};
use crate::console;
use crate::run::output_flags::check_apart;
use cellweave_diagnostic::{Error, Note, Result};
use cellweave_engine::{Grid, Size};
use cellweave_formats::raster::{self, Raster, geotiff};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// The GeoTIFFs that `sweep --probability` has written
    #[arg(required = true, value_name = "PART.tif")]
    parts: Vec<PathBuf>,
    /// The map of all their runs: .tif, .asc, .npy, .csv or .png
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
}

pub fn run(Arguments { parts, output }: Arguments) -> Result<()> {
    parts.iter().try_for_each(|path| check_apart(&[("-o", &output), ("a part", path)]))?;
    let file = create_file(&output)?;
    let (first, others) = parts.split_first().expect("one is required");
    let mut whole = read(first).map_err(|error| error.in_file(first.display()))?;
    for path in others {
        read(path).and_then(|part| add(&mut whole, part, first)).map_err(|error| error.in_file(path.display()))?;
    }
    if whole.origin.facts.is_empty() {
        console::note(Note::new("these maps do not say what they are of, so they are trusted to be of one sweep"));
    }
    let planned = whole.origin.planned_runs();
    if whole.runs < planned {
        console::note(Note::new(format!("these parts have only {} of their sweep's {planned} runs", whole.runs)));
    }
    whole.write(file)?;
    console::print(format!("{} runs", whole.runs))
}

fn add(whole: &mut ProbabilityMap, part: ProbabilityMap, first: &Path) -> Result<()> {
    let size = whole.hits.size();
    if (part.state, part.hits.size()) != (whole.state, size) || !part.place.agrees_with(&whole.place, size) {
        let error = Error::new(format!("its state, size or place is not that of {}", first.display()));
        return Err(error.cure("join only the parts of one sweep"));
    }
    whole.origin.join(part.origin, first.display())?;
    whole.add(part.runs, part.hits.cells.into_iter());
    Ok(())
}

fn read(path: &Path) -> Result<ProbabilityMap> {
    let bytes = std::fs::read(path)?;
    let items = if raster::is_tiff(&bytes) { geotiff::items(&bytes)? } else { Vec::new() };
    let item = |wanted| items.iter().find(|(name, _)| name == wanted).map(|(_, value)| value.clone());
    let runs = item(RUNS).and_then(|runs| runs.parse::<u32>().ok());
    let Some((runs, state)) = runs.zip(item(STATE).and_then(|state| state.parse().ok())) else {
        let error = Error::new("it does not say how many runs it is of");
        return Err(error.cure("write each part as a GeoTIFF, with sweep --part K/N --probability STATE=FILE.tif"));
    };
    let origin = Origin::from_items(&items)?;
    let Raster { size: Size { width, height }, values, place, .. } =
        cellweave_formats::read_map(bytes, raster::Subset::default(), &raster::Sidecars::default())?;
    let cells = values.into_iter().map(|share| (share * f64::from(runs)).round()).collect();
    Ok(ProbabilityMap { state, runs: runs.into(), hits: Grid { width, height, cells }, place, origin })
}
