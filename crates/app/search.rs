//! `cellweave search`: counts the objects that soups leave behind.

use crate::console::{self, print};
use crate::flags::{ConfigFlag, RulesFlag, Threads};
use crate::part::{Part, part};
use crate::signals;
use cellweave_census::{Census, Find, SOUP, Search, Soups};
use cellweave_diagnostic::{Error, Note, Result, clip};
use cellweave_engine::{Point, Progress};
use cellweave_exchange::ObjectExport;
use cellweave_exchange::params_of;
use cellweave_recipe::values::{count, probability, setting};
use cellweave_recipe::{Assets, Flags, RulesetChoice};
use cellweave_scene::{Scene, object_name};
use serde::Serialize;
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

#[derive(clap::Args)]
pub struct Arguments {
    /// A name, a .rhai or .rule file, or a rule string such as B36/S23
    #[arg(short, long, value_name = "R", value_hint = clap::ValueHint::FilePath)]
    ruleset: Option<String>,
    /// How many soups of 16 x 16 cells to run, in all parts together
    #[arg(long, value_name = "N", value_parser = count, default_value = "1000", allow_negative_numbers = true)]
    soups: u64,
    /// The probability that a cell of a soup is alive
    #[arg(long, value_name = "P", value_parser = probability, default_value_t = Soups::USUAL_DENSITY)]
    random: f64,
    /// The seed of all the soups
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// A param; repeatable
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    set: Vec<(String, f64)>,
    /// Do only every Nth soup, from the Kth on
    #[arg(long, value_name = "K/N", value_parser = part, default_value = "1/1")]
    part: Part,
    #[command(flatten)]
    threads: Threads,
    /// Print the census as one JSON object, with each object's RLE
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    config: ConfigFlag,
    #[command(flatten)]
    rules: RulesFlag,
}

/// Users' programs read these fields, so none may change.
#[derive(Serialize)]
struct Report {
    soups: u64,
    unsettled: u64,
    hopeless: bool,
    random: f64,
    seed: u64,
    params: BTreeMap<String, Value>,
    seconds: f64,
    version: &'static str,
    config: Option<String>,
    objects: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    count: u64,
    kind: &'static str,
    period: u64,
    displacement: Point,
    population: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    apgcode: Option<String>,
    rle: String,
    soup_seed: u64,
}

pub fn run(arguments: Arguments, assets: Arc<Assets>) -> Result<()> {
    let Arguments { ruleset, soups, random, seed, set, part, threads, json, config, rules } = arguments;
    let set = set.into_iter().collect();
    let ruleset = ruleset.map(RulesetChoice::Named);
    let flags = Flags { config: config.choice(), ruleset, rule_folders: rules.rules, seed, set, ..Flags::default() };
    let workspace = console::workspace(assets, &flags)?;
    let description = console::noting(|notes| workspace.describe_with(&flags, None, notes))?;
    let ruleset = console::watch("Preparing", |progress| workspace.load_ruleset(&description, progress))?;
    console::warn_of_traps(&ruleset);
    let seed = description.seed;
    let soups = Soups { seed, density: random, total: soups, first: part.offset, stride: part.stride };
    let search = Search::new(&ruleset.rule, soups).map_err(|error| error.in_file(ruleset.source.label()))?;
    let scene = Scene::empty_plane(ruleset, SOUP, description.style)?;

    signals::catch(|| {});
    let pool = console::pool(threads.count())?;
    let started = Instant::now();
    let progress = Progress::until(signals::interrupted);
    console::watch_with("Searching", &progress, || pool.install(|| search.run(&progress)))?;
    let seconds = started.elapsed().as_secs_f64();
    signals::begin_saving();
    let census = search.census();
    if signals::interrupted() {
        console::note(Note::new(format!("interrupted; this is the census of {} soups", census.soups)));
    }
    if census.is_hopeless {
        console::note(Note::new("none of the first soups settled, so the others are given up too"));
    }
    if !json {
        return print_table(&census, &scene, seconds);
    }
    let report = Report {
        soups: census.soups,
        unsettled: census.unsettled,
        hopeless: census.is_hopeless,
        random,
        seed,
        params: params_of(&scene.ruleset),
        seconds,
        version: env!("CARGO_PKG_VERSION"),
        config: workspace.config.path.as_ref().map(|path| path.display().to_string()),
        objects: census.finds.iter().map(|find| entry(find, &scene)).collect::<Result<_>>()?,
    };
    print(serde_json::to_string(&report).map_err(Error::new)?)
}

fn entry(Find { object, count, seed, .. }: &Find, scene: &Scene) -> Result<Entry> {
    Ok(Entry {
        count: *count,
        kind: object.kind().name(),
        period: object.period,
        displacement: object.displacement,
        population: object.cells.population(),
        apgcode: object.apgcode.clone(),
        rle: ObjectExport::new(object, scene)?.rle(),
        soup_seed: *seed,
    })
}

fn print_table(census: &Census, scene: &Scene, seconds: f64) -> Result<()> {
    let Census { soups, unsettled, finds, .. } = census;
    let total: u64 = finds.iter().map(|find| find.count).sum();
    let kinds = finds.len();
    print(format!("{soups} soups in {seconds:.1} s: {total} objects of {kinds} kinds; {unsettled} soups unsettled"))?;
    if !finds.is_empty() {
        print(format!("{:>9} {:>7} {:>5}  what", "count", "share", "cells"))?;
    }
    for Find { object, count, .. } in finds {
        let share = 100.0 * *count as f64 / total as f64;
        let cells = object.cells.population();
        let code = match &object.apgcode {
            Some(apgcode) => apgcode.clone(),
            None => {
                let rle = ObjectExport::new(object, scene)?.rle();
                clip(&String::from_iter(rle.lines().filter(|line| !line.starts_with(['#', 'x']))))
            }
        };
        let name = object_name(object, &scene.ruleset.rule).unwrap_or_default();
        let line = format!("{count:>9} {share:>6.2}% {cells:>5}  {:<38} {code}  {name}", object.in_words());
        print(line.trim_end())?;
    }
    Ok(())
}
