//! The counts of the latest generations that were shown.

use cellweave_engine::Figures;
use cellweave_organisms::{Colony, Summary};
use cellweave_scene::Scene;
use std::collections::VecDeque;
use std::sync::Arc;

const MAX_SAMPLES: usize = 300;

/// The counts of one generation.
pub struct Sample {
    pub generation: u64,
    pub census: Vec<u128>,
    pub layers: Vec<Figures>,
    pub organisms: Option<Summary>,
}

impl Sample {
    fn of(scene: &Scene) -> Arc<Self> {
        let organisms = scene.colony.as_ref().map(Colony::summary);
        let layers = (0..scene.ruleset.rule.layers().len()).map(|layer| scene.world.field(layer).figures()).collect();
        Arc::new(Self { generation: scene.world.generation(), census: scene.world.census(), layers, organisms })
    }

    pub fn population(&self) -> u128 {
        self.census[1..].iter().sum()
    }
}

pub struct Counts {
    earlier: VecDeque<Arc<Sample>>,
    now: Arc<Sample>,
    /// That of the scene which `now` was taken from.
    version: u64,
}

impl Counts {
    pub fn new(scene: &Scene, version: u64) -> Self {
        Self { earlier: VecDeque::new(), now: Sample::of(scene), version }
    }

    pub fn is_of(&self, version: u64) -> bool {
        self.version == version
    }

    pub fn count(&mut self, scene: &Scene, version: u64) {
        if self.is_of(version) {
            return;
        }
        let before = std::mem::replace(&mut self.now, Sample::of(scene));
        self.version = version;
        self.earlier.push_back(before);
        let now = &self.now;
        let is_like =
            |sample: &Sample| (sample.census.len(), sample.layers.len()) == (now.census.len(), now.layers.len());
        self.earlier.retain(|sample| sample.generation < now.generation && is_like(sample));
        if self.earlier.len() == MAX_SAMPLES {
            self.earlier.pop_front();
        }
    }

    pub fn now(&self) -> Arc<Sample> {
        self.now.clone()
    }

    /// The oldest first.
    pub fn all(&self) -> Vec<Arc<Sample>> {
        self.earlier.iter().chain([&self.now]).cloned().collect()
    }
}
