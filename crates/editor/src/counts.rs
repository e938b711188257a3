//! The counts of the latest generations that were shown.

use cellweave_organisms::{Colony, Summary};
use cellweave_protocol::{OrganismCounts, Sample};
use cellweave_scene::Scene;
use std::collections::VecDeque;
use std::sync::Arc;

const MAX_SAMPLES: usize = 300;

pub struct Counts {
    earlier: VecDeque<Arc<Sample>>,
    now: Arc<Sample>,
    /// That of the scene which `now` was taken from.
    version: u64,
}

impl Counts {
    pub fn new(scene: &Scene, version: u64) -> Self {
        Self { earlier: VecDeque::new(), now: sample(scene), version }
    }

    pub fn is_of(&self, version: u64) -> bool {
        self.version == version
    }

    pub fn count(&mut self, scene: &Scene, version: u64) {
        if self.is_of(version) {
            return;
        }
        let before = std::mem::replace(&mut self.now, sample(scene));
        self.version = version;
        self.earlier.push_back(before);
        let now = &self.now;
        let shape = |sample: &Sample| [sample.census.len(), sample.layers.len(), sample.measures.len()];
        self.earlier.retain(|sample| sample.generation < now.generation && shape(sample) == shape(now));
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

fn sample(scene: &Scene) -> Arc<Sample> {
    let organisms =
        scene.colony.as_ref().map(Colony::summary).map(|Summary { count, mean_material, mean_abstract, .. }| {
            OrganismCounts { count, mean_material, mean_abstract }
        });
    let layers = (0..scene.ruleset.rule.layers().len()).map(|layer| scene.world.figures(layer)).collect();
    let measures = (0..scene.ruleset.rule.measures().len()).map(|measure| scene.world.measure(measure)).collect();
    Arc::new(Sample { generation: scene.world.generation(), census: scene.world.census(), layers, measures, organisms })
}
