//! The summary of a run, as JSON or in words.

use crate::flags::Span;
use cellweave_engine::Rect;
use cellweave_organisms::{Colony, Summary};
use cellweave_scene::{Scene, Stable};
use serde::Serialize;
use std::time::Duration;

/// Users' programs read these fields, so none may change.
#[derive(Serialize)]
pub struct Report {
    generation: u64,
    population: u128,
    states: Vec<u128>,
    width: i64,
    height: i64,
    kernel: &'static str,
    threads: usize,
    seconds: f64,
    /// Present with `--until-stable`, and null if the board did not settle.
    #[serde(skip_serializing_if = "Option::is_none")]
    stable: Option<Option<Stable>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    organisms: Option<Summary>,
}

impl Report {
    pub fn of(scene: &Scene, span: &Span, stable: Option<Stable>, time: Duration) -> Self {
        let world = &scene.world;
        let states = world.census();
        let Rect { width, height, .. } = world.rect().or_else(|| world.bounds()).unwrap_or_default();
        Self {
            generation: world.generation(),
            population: states[1..].iter().sum(),
            states,
            width,
            height,
            kernel: world.kernel().as_str(),
            threads: span.threads(),
            seconds: time.as_secs_f64(),
            stable: span.until_stable.then_some(stable),
            organisms: scene.colony.as_ref().map(Colony::summary),
        }
    }

    pub fn lines(&self) -> Vec<String> {
        let Self { generation, population, width, height, kernel, seconds, .. } = self;
        let mut lines = vec![format!(
            "generation {generation}: population {population} in {width} x {height} ({seconds:.3} s, {kernel})"
        )];
        if let Some(Summary { count, mean_material, mean_abstract, .. }) = &self.organisms {
            lines.push(format!(
                "{count} organisms, mean levels {mean_material:.1} material and {mean_abstract:.1} abstract"
            ));
        }
        lines.extend(self.stable.map(settling_in_words));
        lines
    }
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
