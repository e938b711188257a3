//! The plain stepper that the kernels are tested against. It finds neighbours by coordinates, so it checks the halo too.

use super::Bounded;
use crate::chance::RowDraws;
use crate::rule::Rule;

impl Bounded {
    pub fn step_plainly(&mut self, rule: &Rule, seed: u64, generation: u64) {
        let old = self.clone();
        let rect = self.shape.rect();
        let edges = self.shape.edges;
        for y in 0..rect.height {
            let draws = RowDraws::new(seed, generation, y);
            let next = |x: i64| {
                let at = |dx: i32, dy: i32| {
                    let place = edges.resolve(x + i64::from(dx), y + i64::from(dy), rect.width, rect.height);
                    place.map_or(0, |(x, y)| old.get(x, y))
                };
                rule.outcome(old.ground.zone(x, y), &at).settle(|| draws.at(x as u32))
            };
            self.write_row(0, y, &(0..rect.width).map(next).collect::<Vec<u8>>());
        }
    }
}
