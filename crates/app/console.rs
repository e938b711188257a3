//! The terminal: results on standard output; notes, errors and progress on standard error.

use crate::signals;
use cellweave_diagnostic::{Error, Note, Result, Setting};
use cellweave_engine::Progress;
use cellweave_recipe::{Assets, Environment, Flags, Workspace};
use cellweave_scene::LoadedRuleset;
use clap::builder::styling::AnsiColor;
use indicatif::{ProgressBar, ProgressStyle};
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

static READER_GONE: AtomicBool = AtomicBool::new(false);
static HAS_FAILED: AtomicBool = AtomicBool::new(false);
/// What shows errors too, where there is no terminal to read them in.
pub static ALERT: OnceLock<fn(&str)> = OnceLock::new();

/// Standard output. Once its reader has gone, as `head` does, the rest is dropped.
pub struct Out;

impl Out {
    pub fn is_closed() -> bool {
        READER_GONE.load(Relaxed)
    }

    fn unless_closed<T>(result: io::Result<T>, instead: T) -> io::Result<T> {
        if result.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::BrokenPipe) {
            READER_GONE.store(true, Relaxed);
            return Ok(instead);
        }
        result
    }
}

impl Write for Out {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Self::unless_closed(io::stdout().write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Self::unless_closed(io::stdout().flush(), ())
    }
}

pub fn print(line: impl Display) -> Result<()> {
    writeln!(Out, "{line}").map_err(|error| Error::from(error).in_file("standard output"))
}

/// How each setting is changed on the command line.
fn wording(setting: Setting) -> Option<&'static str> {
    Some(match setting {
        Setting::Config => "with --no-config",
        Setting::Ruleset => "with -r",
        Setting::RuleFolders => "with --rules",
        Setting::Inversion => "with --invert",
        Setting::Shape => "with --size and --edges",
        Setting::Edges => "with --edges",
        Setting::Map => "with --map",
        Setting::Crop => "with --crop",
        Setting::Layer => "with --layer NAME=FILE",
        Setting::Memory => "with --memory",
        Setting::Kernel => "with --kernel, or by leaving that out",
        Setting::Scale => "with --scale",
        Setting::Stride => "with --stride",
        Setting::Output => "with -o",
    })
}

fn tell(kind: &str, colour: AnsiColor, message: &str) {
    let style = colour.on_default().bold();
    writeln!(anstream::stderr(), "{style}{kind}:{style:#} {message}").ok();
}

pub fn note(note: Note) {
    tell("note", AnsiColor::Cyan, &note.render(wording));
}

pub fn warn(warning: Note) {
    tell("warning", AnsiColor::Yellow, &warning.render(wording));
}

/// For a warning that has a place in a file.
pub fn warn_of(warning: &Error) {
    tell("warning", AnsiColor::Yellow, &warning.render(wording, Error::FULL_WIDTH));
}

pub fn warn_of_traps(ruleset: &LoadedRuleset) {
    ruleset.report.traps.iter().for_each(warn_of);
}

/// Shows an error. The program may go on, but it will end with status 1.
pub fn report(error: Error) {
    HAS_FAILED.store(true, Relaxed);
    let message = error.render(wording, Error::FULL_WIDTH);
    tell("error", AnsiColor::Red, &message);
    ALERT.get().inspect(|alert| alert(&message));
}

pub fn exit_code() -> ExitCode {
    if HAS_FAILED.load(Relaxed) {
        return ExitCode::FAILURE;
    }
    signals::exit_status().map_or(ExitCode::SUCCESS, ExitCode::from)
}

/// Does something that has notes to give, and shows them whether it fails or not.
pub fn noting<T>(work: impl FnOnce(&mut Vec<Note>) -> T) -> T {
    let mut notes = Vec::new();
    let result = work(&mut notes);
    notes.into_iter().for_each(note);
    result
}

pub fn workspace(assets: Arc<Assets>, flags: &Flags) -> Result<Workspace> {
    let environment = Environment::native(assets);
    #[cfg(feature = "gpu")]
    let environment = Environment { open_gpu: cellweave_gpu::open, ..environment };
    noting(|notes| Workspace::find(environment, flags, notes))
}

/// Does some work, with a progress bar if it takes long and standard error is a terminal.
pub fn watch<T>(label: &'static str, work: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::default();
    watch_with(label, progress, || work(progress))
}

/// The same for work that has its own `progress`.
pub fn watch_with<T>(label: &'static str, progress: &Progress, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    let (working, finished) = mpsc::channel();
    std::thread::scope(|scope| {
        scope.spawn(move || show_bar(label, progress, &finished));
        let _working = working;
        work()
    })
}

/// Until the sender of `finished` is dropped.
fn show_bar(label: &'static str, progress: &Progress, finished: &Receiver<()>) {
    let still_works_after = |ms| finished.recv_timeout(Duration::from_millis(ms)) == Err(RecvTimeoutError::Timeout);
    if !still_works_after(400) {
        return;
    }
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%, {eta} left");
    let bar = ProgressBar::new(1).with_style(style.expect("the template is fixed")).with_message(label);
    while still_works_after(80) {
        bar.set_length(progress.total().max(1));
        bar.set_position(progress.done());
    }
    bar.finish_and_clear();
}

pub fn pool(threads: usize) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(16 << 20).build();
    pool.map_err(|error| no_threads(threads, error))
}

pub fn no_threads(threads: usize, error: impl Display) -> Error {
    Error::new(format!("cannot start {threads} threads: {error}")).cure("use fewer, with --threads")
}
