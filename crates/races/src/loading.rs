//! Loading scripts, files and maps.

use crate::harness::{Bench, figure, measure, ms, rate, stepping, timed};
use cellweave_diagnostic::Result;
use cellweave_engine::{Edges, Map, ParamValues, Progress, Size};
use cellweave_exchange::{rule_name, write_rle};
use cellweave_formats::raster::{self, Crop};
use cellweave_formats::rule_file;
use cellweave_picture::Style;
use cellweave_recipe::{Config, Flags, Start, lay_start, read_source};
use cellweave_scene::{GOLLYS_FOLDERS, LoadedRuleset, PlacedMap, Scene, Scripts, Setup, Source, WorldInputs};
use cellweave_storage::Storage;
use std::sync::Arc;
use std::time::Instant;

const MANY_STATES: &str = "#{ max_state: 255, conditions: [
    |n, s| (n + s) / 9,
    |n, s| if n > 1200 { s - 7 } else { s + 2 },
    |n, s| if s == 255 { 0 } else { s },
] }";
const MAP_SIDE: usize = 3000;

pub fn run(bench: &Bench) -> Result<()> {
    scripts(bench)?;
    gollys_rules()?;
    files(bench)?;
    terrain(bench)
}

fn scripts(bench: &Bench) -> Result<()> {
    let load = |ruleset: &str| measure(|| timed(|| bench.load(ruleset)));
    figure("loading Life's script", ms(load("life")?))?;
    figure("loading a script of 256 states and three conditions", ms(load(MANY_STATES)?))?;
    let sources = bench.library.names().into_iter().map(|name| bench.library.named(&name));
    slowest("built-in rulesets", sources.collect::<Result<_>>()?)
}

fn gollys_rules() -> Result<()> {
    let paths = GOLLYS_FOLDERS.into_iter().flat_map(std::fs::read_dir).flatten().flatten().map(|entry| entry.path());
    let sources = paths.flat_map(|path| read_source(&Storage::disk(), &path));
    slowest(
        "rule files of Golly's",
        sources.filter(|source| source.rule_file().is_some_and(rule_file::has_transitions)).collect(),
    )
}

fn slowest(what: &str, sources: Vec<Source>) -> Result<()> {
    let time = |source: &Source| {
        timed(|| LoadedRuleset::load(&Scripts::sandboxed(), source.clone(), ParamValues::new(), &Progress::default()))
    };
    let times = sources.iter().map(time).collect::<Result<Vec<f64>>>()?;
    let Some((seconds, source)) = times.into_iter().zip(&sources).max_by(|a, b| a.0.total_cmp(&b.0)) else {
        return Ok(());
    };
    figure(&format!("loading the slowest of {} {what}, {}", sources.len(), source.name), ms(seconds))
}

fn files(bench: &Bench) -> Result<()> {
    let scene = bench.soup("life", 4096, Edges::Torus, 0.35)?;
    let write = || timed(|| write_rle(&mut Vec::new(), &scene, &rule_name(&scene)));
    figure("writing a 4096^2 soup as RLE", ms(measure(write)?))?;
    let file = Some(bench.write(&scene, "soup.rle")?);
    let flags = Flags { start: Start { file, ..Start::default() }, ..Flags::default() };
    let read = || timed(|| bench.build(Config::default(), &flags));
    figure("reading it into a world", ms(measure(read)?))
}

fn terrain(bench: &Bench) -> Result<()> {
    let map = Arc::new(large_map(bench)?);
    let progress = Progress::default();
    let started = Instant::now();
    let size = map.map.size;
    let setup = Setup::new(
        bench.load("terrain")?,
        size,
        Edges::Dead,
        WorldInputs { map: Some(map), ..WorldInputs::default() },
        &progress,
    )?;
    let mut scene = Scene::empty(setup, Style::default())?;
    lay_start(&mut scene, bench.library.storage(), &Start::default(), &progress, &mut Vec::new())?;
    let seconds = started.elapsed().as_secs_f64();
    figure("preparing terrain, its zones and its start on a 3000^2 map", format!("{seconds:.2} s"))?;
    let terrain = rate(MAP_SIDE, 30, stepping(&scene.world, 30)?);
    let embers = rate(1024, 30, stepping(&bench.soup("embers", 1024, Edges::Torus, 0.8)?.world, 30)?);
    figure("its rate against that of embers", format!("{:.2}x", terrain / embers))
}

/// Europe and Africa, enlarged.
fn large_map(bench: &Bench) -> Result<PlacedMap> {
    let crop = Crop { west: -20.0, south: 0.0, east: 40.0, north: 60.0 };
    let small = cellweave_formats::read_map(
        bench.library.assets().earth.to_vec(),
        raster::Subset::within(Some(crop)),
        &raster::Sidecars::default(),
    )?;
    let value = |i: usize| {
        let x = i % MAP_SIDE * small.size.width / MAP_SIDE;
        let y = i / MAP_SIDE * small.size.height / MAP_SIDE;
        small.values[y * small.size.width + x]
    };
    let values = (0..MAP_SIDE * MAP_SIDE).map(value).collect();
    let map = Map { size: Size::new(MAP_SIDE, MAP_SIDE), values, sea_level: Some(0.0) };
    Ok(PlacedMap::new(map, small.place))
}
