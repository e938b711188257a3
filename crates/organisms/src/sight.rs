//! What an organism sees.

use crate::body::{Offset, Place, beside};
use crate::{Colony, Line};
use cellweave_core::World;

impl Colony {
    /// Visits each cell that an organism sees in one direction, with its distance; and last on each line, what is in
    /// the way, as `Err` with the index of the organism if it is one.
    #[inline]
    fn scan(
        &self,
        world: &World,
        index: usize,
        (dx, dy): Offset,
        mut visit: impl FnMut(usize, Result<Place, Option<usize>>),
    ) {
        let organism = &self.organisms()[index];
        for &(x, y) in &organism.genome.shape {
            for distance in 1..=organism.genome.sight() {
                let cell = beside(world, organism.anchor, (x + dx * distance as i32, y + dy * distance as i32));
                let cell = cell.filter(|cell| world.is_habitable(cell.0, cell.1));
                match cell.map(|cell| (cell, self.index_at(cell))) {
                    Some((cell, None)) => {
                        visit(distance, Ok(cell));
                        continue;
                    }
                    // Another of its own cells is further out on this line.
                    Some((_, Some(other))) if other == index => {}
                    blocked => visit(distance, Err(blocked.and_then(|blocked| blocked.1))),
                }
                break;
            }
        }
    }

    /// Fills a line for each direction, and returns the nearest organism in sight.
    pub(crate) fn look(&self, world: &World, index: usize, lines: &mut [Line]) -> Option<usize> {
        let mut nearest: Option<(usize, usize)> = None;
        for (line, &direction) in lines.iter_mut().zip(self.directions) {
            line.direction = direction;
            self.scan(world, index, direction, |distance, seen| match seen {
                Ok((x, y)) => line.food[distance - 1] += u8::from(world.get(x, y) != 0),
                Err(other) => {
                    line.obstacle = Some(line.obstacle.map_or(distance, |known| known.min(distance)));
                    nearest = other.map(|other| (distance, other)).into_iter().chain(nearest).min();
                }
            });
        }
        nearest.map(|nearest| nearest.1)
    }

    /// The cells that the organism at a place sees.
    pub fn in_sight_from(&self, world: &World, x: i64, y: i64) -> Vec<Place> {
        let mut cells = Vec::new();
        for (index, &direction) in
            self.index_at((x, y)).into_iter().flat_map(|i| self.directions.iter().map(move |d| (i, d)))
        {
            self.scan(world, index, direction, |_, seen| cells.extend(seen.ok()));
        }
        cells
    }
}
