//! Questions about a tree, answered in time that follows its nodes, not its cells.

use super::store::Id;
use super::tree::{Square, Tree, extent};
use crate::grid::Rect;
use crate::shade::{self, ShadeRow, Sum};
use rustc_hash::FxHashMap;

impl Tree {
    /// Visits the live leaves that meet `rect`.
    pub(super) fn for_each_leaf(&self, square: Square, within: [i128; 4], visit: &mut dyn FnMut(Square)) {
        if square.id == 0 || !square.meets(within) {
        } else if square.level == self.store.leaf_level {
            visit(square);
        } else {
            self.split(square).into_iter().for_each(|quarter| self.for_each_leaf(quarter, within, visit));
        }
    }

    /// Fills in the live cells of `rect`.
    pub fn read(&self, rect: Rect, cells: &mut [u8]) {
        self.for_each_leaf(self.square(), extent(rect), &mut |square| {
            let leaf = self.store.leaf(square.id);
            let own = square.rect();
            for (x, y) in own.intersection(rect).unwrap_or_default().cells() {
                cells[((y - rect.y) * rect.width + x - rect.x) as usize] =
                    leaf[(y - own.y) as usize][(x - own.x) as usize];
            }
        });
    }

    /// Visits pieces of rows in reading order.
    pub fn for_each_row(&self, visit: &mut dyn FnMut(i64, i64, &[u8])) {
        self.rows_of(&[self.square()], visit);
    }

    fn rows_of(&self, strip: &[Square], visit: &mut dyn FnMut(i64, i64, &[u8])) {
        let Some(first) = strip.first() else { return };
        if first.level > self.store.leaf_level {
            for half in [0, 2] {
                let quarters = strip.iter().flat_map(|&square| self.split(square).into_iter().skip(half).take(2));
                self.rows_of(&quarters.filter(|square| square.id != 0).collect::<Vec<_>>(), visit);
            }
            return;
        }
        let leaves: Vec<_> = strip.iter().map(|square| (square.x as i64, self.store.leaf(square.id))).collect();
        let side = 1 << first.level;
        for y in 0..side {
            let live = leaves.iter().filter(|(_, leaf)| leaf[y] != [0; 8]);
            live.for_each(|(x, leaf)| visit(*x, first.y as i64 + y as i64, &leaf[y][..side]));
        }
    }

    /// How often each live node of a level occurs.
    pub(super) fn occurrences(&self, level: u8) -> FxHashMap<Id, u128> {
        let mut counts = FxHashMap::from_iter((self.root != 0).then_some((self.root, 1)));
        for _ in level..self.level {
            for (id, count) in std::mem::take(&mut counts) {
                let live = self.store.quarters(id).into_iter().filter(|&quarter| quarter != 0);
                live.for_each(|quarter| *counts.entry(quarter).or_default() += count);
            }
        }
        counts
    }

    pub fn census(&self, states: usize) -> Vec<u128> {
        let mut counts = vec![0; states];
        for (id, times) in self.occurrences(self.store.leaf_level) {
            let leaf = self.store.leaf(id);
            leaf.as_flattened().iter().filter(|&&state| state != 0).for_each(|&s| counts[usize::from(s)] += times);
        }
        counts
    }

    pub fn bounds(&self) -> Option<Rect> {
        (self.root != 0).then_some(())?;
        // How far the live cells keep from one side, found by following only the nodes nearest to it.
        let gap = |axis: usize, far: usize| {
            let mut nearest = vec![self.root];
            let mut gap = 0i128;
            for level in (self.store.leaf_level..self.level).rev() {
                let half = |side: usize| -> Vec<Id> {
                    let quarters = nearest.iter().flat_map(|&id| self.store.quarters(id).into_iter().enumerate());
                    quarters.filter(|&(i, id)| i >> axis & 1 == side && id != 0).map(|(_, id)| id).collect()
                };
                let near = half(far);
                (gap, nearest) = if near.is_empty() { (gap + (1 << level), half(1 - far)) } else { (gap, near) };
                nearest.sort_unstable();
                nearest.dedup();
            }
            let last = (1 << self.store.leaf_level) - 1;
            let cells = nearest.iter().flat_map(|&id| {
                let leaf = self.store.leaf(id);
                (0..64).filter(move |i| leaf[i / 8][i % 8] != 0).map(|i| [i % 8, i / 8][axis])
            });
            gap + cells.map(|at| if far == 1 { last - at } else { at }).min().unwrap_or(0) as i128
        };
        let root = self.square();
        let last = (1i128 << self.level) - 1;
        let first = ((root.x + gap(0, 0)) as i64, (root.y + gap(1, 0)) as i64);
        Some(Rect::spanning(first, ((root.x + last - gap(0, 1)) as i64, (root.y + last - gap(1, 1)) as i64)))
    }

    /// Blocks are taken one row lower than asked, where the tree's squares begin.
    pub fn shade(&self, row: &mut ShadeRow, known: &mut FxHashMap<Id, Sum>) {
        let [left, top, right, bottom] = row.extent();
        self.shade_square(self.square(), [left, top + 1, right, bottom + 1], row, known);
    }

    fn shade_square(&self, square: Square, within: [i128; 4], row: &mut ShadeRow, known: &mut FxHashMap<Id, Sum>) {
        if square.id == 0 || !square.meets(within) {
        } else if u32::from(square.level) <= row.shift && square.level < self.level {
            let sum = self.total(square.id, row, known);
            row.add(square.x as i64, sum);
        } else if square.level > self.store.leaf_level {
            self.split(square).into_iter().for_each(|quarter| self.shade_square(quarter, within, row, known));
        } else {
            let leaf = self.store.leaf(square.id);
            let side = 1 << row.shift;
            let rows = &leaf[(within[1] - square.y) as usize..][..side];
            for x in (0..1 << square.level).step_by(side) {
                let sum = rows.iter().flat_map(|cells| &cells[x..x + side]).map(|&state| row.colour(state)).sum();
                row.add(square.x as i64 + x as i64, shade::unpack(sum));
            }
        }
    }

    fn total(&self, id: Id, row: &ShadeRow, known: &mut FxHashMap<Id, Sum>) -> Sum {
        if let Some(&sum) = known.get(&id) {
            return sum;
        }
        let sum = if self.store.nodes[id as usize].level <= self.store.leaf_level {
            shade::unpack(self.store.leaf(id).as_flattened().iter().map(|&state| row.colour(state)).sum())
        } else {
            let parts = self.store.quarters(id).map(|quarter| self.total(quarter, row, known));
            // Held below the largest float, which the colours of 2^126 cells would pass.
            std::array::from_fn(|i| parts.iter().map(|part| part[i]).sum::<f32>().min(f32::MAX / 8.0))
        };
        *known.entry(id).or_insert(sum)
    }
}
