//! Runs a script in a child process, with caps on its time and memory.
//!
//! Rhai's own limits leave holes: native functions that never return, and values that exhaust memory or the stack
//! within few operations. So the program starts itself again, and the child may die of whatever the script does.

use crate::{Answer, Script, Task};
use cellweave_core::Error;
use cellweave_core::internal::{Progress, Result};
use serde::{Deserialize, Serialize};
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

/// Set in the child's environment.
const CHILD: &str = "CELLWEAVE_SCRIPT_CHILD";
/// Comes before the child's messages, after anything that a plugin's `main` may have printed.
const GREETING: &[u8] = b"\0cellweave-script\n";
/// What a script may take, beside the cells and the map that its task needs.
const MEMORY: u64 = 1 << 30;
/// How long a script may go without finishing any piece of its work.
const STALL: Duration = Duration::from_secs(6);
/// How long the whole may take, beside an allowance for each cell of a start or zone rule.
const TOTAL: Duration = Duration::from_secs(60);
const PER_CELL: Duration = Duration::from_micros(5);
const TICK: Duration = Duration::from_millis(20);

static AVAILABLE: AtomicBool = AtomicBool::new(false);
static SERVING: AtomicBool = AtomicBool::new(false);

#[derive(Serialize, Deserialize)]
enum Message {
    Print(String),
    Progress(u64, u64),
    Done(Result<Answer>),
}

/// Call this first in `main`. In a child process it does the task and exits; otherwise it allows such children.
pub fn serve_if_asked() {
    if std::env::var_os(CHILD).is_some() {
        std::process::exit(serve().is_none().into());
    }
    AVAILABLE.store(true, Relaxed);
}

pub(crate) fn available() -> bool {
    AVAILABLE.load(Relaxed)
}

/// Shows a line that a script printed.
pub(crate) fn print(line: &str) {
    let line: String = line.chars().take(2000).map(|c| if c.is_control() && c != '\n' { ' ' } else { c }).collect();
    if SERVING.load(Relaxed) {
        send(&Message::Print(line));
    } else {
        writeln!(std::io::stderr(), "{line}").ok();
    }
}

fn cells(task: &Task) -> u64 {
    if let Task::Lay(_, sheet) = task { sheet.width as u64 * sheet.height as u64 } else { 0 }
}

fn serve() -> Option<()> {
    SERVING.store(true, Relaxed);
    std::io::stdout().write_all(GREETING).ok()?;
    let (script, task): (Script, Task) = receive(&mut std::io::stdin().lock())?;
    let has_map = matches!(&task, Task::Lay(_, sheet) if sheet.map.is_some());
    cap_memory(MEMORY + cells(&task) * if has_map { 20 } else { 4 });
    let threads = std::thread::available_parallelism().map_or(1, |threads| threads.get().min(8));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(16 << 20).build().ok()?;
    let progress = std::sync::Arc::new(Progress::default());
    let watched = progress.clone();
    std::thread::spawn(move || {
        // When this fails the parent has gone, and nobody else would ever stop an endless script.
        while (std::thread::sleep(TICK), send(&Message::Progress(watched.get().0, watched.get().1))).1.is_some() {}
        std::process::exit(1);
    });
    send(&Message::Done(pool.install(|| script.run_here(task, &progress))))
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

fn write_frame(to: &mut impl Write, value: &impl Serialize) -> Option<()> {
    let bytes = postcard::to_stdvec(value).ok()?;
    to.write_all(&(bytes.len() as u64).to_le_bytes()).and_then(|()| to.write_all(&bytes)).and_then(|()| to.flush()).ok()
}

fn send(message: &Message) -> Option<()> {
    write_frame(&mut std::io::stdout().lock(), message)
}

fn receive<T: serde::de::DeserializeOwned>(from: &mut impl Read) -> Option<T> {
    let mut len = [0; 8];
    let mut bytes = Vec::new();
    from.read_exact(&mut len).ok()?;
    bytes.try_reserve_exact(u64::from_le_bytes(len) as usize).ok()?;
    from.take(u64::from_le_bytes(len)).read_to_end(&mut bytes).ok()?;
    postcard::from_bytes(&bytes).ok()
}

/// A child that does not outlive its task.
struct Worker(Child);

impl Drop for Worker {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub(crate) fn run(script: &Script, task: Task, progress: &Progress) -> Result<Answer> {
    // This name still works after the program's file has been replaced by a new build.
    let own = std::path::Path::new("/proc/self/exe");
    let mut command = Command::new(if own.exists() { own.into() } else { std::env::current_exe()? });
    command.env(CHILD, "1").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    // Ctrl+C is for the parent to handle.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut worker =
        Worker(command.spawn().map_err(|error| Error::from(error).during("cannot start a script's process"))?);
    let input = worker.0.stdin.take();
    let output = worker.0.stdout.take();
    let (sender, messages) = mpsc::channel();
    std::thread::spawn(move || {
        let mut output = BufReader::new(output?);
        let mut seen = Vec::new();
        while !seen.ends_with(GREETING) && output.read_until(b'\n', &mut seen).ok()? > 0 {}
        while sender.send(receive::<Message>(&mut output)?).is_ok() {}
        Some(())
    });
    let limit = TOTAL + PER_CELL.mul_f64(cells(&task) as f64);
    input.and_then(|mut input| write_frame(&mut input, &(script, task)));
    let started = Instant::now();
    let mut moved = started;
    let mut judged = (started, 0);
    progress.set(0, 0);
    loop {
        match messages.recv_timeout(TICK) {
            Ok(Message::Done(answer)) => return answer,
            Ok(Message::Print(line)) => print(&line),
            Ok(Message::Progress(done, total)) if (done, total) != progress.get() => {
                progress.set(done, total);
                moved = Instant::now();
            }
            Ok(Message::Progress(..)) | Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                let cause = format!("the script ran out of stack, or passed the memory limit of {} MB", MEMORY >> 20);
                return Err(
                    Error::new(cause).cure("look for a string, an array or a chain of closures that keeps growing")
                );
            }
        }
        progress.check()?;
        let (done, total) = progress.get();
        // Once all is done, the time goes on sending a large answer.
        if moved.elapsed() > STALL + if done == total { PER_CELL.mul_f64(total as f64 / 100.0) } else { Duration::ZERO }
        {
            let cause = format!("the script passed the time limit: it got nowhere for {} seconds", STALL.as_secs());
            return Err(Error::new(cause).cure("look for a loop that never ends, or work that can be left out"));
        }
        // What would take too long is refused as soon as its pace shows that.
        if judged.0.elapsed() > STALL / 2 && done > judged.1 {
            let left = judged.0.elapsed().as_secs_f64() * total.saturating_sub(done) as f64 / (done - judged.1) as f64;
            let whole = started.elapsed().as_secs_f64() + left;
            if whole > limit.as_secs_f64() {
                let cause =
                    format!("the script would take about {whole:.0} s, past the time limit of {} s", limit.as_secs());
                return Err(Error::new(cause)
                    .cure("use fewer states, a smaller radius or fewer draws, or simplify its functions"));
            }
            judged = (Instant::now(), done);
        }
    }
}
