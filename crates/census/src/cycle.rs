//! Cells that come back to their own shape.

use cellweave_engine::{Point, Sparse};

pub struct Cycle {
    /// One for each generation, until both the cells and the rule have come round.
    pub phases: Vec<Sparse>,
    pub displacement: Point,
}

impl Cycle {
    /// Its cells at any later generation.
    pub fn at(&self, generation: usize) -> Sparse {
        let rounds = (generation / self.phases.len()) as i64;
        let (dx, dy) = self.displacement;
        self.phases[generation % self.phases.len()].moved(rounds * dx, rounds * dy)
    }

    /// What never changes has period 1, even under a rule that takes longer to come round.
    pub fn period(&self) -> u64 {
        let is_still = self.displacement == (0, 0) && self.phases.iter().all(|phase| *phase == self.phases[0]);
        if is_still { 1 } else { self.phases.len() as u64 }
    }
}
