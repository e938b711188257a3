//! The second half of drawing: from the colours of cells or blocks to pixels.

use crate::blocks::{BAND, Blocks, Subject};
use crate::colour::{Pixel, Rgb, mix, pixel};
use crate::smoothing;
use crate::view::{Hit, Tiling, View};
use rayon::prelude::*;

/// Cells have a gap only if they are at least this many times as wide.
const CELLS_PER_GAP: f64 = 8.0;

/// The pixels of a view, row by row.
pub fn draw(subject: &Subject, view: &View) -> Vec<Pixel> {
    draw_over(Vec::new(), subject, view)
}

/// The same in the memory of an older picture. Fresh pages from the system can cost as much as the drawing.
pub fn draw_over(mut pixels: Vec<Pixel>, subject: &Subject, view: &View) -> Vec<Pixel> {
    pixels.resize(view.width * view.height, [0; 4]);
    if pixels.is_empty() {
        return pixels;
    }
    // Real numbers stand for a smooth field, which a grid of gaps would only hide.
    let is_a_field = subject.layer.is_some_and(|(layer, _)| subject.world.rule().layers()[layer].range.is_float());
    let gap = if is_a_field { 0.0 } else { f64::from(subject.look.style.gap) };
    let canvas = Canvas {
        view,
        blocks: Blocks::of(subject, view),
        gap: if view.scale >= CELLS_PER_GAP * gap { gap } else { 0.0 },
        background: subject.look.style.background,
    };
    if view.tiling == Tiling::Square && view.ball.is_none() {
        canvas.draw_squares(&mut pixels);
        if is_a_field && subject.look.style.smooth && view.scale > 1.0 {
            smoothing::draw(subject, view, &mut pixels);
        }
    } else {
        canvas.draw_any(&mut pixels);
    }
    pixels
}

struct Canvas<'a> {
    view: &'a View,
    blocks: Blocks,
    /// In pixels.
    gap: f64,
    background: Rgb,
}

impl Canvas<'_> {
    /// On a square lattice, columns and rows are independent, and most rows of pixels repeat the one above.
    fn draw_squares(&self, pixels: &mut [Pixel]) {
        let Self { view, blocks, .. } = self;
        let rect = blocks.rect;
        let (anchor_x, anchor_y) = view.anchor();
        let background = pixel(self.background);
        let column_of = |x: usize| self.block_along(view.on_plane(x as f64 + 0.5, 0.0).0, anchor_x, rect.x, rect.width);
        let columns: Vec<usize> = (0..view.width).map(column_of).collect();
        pixels.par_chunks_mut(BAND * view.width).enumerate().for_each(|(band, pixels)| {
            let mut above = None;
            for (y, start) in (BAND * band..).zip((0..pixels.len()).step_by(view.width)) {
                let row = self.block_along(view.on_plane(0.0, y as f64 + 0.5).1, anchor_y, rect.y, rect.height);
                if above == Some(row) {
                    pixels.copy_within(start - view.width..start, start);
                    continue;
                }
                above = Some(row);
                let colours = blocks.colours.chunks(rect.width.max(1) as usize).nth(row).unwrap_or_default();
                for (pixel, &column) in pixels[start..].iter_mut().zip(&columns) {
                    *pixel = *colours.get(column).unwrap_or(&background);
                }
            }
        });
    }

    /// Of `len` blocks from `first` on along one axis, the one that lies `at` cells from the anchor; in a gap or
    /// outside, a number past them all.
    fn block_along(&self, at: f64, anchor: i64, first: i64, len: i64) -> usize {
        // The nudge keeps a pixel whose centre lies on a border from falling now one way and now the other.
        let at = at + 0.01 / self.view.scale;
        let block = (anchor.saturating_add(at.floor() as i64) >> self.blocks.shift).wrapping_sub(first);
        let in_gap = self.gap > 0.0 && (at.floor() + 1.0 - at) * self.view.scale <= self.gap;
        if in_gap || !(0..len).contains(&block) { usize::MAX } else { block as usize }
    }

    fn draw_any(&self, pixels: &mut [Pixel]) {
        pixels.par_chunks_mut(self.view.width).enumerate().for_each(|(y, row)| {
            for (x, out) in row.iter_mut().enumerate() {
                *out = pixel(self.colour_at(x as f64 + 0.5, y as f64 + 0.5).unwrap_or(self.background));
            }
        });
    }

    #[inline]
    fn colour_at(&self, x: f64, y: f64) -> Option<Rgb> {
        let Self { view, blocks, gap, .. } = self;
        let Hit { x: column, y: row, inside } = view.hit(x, y)?;
        let (column, row) = (column >> blocks.shift, row >> blocks.shift);
        if !blocks.rect.contains(column, row) {
            return None;
        }
        let [r, g, b, _] =
            blocks.colours[((row - blocks.rect.y) * blocks.rect.width + column - blocks.rect.x) as usize];
        // A slanted gap is blended into its pixels.
        let covered = if *gap > 0.0 { (inside * view.scale - gap / 2.0 + 0.5).clamp(0.0, 1.0) } else { 1.0 };
        let strength = match view.facing(x, y) {
            // A ball darkens towards its rim.
            Some(facing) => covered * (0.35 + 0.65 * facing.near),
            // In eighths, so that a GIF keeps few colours.
            None => f64::from((covered * 8.0 + 0.5) as u8) / 8.0,
        };
        Some(mix(self.background, [r, g, b], strength as f32))
    }
}
