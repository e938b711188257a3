//! `cellweave bench`: how fast this machine steps.

#[cfg(feature = "gpu")]
mod gpu;
mod rulesets;
pub mod stopwatch;

use crate::console::{self, print};
use cellweave_diagnostic::{Note, Result};
use cellweave_engine::{Progress, Target, World};
use cellweave_recipe::{Assets, Config, Environment, Flags, Library, Workspace};
use std::sync::Arc;

/// One of each kind: bits, bytes, chance, turns, layers, and a large matrix.
const SAMPLE: [&str; 6] = ["life", "lava", "forest-fire", "falling-sand", "gray-scott", "lenia"];

#[derive(clap::Args)]
pub struct Arguments {
    /// What to measure
    #[arg(value_enum, default_value = "rules")]
    groups: Vec<Group>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Group {
    /// Six rulesets of different kinds
    Rules,
    /// Every built-in ruleset
    Library,
    /// Three rulesets on the GPU, against its rate of copying memory
    #[cfg(feature = "gpu")]
    Gpu,
}

pub fn run(Arguments { groups }: Arguments, assets: Arc<Assets>) -> Result<()> {
    // The user's own scripts could stand in for the built-in ones.
    let library = Library { environment: Environment::native(assets), folders: Vec::new(), rule_folders: Vec::new() };
    let workspace = &Workspace { config: Config::default(), library };
    let version = env!("CARGO_PKG_VERSION");
    print(format!("cellweave {version} on {} threads with {}", rayon::current_num_threads(), Target::best()))?;
    if cfg!(debug_assertions) {
        console::warn(Note::new("this is a debug build, and far slower than one made with --release"));
    }
    for group in groups {
        print("")?;
        match group {
            Group::Rules => rulesets::run(workspace, SAMPLE.map(String::from))?,
            Group::Library => rulesets::run(workspace, workspace.library.names())?,
            #[cfg(feature = "gpu")]
            Group::Gpu => gpu::run(workspace)?,
        }
    }
    Ok(())
}

fn world_of(workspace: &Workspace, flags: &Flags) -> Result<World> {
    let description = workspace.describe(flags, &mut Vec::new())?;
    Ok(workspace.build(&description, &Progress::default(), &mut Vec::new())?.world)
}
