//! Draws a world: first a colour for each cell or block of cells in sight, then the pixels.

use crate::colour::{Look, Rgb, mix};
use crate::view::{Lattice, View};
use cellweave_core::World;
use cellweave_core::internal::Rect;
use rayon::prelude::*;

/// Red, green, blue, and 255.
pub type Pixel = [u8; 4];

/// A block with any life in it goes at least this far towards the live colour, so that thin things do not vanish.
const LEAST_SHARE: f32 = 0.3;
/// Cells have a gap only if they are at least this many times as wide.
const CELLS_PER_GAP: f64 = 4.0;

/// What is drawn.
pub struct Subject<'a> {
    pub world: &'a World,
    pub look: &'a Look,
    /// Cells that have a colour of their own.
    pub marks: Vec<(i64, i64, Rgb)>,
}

/// The colours of the blocks in sight, each of 2^`shift` cells a side.
struct Blocks {
    rect: Rect,
    shift: u32,
    colours: Vec<Pixel>,
}

#[inline]
fn pixel([r, g, b]: Rgb) -> Pixel {
    [r, g, b, 255]
}

impl Subject<'_> {
    /// Draws into rows that lie `stride` pixels apart.
    pub fn draw(&self, view: &View, pixels: &mut [Pixel], stride: usize) {
        if view.width == 0 || view.height == 0 {
            return;
        }
        let blocks = self.blocks(view);
        let gap = f64::from(self.look.style.gap);
        let gap = if view.scale >= CELLS_PER_GAP * gap { gap } else { 0.0 };
        let draw = if view.lattice == Lattice::Square && view.ball.is_none() { draw_squares } else { draw_any };
        let len = pixels.len().min(view.height * stride);
        draw(view, &blocks, gap, self.look.style.background, &mut pixels[..len], stride);
    }

    fn blocks(&self, view: &View) -> Blocks {
        let states = &self.look.states;
        let backdrop = self.look.backdrop(self.world);
        // Blocks are no smaller than pixels, so every cell shows in some pixel.
        let shift = (1.0 / view.scale).log2().ceil().max(0.0) as u32;
        let visible = view.visible();
        let world = self.world.rect();
        let Some(cells) = visible.intersection(world.unwrap_or(visible)) else {
            return Blocks { rect: Rect::default(), shift, colours: Vec::new() };
        };
        // Only a ball has more in sight than it has pixels.
        let shift =
            shift.max((cells.area() as f64 / 8e6).log(4.0).ceil().max(0.0) as u32 * u32::from(view.ball.is_some()));
        let rect = Rect::spanning(
            (cells.x >> shift, cells.y >> shift),
            ((cells.right() - 1) >> shift, (cells.bottom() - 1) >> shift),
        );
        let under = |x: i64, y: i64| match (backdrop, world) {
            (Some(backdrop), Some(world)) => backdrop[((y << shift) * world.width + (x << shift)) as usize],
            _ => states[0],
        };
        let width = rect.width as usize;
        let mut colours =
            if shift == 0 { vec![[0; 4]; rect.area() as usize] } else { self.world.shade(rect, shift, states) };
        let palette: [Pixel; 256] = std::array::from_fn(|state| pixel(states[state.min(states.len() - 1)]));
        colours.par_chunks_mut(32 * width).enumerate().for_each(|(band, colours)| {
            let band = Rect { y: rect.y + 32 * band as i64, height: (colours.len() / width) as i64, ..rect };
            if shift > 0 && backdrop.is_none() {
                let dead = states[0];
                return colours.iter_mut().for_each(|colour| *colour = blend(dead, *colour));
            }
            if shift > 0 {
                for (y, row) in (band.y..).zip(colours.chunks_mut(width)) {
                    for (x, colour) in (band.x..).zip(row) {
                        *colour = blend(under(x, y), *colour);
                    }
                }
                return;
            }
            let cells = self.world.read(band).cells;
            colours.iter_mut().zip(&cells).for_each(|(colour, &state)| *colour = palette[usize::from(state)]);
            if backdrop.is_some() {
                let dead = band.cells().zip(colours).zip(&cells).filter(|cell| *cell.1 == 0);
                dead.for_each(|(((x, y), colour), _)| *colour = pixel(under(x, y)));
            }
        });
        for &(x, y, colour) in self.marks.iter().filter(|mark| cells.contains(mark.0, mark.1)) {
            colours[(((y >> shift) - rect.y) * rect.width + (x >> shift) - rect.x) as usize] = pixel(colour);
        }
        Blocks { rect, shift, colours }
    }
}

/// A block's mean live colour and live share, over what lies under it.
#[inline]
fn blend(under: Rgb, shade: [u8; 4]) -> Pixel {
    let under = u32::from_le_bytes(pixel(under));
    let live = u32::from_le_bytes(shade);
    let share = if live >> 24 == 0 { 0 } else { (live >> 24).max((LEAST_SHARE * 255.0) as u32) + (live >> 31) };
    // Red and blue in one word and green in another, which vectorises.
    let part = |mask: u32| ((under & mask) * (256 - share) + (live & mask) * share + (mask & 0x80_8080)) >> 8 & mask;
    (part(0xff_00ff) | part(0xff00) | 0xff00_0000).to_le_bytes()
}

/// On a square lattice, columns and rows are independent, and most rows of pixels repeat the one above.
fn draw_squares(view: &View, blocks: &Blocks, gap: f64, background: Rgb, pixels: &mut [Pixel], stride: usize) {
    // The block that a pixel shows along one axis, or a number past them all.
    let block = |at: f64, anchor: i64, first: i64, len: i64| {
        // The nudge keeps a pixel whose centre lies on a border from falling now one way and now the other.
        let at = at + 0.01 / view.scale;
        let block = (anchor.saturating_add(at.floor() as i64) >> blocks.shift).wrapping_sub(first);
        let in_gap = (at.floor() + 1.0 - at) * view.scale <= gap && gap > 0.0;
        if in_gap || !(0..len).contains(&block) { usize::MAX } else { block as usize }
    };
    let rect = blocks.rect;
    let anchor = view.anchor();
    let background = pixel(background);
    let columns: Vec<usize> =
        (0..view.width).map(|x| block(view.on_plane(x as f64 + 0.5, 0.0).0, anchor.0, rect.x, rect.width)).collect();
    pixels.par_chunks_mut(32 * stride).enumerate().for_each(|(band, pixels)| {
        let mut above = None;
        for (y, start) in (32 * band..).zip((0..pixels.len()).step_by(stride)) {
            let row = block(view.on_plane(0.0, y as f64 + 0.5).1, anchor.1, rect.y, rect.height);
            if above.replace(row) == Some(row) {
                pixels.copy_within(start - stride..start - stride + view.width, start);
                continue;
            }
            let colours = blocks.colours.chunks(rect.width.max(1) as usize).nth(row).unwrap_or_default();
            for (pixel, &column) in pixels[start..].iter_mut().zip(&columns) {
                *pixel = *colours.get(column).unwrap_or(&background);
            }
        }
    });
}

fn draw_any(view: &View, blocks: &Blocks, gap: f64, background: Rgb, pixels: &mut [Pixel], stride: usize) {
    let rect = blocks.rect;
    let radius = view.radius();
    pixels.par_chunks_mut(stride).enumerate().for_each(|(y, row)| {
        for (x, out) in row[..view.width].iter_mut().enumerate() {
            let (x, y) = (x as f64 + 0.5, y as f64 + 0.5);
            let hit = view.hit(x, y).map(|(x, y, inside)| (x >> blocks.shift, y >> blocks.shift, inside));
            let Some((column, row, inside)) = hit.filter(|hit| rect.contains(hit.0, hit.1)) else {
                *out = pixel(background);
                continue;
            };
            let [r, g, b, _] = blocks.colours[((row - rect.y) * rect.width + column - rect.x) as usize];
            // A slanted gap is blended into its pixels, in eighths so that a GIF keeps few colours.
            let mut covered = if gap > 0.0 { (inside * view.scale - gap / 2.0 + 0.5).clamp(0.0, 1.0) } else { 1.0 };
            if view.ball.is_some() {
                let out = ((x - view.width as f64 / 2.0) / radius).powi(2)
                    + ((y - view.height as f64 / 2.0) / radius).powi(2);
                covered *= 0.35 + 0.65 * (1.0 - out).max(0.0).sqrt();
            } else {
                covered = (covered * 8.0 + 0.5) as u8 as f64 / 8.0;
            }
            *out = pixel(mix(background, [r, g, b], covered as f32));
        }
    });
}
