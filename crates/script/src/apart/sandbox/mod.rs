//! Runs a script in a child process, with caps on its time and memory.
//!
//! Rhai's own limits leave holes: native functions that never return, and values that exhaust memory or the stack
//! within few operations. So the program starts itself again, and the child may die of whatever the script does.

mod allocator;
mod child;
mod protocol;

use super::message::{Message, TICK, out_of_memory};
use super::watchdog::Watchdog;
use crate::runner::Scripts;
use crate::script::{self, Script};
use crate::task::{Answer, Task};
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::{Progress, TakeRows};
use protocol::GREETING;
use std::io::{self, BufRead, BufReader};
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

/// Set in the child's environment.
const CHILD: &str = "CELLWEAVE_SCRIPT_CHILD";

/// The child then has a console of its own, which is never shown.
#[cfg(windows)]
const CREATE_NO_WINDOW: u32 = 0x0800_0000;

/// A child that says nothing for so long is not running at all.
const SILENCE: Duration = Duration::from_secs(300);

/// Makes the command that starts a child.
static LAUNCHER: OnceLock<Box<dyn Fn() -> io::Result<Command> + Send + Sync>> = OnceLock::new();

/// Call this first in `main`. In a child process it does the task and exits; otherwise it allows such children.
pub fn serve_if_asked() {
    serve_or_launch_with(|| {
        // Linux's name still works after the program's file has been replaced by a new build.
        let own = if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { std::env::current_exe()? };
        Ok(Command::new(own))
    });
}

/// The same for a library in another's program, with a command that comes to this call again.
pub fn serve_or_launch_with(launcher: impl Fn() -> io::Result<Command> + Send + Sync + 'static) {
    if std::env::var_os(CHILD).is_some() {
        std::process::exit(if child::serve().is_ok() { 0 } else { 1 });
    }
    LAUNCHER.get_or_init(|| Box::new(launcher));
}

impl Scripts {
    /// Each task in a child process, if the program has called [`serve_if_asked`].
    pub fn sandboxed() -> Self {
        if LAUNCHER.get().is_some() { Self(Arc::new(run)) } else { Self::in_process() }
    }
}

/// A child that does not outlive its task.
struct Process(Child);

impl Process {
    fn start() -> io::Result<Self> {
        let launcher = LAUNCHER.get().expect("the sandbox is available");
        let mut command = launcher()?;
        command.env(CHILD, "1").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        // Ctrl+C is for the parent to handle.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
        command.spawn().map(Self)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

fn run(script: &Script, task: Task, progress: &Progress, take: TakeRows) -> Result<Answer> {
    let mut process = Process::start().map_err(|error| Error::from(error).during("cannot start a script's process"))?;
    let mut input = process.0.stdin.take().expect("it is piped");
    let output = process.0.stdout.take().expect("it is piped");
    // With no room in the channel, rows that come faster than they are taken wait in the child.
    let (sender, messages) = mpsc::sync_channel(0);
    let relaying = std::thread::Builder::new().spawn(move || relay(output, &sender));
    relaying.map_err(|error| Error::from(error).during("cannot start a thread for a script"))?;
    // If the child has died already, that shows below.
    protocol::send(&mut input, &(script, &task)).ok();
    let mut watchdog = Watchdog::new(&task);
    let mut silent_for = Duration::ZERO;
    progress.set(0, 0);
    loop {
        match messages.recv_timeout(TICK) {
            Ok(Message::Done(answer)) => return answer,
            Ok(Message::Print(line)) => {
                script::print(&line);
                progress.print(line);
            }
            Ok(Message::Rows(rows)) => take(rows),
            Ok(Message::Progress(sighting)) => {
                progress.set(sighting.done, sighting.total);
                watchdog.see(sighting)?;
                silent_for = Duration::ZERO;
            }
            Err(RecvTimeoutError::Timeout) if silent_for >= SILENCE => return Err(silence()),
            Err(RecvTimeoutError::Timeout) => silent_for += TICK,
            Err(RecvTimeoutError::Disconnected) => {
                // A batch system signals the child too, and that is no fault of the script's.
                progress.check()?;
                return Err(cause_of_death(process.0.wait()?));
            }
        }
        progress.check()?;
    }
}

fn silence() -> Error {
    let error = Error::new(format!("the script's process has said nothing for {} seconds", SILENCE.as_secs()));
    error.cure("see whether it has been stopped; a plugin's `main` must call `App::run` before it waits")
}

/// Rust aborts where an allocation fails or the stack overflows.
fn cause_of_death(status: ExitStatus) -> Error {
    #[cfg(unix)]
    let (has_aborted, is_killed) = {
        const ABORT_OR_BAD_ADDRESS: [i32; 2] = [6, 11];
        let signal = std::os::unix::process::ExitStatusExt::signal(&status);
        (signal.is_some_and(|signal| ABORT_OR_BAD_ADDRESS.contains(&signal)), signal.is_some())
    };
    // Windows gives an exception's code, whose highest bit is set.
    #[cfg(not(unix))]
    let (has_aborted, is_killed) = (status.code().is_some_and(i32::is_negative), false);
    if has_aborted {
        out_of_memory(child::MEMORY)
    } else if is_killed {
        Error::new(format!("the script's process was ended from outside ({status})"))
            .cure("run it again; the system does this when the machine is out of memory")
    } else {
        Error::internal(format!("the script's process ended with no answer ({status})"))
    }
}

/// Passes on the child's messages, until either end has gone.
fn relay(output: ChildStdout, sender: &SyncSender<Message>) {
    let mut output = BufReader::new(output);
    let mut seen = Vec::new();
    while !seen.ends_with(GREETING) {
        if output.read_until(b'\n', &mut seen).unwrap_or(0) == 0 {
            return;
        }
    }
    while let Ok(message) = protocol::receive(&mut output) {
        if sender.send(message).is_err() {
            return;
        }
    }
}
