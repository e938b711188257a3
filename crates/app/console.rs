//! The terminal: results on standard output; notices, errors and progress on standard error; and Ctrl+C.

use cellweave_core::Error;
use cellweave_core::internal::{Progress, Result};
use cellweave_scene::{Assets, Request, Workspace};
use clap::builder::styling::AnsiColor;
use indicatif::{ProgressBar, ProgressStyle};
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::Duration;

static INTERRUPTED: AtomicBool = AtomicBool::new(false);
static READER_GONE: AtomicBool = AtomicBool::new(false);
const INTERRUPTED_STATUS: u8 = 130;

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

fn tell(kind: &str, colour: AnsiColor, message: impl Display) {
    let style = colour.on_default().bold();
    // Messages quote files, whose text must not steer the terminal.
    let message = message.to_string().replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "\u{fffd}");
    writeln!(anstream::stderr(), "{style}{kind}:{style:#} {message}").ok();
}

pub fn note(message: impl Display) {
    tell("note", AnsiColor::Cyan, message);
}

pub fn warn(message: impl Display) {
    tell("warning", AnsiColor::Yellow, message);
}

/// Does something that has notices to give, and shows them whether it fails or not.
pub fn noting<T>(work: impl FnOnce(&mut Vec<String>) -> T) -> T {
    let mut notices = Vec::new();
    let result = work(&mut notices);
    notices.into_iter().for_each(note);
    result
}

pub fn workspace(assets: Arc<Assets>, request: Request) -> Result<Workspace> {
    noting(|notices| Workspace::new(assets, request, notices))
}

pub fn finish(result: Result<()>) -> ExitCode {
    match result {
        Err(error) => tell("error", AnsiColor::Red, error),
        Ok(()) if interrupted() => return INTERRUPTED_STATUS.into(),
        Ok(()) => return ExitCode::SUCCESS,
    }
    ExitCode::FAILURE
}

/// From now on Ctrl+C sets a flag, and only a second one ends the program.
pub fn catch_interrupt() {
    let handler = || {
        if INTERRUPTED.swap(true, Relaxed) {
            std::process::exit(INTERRUPTED_STATUS.into());
        }
    };
    // It fails where a plugin's `main` has set a handler of its own.
    ctrlc::set_handler(handler).ok();
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Relaxed)
}

/// Does some work, with a progress bar if it takes long and standard error is a terminal.
pub fn watch<T>(label: &'static str, work: impl FnOnce(&Progress) -> T) -> T {
    let progress = &Progress::default();
    if !io::stderr().is_terminal() {
        return work(progress);
    }
    let (working, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let goes_on = |ms| finished.recv_timeout(Duration::from_millis(ms)) == Err(mpsc::RecvTimeoutError::Timeout);
            if goes_on(400) {
                let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%, {eta} left");
                let bar = ProgressBar::new(1).with_style(style.expect("the template is fixed")).with_message(label);
                while goes_on(80) {
                    let (done, total) = progress.get();
                    bar.set_length(total.max(1));
                    bar.set_position(done);
                }
                bar.finish_and_clear();
            }
        });
        let _working = working;
        work(progress)
    })
}

pub fn pool(threads: usize) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(16 << 20).build();
    pool.map_err(|error| {
        Error::new(format!("cannot start {threads} threads: {error}")).cure("use fewer, with --threads")
    })
}
