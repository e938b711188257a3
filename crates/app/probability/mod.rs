//! For each cell, the share of some runs that have ended with it in one state.

pub mod join;
mod origin;

pub use origin::{Origin, Seeds, Selection};

use cellweave_diagnostic::{Error, Result};
use cellweave_engine::{Grid, Range, Size};
use cellweave_exchange::{Format, Output};
use cellweave_formats::Sheet;
use cellweave_formats::raster::Georeference;
use cellweave_picture::{Ramp, Shading, Style, write_rows_as_png};
use cellweave_storage::Storage;
use std::path::Path;

/// What a GeoTIFF of it says of itself, beside its origin.
const RUNS: &str = "RUNS";
const STATE: &str = "STATE";

pub struct ProbabilityMap {
    pub state: u8,
    pub runs: u64,
    /// How many of the runs ended so at each cell; NaN where it has no value.
    pub hits: Grid<f64>,
    pub place: Georeference,
    pub origin: Origin,
}

/// The file that one will be written to.
pub fn create_file(path: &Path) -> Result<Output> {
    if !Format::of(path).is_ok_and(|format| format.holds_values() || format == Format::Png) {
        let error = Error::new("its extension names no format for a probability map");
        return Err(error.cure("end it in .tif, .asc, .npy, .csv or .png").in_file(path.display()));
    }
    Output::create(&Storage::disk(), path)
}

impl ProbabilityMap {
    /// Adds the hits of more runs. A cell stays without a value only as long as all runs give it none.
    pub fn add(&mut self, runs: u64, hits: impl Iterator<Item = f64>) {
        self.runs += runs;
        for (all, more) in self.hits.cells.iter_mut().zip(hits).filter(|(_, more)| !more.is_nan()) {
            *all = if all.is_nan() { more } else { *all + more };
        }
    }

    pub fn write(&self, mut output: Output) -> Result<()> {
        let size @ Size { height, .. } = self.hits.size();
        let row = |y: usize| self.hits.row(y).iter().map(|hits| hits / self.runs as f64).collect::<Vec<f64>>();
        if output.format == Format::Png {
            let shades = |y| Ok(row(y).into_iter().map(|share| Shading { low: 0.0, high: 1.0 }.shade(share)).collect());
            let Ramp(palette) = Ramp::new(&[], Style::default().background);
            let written = write_rows_as_png(&mut output.file, size, None, &palette, (0..height).map(shades));
            written.map_err(|error| error.in_file(output.file.path().display()))?;
            return crate::console::noting(|notes| output.commit(None, notes));
        }
        let may_be_missing = self.hits.cells.iter().any(|hits| hits.is_nan());
        let sheet = Sheet { size, range: Range::Float { low: 0.0, high: 1.0 }, may_be_missing, row: Box::new(row) };
        let mut items = vec![(RUNS, self.runs.to_string()), (STATE, self.state.to_string())];
        let of_origin = self.origin.to_items();
        items.extend(of_origin.iter().map(|(name, value)| (name.as_str(), value.clone())));
        crate::console::noting(|notes| output.write_sheet(&sheet, &self.place, &items, notes))
    }
}
