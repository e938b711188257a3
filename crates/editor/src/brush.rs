//! Which cells a tool covers.

use cellweave_core::World;
use cellweave_core::internal::{Grid, Rect};
use std::collections::BTreeMap;

pub type Place = (i64, i64);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Shape {
    #[default]
    Round,
    Square,
    Spray,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Symmetry {
    #[default]
    None,
    LeftRight,
    TopBottom,
    BothMirrors,
    HalfTurn,
    QuarterTurn,
    Kaleidoscope,
}

impl Symmetry {
    pub const ALL: [(Self, &str); 7] = [
        (Self::None, "None"),
        (Self::LeftRight, "Left and right"),
        (Self::TopBottom, "Top and bottom"),
        (Self::BothMirrors, "Both mirrors"),
        (Self::HalfTurn, "Half turn"),
        (Self::QuarterTurn, "Quarter turns"),
        (Self::Kaleidoscope, "Kaleidoscope"),
    ];

    /// A cell and its images about the middle of the world, or about the origin.
    pub(crate) fn images(self, world: &World, (x, y): Place) -> impl Iterator<Item = Place> + use<> {
        // Numbered as for `Grid::turned`.
        let turns: &[u8] = match self {
            Self::None => &[],
            Self::LeftRight => &[1],
            Self::TopBottom => &[2],
            Self::BothMirrors => &[1, 2, 3],
            Self::HalfTurn => &[3],
            Self::QuarterTurn => &[3, 5, 6],
            Self::Kaleidoscope => &[1, 2, 3, 4, 5, 6, 7],
        };
        let (width, height) = world.rect().map_or((1, 1), |rect| (i128::from(rect.width), i128::from(rect.height)));
        // In quarter cells from the middle, and on the hexagonal lattice as it is drawn.
        let shear = i128::from(world.rule().stencil.hex);
        let v = 4 * i128::from(y) + 2 - 2 * height;
        let u = 4 * i128::from(x) + 2 - 2 * width - shear * v / 2;
        let image = move |turn: &u8| {
            let (u, v) = (if turn & 1 == 0 { u } else { -u }, if turn & 2 == 0 { v } else { -v });
            let (u, v) = if turn & 4 == 0 { (u, v) } else { (v, u) };
            ((u + shear * v / 2 + 2 * width).div_euclid(4) as i64, (v + 2 * height).div_euclid(4) as i64)
        };
        [(x, y)].into_iter().chain(turns.iter().map(image))
    }
}

/// The offsets that a brush of this width covers.
fn footprint(shape: Shape, size: u32, hex: bool) -> Vec<Place> {
    let (size, even) = (i64::from(size), i64::from(size.is_multiple_of(2)));
    let inside = |&(x, y): &Place| match shape {
        Shape::Square => [x, y].iter().all(|at| (2 * at - even).abs() < size),
        _ if hex => 4 * (x * x + y * y - x * y) <= size * size,
        _ => (2 * x - even).pow(2) + (2 * y - even).pow(2) <= size * (size - 1),
    };
    Rect::new(0, 0, 1, 1).grown(size).cells().filter(inside).collect()
}

/// The cells that a brush covers along a line. The brush is convex, so in each row they are one run.
pub fn sweep(shape: Shape, size: u32, (from, to): (Place, Place), hex: bool) -> Vec<Place> {
    let footprint = footprint(shape, size, hex);
    let mut runs = BTreeMap::new();
    let rows: Vec<&[Place]> = footprint.chunk_by(|a, b| a.1 == b.1).collect();
    for ((x, y), row) in line(from, to, hex).flat_map(|at| rows.iter().map(move |row| (at, row))) {
        let left = x + row[0].0;
        let right = x + row[row.len() - 1].0;
        let run = runs.entry(y + row[0].1).or_insert((left, right));
        *run = (run.0.min(left), run.1.max(right));
    }
    runs.into_iter().flat_map(|(y, (left, right))| (left..=right).map(move |x| (x, y))).collect()
}

/// How many steps a line takes.
pub fn distance(from: Place, to: Place) -> u64 {
    from.0.abs_diff(to.0).max(from.1.abs_diff(to.1))
}

/// The cells of a line, each a neighbour of the one before, for ends that are not far apart.
fn line(from: Place, to: Place, hex: bool) -> impl Iterator<Item = Place> {
    let (dx, dy) = (to.0 - from.0, to.1 - from.1);
    let steps = dx.abs().max(dy.abs()).max(if hex { (dx - dy).abs() } else { 0 });
    let along = move |delta: i64, i: i64| (2 * delta * i + steps).div_euclid((2 * steps).max(1));
    // Against the hexagonal lattice's diagonal, each step goes either across or down.
    let x = move |i| if hex && dx * dy < 0 { dx.signum() * (i - along(dy, i).abs()) } else { along(dx, i) };
    (0..=steps).map(move |i| (from.0 + x(i), from.1 + along(dy, i)))
}

/// Gives a state to all cells within `rect` that are joined to `from` and share its state.
pub fn flood(world: &mut World, rect: Rect, from: Place, state: u8) {
    let mut grid = world.read(rect);
    let old = world.get(from.0, from.1);
    let hex = usize::from(world.rule().stencil.hex);
    let open = |grid: &Grid, x: usize, y: usize| {
        grid.get(x, y) == old && world.is_habitable(rect.x + x as i64, rect.y + y as i64)
    };
    let mut seeds = Vec::from_iter((old != state).then_some(((from.0 - rect.x) as usize, (from.1 - rect.y) as usize)));
    while let Some((x, y)) = seeds.pop() {
        if !open(&grid, x, y) {
            continue;
        }
        let left = (0..x).rfind(|&x| !open(&grid, x, y)).map_or(0, |wall| wall + 1);
        let right = (x..grid.width).find(|&x| !open(&grid, x, y)).unwrap_or(grid.width);
        grid.cells[y * grid.width..][left..right].fill(state);
        let above = (y.wrapping_sub(1), left.saturating_sub(hex)..right);
        for (y, span) in [above, (y + 1, left..grid.width.min(right + hex))] {
            let begins =
                |&x: &usize| y < grid.height && open(&grid, x, y) && (x == span.start || !open(&grid, x - 1, y));
            seeds.extend(span.clone().filter(begins).map(|x| (x, y)));
        }
    }
    world.write(rect.x, rect.y, &grid);
}
