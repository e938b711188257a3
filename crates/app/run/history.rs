//! The boards of a run in one file: an array of frames, or a picture with time running down. Frames go to the disk as
//! they come.

use cellweave_diagnostic::{Error, Result, Setting};
use cellweave_engine::{Rect, Size};
use cellweave_exchange::Format;
use cellweave_formats::npy;
use cellweave_picture::write_rows_as_png;
use cellweave_scene::{Colouring, Scene};
use cellweave_storage::AtomicFile;
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::Path;

/// A PNG's own limits are met only at a scale of 1.
const MAX_ROWS: u64 = 1 << 20;
const MAX_PIXELS: u128 = 1 << 28;

pub struct History {
    file: AtomicFile,
    rect: Rect,
    frames: u64,
    hides_water: bool,
    /// A PNG begins with its height, so until that is known its rows wait here.
    spool: Option<BufWriter<File>>,
}

impl History {
    pub fn check_name(path: &Path) -> Result<()> {
        if matches!(Format::of(path), Ok(Format::Array | Format::Png)) {
            return Ok(());
        }
        let cure = "end it in .npy; or in .png, for a world one cell high";
        Err(Error::new("its extension names no format for --history").cure(cure).in_file(path.display()))
    }

    /// `frames` is how many there will be, if that is known.
    pub fn begin(path: &Path, scene: &Scene, frames: Option<u64>, hides_water: bool) -> Result<Self> {
        let refusal = |error: Error| Err(error.in_file(path.display()));
        let Some(rect) = scene.world.rect() else {
            return refusal(Error::new("--history needs a bounded world").adjust(Setting::Edges, "choose other edges"));
        };
        let is_picture = Format::of(path)? == Format::Png;
        if is_picture && rect.height > 1 {
            let cause = format!("a picture of a history needs a world one cell high, and this one is {}", rect.size());
            return refusal(Error::new(cause).cure("write a .npy, or -o with a .gif"));
        }
        if let Some(rows) =
            frames.filter(|&rows| is_picture && (rows > MAX_ROWS || u128::from(rows) * rect.area() > MAX_PIXELS))
        {
            let cause =
                format!("the picture would have {rows} rows, past the limit of {MAX_ROWS}, or {MAX_PIXELS} pixels");
            return refusal(Error::limit(cause).cure("leave some out with --every, or write a .npy"));
        }
        let mut history = Self { file: AtomicFile::create(path)?, rect, frames: 0, hides_water, spool: None };
        let begun = if is_picture {
            tempfile::tempfile().map(|file| history.spool = Some(BufWriter::new(file)))
        } else {
            history.write_header(scene)
        };
        begun.map_err(|error| history.fault(error))?;
        Ok(history)
    }

    fn write_header(&mut self, scene: &Scene) -> io::Result<()> {
        npy::write_header(&mut self.file, &scene.sheet(self.rect, self.hides_water), Some(self.frames))
    }

    pub fn add(&mut self, scene: &Scene) -> Result<()> {
        self.frames += 1;
        let written = match &mut self.spool {
            Some(spool) => spool.write_all(&scene.subject(Colouring::default()).shades(self.rect).cells),
            None => npy::write_values(&mut self.file, &scene.sheet(self.rect, self.hides_water)),
        };
        written.map_err(|error| self.fault(error))
    }

    pub fn finish(mut self, scene: &Scene, scale: Option<f64>) -> Result<()> {
        match self.complete(scene, scale) {
            Ok(()) => self.file.commit(),
            Err(error) => Err(self.salvage(error, scene, scale)),
        }
    }

    fn complete(&mut self, scene: &Scene, scale: Option<f64>) -> Result<()> {
        if let Some(spool) = &mut self.spool {
            spool.flush()?;
            write_picture(&mut self.file, spool.get_ref(), self.frames, scene, scale)?;
        } else {
            self.file.rewind()?;
            self.write_header(scene)?;
        }
        Ok(self.file.sync()?)
    }

    /// Keeps the whole frames that were written before an error.
    pub fn salvage(self, error: Error, scene: &Scene, scale: Option<f64>) -> Error {
        let Some(spool) = &self.spool else {
            let sheet = scene.sheet(self.rect, self.hides_water);
            return self.file.salvage(error, "frames", |file| npy::cut_to_whole_frames(file, &sheet));
        };
        self.file.salvage(error, "rows", |file| {
            let rows = spool.get_ref().metadata()?.len() / self.rect.width as u64;
            file.set_len(0)?;
            file.rewind()?;
            write_picture(file, spool.get_ref(), rows, scene, scale).map_err(io::Error::other)?;
            Ok(rows)
        })
    }

    fn fault(&self, error: impl Into<Error>) -> Error {
        error.into().in_file(self.file.path().display())
    }
}

fn write_picture(out: &mut impl Write, spool: &File, rows: u64, scene: &Scene, scale: Option<f64>) -> Result<()> {
    let mut spool = BufReader::new(spool);
    spool.rewind()?;
    let size = Size::new(scene.size.width, rows as usize);
    let next_row = |_| {
        let mut row = vec![0; size.width];
        spool.read_exact(&mut row).map(|()| row)
    };
    let palette = scene.subject(Colouring::default()).palette();
    write_rows_as_png(out, size, scale, palette, (0..size.height).map(next_row))
}
