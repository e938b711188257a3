//! What an organism inherits, and how that changes.

use crate::Settings;
use crate::body::{Offset, is_connected};
use cellweave_core::internal::Random;
use serde::{Deserialize, Serialize};

pub(crate) const MAX_LEVEL: u8 = 10;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Genome {
    pub material: u8,
    pub r#abstract: u8,
    /// The body's cells, from the first, which is (0, 0).
    pub shape: Vec<Offset>,
    pub behaviour: [f32; 8],
    pub learning_rate: f32,
}

/// Roughly normal, with a spread of 1.
fn bell(random: &mut Random) -> f32 {
    (2.0 * (random.unit() + random.unit() + random.unit() - 1.5)) as f32
}

impl Genome {
    /// Cells in one direction in a turn.
    pub fn speed(&self) -> usize {
        usize::from(self.material) - 1
    }

    /// Cells along a line of sight.
    pub fn sight(&self) -> usize {
        2 * usize::from(self.r#abstract) - 1
    }

    /// One cell, low levels, and behaviour at random.
    pub fn founder(settings: &Settings, random: &mut Random) -> Self {
        let [material, r#abstract] = [(); 2].map(|()| random.between(1, settings.start_level.into()) as u8);
        let behaviour = [(); 8].map(|()| bell(random));
        Self { material, r#abstract, shape: vec![(0, 0)], behaviour, learning_rate: settings.learning_rate as f32 }
    }

    /// Each gene from one parent or the other.
    pub(crate) fn cross(&self, mate: &Self, random: &mut Random) -> Self {
        let mut parent = || if random.chance(0.5) { self } else { mate };
        Self {
            material: parent().material,
            r#abstract: parent().r#abstract,
            shape: parent().shape.clone(),
            behaviour: std::array::from_fn(|i| parent().behaviour[i]),
            learning_rate: parent().learning_rate,
        }
    }

    /// The genes of two that merge: the higher of each level, one level more, and the mean of the rest.
    pub(crate) fn merged(&self, other: &Self, shape: Vec<Offset>, random: &mut Random) -> Self {
        let mut levels = [self.material.max(other.material), self.r#abstract.max(other.r#abstract)];
        let drawn = random.index(2);
        let gaining = if levels[drawn] < MAX_LEVEL { drawn } else { 1 - drawn };
        levels[gaining] = (levels[gaining] + 1).min(MAX_LEVEL);
        let behaviour = std::array::from_fn(|i| (self.behaviour[i] + other.behaviour[i]) / 2.0);
        let learning_rate = (self.learning_rate + other.learning_rate) / 2.0;
        Self { material: levels[0], r#abstract: levels[1], shape, behaviour, learning_rate }
    }

    pub(crate) fn mutate(&mut self, settings: &Settings, directions: &[Offset], random: &mut Random) {
        let chance = settings.mutation_chance;
        let size = settings.mutation_size as f32;
        for level in [&mut self.material, &mut self.r#abstract] {
            if random.chance(chance) {
                *level = if random.chance(0.5) { *level + 1 } else { *level - 1 }.clamp(1, MAX_LEVEL);
            }
        }
        for gene in &mut self.behaviour {
            *gene += if random.chance(chance) { size * bell(random) } else { 0.0 };
        }
        if random.chance(chance) {
            self.learning_rate = (self.learning_rate * (1.0 + size * bell(random))).clamp(0.0, 1.0);
        }
        if random.chance(chance) {
            let mut shape = self.shape.clone();
            let cell = random.index(self.shape.len());
            if random.chance(0.5) {
                let (dx, dy) = directions[random.index(directions.len())];
                shape.push((shape[cell].0 + dx, shape[cell].1 + dy));
            } else {
                shape.remove(cell);
            }
            let steps = |(x, y): Offset| directions.iter().map(move |(dx, dy)| (x + dx, y + dy));
            if (1..=settings.max_size as usize).contains(&shape.len()) && is_connected(&shape, steps) {
                self.shape = shape.iter().map(|(x, y)| (x - shape[0].0, y - shape[0].1)).collect();
            }
        }
    }
}
