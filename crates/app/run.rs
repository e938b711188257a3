//! `cellweave run`: steps a world without a window.

use crate::cli::{self, Parsed, Span};
use crate::console::{self, Out};
use crate::table::{Row, Table};
use cellweave_core::Error;
use cellweave_core::internal::{Progress, Rect, Result};
use cellweave_organisms::Summary;
use cellweave_picture::Animation;
use cellweave_scene::{Assets, AtomicFile, Colouring, Format, Output, Scene, Stable, Watch};
use serde::Serialize;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

const MAX_FRAMES: u64 = 100_000;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    span: Span,
    /// Write .rle, .mc, .weave, .cells, .txt, .csv, .png, .gif, .tif, .asc or .rule, or - for the terminal; repeatable
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,
    /// Pixels for each cell of a picture; below 1 for an overview [default: about 800 pixels in all]
    #[arg(long, value_name = "PIXELS", value_parser = scale)]
    scale: Option<f64>,
    /// Generations from one frame of a GIF to the next
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    stride: u64,
    /// Frames a second of a GIF
    #[arg(long, value_name = "N", default_value_t = 20.0, value_parser = fps)]
    fps: f64,
    /// Write each state's count for every generation, as CSV
    #[arg(long, value_name = "FILE")]
    stats: Option<PathBuf>,
    /// Force a kernel: adder, circuit, shuffle, sums, tiles, hashlife, or the plain reference
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    world: cli::World,
}

fn scale(text: &str) -> Parsed<f64> {
    Some(cli::number(text)?).filter(|scale| (1e-17..=512.0).contains(scale)).ok_or("choose above 0, up to 512".into())
}

fn fps(text: &str) -> Parsed<f64> {
    let cure = "choose from 0.01 to 50; browsers slow down a GIF that is faster";
    Some(cli::number(text)?).filter(|fps| (0.01..=50.0).contains(fps)).ok_or(cure.into())
}

#[derive(Serialize)]
struct Report {
    generation: u64,
    population: u128,
    states: Vec<u128>,
    width: i64,
    height: i64,
    kernel: &'static str,
    threads: usize,
    seconds: f64,
    /// Present with `--until-stable`, and null if the board did not settle.
    #[serde(skip_serializing_if = "Option::is_none")]
    stable: Option<Option<Stable>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    organisms: Option<Summary>,
}

/// Steps a scene as far as `span` says or Ctrl+C allows. `visit` gets it at the start, after every `stride`
/// generations, and at the end. Returns how it settled, if that is asked for, and the time spent on stepping.
pub fn advance(
    scene: &mut Scene,
    span: &Span,
    stride: u64,
    progress: &Progress,
    mut visit: impl FnMut(&Scene, bool) -> Result<()>,
) -> Result<(Option<Stable>, Duration)> {
    let first = scene.world.generation();
    let total = span.generations();
    let mut watch = span.until_stable.then(Watch::default);
    let mut time = Duration::ZERO;
    let stop = |generation: u64| {
        // Threads ask often, and must not fight over a value that has not changed.
        if progress.get().0 != generation - first {
            progress.set(generation - first, total);
        }
        console::interrupted()
    };
    scene.world.limit_memory(span.memory());
    loop {
        let done = scene.world.generation() - first;
        let stable = watch.as_mut().and_then(|watch| watch.see(scene));
        let last = done == total || stable.is_some() || console::interrupted();
        if last || done % stride == 0 {
            visit(scene, last)?;
        }
        if last {
            return Ok((stable, time));
        }
        let started = Instant::now();
        scene.step(if span.until_stable { 1 } else { stride.min(total - done) }, &stop)?;
        time += started.elapsed();
    }
}

pub fn run(arguments: Arguments, assets: Arc<Assets>) -> Result<()> {
    let Arguments { span, output, scale, stride, fps, stats, kernel, json, world } = arguments;
    let (printed, paths): (Vec<&Path>, Vec<&Path>) = output.iter().map(PathBuf::as_path).partition(|path| *path == "-");
    check_paths(&paths, stats.as_deref(), usize::from(json) + printed.len())?;
    // Before the ruleset is compiled and the map is read, which may take long.
    paths.iter().try_for_each(|path| Format::of(path).map(drop))?;
    let workspace = console::workspace(assets, world.request())?;
    console::pool(span.threads())?.install(|| {
        let prepare = |notices: &mut _| console::watch("Preparing", |progress| workspace.scene(progress, notices));
        let mut scene = console::noting(prepare)?;
        kernel.iter().try_for_each(|name| scene.world.use_kernel(name))?;
        console::catch_interrupt();
        let mut stills = Vec::new();
        let mut animations = Vec::new();
        for path in &paths {
            let output = Output::create(path)?;
            output.format.check(&scene, scale).map_err(|error| error.in_file(path.display()))?;
            if output.format == Format::Gif { &mut animations } else { &mut stills }.push(output);
        }
        let mut table = stats
            .as_deref()
            .map(|path| AtomicFile::create(path).map(|file| Table::new(file, path.display())))
            .transpose()?;
        let film = if animations.is_empty() { Rect::default() } else { film_rect(&scene, &span, stride)? };
        let view = scene.view_of(film, scale);
        let first = scene.world.generation();
        let mut films = Vec::new();
        for Output { file, .. } in animations {
            let label = file.path().display().to_string();
            films.push((Animation::new(file, &view, fps).map_err(|error| error.in_file(&label))?, label));
        }
        let every = if table.is_some() {
            1
        } else if films.is_empty() {
            u64::MAX
        } else {
            stride
        };
        let visit = |scene: &Scene, last: bool| {
            table.iter_mut().try_for_each(|table| table.add(&Row::counts(scene, 0)))?;
            let due = last || (scene.world.generation() - first).is_multiple_of(stride);
            films.iter_mut().filter(|film| due && film.0.frames <= MAX_FRAMES).try_for_each(|(film, label)| {
                film.add(&scene.subject(Colouring::default()), &view).map_err(|error| error.in_file(label))
            })
        };
        let (stable, time) = console::watch("Stepping", |progress| advance(&mut scene, &span, every, progress, visit))?;
        // No file takes the place of an older one until all are on the disk.
        let mut files: Vec<AtomicFile> = table.map(Table::finish).into_iter().collect::<Result<_>>()?;
        for (film, label) in films {
            if film.frames > MAX_FRAMES && span.until_stable {
                console::note(format!("{label} ends at the limit of {MAX_FRAMES} frames"));
            }
            files.push(film.finish().map_err(|error| error.in_file(label))?);
        }
        for output in stills {
            let view = (output.format == Format::Png).then(|| scene.view_of(scene.extent(), scale));
            files.push(console::noting(|notices| output.write(&scene, view, notices))?);
        }
        files.iter_mut().try_for_each(AtomicFile::settle)?;
        let written = !files.is_empty();
        files.into_iter().try_for_each(AtomicFile::commit)?;
        if console::interrupted() {
            let outputs = if written { "; the outputs are written for it" } else { "" };
            console::note(format!("interrupted at generation {}{outputs}", scene.world.generation()));
        }
        let report = Report::of(&scene, &span, stable, time);
        if json {
            return console::print(serde_json::to_string(&report).map_err(Error::new)?);
        }
        if printed.is_empty() {
            return console::print(report.in_words());
        }
        let mut out = BufWriter::new(Out);
        Format::TERMINAL.write_text(&mut out, &scene)?;
        if span.until_stable {
            console::note(report.in_words());
        }
        Ok(out.flush()?)
    })
}

fn check_paths(outputs: &[&Path], stats: Option<&Path>, printed: usize) -> Result<()> {
    if printed > 1 {
        return Err(Error::new("standard output can hold only one result").cure("give either --json or one -o -"));
    }
    if stats.is_some_and(|path| path == "-") {
        return Err(Error::new("--stats needs a file").cure("write --stats counts.csv"));
    }
    let whole = |path: &Path| std::path::absolute(path).unwrap_or(path.into());
    match stats.filter(|stats| outputs.iter().any(|path| whole(path) == whole(stats))) {
        Some(path) => Err(Error::new("both --stats and -o name it").cure("give each its own").in_file(path.display())),
        None => Ok(()),
    }
}

/// The cells that an animation shows. On the infinite plane a trial run finds where the pattern goes.
fn film_rect(scene: &Scene, span: &Span, stride: u64) -> Result<Rect> {
    let frames = span.generations() / stride;
    if frames > MAX_FRAMES && !span.until_stable {
        let error = Error::new(format!("the GIF would have {frames} frames, past the limit of {MAX_FRAMES}"));
        return Err(error.cure(format!("use --stride {} for 500 frames", span.generations() / 500)));
    }
    let mut rect = scene.extent();
    if scene.world.rect().is_some() {
        return Ok(rect);
    }
    let grow = |scene: &Scene, _| {
        rect = scene.world.bounds().map_or(rect, |bounds| rect.union(bounds));
        Ok(())
    };
    console::watch("Framing", |progress| advance(&mut scene.clone(), span, stride, progress, grow))?;
    Ok(rect.grown(2))
}

impl Report {
    fn of(scene: &Scene, span: &Span, stable: Option<Stable>, time: Duration) -> Self {
        let world = &scene.world;
        let states = scene.world.census();
        let Rect { width, height, .. } = world.rect().or_else(|| world.bounds()).unwrap_or_default();
        Self {
            generation: world.generation(),
            population: states[1..].iter().sum(),
            states,
            width,
            height,
            kernel: world.kernel_name(),
            threads: span.threads(),
            seconds: time.as_secs_f64(),
            stable: span.until_stable.then_some(stable),
            organisms: scene.colony.as_ref().map(|colony| colony.summary()),
        }
    }

    fn in_words(&self) -> String {
        let Self { generation, population, width, height, kernel, seconds, .. } = self;
        let mut text = format!(
            "generation {generation}: population {population} in {width} x {height} ({seconds:.3} s, {kernel})"
        );
        if let Some(Summary { count, mean_material, mean_abstract, .. }) = &self.organisms {
            text += &format!(
                "\n{count} organisms, mean levels {mean_material:.1} material and {mean_abstract:.1} abstract"
            );
        }
        let settled = self.stable.map(|stable| match stable {
            None => "not stable yet; a larger -n looks further".into(),
            Some(Stable { died: true, since, .. }) => format!("died at generation {since}"),
            Some(Stable { period, since, displacement: (0, 0), .. }) => {
                format!("stable with period {period} from generation {since}")
            }
            Some(Stable { period, since, displacement, .. }) => {
                format!("a spaceship with period {period} and displacement {displacement:?} from generation {since}")
            }
        });
        [text].into_iter().chain(settled).collect::<Vec<_>>().join("\n")
    }
}
