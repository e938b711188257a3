//! The flags that several subcommands share.

use crate::console;
use cellweave_diagnostic::{Note, Result};
use cellweave_engine::Update;
use cellweave_engine::{DEFAULT_MEMORY, Edges, KernelName, Size, memory};
use cellweave_formats::raster::Crop;
use cellweave_recipe::values::update;
use cellweave_recipe::values::{count, crop, edges, layer, number, probability, setting, size};
use cellweave_recipe::{Assets, ConfigChoice, Flags, Library, MapSource, RasterSource, RulesetChoice, Start};
use cellweave_scene::Scene;
use clap::{Args, ValueHint};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Args)]
pub struct ConfigFlag {
    /// The config, in place of ./config.toml or your own
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Read no config
    #[arg(long, conflicts_with = "config")]
    no_config: bool,
}

impl ConfigFlag {
    pub fn choice(self) -> ConfigChoice {
        let unnamed = if self.no_config { ConfigChoice::None } else { ConfigChoice::Nearest };
        self.config.map_or(unnamed, ConfigChoice::File)
    }

    /// The rulesets that this config sees.
    pub fn library(self, assets: Arc<Assets>) -> Result<Library> {
        Ok(console::workspace(assets, &Flags { config: self.choice(), ..Flags::default() })?.library)
    }
}

#[derive(Args)]
pub struct RulesFlag {
    /// A folder of Golly's .rule files, for the rules that patterns name; repeatable
    #[arg(long, value_name = "FOLDER", value_hint = ValueHint::DirPath)]
    pub rules: Vec<PathBuf>,
}

#[derive(Args)]
#[command(next_help_heading = "World")]
pub struct WorldFlags {
    /// A pattern, a board, a raster of states, a saved world or a link; - is standard input
    #[arg(help_heading = "Arguments")]
    pub file: Option<PathBuf>,
    #[command(flatten)]
    config: ConfigFlag,
    /// A built-in config: classroom, climate, europe, europe-niche, organisms, organisms-globe or wildfire
    #[arg(long, value_name = "NAME", conflicts_with_all = ["config", "no_config"])]
    example: Option<String>,
    /// A name, a .rhai or .rule file, or a rule string such as B36/S23
    #[arg(short, long, value_name = "R", visible_alias = "behaviour", alias = "behavior", value_hint = ValueHint::FilePath)]
    ruleset: Option<String>,
    #[command(flatten)]
    rules: RulesFlag,
    /// The world's width and height in cells
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<Size>,
    /// dead, rim, torus, cylinder, klein, globe, mirror or infinite
    #[arg(long, value_name = "E", value_parser = edges)]
    edges: Option<Edges>,
    /// The seed of everything random
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Whether cells change all at once or take turns: all, random or shuffled [default: the ruleset's]
    #[arg(long, value_name = "U", value_parser = update)]
    update: Option<Update>,
    /// One of the ruleset's presets, which gives its params values; --set beats it
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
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
    /// A GeoTIFF, ESRI ASCII grid, .npy or PNG to run on, or `earth`; FILE@2 is its second band
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Keep the cells of the map and of other rasters whose centres lie in this box
    #[arg(long, value_name = "WEST,SOUTH,EAST,NORTH", value_parser = crop, allow_hyphen_values = true)]
    crop: Option<Crop>,
    /// The map is water below this value
    #[arg(long, value_name = "V", value_parser = number, allow_negative_numbers = true)]
    sea_level: Option<f64>,
    /// A layer's first values, from a raster, a .npy or a CSV board; FILE@2 is its second band; repeatable
    #[arg(long, value_name = "NAME=FILE", value_parser = layer)]
    layer: Vec<(String, PathBuf)>,
    /// The layer that is drawn, and that pictures, rasters, .csv and .npy hold; or `cells`
    #[arg(long, value_name = "NAME")]
    show: Option<String>,
    /// Draw a layer of floats as a smooth field, and not as squares
    #[arg(long)]
    smooth: bool,
}

impl From<WorldFlags> for Flags {
    fn from(flags: WorldFlags) -> Self {
        let WorldFlags { file, random, place, scatter, fill, diagonal, invert, .. } = flags;
        Self {
            config: flags.example.map_or(flags.config.choice(), ConfigChoice::Example),
            ruleset: flags.ruleset.map(RulesetChoice::Named),
            rule_folders: flags.rules.rules,
            size: flags.size,
            edges: flags.edges,
            seed: flags.seed,
            update: flags.update,
            preset: flags.preset,
            set: flags.set.into_iter().collect(),
            start: Start { file, random, place, scatter, fill, diagonal, invert, ..Start::default() },
            map: MapSource { raster: flags.map.map(RasterSource::named), crop: flags.crop, sea_level: flags.sea_level },
            layers: flags.layer.into_iter().map(|(name, path)| (name, RasterSource::named(path))).collect(),
            show: flags.show,
            smooth: flags.smooth,
            ..Self::default()
        }
    }
}

#[derive(Args)]
pub struct KernelFlag {
    /// Step with gpu; or force bits, lanes, tiles, hashlife, or the plain reference
    #[arg(long, value_name = "NAME")]
    kernel: Option<String>,
}

impl KernelFlag {
    pub fn with(self, world: WorldFlags) -> Result<Flags> {
        Ok(Flags { kernel: self.kernel.as_deref().map(KernelName::parse).transpose()?, ..world.into() })
    }
}

#[derive(Args)]
pub struct Threads {
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    pub fn count(&self) -> usize {
        self.threads.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from)
    }
}

/// How long to step, and with what.
#[derive(Args)]
pub struct Span {
    /// How many generations to step, as 1000, 1e12 or 2^40 [default: 1e6 with --until-stable, and else 0 for `run`]
    #[arg(short = 'n', long, value_name = "N", value_parser = count, allow_negative_numbers = true)]
    generations: Option<u64>,
    /// Stop when the board dies or repeats, and report the period and when it began
    #[arg(long)]
    pub until_stable: bool,
    #[command(flatten)]
    threads: Threads,
    /// How much memory the infinite plane may take, in megabytes [default: 2048, or a third of what there is]
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u32).range(1..))]
    memory: Option<u32>,
    #[arg(skip = 1usize)]
    pub runs_at_once: usize,
}

impl Span {
    pub fn generations(&self) -> u64 {
        self.generations.unwrap_or(if self.until_stable { 1_000_000 } else { 0 })
    }

    pub fn is_given(&self) -> bool {
        self.generations.is_some() || self.until_stable
    }

    pub fn threads(&self) -> usize {
        self.threads.count()
    }

    /// For each of the runs that go on at once.
    pub fn memory(&self) -> usize {
        let affordable = || memory::budget(DEFAULT_MEMORY.saturating_mul(self.runs_at_once)) / self.runs_at_once;
        self.memory.map_or_else(affordable, |megabytes| (megabytes as usize).saturating_mul(1 << 20))
    }

    /// Refuses what can be known not to work, and names a flag that does nothing for this scene.
    pub fn check(&self, scene: &Scene) -> Result<()> {
        if self.memory.is_some() && scene.world.edges() != Edges::Infinite {
            console::note(Note::new("--memory has no effect, since the edges are not infinite"));
        }
        scene.world.generation_after(self.generations()).map(drop)
    }
}
