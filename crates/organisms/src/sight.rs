//! What an organism sees.

use crate::body::beside;
use crate::colony::Colony;
use crate::policy::Line;
use cellweave_engine::{Offset, Point, World};

enum Seen {
    Free(Point),
    /// The organism of this index.
    Body(usize),
    /// Water, the rim or the border.
    Barrier,
}

impl Colony {
    /// Visits what an organism sees in one direction from each of its cells, with its distance, up to the first thing
    /// that is in the way.
    #[inline]
    fn scan(&self, world: &World, index: usize, (dx, dy): Offset, mut visit: impl FnMut(usize, Seen)) {
        let organism = &self.organisms()[index];
        for &(x, y) in &organism.genome.shape {
            for distance in 1..=organism.genome.sight() {
                let cell = beside(world, organism.anchor, (x + dx * distance as i32, y + dy * distance as i32));
                let Some(cell) = cell.filter(|&(x, y)| world.is_habitable(x, y)) else {
                    visit(distance, Seen::Barrier);
                    break;
                };
                match self.index_at(cell) {
                    None => visit(distance, Seen::Free(cell)),
                    // Another of its own cells is further out on this line.
                    Some(own) if own == index => break,
                    Some(other) => {
                        visit(distance, Seen::Body(other));
                        break;
                    }
                }
            }
        }
    }

    /// Fills a line for each direction, and returns the nearest organism in sight.
    pub(crate) fn look(&self, world: &World, index: usize, lines: &mut [Line]) -> Option<usize> {
        // Its distance and its index. Of those equally near, the lowest index wins.
        let mut nearest: Option<(usize, usize)> = None;
        for (line, &direction) in lines.iter_mut().zip(self.directions) {
            line.direction = direction;
            self.scan(world, index, direction, |distance, seen| {
                if let Seen::Free((x, y)) = seen {
                    line.food[distance - 1] += u8::from(world.get(x, y) != 0);
                    return;
                }
                line.obstacle = Some(line.obstacle.map_or(distance, |known| known.min(distance)));
                if let Seen::Body(other) = seen {
                    nearest = Some(nearest.map_or((distance, other), |known| known.min((distance, other))));
                }
            });
        }
        nearest.map(|(_, index)| index)
    }

    /// The cells that the organism at a place sees.
    pub fn in_sight_from(&self, world: &World, x: i64, y: i64) -> Vec<Point> {
        let Some(index) = self.index_at((x, y)) else { return Vec::new() };
        let mut cells = Vec::new();
        for &direction in self.directions {
            self.scan(world, index, direction, |_, seen| {
                if let Seen::Free(cell) = seen {
                    cells.push(cell);
                }
            });
        }
        cells
    }
}
