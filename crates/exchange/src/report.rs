//! The summary of a run, as JSON or in words.

use crate::figures::{LayerFigures, layer_figures, measures};
use cellweave_engine::{Param, Rect};
use cellweave_organisms::{Colony, Summary};
use cellweave_scene::{Identity, LoadedRuleset, Scene, Stable};
use serde::Serialize;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

/// Users' programs read these fields, so none may change.
#[derive(Serialize)]
pub struct Report {
    generation: u64,
    population: u128,
    states: Vec<u128>,
    /// With a map. These cells are among those of state 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    water: Option<usize>,
    width: i64,
    height: i64,
    kernel: &'static str,
    /// On a GPU.
    #[serde(skip_serializing_if = "Option::is_none")]
    adapter: Option<String>,
    threads: usize,
    seconds: f64,
    seed: u64,
    params: BTreeMap<String, Value>,
    version: &'static str,
    config: Option<String>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    layers: BTreeMap<String, LayerFigures>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    measures: BTreeMap<String, Value>,
    /// Present with `--until-stable`, and null if the board did not settle.
    #[serde(skip_serializing_if = "Option::is_none")]
    stable: Option<Option<Stable>>,
    /// What a board that repeats is.
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    apgcode: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    organisms: Option<Summary>,
}

/// What a scene does not tell of its run.
pub struct Circumstances<'a> {
    pub threads: usize,
    pub config: Option<&'a Path>,
    /// How it has settled, if that was looked for.
    pub stable: Option<Option<Stable>>,
    pub time: Duration,
}

impl Report {
    pub fn of(scene: &Scene, Circumstances { threads, config, stable, time }: Circumstances) -> Self {
        let world = &scene.world;
        let states = world.census();
        let Rect { width, height, .. } = world.rect().or_else(|| world.bounds()).unwrap_or_default();
        let identity = stable.flatten().filter(|stable| !stable.died).map(|stable| Identity::of_stable(scene, stable));
        Self {
            generation: world.generation(),
            population: states[1..].iter().sum(),
            states,
            water: scene.map.as_ref().map(|map| map.water),
            width,
            height,
            kernel: world.kernel().as_str(),
            adapter: world.device().map(|device| device.name().into()),
            threads,
            seconds: time.as_secs_f64(),
            seed: world.seed(),
            params: params_of(&scene.ruleset),
            version: env!("CARGO_PKG_VERSION"),
            config: config.map(|path| path.display().to_string()),
            layers: layer_figures(scene).into_iter().collect(),
            measures: measures(scene).into_iter().collect(),
            stable,
            apgcode: identity.as_ref().and_then(|identity| identity.whole.as_ref()?.apgcode.clone()),
            description: identity.map(|identity| identity.words),
            organisms: scene.colony.as_ref().map(Colony::summary),
        }
    }

    pub fn lines(&self) -> Vec<String> {
        let Self { generation, population, width, height, kernel, seconds, .. } = self;
        let mut lines = vec![format!(
            "generation {generation}: population {population} in {width} x {height} ({seconds:.3} s, {kernel})"
        )];
        for (name, LayerFigures { min, mean, max }) in &self.layers {
            lines.push(match mean.as_f64() {
                Some(mean) => format!("{name}: from {min} to {max}, mean {}", mean as f32),
                None => format!("{name}: no finite mean"),
            });
        }
        for (name, value) in &self.measures {
            lines.push(if value.is_null() { format!("{name}: not finite") } else { format!("{name}: {value}") });
        }
        if let Some(Summary { count, mean_material, mean_abstract, .. }) = &self.organisms {
            lines.push(format!(
                "{count} organisms, mean levels {mean_material:.1} material and {mean_abstract:.1} abstract"
            ));
        }
        lines.extend(self.stable.map(settling_in_words));
        lines.extend(self.description.clone());
        lines
    }
}

pub fn params_of(ruleset: &LoadedRuleset) -> BTreeMap<String, Value> {
    ruleset.params.iter().map(|param| (param.name.clone(), value_of(param))).collect()
}

fn value_of(param: &Param) -> Value {
    if param.integer { (param.value as i64).into() } else { param.value.into() }
}

fn settling_in_words(stable: Option<Stable>) -> String {
    match stable {
        None => "not stable yet; a larger -n looks further".into(),
        Some(Stable { died: true, since, .. }) => format!("died at generation {since}"),
        Some(Stable { period, since, displacement: (0, 0), .. }) => {
            format!("stable with period {period} from generation {since}")
        }
        Some(Stable { period, since, displacement, .. }) => {
            format!("a spaceship with period {period} and displacement {displacement:?} from generation {since}")
        }
    }
}
