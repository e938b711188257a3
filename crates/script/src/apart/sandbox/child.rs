//! The child process: it does one task, within a cap on its memory.

use super::allocator::cap_memory;
use super::protocol::{self, GREETING};
use crate::apart::message::{Message, Sighting, TICK, out_of_memory};
use crate::script::{PRINTER, Script};
use crate::task::Task;
use cellweave_diagnostic::Error;
use cellweave_engine::{Progress, SiteContext};
use cpu_time::ProcessTime;
use std::io::{self, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// What a script may take, beside the map and the layers that its task needs.
pub const MEMORY: u64 = 1 << 30;
/// For each cell of a map: its value, and the bytes that it came in.
const MAP_CELL_BYTES: u64 = 20;
const MAX_THREADS: usize = 8;

pub fn serve() -> io::Result<()> {
    // It dies of running out of memory, and that must leave no core file.
    #[cfg(unix)]
    rlimit::Resource::CORE.set(0, 0)?;
    io::stdout().write_all(GREETING)?;
    PRINTER.get_or_init(|| |line| _ = send(&Message::Print(line)));
    let (script, task): (Script, Task) = protocol::receive(&mut io::stdin().lock())?;
    cap_memory(MEMORY + if let Task::Lay(_, context) = &task { bytes_of(context) } else { 0 });
    let threads = std::thread::available_parallelism().map_or(1, |threads| threads.get().min(MAX_THREADS));
    let progress = Arc::new(Progress::default());
    let watched = progress.clone();
    let started = std::thread::Builder::new().spawn(move || report(&watched, threads as u32)).and_then(|_| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(16 << 20).build().map_err(io::Error::other)
    });
    let answer =
        started.map_err(|error| Error::from(error).during("cannot start a script's threads")).and_then(|pool| {
            let perform = || task.perform_script(&script, &progress, &mut |rows| _ = send(&Message::Rows(rows)));
            Error::from_panic(|| pool.install(perform)).map_err(of_a_panic)?
        });
    send(&Message::Done(answer))
}

fn of_a_panic(panic: Error) -> Error {
    // The standard library's words for a size that no memory could have.
    if panic.cause() == "capacity overflow" { out_of_memory(MEMORY) } else { Error::internal(panic.cause()) }
}

/// With the bytes that it came in.
fn bytes_of(context: &SiteContext) -> u64 {
    let map_cells = context.map.as_ref().map_or(0, |map| map.values.len());
    let layer_bytes: usize = context.fields.iter().flatten().map(|field| field.bytes()).sum();
    MAP_CELL_BYTES * map_cells as u64 + 4 * layer_bytes as u64
}

fn send(message: &Message) -> io::Result<()> {
    protocol::send(&mut io::stdout().lock(), message)
}

/// Reports progress for as long as the parent listens. After that nobody else would ever stop an endless script.
fn report(progress: &Progress, threads: u32) {
    let started = ProcessTime::now();
    let mut busy = Duration::ZERO;
    let mut used_before = Duration::ZERO;
    let mut before = Instant::now();
    loop {
        std::thread::sleep(TICK);
        let used = started.elapsed();
        busy += used.saturating_sub(used_before).min(before.elapsed());
        used_before = used;
        before = Instant::now();
        let sighting = Sighting { done: progress.done(), total: progress.total(), busy, spent: used / threads };
        if send(&Message::Progress(sighting)).is_err() {
            std::process::exit(1);
        }
    }
}
