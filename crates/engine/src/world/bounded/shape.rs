//! A bounded world's rows and edges, and the halo around them. Nothing else in stepping knows the edges.

use super::activity::Mask;
use crate::limits::memory;
use crate::rule::Rule;
use cellweave_diagnostic::{Error, Result, Setting};
use cellweave_ir::layer::{Encoding, LayerInfo, Role};
use cellweave_space::edges::Edges;
use cellweave_space::geometry::{MAX_SIDE, Rect, Size};
use cellweave_space::layout::{Buffer, Layout, SharedBuffer};
use cellweave_space::storage::Storage;

/// Bytes in each of the two buffers.
const MAX_BYTES: u128 = 9 << 28;
/// Bytes in all of a world's layers, with those that they are stepped into.
const MAX_LAYER_BYTES: u128 = 16 << 30;

#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub layout: Layout,
    pub height: usize,
    pub edges: Edges,
}

/// One generation, halo rows included.
#[derive(Clone)]
pub(super) struct Rows {
    pub words: SharedBuffer,
    /// For each row, the tiles that may differ from the generation before, which the other buffer holds.
    pub changed: Vec<Mask>,
}

impl Rows {
    pub fn mark_all_changed(&mut self) {
        self.changed.fill(Mask::MAX);
    }
}

impl Shape {
    pub fn new(storage: Storage, radius: usize, size: Size, edges: Edges) -> Result<Self> {
        let refusal = |limit: &str| {
            let cause = format!("a world cannot be {size} cells: {limit}");
            Error::limit(cause).adjust(Setting::Shape, "choose another size, or infinite edges")
        };
        if !(1..=MAX_SIDE).contains(&size.width) || !(1..=MAX_SIDE).contains(&size.height) {
            return Err(refusal(&format!("each side must be from 1 to {MAX_SIDE}")));
        }
        let shape = Self { layout: Layout::new(storage, size.width, radius), height: size.height, edges };
        if shape.bytes() > MAX_BYTES {
            return Err(refusal("the limit is about 131072 x 131072 for two states, and 49000 x 49000 for more"));
        }
        edges.check(size)?;
        Ok(shape)
    }

    /// Of one generation's cells.
    pub fn bytes(&self) -> u128 {
        8 * self.layout.stride as u128 * (self.height + 2 * self.layout.radius) as u128
    }

    /// Of some layers, each of which has so many copies.
    pub fn bytes_of_layers(&self, layers: &[LayerInfo], copies: impl Fn(Role) -> usize) -> u128 {
        let bytes_a_cell = |info: &LayerInfo| copies(info.role) * Encoding::of(info.range).map_or(0, Encoding::bytes);
        self.bytes() * layers.iter().map(bytes_a_cell).sum::<usize>() as u128
    }

    fn bytes_of_all_layers(&self, layers: &[LayerInfo]) -> u128 {
        self.bytes_of_layers(layers, |role| if role == Role::Stepped { 2 } else { 1 })
    }

    /// Refuses a world that this process has no room to hold and to step.
    pub fn check_memory(&self, rule: &Rule) -> Result<()> {
        let size = self.rect().size();
        let zones = if rule.max_zone() > 0 { 2 * size.area() } else { 0 };
        let bytes = 2 * self.bytes() + self.bytes_of_all_layers(rule.layers()) + zones;
        memory::check(bytes, format_args!("a world of {size} cells"))
    }

    /// Refuses layers that would take too much memory.
    pub fn check_layers(&self, layers: &[LayerInfo]) -> Result<()> {
        if self.bytes_of_all_layers(layers) > MAX_LAYER_BYTES {
            let size = self.rect().size();
            let cause = format!("the layers of {size} cells would pass the limit of {} GiB", MAX_LAYER_BYTES >> 30);
            return Err(Error::limit(cause).adjust(Setting::Shape, "choose a smaller world"));
        }
        Ok(())
    }

    pub(super) fn empty_rows(&self) -> Rows {
        let rows = self.height + 2 * self.layout.radius;
        Rows { words: Buffer::new(rows * self.layout.stride, self.layout.pad).into(), changed: vec![Mask::MAX; rows] }
    }

    #[inline]
    pub fn rect(&self) -> Rect {
        Rect::new(0, 0, self.layout.width as i64, self.height as i64)
    }

    /// The cells that can be alive, but for water.
    #[inline]
    pub fn habitat(&self) -> Rect {
        self.rect().grown(if self.edges == Edges::Rim { -1 } else { 0 })
    }

    /// The world's own rows, without the halo above and below.
    pub(super) fn own_rows<'a>(&self, rows: &'a mut Rows) -> &'a mut [u64] {
        let Layout { radius, stride, .. } = self.layout;
        &mut rows.words[radius * stride..][..self.height * stride]
    }

    pub(super) fn fill_halo(&self, rows: &mut Rows) {
        self.fill_sides(self.own_rows(rows));
        self.fill_rest(rows);
    }

    /// Fills the pads left and right of whole rows, where those depend on the row alone; and clears the rim there.
    pub(super) fn fill_sides(&self, rows: &mut [u64]) {
        // Neighbours see only the first planes, but the rim is dead in all.
        let planes = if self.edges == Edges::Rim { self.layout.planes } else { self.layout.seen_planes };
        (0..planes).for_each(|plane| self.fill_sides_of_plane(rows, plane));
    }

    fn fill_sides_of_plane(&self, rows: &mut [u64], plane: usize) {
        let layout = &self.layout;
        let width = layout.width as isize;
        let radius = layout.radius as isize;
        let plane_start = plane * layout.plane_stride();
        // Since all are equally long, their indices are checked once.
        let rows = rows.chunks_exact_mut(layout.stride).map(|row| &mut row[plane_start..]);
        match self.edges {
            // Kernels never write the left pad, so it is still dead.
            Edges::Dead | Edges::Rim => {
                for row in rows {
                    (width..width + radius).for_each(|x| layout.set(row, x, 0));
                    if self.edges == Edges::Rim {
                        layout.set(row, 0, 0);
                        layout.set(row, width - 1, 0);
                    }
                }
            }
            // From the inside out, so that a world narrower than the radius is reflected again.
            Edges::Mirror => {
                for row in rows {
                    for x in 0..radius {
                        layout.set(row, -1 - x, layout.get(row, x));
                        layout.set(row, width + x, layout.get(row, width - 1 - x));
                    }
                }
            }
            // The case below, for one bit on each side. Life on a torus spends up to a fifth of its time here even so.
            _ if layout.storage == Storage::Bits && radius == 1 => {
                // The row's last cell and the one past it, in bits from the start of the pad.
                let past = 64 + layout.width;
                let last = past - 1;
                let before_past = (1 << (past % 64)) - 1;
                for row in rows {
                    let first_cell = row[1] & 1;
                    let last_cell = row[last / 64] >> (last % 64);
                    let own_bits = row[past / 64] & before_past;
                    row[0] = last_cell << 63;
                    row[past / 64] = own_bits | first_cell << (past % 64);
                }
            }
            // From the inside out, so that a world narrower than the radius repeats.
            _ => {
                for row in rows {
                    for x in 0..radius {
                        layout.set(row, -1 - x, layout.get(row, width - 1 - x));
                        layout.set(row, width + x, layout.get(row, x));
                    }
                }
            }
        }
    }

    /// Fills all of the halo that `fill_sides` does not.
    pub(super) fn fill_rest(&self, rows: &mut Rows) {
        let stride = self.layout.stride;
        let radius = self.layout.radius as i64;
        let Rect { width, height, .. } = self.rect();
        let start = |y: i64| (y + radius) as usize * stride;
        let words = &mut rows.words[..];
        let copy = |words: &mut [u64], x: i64, y: i64| {
            if let Some((from_x, from_y)) = self.edges.resolve(x, y, width, height) {
                for plane in (0..self.layout.seen_planes).map(|plane| plane * self.layout.plane_stride()) {
                    let state = self.layout.get(&words[start(from_y) + plane..], from_x as isize);
                    self.layout.set(&mut words[start(y) + plane..], x as isize, state);
                }
            }
        };
        let dead_beyond = matches!(self.edges, Edges::Dead | Edges::Rim | Edges::Cylinder);
        for y in (-radius..0).chain(height..height + radius) {
            rows.changed[(y + radius) as usize] = if dead_beyond { 0 } else { Mask::MAX };
            if matches!(self.edges, Edges::Torus | Edges::Mirror)
                && let Some((_, from_y)) = self.edges.resolve(0, y, width, height)
            {
                let from = start(from_y);
                words.copy_within(from..from + stride, start(y));
            } else if !dead_beyond {
                (-radius..width + radius).for_each(|x| copy(words, x, y));
            }
        }
        if !self.edges.rows_stand_alone() {
            rows.changed.fill(Mask::MAX);
            for y in 0..height {
                (-radius..0).chain(width..width + radius).for_each(|x| copy(words, x, y));
            }
        }
    }
}
