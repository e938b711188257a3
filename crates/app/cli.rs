//! The command line: subcommands, the flags that they share, and how values are written.

use cellweave_core::Edges;
use cellweave_scene::{MapSource, Request, Start};
use clap::{Args, Parser, ValueHint};
use std::path::PathBuf;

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
    pub subcommand: Option<Subcommand>,
    #[command(flatten)]
    pub window: Window,
}

#[derive(clap::Subcommand)]
pub enum Subcommand {
    /// Step a world without a window, and write files, pictures or figures
    #[command(after_help = "Examples:
  cellweave run -r life --place acorn@80,50 -n 200 -o out.png
  cellweave run -r forest-fire -n 300 -o fire.gif --stride 2 --stats fire.csv
  cellweave run -r life --edges infinite --place gosper-gun@0,0 -n 1e12 --json")]
    Run(crate::run::Arguments),
    /// Compile a ruleset, and report what it does or what is wrong
    #[command(after_help = "Examples:\n  cellweave check life\n  cellweave check rulesets/mine.rhai --set birth=4")]
    Check(crate::check::Arguments),
    /// Write a short script to start a rule of your own from
    #[command(after_help = "Example:\n  cellweave new mine && cellweave -r mine")]
    New(crate::new::Arguments),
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
  cellweave sweep -r life --vary start.random=0.1,0.3,0.5 --seeds 5..9 -n 500 --part 1/4")]
    Sweep(crate::sweep::Arguments),
    /// Measure this machine, against Golly's bgolly where that is installed
    #[command(after_help = "Examples:\n  cellweave bench\n  cellweave bench scaling plane")]
    Bench(crate::bench::Arguments),
    /// Print a script that makes a shell complete cellweave's flags
    #[command(after_help = "Example:\n  cellweave completions bash > cellweave.bash")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Window {
    /// Where Ctrl+S saves
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub world: World,
}

#[derive(Args)]
pub struct ConfigFlag {
    /// The config, in place of ./config.toml or your own
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "World")]
pub struct World {
    /// A pattern, a board or a saved world; - is standard input
    #[arg(help_heading = "Arguments")]
    pub file: Option<PathBuf>,
    #[command(flatten)]
    config: ConfigFlag,
    /// A built-in config: classroom, climate, europe, europe-niche, organisms or organisms-globe
    #[arg(long, value_name = "NAME", conflicts_with = "config")]
    example: Option<String>,
    /// A name, a .rhai file, or a rule string such as B36/S23
    #[arg(short, long, value_name = "R", visible_alias = "behaviour", alias = "behavior", value_hint = ValueHint::FilePath)]
    ruleset: Option<String>,
    /// The world's width and height in cells
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<(usize, usize)>,
    /// dead, rim, torus, cylinder, klein, globe or infinite
    #[arg(long, value_name = "E", value_parser = edges)]
    edges: Option<Edges>,
    /// The seed of everything random
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// A param, or an organisms.SETTING; repeatable
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    set: Vec<(String, f64)>,
    /// Start from a soup in which each cell is alive with this probability
    #[arg(long, value_name = "P", value_parser = probability, allow_negative_numbers = true)]
    random: Option<f64>,
    /// A built-in pattern or a file, with its top left at a cell, or on a map at 12.5E,42N; repeatable
    #[arg(long, value_name = "PATTERN@X,Y")]
    place: Vec<String>,
    /// Start with this many built-in patterns at random places on land
    #[arg(long, value_name = "N")]
    scatter: Option<u32>,
    /// Start with every cell at max_state
    #[arg(long)]
    fill: bool,
    /// Start with a diagonal line from the top left
    #[arg(long)]
    diagonal: bool,
    /// Turn each state s of the start into max_state - s
    #[arg(long)]
    invert: bool,
    /// A GeoTIFF, ESRI ASCII grid or PNG to run on, or `earth`
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Keep the map's cells whose centres lie in this box
    #[arg(long, value_name = "WEST,SOUTH,EAST,NORTH", value_parser = crop, allow_hyphen_values = true)]
    crop: Option<[f64; 4]>,
    /// The map is water below this value
    #[arg(long, value_name = "V", value_parser = number, allow_negative_numbers = true)]
    sea_level: Option<f64>,
}

impl World {
    pub fn request(self) -> Request {
        let Self { file, example, ruleset, size, edges, seed, random, place, scatter, fill, diagonal, invert, .. } =
            self;
        Request {
            config: self.config.config,
            example,
            ruleset,
            size,
            edges,
            seed,
            set: self.set.into_iter().collect(),
            start: Start { file, random, place, scatter, cells: Vec::new(), fill, diagonal, invert },
            map: MapSource { file: self.map, crop: self.crop, sea_level: self.sea_level },
        }
    }
}

/// How long to step, and with what.
#[derive(Args)]
pub struct Span {
    /// How many generations to step, as 1000, 1e12 or 2^40 [default: 0, or 1e6 with --until-stable]
    #[arg(short = 'n', long, value_name = "N", value_parser = generations, allow_negative_numbers = true)]
    generations: Option<u64>,
    /// Stop when the board dies or repeats, and report the period and when it began
    #[arg(long)]
    pub until_stable: bool,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// How much memory the infinite plane may take, in megabytes
    #[arg(long, value_name = "MB", default_value_t = 2048, value_parser = clap::value_parser!(u32).range(1..))]
    memory: u32,
}

impl Span {
    pub fn generations(&self) -> u64 {
        self.generations.unwrap_or(if self.until_stable { 1_000_000 } else { 0 })
    }

    pub fn threads(&self) -> usize {
        self.threads.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from)
    }

    pub fn memory(&self) -> usize {
        (self.memory as usize).saturating_mul(1 << 20)
    }
}

pub type Parsed<T> = Result<T, String>;

pub fn number(text: &str) -> Parsed<f64> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| format!("`{text}` is not a number; write it as 3 or 0.25"))
}

/// A number, or true or false.
pub fn value(text: &str) -> Parsed<f64> {
    text.trim().parse::<bool>().map(f64::from).or_else(|_| number(text))
}

pub fn probability(text: &str) -> Parsed<f64> {
    Some(number(text)?).filter(|p| (0.0..=1.0).contains(p)).ok_or("a probability is from 0 to 1; 35% is 0.35".into())
}

pub fn setting(text: &str) -> Parsed<(String, f64)> {
    let (name, text) = text.split_once('=').ok_or("write NAME=VALUE, as in density=0.6")?;
    Ok((name.trim().into(), value(text)?))
}

pub fn size(text: &str) -> Parsed<(usize, usize)> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    sides.ok_or("write the size as WIDTHxHEIGHT, each at least 1, as in 160x100".into())
}

fn edges(text: &str) -> Parsed<Edges> {
    cellweave_scene::parse_edges(text).map_err(|error| error.to_string())
}

fn crop(text: &str) -> Parsed<[f64; 4]> {
    let numbers = text.split(',').map(number).collect::<Parsed<Vec<f64>>>()?;
    numbers.try_into().map_err(|_| "write four numbers, as in -20,0,40,60".into())
}

fn generations(text: &str) -> Parsed<u64> {
    let text = text.replace('_', "");
    let power = |base: u64, exponent: &str| base.checked_pow(exponent.parse().ok()?);
    let count = || match (text.split_once('^'), text.split_once(['e', 'E'])) {
        (Some((base, exponent)), _) => power(base.parse().ok()?, exponent),
        (_, Some((digits, exponent))) => {
            let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
            let tens = exponent.parse::<u32>().ok()?.checked_sub(fraction.len() as u32)?;
            format!("{whole}{fraction}").parse::<u64>().ok()?.checked_mul(10u64.checked_pow(tens)?)
        }
        _ => text.parse().ok(),
    };
    count().ok_or("write a whole number from 0 to 1.8e19, as in 1000, 1e12 or 2^40".into())
}

#[test]
fn counts_of_generations_are_exact() {
    let read = ["1_000", "1e18", "2.5e3", "2^40", "1.5e0", "-1", "2^64", "1e20"].map(|text| generations(text).ok());
    assert_eq!(read, [Some(1000), Some(10u64.pow(18)), Some(2500), Some(1 << 40), None, None, None, None]);
}
