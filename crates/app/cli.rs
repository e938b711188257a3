//! The subcommands, and the way to each.

use crate::flags::ConfigFlag;
use crate::probability::join;
use crate::{bench, check, console, list, new, run, search, sweep, window};
use cellweave_diagnostic::{Cure, Error, Result};
use cellweave_recipe::Assets;
use clap::{CommandFactory, Parser};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Parser)]
#[command(name = "cellweave", version, args_conflicts_with_subcommands = true, max_term_width = 110)]
#[command(about = "A multi-state cellular automaton engine. With no subcommand it opens the window.")]
#[command(after_help = "Examples:
  cellweave                          the window; F1 lists its keys
  cellweave -r wireworld             a built-in ruleset
  cellweave -r B36/S23 --random 0.3  a rule string, on a soup
  cellweave --example europe         a built-in example
  cellweave pattern.rle              a file from Golly or a forum")]
pub struct Cli {
    #[command(subcommand)]
    subcommand: Option<Subcommand>,
    #[command(flatten)]
    window: window::Arguments,
}

#[derive(clap::Subcommand)]
enum Subcommand {
    /// Step a world without a window, and write files, pictures or figures
    #[command(after_help = "Examples:
  cellweave run -r life --place acorn@80,50 -n 200 -o out.png
  cellweave run -r forest-fire -n 300 -o fire.gif --stride 2 --stats fire.csv
  cellweave run -r life --edges infinite --place gosper-gun@0,0 -n 1e12 --json")]
    Run(run::Arguments),
    /// Compile a ruleset, and report what it does or what is wrong
    #[command(after_help = "Examples:\n  cellweave check life\n  cellweave check rulesets/mine.rhai --set birth=4")]
    Check(check::Arguments),
    /// Write a short script to start a rule of your own from
    #[command(after_help = "Example:\n  cellweave new mine && cellweave -r mine")]
    New(new::Arguments),
    /// List the rulesets
    #[command(after_help = "Example:\n  cellweave rulesets")]
    Rulesets(ConfigFlag),
    /// List the built-in patterns, or draw one
    #[command(after_help = "Examples:\n  cellweave patterns\n  cellweave patterns glider")]
    Patterns {
        /// The pattern to draw
        name: Option<String>,
    },
    /// Run ranges of params times seeds on all cores, and write a CSV row for each run
    #[command(after_help = "Examples:
  cellweave sweep -r percolation --vary density=0.5..0.7:0.02 --seeds 20 --until-stable -o runs.csv
  cellweave sweep -r life --vary start.random=0.1,0.3,0.5 --seeds 5..9 -n 500 --part 1/4
  cellweave sweep --example wildfire --seeds 100 -n 300 -o runs.csv --probability 2=burnt.tif")]
    Sweep(sweep::Arguments),
    /// Join the probability maps of a sweep's parts
    #[command(after_help = "Example:\n  cellweave join part-1.tif part-2.tif -o burnt.tif")]
    Join(join::Arguments),
    /// Run soups until they settle, and count the still lifes, oscillators and spaceships that they leave
    #[command(after_help = "Examples:
  cellweave search -r life --soups 3000
  cellweave search -r rulesets/mine.rhai --soups 1e5 --part 1/4 --json")]
    Search(search::Arguments),
    /// Measure how fast this machine steps
    #[command(after_help = "Examples:\n  cellweave bench\n  cellweave bench library")]
    Bench(bench::Arguments),
    /// Print a script that makes a shell complete cellweave's flags
    #[command(after_help = "Example:\n  cellweave completions bash > cellweave.bash")]
    Completions { shell: clap_complete::Shell },
    /// Write the man pages into a folder
    #[command(after_help = "Example:\n  cellweave man ~/.local/share/man/man1")]
    Man { folder: PathBuf },
}

impl Cli {
    pub fn dispatch(self, assets: Arc<Assets>) -> Result<()> {
        match self.subcommand {
            None => {
                refuse_misspelt_subcommand(&self.window)?;
                window::run(self.window, assets)
            }
            Some(Subcommand::Run(arguments)) => run::run(arguments, assets),
            Some(Subcommand::Check(arguments)) => check::run(arguments, assets),
            Some(Subcommand::New(arguments)) => new::run(arguments, assets),
            Some(Subcommand::Rulesets(config)) => list::rulesets(config, assets),
            Some(Subcommand::Patterns { name }) => list::patterns(name),
            Some(Subcommand::Sweep(arguments)) => sweep::run(arguments, assets),
            Some(Subcommand::Join(arguments)) => join::run(arguments),
            Some(Subcommand::Search(arguments)) => search::run(arguments, assets),
            Some(Subcommand::Bench(arguments)) => bench::run(arguments, assets),
            Some(Subcommand::Completions { shell }) => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "cellweave", &mut script);
                console::print(String::from_utf8_lossy(&script).trim_end())
            }
            Some(Subcommand::Man { folder }) => std::fs::create_dir_all(&folder)
                .and_then(|()| clap_mangen::generate_to(Self::command(), &folder))
                .map_err(|error| Error::from(error).in_file(folder.display())),
        }
    }
}

/// Any word that is no subcommand is taken for a file to open.
fn refuse_misspelt_subcommand(arguments: &window::Arguments) -> Result<()> {
    let missing_file = arguments.world.file.as_ref().filter(|path| !path.exists() && *path != "-");
    let Some(word) = missing_file.and_then(|path| path.to_str()) else { return Ok(()) };
    match Cure::nearest(word, Cli::command().get_subcommands().map(clap::Command::get_name)) {
        Some(nearest) => Err(Error::new(format!("there is no file or subcommand `{word}`")).cure(nearest)),
        None => Ok(()),
    }
}
