//! Every rate and cost of the model: the `[organisms]` table.

use cellweave_core::Error;
use cellweave_core::internal::Result;
use serde::{Deserialize, Serialize};

/// These are stored in saved files. `docs/organisms.md` explains each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub count: u32,
    pub max_count: u32,
    pub max_size: u32,
    pub start_level: u32,
    pub start_energy: f64,
    pub food_energy: f64,
    pub size_cost: f64,
    pub move_cost: f64,
    pub material_cost: f64,
    pub abstract_cost: f64,
    pub breed_energy: f64,
    pub merging: bool,
    pub merge_chance: f64,
    pub mutation: bool,
    pub mutation_chance: f64,
    pub mutation_size: f64,
    pub learning: bool,
    pub learning_rate: f64,
    pub exploration: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            count: 80,
            max_count: 200_000,
            max_size: 12,
            start_level: 3,
            start_energy: 10.0,
            food_energy: 1.0,
            size_cost: 0.05,
            move_cost: 0.03,
            material_cost: 0.02,
            abstract_cost: 0.02,
            breed_energy: 25.0,
            merging: true,
            merge_chance: 0.01,
            mutation: true,
            mutation_chance: 0.15,
            mutation_size: 0.2,
            learning: true,
            learning_rate: 0.6,
            exploration: 0.1,
        }
    }
}

impl Settings {
    pub fn check(&self) -> Result<()> {
        let ranges = [
            ("count", self.count.into(), 0.0, self.max_count.into()),
            ("max_count", self.max_count.into(), 1.0, 1e7),
            ("max_size", self.max_size.into(), 1.0, 100.0),
            ("start_level", self.start_level.into(), 1.0, 10.0),
            ("start_energy", self.start_energy, 0.0, 1e9),
            ("food_energy", self.food_energy, 0.0, 1e9),
            ("size_cost", self.size_cost, 0.0, 1e9),
            ("move_cost", self.move_cost, 0.0, 1e9),
            ("material_cost", self.material_cost, 0.0, 1e9),
            ("abstract_cost", self.abstract_cost, 0.0, 1e9),
            ("breed_energy", self.breed_energy, 0.0, 1e9),
            ("merge_chance", self.merge_chance, 0.0, 1.0),
            ("mutation_chance", self.mutation_chance, 0.0, 1.0),
            ("mutation_size", self.mutation_size, 0.0, 100.0),
            ("learning_rate", self.learning_rate, 0.0, 1.0),
            ("exploration", self.exploration, 0.0, 1.0),
        ];
        match ranges.into_iter().find(|&(_, value, low, high)| !(low..=high).contains(&value)) {
            Some((name, value, low, high)) => {
                Err(Error::new(format!("organisms.{name} cannot be {value}"))
                    .cure(format!("choose from {low} to {high}")))
            }
            None => Ok(()),
        }
    }
}
