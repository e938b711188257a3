//! `cellweave bench`: every figure in the manual, measured on this machine.

mod compiled;
mod evolution;
mod golly;
#[cfg(feature = "gpu")]
mod gpu;
mod harness;
mod library;
mod loading;
mod loops;
mod organisms;
mod plane;
mod rules;
mod scaling;
mod search;
mod turns;
#[cfg(feature = "window")]
mod window;

use crate::console::{self, print};
use cellweave_diagnostic::{Note, Result};
use cellweave_engine::Target;
use cellweave_recipe::Assets;
use golly::Golly;
use harness::Bench;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(clap::Args)]
pub struct Arguments {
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
    /// Three rules on the GPU, against its rate of copying memory
    Gpu,
    /// The rate of every built-in ruleset
    Library,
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

pub fn run(Arguments { groups, golly_patterns }: Arguments, assets: Arc<Assets>) -> Result<()> {
    let bench = &Bench::new(assets)?;
    let peer = bench.golly.as_ref().map_or("bgolly is not installed, so there is no race".into(), Golly::name);
    let version = env!("CARGO_PKG_VERSION");
    print(format!("cellweave {version} on {} threads with {}; {peer}", bench.threads, Target::best()))?;
    if cfg!(debug_assertions) {
        console::warn(Note::new("this is a debug build, and far slower than one made with --release"));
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
            #[cfg(feature = "gpu")]
            Group::Gpu => gpu::run(bench)?,
            #[cfg(not(feature = "gpu"))]
            Group::Gpu => print("This build cannot use a GPU")?,
            Group::Library => library::run(bench)?,
            Group::Scaling => scaling::run(bench)?,
            Group::Plane => plane::run(bench, &golly_patterns)?,
            Group::Loading => loading::run(bench)?,
            #[cfg(feature = "window")]
            Group::Window => window::run(bench)?,
            #[cfg(not(feature = "window"))]
            Group::Window => print("This build has no window to measure")?,
            Group::Search => search::run(bench)?,
            Group::Organisms => organisms::run(bench)?,
            Group::Evolution => evolution::run(bench)?,
            Group::All => {}
        }
    }
    Ok(())
}
