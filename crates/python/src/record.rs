//! What a run gives beside its cells.

use cellweave_engine::Point;
use cellweave_exchange::stats;
use cellweave_scene::{Identity, Scene, Stable};
use pyo3::prelude::*;

/// The rows of `--stats`, with their numbers as text, which holds a count of any size.
#[derive(Default, IntoPyObject)]
pub struct Table {
    columns: Vec<String>,
    rows: Vec<String>,
}

impl Table {
    pub fn add(&mut self, scene: &Scene) {
        let (columns, numbers): (_, Vec<String>) = stats(scene, 0).into_iter().unzip();
        self.columns = columns;
        self.rows.push(numbers.join(","));
    }
}

/// The fields of `Stable` in `_study.py`.
#[derive(IntoPyObject)]
pub struct Cycle {
    died: bool,
    period: u64,
    since: u64,
    displacement: Point,
    description: Option<String>,
}

impl Cycle {
    pub fn of(scene: &Scene, stable: Stable) -> Self {
        let Stable { died, period, since, displacement } = stable;
        Self {
            died,
            period,
            since,
            displacement,
            description: (!died).then(|| Identity::of_stable(scene, stable).words),
        }
    }
}
