//! `cellweave sweep`: many runs, one CSV row for each.

use crate::cli::{self, Parsed, Span};
use crate::console::{self, Out};
use crate::run::advance;
use crate::table::{Row, Table};
use cellweave_core::Error;
use cellweave_core::internal::{Progress, Result};
use cellweave_scene::{Assets, AtomicFile, Scene, Workspace};
use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, mpsc};

const MAX_VALUES: usize = 1_000_000;
const MAX_RUNS: u64 = 1_000_000_000;
const SOUP: &str = "start.random";
const SEA_LEVEL: &str = "map.sea_level";

#[derive(clap::Args)]
pub struct Arguments {
    /// A param, an organisms.SETTING, start.random or map.sea_level, with values as 1,2,5 or LOW..HIGH:STEP; repeatable
    #[arg(long, value_name = "NAME=VALUES", value_parser = axis)]
    vary: Vec<(String, Vec<f64>)>,
    /// How many seeds, counted from --seed; or which, as FIRST..LAST
    #[arg(long, value_name = "N", value_parser = seeds, default_value = "1")]
    seeds: Seeds,
    /// Do only every Nth run, from the Kth on
    #[arg(long, value_name = "K/N", value_parser = part, default_value = "1/1")]
    part: (u64, u64),
    /// The CSV file [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    span: Span,
    #[command(flatten)]
    world: cli::World,
}

#[derive(Clone, Copy)]
struct Seeds {
    first: Option<u64>,
    count: u64,
}

fn seeds(text: &str) -> Parsed<Seeds> {
    let read = || match text.split_once("..") {
        Some((first, last)) => {
            let first: u64 = first.parse().ok()?;
            Some(Seeds { first: Some(first), count: last.parse::<u64>().ok()?.checked_sub(first)?.checked_add(1)? })
        }
        None => Some(Seeds { first: None, count: text.parse().ok().filter(|&count| count > 0)? }),
    };
    read().ok_or("write a count such as 20, or a range such as 101..120".into())
}

fn part(text: &str) -> Parsed<(u64, u64)> {
    let part = text.split_once('/').and_then(|(k, n)| k.parse().ok().zip(n.parse().ok()));
    part.filter(|&(k, n)| (1..=n).contains(&k)).ok_or("write K/N with K from 1 to N, as in 2/8".into())
}

fn axis(text: &str) -> Parsed<(String, Vec<f64>)> {
    let (name, values) = text.split_once('=').ok_or("write NAME=1,2,5 or NAME=0.5..0.7:0.02")?;
    let Some((low, rest)) = values.split_once("..") else {
        return Ok((name.into(), values.split(',').map(cli::value).collect::<Parsed<_>>()?));
    };
    let (high, step) = rest.split_once(':').unwrap_or((rest, "1"));
    let low = cli::number(low)?;
    let high = cli::number(high)?;
    let step = cli::number(step)?;
    if step <= 0.0 || high < low || (!rest.contains(':') && (low.fract(), high.fract()) != (0.0, 0.0)) {
        return Err("write LOW..HIGH:STEP, going upwards, as in 0.5..0.7:0.02".into());
    }
    let steps = ((high - low) / step + 1e-9) as usize;
    if steps >= MAX_VALUES {
        return Err(format!("that is more than {MAX_VALUES} values; take a larger step"));
    }
    // Rounded, so that 0.1 + 0.2 is the 0.3 that `--set` would give.
    let places = (9.0 - step.log10().floor()).clamp(0.0, 300.0) as usize;
    let values = (0..=steps).map(|i| cli::number(&format!("{:.places$}", low + step * i as f64)));
    Ok((name.into(), values.collect::<Parsed<_>>()?))
}

struct Sweep {
    base: Workspace,
    axes: Vec<(String, Vec<f64>)>,
    span: Span,
    first_seed: u64,
    seeds: u64,
    /// The most states that any run has, so that all rows have the same columns.
    states: usize,
}

pub fn run(
    Arguments { vary, seeds, part: (part, parts), output, span, world }: Arguments,
    assets: Arc<Assets>,
) -> Result<()> {
    let total = vary.iter().try_fold(seeds.count, |total, axis| total.checked_mul(axis.1.len() as u64));
    let Some(total) = total.filter(|&total| total <= MAX_RUNS) else {
        return Err(Error::new(format!("that is more than {MAX_RUNS} runs")).cure("take fewer values or seeds"));
    };
    let base = console::workspace(assets, world.request())?;
    let mut sweep = Sweep { base, axes: vary, span, first_seed: 0, seeds: seeds.count, states: 0 };
    let header = sweep.survey(seeds.first)?;
    console::catch_interrupt();
    let mut file = output.as_deref().filter(|path| *path != "-").map(AtomicFile::create).transpose()?;
    let label = file.as_ref().map_or("standard output".into(), |file| file.path().display().to_string());
    let out: &mut dyn Write = if let Some(file) = &mut file { file } else { &mut Out };
    let mut table = Table::new(out, label);
    table.begin(&header)?;
    let count = total.saturating_sub(part - 1).div_ceil(parts);
    let done = console::watch("Sweeping", |progress| {
        sweep.each(count, &|i| part - 1 + i * parts, &mut |done, row| {
            progress.set(done, count);
            table.add(&row).and_then(|()| table.flush())
        })
    })?;
    table.finish()?;
    file.map_or(Ok(()), AtomicFile::commit)?;
    if console::interrupted() {
        console::note(format!("interrupted; the first {done} of {count} runs are written"));
    }
    Ok(())
}

impl Sweep {
    /// Tries the lowest and the highest value of each axis, to find faults before the runs. Returns a row for its header.
    fn survey(&mut self, first_seed: Option<u64>) -> Result<Row> {
        for (i, (name, values)) in self.axes.iter().enumerate() {
            if self.axes[..i].iter().any(|axis| axis.0 == *name) || self.base.request.set.contains_key(name) {
                return Err(Error::new(format!("`{name}` is given twice")).cure("give all its values in one --vary"));
            }
            if name == SOUP && values.iter().any(|value| !(0.0..=1.0).contains(value)) {
                return Err(Error::new(format!("{SOUP} is a probability")).cure("choose from 0 to 1"));
            }
        }
        let first = self.workspace(self.axes.iter().map(|axis| axis.1[0]), None);
        let scene = console::noting(|notices| console::watch("Preparing", |progress| first.scene(progress, notices)))?;
        self.first_seed = first_seed.unwrap_or(scene.world.seed());
        self.states = scene.entry.rule.states();
        for (name, values) in &self.axes {
            let integer = scene.entry.params.iter().any(|param| param.name == *name && param.integer);
            if let Some(value) = values.iter().find(|value| integer && value.fract() != 0.0) {
                return Err(Error::new(format!("param `{name}` is an integer, so it cannot be {value}"))
                    .cure("choose whole numbers, or write its default with a decimal point"));
            }
        }
        for corner in (0..1u32 << self.axes.len().min(6)).filter(|_| !self.axes.is_empty()) {
            let ends = self.axes.iter().enumerate().map(|(i, axis)| {
                axis.1.iter().copied().fold(axis.1[0], if corner >> (i % 6) & 1 == 0 { f64::min } else { f64::max })
            });
            let scene = self.workspace(ends, None).scene(&Progress::default(), &mut Vec::new())?;
            self.states = self.states.max(scene.entry.rule.states());
        }
        Ok(self.row(0, &first, &scene, None))
    }

    fn workspace(&self, values: impl Iterator<Item = f64>, seed: Option<u64>) -> Workspace {
        let mut workspace = self.base.clone();
        let request = &mut workspace.request;
        request.seed = seed.or(request.seed);
        for ((name, _), value) in self.axes.iter().zip(values) {
            match &name[..] {
                SOUP if request.start.replaces_own() => request.start.random = Some(value),
                SOUP => workspace.config.start.random = Some(value),
                SEA_LEVEL => request.map.sea_level = Some(value),
                _ => _ = request.set.insert(name.clone(), value),
            }
        }
        workspace
    }

    /// Does `count` runs on all threads and hands over their rows in order. Returns how many were handed over.
    fn each(
        &self,
        count: u64,
        number: &(dyn Fn(u64) -> u64 + Sync),
        take: &mut dyn FnMut(u64, Row) -> Result<()>,
    ) -> Result<u64> {
        let next = &AtomicU64::new(0);
        let (sender, rows) = mpsc::sync_channel(1024);
        let workers = self.span.threads().min(count.max(1) as usize);
        std::thread::scope(|scope| {
            for _ in 0..workers {
                let pool = console::pool(self.span.threads() / workers)?;
                let sender = sender.clone();
                let mine = std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(move |&i| i < count);
                let rows = mine.map(move |i| (i, self.one(number(i)))).take_while(|_| !console::interrupted());
                scope.spawn(move || pool.install(|| rows.map(|row| sender.send(row).ok()).collect::<Option<()>>()));
            }
            drop(sender);
            let mut early = BTreeMap::new();
            let mut done = 0;
            for (i, row) in rows.into_iter().take_while(|_| !Out::is_closed()) {
                early.insert(i, row);
                while let Some(row) = early.remove(&done) {
                    done += 1;
                    take(done, row?)?;
                }
            }
            Ok(done)
        })
    }

    /// The seed varies fastest, then the last axis.
    fn one(&self, number: u64) -> Result<Row> {
        let mut rest = number / self.seeds;
        let mut values = Vec::new();
        for (_, axis) in self.axes.iter().rev() {
            values.push(axis[(rest % axis.len() as u64) as usize]);
            rest /= axis.len() as u64;
        }
        let workspace =
            self.workspace(values.into_iter().rev(), Some(self.first_seed.wrapping_add(number % self.seeds)));
        let progress = Progress::default();
        let blame = |error: Error| error.during(format!("in run {}", number + 1));
        let mut scene = workspace.scene(&progress, &mut Vec::new()).map_err(blame)?;
        let (stable, _) = advance(&mut scene, &self.span, u64::MAX, &progress, |_, _| Ok(())).map_err(blame)?;
        Ok(self.row(number, &workspace, &scene, stable))
    }

    fn row(&self, number: u64, workspace: &Workspace, scene: &Scene, stable: Option<cellweave_scene::Stable>) -> Row {
        let mut row = Row::default();
        let (start, _) = workspace.start();
        let map = workspace.map_source();
        let path = |path: &Option<PathBuf>| path.as_ref().map(|path| path.display().to_string()).unwrap_or_default();
        row.number("run", number + 1);
        row.text("ruleset", &scene.entry.source.name);
        row.number("seed", scene.world.seed());
        let mut rest = Row::default();
        rest.number("width", scene.size.0);
        rest.number("height", scene.size.1);
        rest.text("edges", scene.world.edges().name());
        rest.text("start.file", &path(&start.file));
        rest.maybe(SOUP, start.random);
        rest.text("start.place", &start.place.join(" "));
        rest.maybe("start.scatter", start.scatter);
        let simple = [
            (start.fill, "fill"),
            (start.diagonal, "diagonal"),
            (!start.cells.is_empty(), "cells"),
            (start.invert, "invert"),
        ];
        rest.text("start.other", &simple.iter().filter(|one| one.0).map(|one| one.1).collect::<Vec<_>>().join(" "));
        if let Some(on) = &scene.world.ground().map {
            rest.text("map.file", &path(&map.file));
            for (i, side) in ["map.west", "map.south", "map.east", "map.north"].into_iter().enumerate() {
                rest.maybe(side, map.crop.map(|crop| crop[i]));
            }
            rest.maybe(SEA_LEVEL, on.sea_level);
        }
        scene.colony.iter().for_each(|colony| rest.fields("setting.organisms", &colony.record().settings));
        rest.number("max_generations", self.span.generations());
        rest.append(Row::counts(scene, self.states));
        if self.span.until_stable {
            rest.number("stable", stable.is_some());
            rest.maybe("died", stable.map(|stable| stable.died));
            rest.maybe("period", stable.map(|stable| stable.period));
            rest.maybe("since", stable.map(|stable| stable.since));
            rest.maybe("dx", stable.map(|stable| stable.displacement.0));
            rest.maybe("dy", stable.map(|stable| stable.displacement.1));
        }
        for param in &scene.entry.params {
            let prefix = if row.has(&param.name) || rest.has(&param.name) { "param." } else { "" };
            row.number(format!("{prefix}{}", param.name), param.value);
        }
        row.append(rest);
        row
    }
}

#[test]
fn a_range_gives_the_numbers_that_one_would_type() {
    assert_eq!(axis("p=0.1..0.5:0.1").unwrap().1, [0.1, 0.2, 0.3, 0.4, 0.5]);
    assert_eq!(axis("p=-1..1").unwrap().1, [-1.0, 0.0, 1.0]);
    assert!(["p=0.1..0.5", "p=3..1", "p=0..1:0", "p=0..1:1e-9", "p="].iter().all(|text| axis(text).is_err()));
}
