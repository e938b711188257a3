//! A rule of births and survivals at radius 1, whichever notation it came in.

use super::notation::{CENTRE, Shape, Transitions, by_block, generations};
use cellweave_engine::{Definition, Neighbourhood};

pub struct Near {
    pub states: u32,
    pub shape: &'static Shape,
    /// For each block, whether its centre is alive next.
    pub alive: [bool; 512],
}

impl Near {
    pub fn definition(self) -> Definition {
        let neighbourhood = self.shape.neighbourhood.clone();
        if let Some((birth, survival)) = self.by_count(0).zip(self.by_count(CENTRE)) {
            return Definition::of(
                generations(self.states, Transitions { birth, survival }).neighbourhood(neighbourhood),
            );
        }
        let is_hexagonal = neighbourhood == Neighbourhood::Hex;
        Definition { is_hexagonal, ..Definition::of(by_block(self.states, |block| self.alive[block])) }
    }

    /// For each number of live neighbours around this centre, if nothing else matters.
    fn by_count(&self, centre: usize) -> Option<Vec<bool>> {
        let mut outcomes = vec![None; self.shape.cells.count_ones() as usize + 1];
        for block in (0..512).filter(|block| block & CENTRE == centre) {
            let count = (block & self.shape.cells).count_ones() as usize;
            if *outcomes[count].get_or_insert(self.alive[block]) != self.alive[block] {
                return None;
            }
        }
        outcomes.into_iter().collect()
    }
}
