//! The past of a world that is one cell high. It is drawn above the world, so that time runs down the picture.

use crate::colour::{Pixel, Rgb, pixel};
use crate::view::Tiling;
use cellweave_engine::{Rect, World};
use std::collections::VecDeque;
use std::sync::Arc;

const MAX_ROWS: usize = 2048;
const MAX_CELLS: usize = 8 << 20;

/// Rows from the latest back. The latest lies at y = −1. Copies share their rows.
#[derive(Clone, Default)]
pub struct Trail(VecDeque<Arc<[u8]>>);

impl Trail {
    /// Whether a world leaves one.
    pub fn suits(world: &World) -> bool {
        world.rect().is_some_and(|rect| rect.height == 1) && Tiling::of(world) == Tiling::Square
    }

    /// Adds the generation before the present one.
    pub fn push(&mut self, cells: Vec<u8>) {
        let capacity = MAX_ROWS.min(MAX_CELLS / cells.len());
        self.0.push_front(cells.into());
        self.0.truncate(capacity);
    }

    pub fn bytes(&self) -> usize {
        self.0.front().map_or(0, |row| row.len() * self.0.len())
    }

    /// A world's rectangle, with the trail on top of it.
    pub(crate) fn added_to(&self, world: Rect) -> Rect {
        let rows = self.0.len() as i64;
        Rect { y: world.y - rows, height: world.height + rows, ..world }
    }

    /// The mean colour of each of some blocks above the world, which are 2^`shift` cells a side.
    pub(crate) fn colours(&self, blocks: Rect, shift: u32, states: &[Rgb]) -> Vec<Pixel> {
        let mean = |(x, y): (i64, i64)| {
            let side = 1 << shift;
            let left = (x << shift) as usize;
            let latest = ((-1 - y) << shift) as usize;
            let rows = self.0.range(latest..self.0.len().min(latest + side));
            let mut totals = [0; 3];
            let mut cells = 0;
            for &state in rows.flat_map(|row| &row[left..row.len().min(left + side)]) {
                // The rule may have had more states then.
                let colour = states[usize::from(state).min(states.len() - 1)];
                totals = [0, 1, 2].map(|channel| totals[channel] + u32::from(colour[channel]));
                cells += 1;
            }
            pixel(totals.map(|total| (total / cells) as u8))
        };
        blocks.cells().map(mean).collect()
    }
}

#[test]
fn the_latest_row_is_the_lowest_and_blocks_are_means() {
    let mut trail = Trail::default();
    [[1, 1, 1], [0, 1, 0], [0, 0, 1]].into_iter().for_each(|row| trail.push(row.into()));
    let reds = |blocks, shift| -> Vec<u8> {
        trail.colours(blocks, shift, &[[0; 3], [200, 0, 0]]).iter().map(|colour| colour[0]).collect()
    };
    assert_eq!(reds(Rect::new(1, -3, 2, 3), 0), [200, 200, 200, 0, 0, 200]);
    assert_eq!(reds(Rect::new(0, -2, 2, 2), 1), [200, 200, 50, 100]);
}
