//! What an organism inherits, and how that changes.

use crate::body::is_connected;
use crate::settings::{MAX_LEVEL, MAX_SIZE, Settings};
use cellweave_engine::{Offset, Random};
use serde::{Deserialize, Serialize};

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
            if random.chance(chance) {
                *gene += size * bell(random);
            }
        }
        if random.chance(chance) {
            self.learning_rate = (self.learning_rate * (1.0 + size * bell(random))).clamp(0.0, 1.0);
        }
        if random.chance(chance) {
            self.mutate_shape(settings.max_size as usize, directions, random);
        }
    }

    /// Adds or removes a cell, if that leaves a body.
    fn mutate_shape(&mut self, max_size: usize, directions: &[Offset], random: &mut Random) {
        let mut shape = self.shape.clone();
        let chosen = random.index(shape.len());
        if random.chance(0.5) {
            let (x, y) = shape[chosen];
            let (dx, dy) = directions[random.index(directions.len())];
            shape.push((x + dx, y + dy));
        } else {
            shape.remove(chosen);
        }
        let steps = |(x, y): Offset| directions.iter().map(move |(dx, dy)| (x + dx, y + dy));
        if (1..=max_size).contains(&shape.len()) && is_connected(&shape, steps) {
            let (first_x, first_y) = shape[0];
            self.shape = shape.iter().map(|(x, y)| (x - first_x, y - first_y)).collect();
        }
    }

    /// Whether it is one that organisms could have. One from a damaged file may not be.
    pub(crate) fn is_sound(&self) -> bool {
        let is_near = |&(x, y): &Offset| x.unsigned_abs().max(y.unsigned_abs()) < MAX_SIZE;
        let has_levels = [self.material, self.r#abstract].iter().all(|level| (1..=MAX_LEVEL).contains(level));
        let has_shape = self.shape.first() == Some(&(0, 0)) && self.shape.len() <= MAX_SIZE as usize;
        has_levels && has_shape && self.shape.iter().all(is_near)
    }
}
