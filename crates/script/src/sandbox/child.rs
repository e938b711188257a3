//! The child process: it does one task, within a cap on its memory.

use super::protocol::{self, GREETING, Message, TICK};
use crate::script::{PRINTER, Script};
use crate::task::Task;
use cellweave_engine::{Progress, SiteContext};
use std::io::{self, Write};
use std::sync::Arc;

/// What a script may take, beside the map and the layers that its task needs.
pub const MEMORY: u64 = 1 << 30;
/// For each cell of a map: its value, and the bytes that it came in.
const MAP_CELL_BYTES: u64 = 20;
const MAX_THREADS: usize = 8;

pub fn serve() -> io::Result<()> {
    io::stdout().write_all(GREETING)?;
    PRINTER.get_or_init(|| |line| _ = send(&Message::Print(line)));
    let (script, task): (Script, Task) = protocol::receive(&mut io::stdin().lock())?;
    cap_memory(MEMORY + if let Task::Lay(_, context) = &task { bytes_of(context) } else { 0 });
    let threads = std::thread::available_parallelism().map_or(1, |threads| threads.get().min(MAX_THREADS));
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(16 << 20).build().map_err(io::Error::other)?;
    let progress = Arc::new(Progress::default());
    let watched = progress.clone();
    std::thread::spawn(move || report(&watched));
    let answer = pool.install(|| task.perform_script(&script, &progress, &mut |rows| _ = send(&Message::Rows(rows))));
    send(&Message::Done(answer))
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
fn report(progress: &Progress) {
    loop {
        std::thread::sleep(TICK);
        if send(&Message::Progress { done: progress.done(), total: progress.total() }).is_err() {
            std::process::exit(1);
        }
    }
}

#[cfg(unix)]
fn cap_memory(bytes: u64) {
    for (resource, cap) in [(rlimit::Resource::DATA, bytes), (rlimit::Resource::CORE, 0)] {
        // It fails only where a lower cap is in force already.
        resource.set(cap, cap).ok();
    }
}

#[cfg(not(unix))]
fn cap_memory(_: u64) {}
