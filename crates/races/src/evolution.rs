//! Do organisms get better? The shipped example evolves, and its genomes are then tried on fresh worlds.

use crate::harness::{Bench, figure, print};
use cellweave_diagnostic::Result;
use cellweave_engine::{Random, Stream};
use cellweave_organisms::{Colony, Forager, Genome, Learner, NamedPolicy, Settings};
use cellweave_recipe::{Config, Flags};
use cellweave_scene::Scene;
use rayon::prelude::*;
use std::collections::BTreeSet;

/// The model's settings were tuned on seeds below 100.
const SEEDS: std::ops::Range<u64> = 3001..3021;
const GENERATIONS: u64 = 10_000;
/// A trial has so few organisms and turns that they do not eat the world bare.
const SAMPLE: usize = 16;
const TURNS: u64 = 200;
const WORLDS: u64 = 4;

/// Food for each organism and turn.
struct Foods {
    founders: f64,
    founders_fixed: f64,
    evolved: f64,
    evolved_fixed: f64,
    forager: f64,
}

struct Outcome {
    merges: u64,
    /// How many pairs of a material and an abstract level there are at the end.
    levels: usize,
    count: usize,
    foods: Option<Foods>,
}

fn example(bench: &Bench, seed: u64) -> Result<Scene> {
    let config = Config::parse(bench.library.assets().example("organisms")?, None)?;
    bench.build(config, &Flags { seed: Some(seed), ..Flags::default() })
}

fn genomes(scene: &Scene) -> Vec<Genome> {
    scene.colony.iter().flat_map(Colony::organisms).map(|organism| organism.genome.clone()).collect()
}

/// Nobody is born, merges or starves in a trial, so only foraging counts.
fn trial(worlds: &[Scene], genomes: &[Genome], policy: NamedPolicy, learning: bool) -> Result<f64> {
    let mut food = 0;
    let mut turns = 0;
    for mut scene in worlds.iter().cloned() {
        let shipped = scene.colony.take().map(|colony| colony.settings().clone()).unwrap_or_default();
        let settings = Settings { count: 0, start_energy: 1e6, breed_energy: 1e9, merging: false, learning, ..shipped };
        let mut colony = Colony::found(settings, policy.clone(), &scene.world)?;
        let mut random = Random::new(scene.world.seed(), Stream::Tools, 0, 0);
        let sample: Vec<Genome> = (0..SAMPLE).map(|_| genomes[random.index(genomes.len())].clone()).collect();
        colony.scatter(&scene.world, sample, &mut random);
        turns += TURNS * colony.organisms().len() as u64;
        scene.colony = Some(colony);
        scene.step(TURNS, &|_| false)?;
        food += scene.colony.map_or(0, |colony| colony.summary().totals.food);
    }
    Ok(food as f64 / turns as f64)
}

fn one(bench: &Bench, seed: u64) -> Result<Outcome> {
    let mut scene = example(bench, seed)?;
    let founders = genomes(&scene);
    scene.step(GENERATIONS, &|_| false)?;
    let evolved = genomes(&scene);
    let worlds = (0..WORLDS).map(|i| example(bench, 1000 * seed + i)).collect::<Result<Vec<_>>>()?;
    let foods = || -> Result<Foods> {
        Ok(Foods {
            founders: trial(&worlds, &founders, NamedPolicy::of(Learner), true)?,
            founders_fixed: trial(&worlds, &founders, NamedPolicy::of(Learner), false)?,
            evolved: trial(&worlds, &evolved, NamedPolicy::of(Learner), true)?,
            evolved_fixed: trial(&worlds, &evolved, NamedPolicy::of(Learner), false)?,
            forager: trial(&worlds, &evolved, NamedPolicy::of(Forager), false)?,
        })
    };
    Ok(Outcome {
        merges: scene.colony.map_or(0, |colony| colony.summary().totals.merges),
        levels: evolved.iter().map(|genome| (genome.material, genome.r#abstract)).collect::<BTreeSet<_>>().len(),
        count: evolved.len(),
        foods: (!evolved.is_empty()).then(foods).transpose()?,
    })
}

fn spread(values: &[f64]) -> String {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let deviation =
        (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (values.len() as f64 - 1.0)).sqrt();
    let least = values.iter().copied().fold(f64::INFINITY, f64::min);
    let most = values.iter().copied().fold(0.0, f64::max);
    format!("{mean:.2} ± {deviation:.2} ({least:.2} to {most:.2})")
}

pub fn run(bench: &Bench) -> Result<()> {
    let outcomes = SEEDS.into_par_iter().map(|seed| one(bench, seed)).collect::<Result<Vec<_>>>()?;
    let alive: Vec<(&Outcome, &Foods)> = outcomes.iter().filter_map(|one| Some((one, one.foods.as_ref()?))).collect();
    print(format!("Seeds {} to {}: the mean, the standard deviation and the range", SEEDS.start, SEEDS.end - 1))?;
    figure(
        &format!("populations alive after {GENERATIONS} generations"),
        format!("{} of {}", alive.len(), outcomes.len()),
    )?;
    let of =
        |value: fn(&Outcome, &Foods) -> f64| alive.iter().map(|(one, foods)| value(one, foods)).collect::<Vec<_>>();
    let ratio = |label: &str, ratios: Vec<f64>| {
        let wins = ratios.iter().filter(|&&ratio| ratio > 1.0).count();
        figure(label, format!("{}, above 1 in {wins} of {}", spread(&ratios), ratios.len()))
    };
    figure("organisms", spread(&of(|one, _| one.count as f64)))?;
    figure("merges", spread(&of(|one, _| one.merges as f64)))?;
    figure("different pairs of levels", spread(&of(|one, _| one.levels as f64)))?;
    figure("food in a turn: founders", spread(&of(|_, foods| foods.founders)))?;
    figure("food in a turn: evolved", spread(&of(|_, foods| foods.evolved)))?;
    figure("food in a turn: the fixed forager in evolved bodies", spread(&of(|_, foods| foods.forager)))?;
    ratio("evolved against founders", of(|_, foods| foods.evolved / foods.founders))?;
    ratio("evolved against the fixed forager", of(|_, foods| foods.evolved / foods.forager))?;
    ratio("founders: learning against none", of(|_, foods| foods.founders / foods.founders_fixed))?;
    ratio("evolved: learning against none", of(|_, foods| foods.evolved / foods.evolved_fixed))
}
