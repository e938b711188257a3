//! Ctrl+C, SIGTERM and SIGHUP. The first of them asks the program to stop and write what it has.

use cellweave_storage::remove_unfinished_files;
use std::io::{self, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::Relaxed};
use std::time::{Duration, Instant};

const SIGINT: i32 = 2;
const NONE_YET: i32 = 0;
/// `timeout` signals both a program and its group. No hand presses a key twice so quickly.
const ECHO: Duration = Duration::from_millis(30);

static FIRST_SIGNAL: AtomicI32 = AtomicI32::new(NONE_YET);
/// Whether a second Ctrl+C would cost files that are being written, and the user has not been told so yet.
static NEEDS_WARNING: AtomicBool = AtomicBool::new(false);

pub fn interrupted() -> bool {
    FIRST_SIGNAL.load(Relaxed) != NONE_YET
}

/// The exit status that a shell gives to a program which the first signal has ended.
pub fn exit_status() -> Option<u8> {
    interrupted().then(|| 128 + FIRST_SIGNAL.load(Relaxed) as u8)
}

pub fn begin_saving() {
    NEEDS_WARNING.store(true, Relaxed);
}

/// From now on the first signal sets `interrupted` and calls `on_first`.
pub fn catch(on_first: impl Fn() + Send + 'static) {
    let first_came = OnceLock::new();
    listen(move |signal| {
        let since_the_first = first_came.get_or_init(Instant::now).elapsed();
        if !interrupted() {
            FIRST_SIGNAL.store(signal, Relaxed);
            on_first();
        } else if signal == SIGINT && since_the_first > ECHO {
            // Schedulers and closing terminals repeat the other signals, so only Ctrl+C can insist.
            insist();
        }
    });
}

fn insist() {
    if NEEDS_WARNING.swap(false, Relaxed) {
        writeln!(io::stderr(), "The files are still being written; Ctrl+C once more gives them up").ok();
        return;
    }
    remove_unfinished_files();
    std::process::exit(128 + SIGINT);
}

#[cfg(unix)]
fn listen(handle: impl Fn(i32) + Send + 'static) {
    use signal_hook::consts::{SIGHUP, SIGTERM, SIGXFSZ};
    // A limit on the size of files then fails a write, as a full disk does, and does not end the program.
    signal_hook::flag::register(SIGXFSZ, std::sync::Arc::new(AtomicBool::new(false))).ok();
    // nohup has asked that the run outlive its terminal.
    let wanted = if is_ignored(SIGHUP) { &[SIGINT, SIGTERM][..] } else { &[SIGINT, SIGTERM, SIGHUP] };
    if let Ok(mut signals) = signal_hook::iterator::Signals::new(wanted) {
        std::thread::Builder::new().spawn(move || signals.forever().for_each(handle)).ok();
    }
}

#[cfg(unix)]
#[expect(unsafe_code, reason = "neither the standard library nor signal-hook tells what a signal is set to")]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and a call with no new action only reads the old one.
    unsafe {
        let mut old: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut old) == 0 && old.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(not(unix))]
fn listen(handle: impl Fn(i32) + Send + 'static) {
    // It fails where a plugin's `main` has set a handler of its own.
    ctrlc::set_handler(move || handle(SIGINT)).ok();
}
