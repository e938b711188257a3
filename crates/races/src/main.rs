//! The races behind the figures in docs/performance.md: `cargo run --release -p cellweave-races -- GROUP`.

mod compiled;
mod evolution;
mod golly;
mod harness;
mod loading;
mod loops;
mod organisms;
mod plane;
mod rules;
mod scaling;
mod search;
mod turns;
mod window;

use cellweave_diagnostic::Result;
use cellweave_engine::Target;
use clap::Parser;
use golly::Golly;
use harness::{Bench, print};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(Parser)]
struct Arguments {
    /// What to measure
    #[arg(value_enum, default_value = "rules")]
    groups: Vec<Group>,
    /// Golly's own folder of patterns, for the HashLife races
    #[arg(long, value_name = "FOLDER", default_value = "/usr/share/golly/Patterns")]
    golly_patterns: PathBuf,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Group {
    /// Soups under six rules, against bgolly
    Rules,
    /// Rules that Golly does not have, against a plain loop
    Loops,
    /// Rules against a vectorised loop for each
    Compiled,
    /// Some of those loops on vectors of 128 bits, as peers for the page
    Narrow,
    /// Cells that take turns, against a loop for each; and questions about the whole board
    Turns,
    /// Threads, large and small worlds, empty space and memory
    Scaling,
    /// The infinite plane, against bgolly's QuickLife and HashLife
    Plane,
    /// Loading scripts, files and maps
    Loading,
    /// Frames, strokes and speed in the window, without a display
    Window,
    /// Soups that a search takes apart
    Search,
    /// Turns of many organisms
    Organisms,
    /// The experiment on evolution and learning
    Evolution,
    /// All of these
    All,
}

fn main() -> ExitCode {
    cellweave_script::serve_if_asked();
    // To watch the memory of a whole run, the harness starts this program again.
    if std::env::args().nth(1).is_some_and(|word| word == "run") {
        return cellweave::App::new().run();
    }
    race(Arguments::parse()).map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn race(Arguments { groups, golly_patterns }: Arguments) -> Result<()> {
    let bench = &Bench::new()?;
    let peer = bench.golly.as_ref().map_or("bgolly is not installed, so there is no race".into(), Golly::name);
    let version = env!("CARGO_PKG_VERSION");
    print(format!("cellweave {version} on {} threads with {}; {peer}", bench.threads, Target::best()))?;
    if cfg!(debug_assertions) {
        print("This is a debug build, and far slower than one made with --release")?;
    }
    for &group in <Group as clap::ValueEnum>::value_variants() {
        if group == Group::All || !(groups.contains(&group) || groups.contains(&Group::All)) {
            continue;
        }
        print("")?;
        match group {
            Group::Rules => rules::run(bench)?,
            Group::Loops => loops::run(bench)?,
            Group::Compiled => compiled::run(bench)?,
            Group::Narrow => compiled::run_narrow(bench)?,
            Group::Turns => turns::run(bench)?,
            Group::Scaling => scaling::run(bench)?,
            Group::Plane => plane::run(bench, &golly_patterns)?,
            Group::Loading => loading::run(bench)?,
            Group::Window => window::run(bench)?,
            Group::Search => search::run(bench)?,
            Group::Organisms => organisms::run(bench)?,
            Group::Evolution => evolution::run(bench)?,
            Group::All => {}
        }
    }
    Ok(())
}
