//! Copies what the edges say into the pads around the world. Nothing else in stepping knows the edges.

use super::{Rows, Shape};
use crate::Edges;
use crate::layout::Layout;

impl Shape {
    /// Fills the pads left and right of whole rows, where those depend on the row alone; and clears the rim there.
    pub(super) fn fill_sides(&self, rows: &mut [u64]) {
        let layout = &self.layout;
        let width = layout.width as isize;
        let radius = layout.radius as isize;
        let rows = rows.chunks_exact_mut(layout.stride);
        match self.edges {
            // Kernels never write the left pad, so it is still dead.
            Edges::Dead | Edges::Rim => rows.for_each(|row| {
                (width..width + radius).for_each(|x| layout.set(row, x, 0));
                if self.edges == Edges::Rim {
                    layout.set(row, 0, 0);
                    layout.set(row, width - 1, 0);
                }
            }),
            // Life on a torus spends a tenth of its time here even so.
            _ if layout.packed && radius == 1 => {
                let last = layout.width + 63;
                let past = layout.width + 64;
                for row in rows {
                    row[0] = row[last / 64] << (63 - last % 64);
                    row[past / 64] = row[past / 64] & ((1 << (past % 64)) - 1) | (row[1] & 1) << (past % 64);
                }
            }
            // From the inside out, so that a world narrower than the radius repeats.
            _ => rows.for_each(|row| {
                for x in 0..radius {
                    layout.set(row, -1 - x, layout.get(row, width - 1 - x));
                    layout.set(row, width + x, layout.get(row, x));
                }
            }),
        }
    }

    /// Fills all that `fill_sides` does not.
    pub(super) fn fill_rest(&self, rows: &mut Rows) {
        let Layout { stride, radius, width, .. } = self.layout;
        let r = radius as i64;
        let w = width as i64;
        let h = self.height as i64;
        let start = |y: i64| (y + r) as usize * stride;
        let copy = |words: &mut [u64], x: i64, y: i64| {
            if let Some((from_x, from_y)) = self.edges.resolve(x, y, w, h) {
                let state = self.layout.get(&words[start(from_y)..], from_x as isize);
                self.layout.set(&mut words[start(y)..], x as isize, state);
            }
        };
        let open = matches!(self.edges, Edges::Dead | Edges::Rim | Edges::Cylinder);
        for y in (-r..0).chain(h..h + r) {
            rows.changed[(y + r) as usize] = !open;
            if self.edges == Edges::Torus {
                let from = start(y.rem_euclid(h));
                rows.words.copy_within(from..from + stride, start(y));
            } else if !open {
                (-r..w + r).for_each(|x| copy(&mut rows.words, x, y));
            }
        }
        if !self.edges.rows_stand_alone() {
            rows.changed.fill(true);
            (0..h).for_each(|y| (-r..0).chain(w..w + r).for_each(|x| copy(&mut rows.words, x, y)));
        }
    }
}
