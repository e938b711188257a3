//! A layer of floats as a smooth field: each pixel gets the colour of a value between those of the cells around it.

use crate::blocks::Subject;
use crate::colour::{Pixel, pixel};
use crate::view::View;
use cellweave_engine::Rect;
use rayon::prelude::*;

/// The cells along one axis that a pixel's value is made of.
const TAPS: usize = 4;

/// Where a pixel lies along one axis, among the cells that have been read.
struct Taps {
    /// The cell that it is in.
    own: usize,
    cells: [usize; TAPS],
    weights: [f32; TAPS],
}

impl Taps {
    /// `at` counts cells from the edge of the first of `len`. The weights are those of a Catmull-Rom spline, which
    /// passes through each cell's own value.
    fn new(at: f64, len: i64) -> Option<Self> {
        if !(0.0..len as f64).contains(&at) {
            return None;
        }
        let before = (at - 0.5).floor();
        let t = (at - 0.5 - before) as f32;
        let u = 1.0 - t;
        let inner = |t: f32| 1.0 + t * t * (1.5 * t - 2.5);
        Some(Self {
            own: at as usize,
            cells: [-1, 0, 1, 2].map(|step| (before as i64 + step).clamp(0, len - 1) as usize),
            weights: [-0.5 * t * u * u, inner(t), inner(u), -0.5 * t * t * u],
        })
    }

    fn blend(&self, value_of: impl Fn(usize) -> f32) -> f32 {
        self.cells.iter().zip(self.weights).map(|(&cell, weight)| weight * value_of(cell)).sum()
    }
}

/// Draws over the squares of a layer. Those stay where a cell is marked, or a value nearby is missing.
pub(crate) fn draw(subject: &Subject, view: &View, pixels: &mut [Pixel]) {
    let Some((layer, shading)) = subject.layer else { return };
    let Some(rect) = subject.world.rect().and_then(|world| world.intersection(view.visible())) else { return };
    let width = rect.width as usize;
    let values = subject.world.field(layer).read(rect).cells;
    let shades: Vec<f32> = values.into_iter().map(|value| shading.exact_shade(value) as f32).collect();
    let marked = marked_cells(subject, rect);
    let ramp = &subject.look.ramps[layer].0;

    let (anchor_x, anchor_y) = view.anchor();
    let taps_across =
        |x: usize| Taps::new(view.on_plane(x as f64 + 0.5, 0.0).0 + (anchor_x - rect.x) as f64, rect.width);
    let taps_down =
        |y: usize| Taps::new(view.on_plane(0.0, y as f64 + 0.5).1 + (anchor_y - rect.y) as f64, rect.height);
    let columns: Vec<Option<Taps>> = (0..view.width).map(taps_across).collect();
    pixels.par_chunks_mut(view.width).enumerate().for_each(|(y, pixels)| {
        let Some(down) = taps_down(y) else { return };
        let row: Vec<f32> = (0..width).map(|x| down.blend(|y| shades[y * width + x])).collect();
        for (out, across) in pixels.iter_mut().zip(&columns) {
            let Some(across) = across else { continue };
            let shade = across.blend(|x| row[x]);
            if !shade.is_nan() && !marked[down.own * width + across.own] {
                *out = pixel(ramp[usize::from((shade as u8).max(1))]);
            }
        }
    });
}

fn marked_cells(subject: &Subject, rect: Rect) -> Vec<bool> {
    let mut marked = vec![false; rect.area() as usize];
    for mark in subject.marks.iter().filter(|mark| rect.contains(mark.x, mark.y)) {
        marked[((mark.y - rect.y) * rect.width + mark.x - rect.x) as usize] = true;
    }
    marked
}
