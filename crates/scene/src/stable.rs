//! Notices when a board has died, or repeats.

use crate::Scene;
use cellweave_core::World;
use cellweave_core::internal::{Outcome, Rect};
use serde::Serialize;
use std::collections::HashMap;

/// Boards that are remembered, at the least. A longer period goes unnoticed.
const MEMORY: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Stable {
    pub died: bool,
    pub period: u64,
    /// The first generation of the cycle.
    pub since: u64,
    /// How far the pattern moves in one period, on the infinite plane.
    pub displacement: (i64, i64),
}

/// The hashes of the latest boards and of those before them, each with its generation and place.
#[derive(Default)]
pub struct Watch([HashMap<u128, (u64, Rect)>; 2]);

impl Watch {
    /// Call this once in every generation.
    pub fn see(&mut self, scene: &Scene) -> Option<Stable> {
        let world = &scene.world;
        if scene.colony.as_ref().is_some_and(|colony| !colony.organisms().is_empty()) {
            return None;
        }
        let now = world.generation();
        let place = scene.extent();
        if !world.rule().gives_birth_in_empty_space() && world.population() == 0 {
            return Some(Stable { died: true, period: 1, since: now, displacement: (0, 0) });
        }
        if self.0[0].len() >= MEMORY {
            self.0 = [HashMap::new(), std::mem::take(&mut self.0[0])];
        }
        let digest = world.digest();
        let (since, then) = self.0[0].insert(digest, (now, place)).or_else(|| self.0[1].get(&digest).copied())?;
        let stable =
            Stable { died: false, period: now - since, since, displacement: (place.x - then.x, place.y - then.y) };
        (!world.rule().has_chance() || leaves_nothing_to_chance(world.clone(), stable.period)).then_some(stable)
    }
}

/// Under a rule with chance, a board that comes again is a cycle only if no cell on the way has a draw.
fn leaves_nothing_to_chance(mut world: World, period: u64) -> bool {
    (0..period).all(|_| {
        let rect = world
            .rect()
            .or_else(|| Some(world.bounds()?.grown(world.rule().stencil.radius as i64)))
            .unwrap_or_default();
        rect.cells().all(|(x, y)| matches!(world.outcome(x, y), Outcome::Certain(_))) && world.step(1).is_ok()
    })
}
