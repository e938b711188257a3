//! The files that a run writes. Each is written by itself, so one that fails takes no other along.

use super::history::History;
use super::output_flags::{GENERATION, OutputFlags, is_series};
use crate::advance::{NEVER_AGAIN, advance};
use crate::console;
use crate::flags::Span;
use crate::table::{Row, Table};
use cellweave_diagnostic::{Error, Kind, Note, Result};
use cellweave_engine::Rect;
use cellweave_exchange::{Film, FilmOptions, Format, Output};
use cellweave_picture::Framing;
use cellweave_recipe::InputFiles;
use cellweave_scene::Scene;
use cellweave_storage::{AtomicFile, Storage};
use std::path::{Path, PathBuf};

const DEFAULT_FPS: f64 = 20.0;
const MAX_FILES: u64 = 100_000;

pub struct Outputs<'a> {
    flags: &'a OutputFlags,
    input_files: InputFiles,
    stats: Option<Table<AtomicFile>>,
    history: Option<History>,
    /// The names of those that are written again and again.
    series: Vec<&'a Path>,
    films: Vec<Film>,
    /// Those that hold only the last generation.
    stills: Vec<Output>,
    first_generation: u64,
}

impl OutputFlags {
    fn every(&self) -> u64 {
        self.every.unwrap_or(1)
    }

    fn film_stride(&self) -> u64 {
        self.stride.unwrap_or(self.every())
    }

    fn framing(&self) -> Framing {
        Framing { scale: self.scale, size: self.frame_size }
    }

    fn film_options(&self) -> FilmOptions {
        FilmOptions { framing: self.framing(), fps: self.fps.unwrap_or(DEFAULT_FPS), stride: self.film_stride() }
    }

    fn create(&self, path: &Path, scene: &Scene) -> Result<Output> {
        let output = Output { water_as_nodata: self.water_as_nodata, ..Output::create(&Storage::disk(), path)? };
        let in_file = |error: Error| error.in_file(path.display());
        output.format.check(scene, self.framing()).map_err(in_file)?;
        Film::check_rate(output.format, self.film_options().fps).map_err(in_file)?;
        Ok(output)
    }
}

fn member_of(series: &Path, generation: u64) -> PathBuf {
    series.to_string_lossy().replace(GENERATION, &generation.to_string()).into()
}

fn film_rect(scene: &Scene, span: &Span, stride: u64) -> Result<Rect> {
    if !span.until_stable {
        Film::check_length(span.generations(), stride)?;
    }
    Ok(Film::frame(scene, |trial, visit| {
        // If the trial fails, the run itself will, and says why.
        console::watch("Framing", |progress| advance(trial, span, stride, progress, visit));
    }))
}

fn begin_films(files: Vec<Output>, options: FilmOptions, scene: &Scene, span: &Span) -> Result<Vec<Film>> {
    if files.is_empty() {
        return Ok(Vec::new());
    }
    if scene.world.rect().is_some_and(|rect| rect.height == 1) {
        console::note(Note::new(
            "a film of one row is a thin strip; for a picture with time running down, use --history FILE.png",
        ));
    }
    let rect = film_rect(scene, span, options.stride)?;
    let mut films = Vec::new();
    for file in files {
        match Film::begin(file, scene, rect, options) {
            // How large one is on the plane is known only after a trial run, so that counts as a late error.
            Err(error) if error.kind() == Kind::Limit && scene.world.rect().is_none() => console::report(error),
            film => films.push(film?),
        }
    }
    Ok(films)
}

impl<'a> Outputs<'a> {
    /// Fails for whatever can be known not to work before the run.
    pub fn create(flags: &'a OutputFlags, input_files: InputFiles, scene: &Scene, span: &Span) -> Result<Self> {
        let first_generation = scene.world.generation();
        let frames = (!span.until_stable).then(|| (span.generations() / flags.every()).saturating_add(1));
        let (series, singles): (Vec<&Path>, Vec<&Path>) = flags.paths().partition(|path| is_series(path));
        for name in &series {
            if let Some(files) = frames.filter(|&files| files > MAX_FILES) {
                let error = Error::limit(format!("that is {files} files, past the limit of {MAX_FILES}"));
                return Err(error.cure("leave some out with --every, or use --history").in_file(name.display()));
            }
            let mut members =
                (0..frames.unwrap_or(1)).map(|frame| member_of(name, first_generation + frame * flags.every()));
            members.try_for_each(|path| input_files.check_world_output(&path))?;
            let first = flags.create(&member_of(name, first_generation), scene)?;
            first.format.check_holds_a_moment().map_err(|error| error.in_file(name.display()))?;
        }
        if flags.water_as_nodata && scene.map.is_none() {
            console::note(Note::new("--water-as-nodata has no effect, since there is no map"));
        }
        let files = singles.into_iter().map(|path| flags.create(path, scene)).collect::<Result<Vec<_>>>()?;
        let (film_files, mut stills): (Vec<Output>, Vec<Output>) =
            files.into_iter().partition(|file| file.format.is_a_film());
        // Time may be short after a signal. A pattern's notes depend on whether its .rule is there.
        stills.sort_by_key(|still| (still.format != Format::GollyRule, !still.format.holds_the_run()));
        let stats = flags.stats.as_deref().map(Table::create).transpose()?;
        let begin_history = |path| History::begin(path, scene, frames, flags.water_as_nodata);
        let history = flags.history.as_deref().map(begin_history).transpose()?;
        let films = begin_films(film_files, flags.film_options(), scene, span)?;
        Ok(Self { flags, input_files, stats, history, series, films, stills, first_generation })
    }

    /// How many generations may pass from one call of `add` to the next.
    pub fn stride(&self) -> u64 {
        let has_samples = self.stats.is_some() || self.history.is_some() || !self.series.is_empty();
        match (has_samples.then(|| self.flags.every()), (!self.films.is_empty()).then(|| self.flags.film_stride())) {
            (Some(every), Some(stride)) if every != stride => 1,
            (every, stride) => every.or(stride).unwrap_or(NEVER_AGAIN),
        }
    }

    /// An output that fails is reported and given up, but for the rows or frames that it has.
    pub fn add(&mut self, scene: &Scene) {
        let goes_on = |result: Result<()>| result.map_err(console::report).is_ok();
        self.films.retain_mut(|film| goes_on(film.add_if_due(scene)));
        if !(scene.world.generation() - self.first_generation).is_multiple_of(self.flags.every()) {
            return;
        }
        if let Some(mut table) = self.stats.take() {
            match table.add(&Row::counts(scene, 0)) {
                Ok(()) => self.stats = Some(table),
                Err(error) => console::report(table.salvage(error)),
            }
        }
        if let Some(mut history) = self.history.take() {
            match history.add(scene) {
                Ok(()) => self.history = Some(history),
                Err(error) => console::report(history.salvage(error, scene, self.flags.scale)),
            }
        }
        let mut series = std::mem::take(&mut self.series);
        series.retain(|name| goes_on(self.write_member(name, scene)));
        self.series = series;
    }

    fn write_member(&self, series: &Path, scene: &Scene) -> Result<()> {
        let generation = scene.world.generation();
        let path = member_of(series, generation);
        if (generation - self.first_generation) / self.flags.every() == MAX_FILES {
            let error = Error::limit(format!("the files end at the limit of {MAX_FILES}"));
            return Err(error.cure("leave some out with --every").in_file(series.display()));
        }
        self.input_files.check_world_output(&path)?;
        let mut notes = Vec::new();
        self.flags.create(&path, scene)?.write_whole(scene, self.flags.framing(), &mut notes)?;
        // What there is to say of one is true of all.
        if generation == self.first_generation {
            notes.into_iter().for_each(console::note);
        }
        Ok(())
    }

    /// Writes what can be written, and reports the rest. Gives the number of files that are written.
    pub fn finish(self, scene: &Scene) -> usize {
        let mut results = Vec::new();
        results.extend(self.stats.map(Table::commit));
        for still in self.stills {
            results.push(console::noting(|notes| still.write_whole(scene, self.flags.framing(), notes)));
        }
        results.extend(self.history.map(|history| history.finish(scene, self.flags.scale)));
        results.extend(self.films.into_iter().map(|film| console::noting(|notes| film.finish(scene, notes))));
        let written = results.iter().filter(|result| result.is_ok()).count();
        results.into_iter().filter_map(Result::err).for_each(console::report);
        written
    }
}
