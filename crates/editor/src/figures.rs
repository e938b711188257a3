//! Which cells a stroke, a rectangle or a flood covers.

use crate::ink;
use cellweave_engine::{Grid, Lattice, Point, Rect, Turn, World};
use cellweave_picture::{Tiling, View};
use cellweave_protocol::{Brush, Shape, Symmetry, Tool};
use cellweave_scene::Scene;
use std::collections::BTreeMap;
use std::ops::Range;

/// The most cells that one movement of the pointer paints.
pub const MAX_STROKE: u64 = 1 << 22;

/// A world as it is seen, which decides what a straight line on it is.
#[derive(Clone, Copy)]
pub struct Surface<'a> {
    pub world: &'a World,
    pub view: &'a View,
}

impl Surface<'_> {
    /// The world's width, if the picture's rows run round it so that a drag can cross the seam.
    fn ring(self) -> Option<i64> {
        let wraps = self.view.ball.is_some() || matches!(self.view.tiling, Tiling::HexRing { .. });
        self.world.rect().filter(|_| wraps).map(|rect| rect.width)
    }

    /// `to`, with the x that makes a line from `from` go the way that it looks.
    fn near(self, from: Point, to: Point) -> Point {
        let Some(width) = self.ring() else { return to };
        let drawn_x = |(x, y): Point| (x - y / 2).rem_euclid(width) + y / 2;
        let ahead = if self.view.ball.is_some() {
            (to.0 - from.0 + width / 2).rem_euclid(width) - width / 2
        } else {
            drawn_x(to) - drawn_x(from)
        };
        (from.0 + ahead, to.1)
    }

    /// The part of the world between two corners.
    pub fn rectangle(self, from: Point, to: Point) -> Option<Rect> {
        let rect = Rect::spanning(from, self.near(from, to));
        rect.intersection(self.world.rect().unwrap_or(rect))
    }

    /// The cells that the brush's tool covers from one cell to another, unless they are too many.
    pub fn covered(self, brush: &Brush, from: Point, to: Point) -> Option<Vec<Point>> {
        if brush.tool == Tool::Rectangle {
            let rect = self.rectangle(from, to).unwrap_or_default();
            return (rect.area() <= MAX_STROKE.into()).then(|| rect.cells().collect());
        }
        let to = self.near(from, to);
        let size = if brush.tool == Tool::Toggle { 1 } else { brush.size };
        let length = from.0.abs_diff(to.0).max(from.1.abs_diff(to.1));
        let lattice = self.world.rule().lattice();
        (length.saturating_mul(size.into()) <= MAX_STROKE)
            .then(|| sweep(&footprint(brush.shape, size, lattice), line(from, to, lattice)))
    }

    /// Cells, with their images under the brush's symmetry.
    pub fn mirrored(self, brush: &Brush, cells: &[Point]) -> Vec<Point> {
        let ring = self.ring();
        let images = cells.iter().flat_map(|&cell| images(brush.symmetry, self.world, cell));
        images.map(|(x, y)| (ring.map_or(x, |width| x.rem_euclid(width)), y)).collect()
    }
}

/// The offsets that a brush of this width covers, in reading order.
fn footprint(shape: Shape, size: u32, lattice: Lattice) -> Vec<Point> {
    let size = i64::from(size);
    // In half cells from the brush's middle, which for an even size lies between cells.
    let from_middle = |at: i64| 2 * at - (1 - size % 2);
    let is_inside = |&(x, y): &Point| match (shape, lattice) {
        (Shape::Square, _) => from_middle(x).abs() < size && from_middle(y).abs() < size,
        (_, Lattice::Hex) => 4 * (x * x + y * y - x * y) <= size * size,
        (_, Lattice::Square) => from_middle(x).pow(2) + from_middle(y).pow(2) <= size * (size - 1),
    };
    Rect::new(0, 0, 1, 1).grown(size).cells().filter(is_inside).collect()
}

/// The cells that a footprint covers along a line. It is convex, so in each row they are one run.
fn sweep(footprint: &[Point], line: impl Iterator<Item = Point>) -> Vec<Point> {
    let footprint_rows: Vec<&[Point]> = footprint.chunk_by(|a, b| a.1 == b.1).collect();
    let mut runs: BTreeMap<i64, Range<i64>> = BTreeMap::new();
    for (x, y) in line {
        for row in &footprint_rows {
            let (first_dx, dy) = row[0];
            let covered = x + first_dx..x + first_dx + row.len() as i64;
            let run = runs.entry(y + dy).or_insert(covered.clone());
            *run = run.start.min(covered.start)..run.end.max(covered.end);
        }
    }
    runs.into_iter().flat_map(|(y, run)| run.map(move |x| (x, y))).collect()
}

/// The cells of a line, each a neighbour of the one before, for ends that are not far apart.
fn line(from: Point, to: Point, lattice: Lattice) -> impl Iterator<Item = Point> {
    let dx = to.0 - from.0;
    let dy = to.1 - from.1;
    // Against the hexagonal lattice's diagonal, each step goes either across or down.
    let is_stepped = lattice == Lattice::Hex && dx * dy < 0;
    let steps = if is_stepped { dx.abs() + dy.abs() } else { dx.abs().max(dy.abs()) };
    let rounded_share = move |delta: i64, step: i64| (2 * delta * step + steps).div_euclid((2 * steps).max(1));
    (0..=steps).map(move |step| {
        let down = rounded_share(dy, step);
        let across = if is_stepped { dx.signum() * (step - down.abs()) } else { rounded_share(dx, step) };
        (from.0 + across, from.1 + down)
    })
}

/// Gives an ink to all cells within `rect` that are joined to `from` and look as it does.
pub fn flood(scene: &mut Scene, rect: Rect, from: Point, new_ink: f64) {
    let is_alike = ink::likeness(scene, ink::at(scene, from));
    let mut grid = Grid::new(rect.width as usize, rect.height as usize);
    for (y, row) in (rect.y..).zip(grid.cells.chunks_mut(rect.width as usize)) {
        for ((x, mark), old) in (rect.x..).zip(row).zip(scene.read_shown(rect.row(y)).cells) {
            // Water and the rim hold only the cells at 0.
            let is_open = is_alike(old) && (scene.shown().is_some() || scene.world.is_habitable(x, y));
            *mark = if is_open { Flooding::Open } else { Flooding::Wall };
        }
    }
    // A hexagon also touches the cells to its north-west and south-east.
    let slant = usize::from(scene.world.rule().lattice() == Lattice::Hex);
    let is_open = |grid: &Grid<Flooding>, x: usize, y: usize| grid.get(x, y) == Flooding::Open;
    let mut seeds = vec![((from.0 - rect.x) as usize, (from.1 - rect.y) as usize)];
    while let Some((x, y)) = seeds.pop() {
        if !is_open(&grid, x, y) {
            continue;
        }
        let left = (0..x).rfind(|&x| !is_open(&grid, x, y)).map_or(0, |wall| wall + 1);
        let right = (x..grid.width).find(|&x| !is_open(&grid, x, y)).unwrap_or(grid.width);
        grid.cells[y * grid.width..][left..right].fill(Flooding::Reached);
        let mut seed_row = |y: usize, span: Range<usize>| {
            let begins_run = |&x: &usize| is_open(&grid, x, y) && (x == span.start || !is_open(&grid, x - 1, y));
            seeds.extend(span.clone().filter(begins_run).map(|x| (x, y)));
        };
        if y > 0 {
            seed_row(y - 1, left.saturating_sub(slant)..right);
        }
        if y + 1 < grid.height {
            seed_row(y + 1, left..grid.width.min(right + slant));
        }
    }
    let is_reached = |(x, y): Point| grid.get((x - rect.x) as usize, (y - rect.y) as usize) == Flooding::Reached;
    ink::rewrite(scene, rect, |cell, old| if is_reached(cell) { new_ink } else { old });
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Flooding {
    #[default]
    Wall,
    Open,
    Reached,
}

/// A cell and its images about the middle of the world, or about the origin.
pub(crate) fn images(symmetry: Symmetry, world: &World, (x, y): Point) -> impl Iterator<Item = Point> + use<> {
    let width = world.rect().map_or(1, |rect| i128::from(rect.width));
    let height = world.rect().map_or(1, |rect| i128::from(rect.height));
    // In quarter cells from the middle, and on the hexagonal lattice as it is drawn.
    let shear = i128::from(world.rule().lattice() == Lattice::Hex);
    let down = 4 * i128::from(y) + 2 - 2 * height;
    let across = 4 * i128::from(x) + 2 - 2 * width - shear * down / 2;
    let image = move |turn: &Turn| {
        let (across, down) = turn.apply((across, down));
        let x = (across + shear * down / 2 + 2 * width).div_euclid(4);
        let y = (down + 2 * height).div_euclid(4);
        (x as i64, y as i64)
    };
    [(x, y)].into_iter().chain(symmetry.turns().iter().map(image))
}
