//! Painting in whatever a scene shows. An *ink* is a state, or a value of the layer that is shown.

use crate::command::Command;
use crate::notices::Notices;
use cellweave_engine::{Grid, Point, Rect, Role, Size, Turn};
use cellweave_picture::Rgb;
use cellweave_scene::Scene;

/// Floats that differ by no more than this share of their range look alike.
const TOLERANCE: f64 = 1.0 / 64.0;

/// Whether what it shows can be painted. If not, the user is told why.
pub fn can_paint(scene: &Scene, notices: &mut Notices) -> bool {
    let derived = scene.shown_layer().filter(|info| info.role == Role::Derived);
    if let Some(info) = derived {
        let text = format!("The layer {} is derived from the others, so it cannot be painted", info.name);
        notices.offer(text, "Show the cells", Command::Show(None));
    }
    derived.is_none()
}

/// What erasing leaves.
pub fn blank(scene: &Scene) -> f64 {
    scene.shown_range().blank()
}

pub fn at(scene: &Scene, (x, y): Point) -> f64 {
    scene.read_shown(Rect::new(x, y, 1, 1)).cells[0]
}

/// Tells whether another ink is like this one.
pub fn likeness(scene: &Scene, ink: f64) -> impl Fn(f64) -> bool + use<> {
    let shading = scene.shading();
    let tolerance = if scene.shown_range().is_real() { TOLERANCE * (shading.high - shading.low) } else { 0.0 };
    move |other| (other - ink).abs() <= tolerance || (other.is_nan() && ink.is_nan())
}

/// Gives the colour of any ink.
pub fn colours(scene: &Scene) -> impl Fn(f64) -> Rgb {
    let shading = scene.shading();
    move |ink| match scene.shown() {
        Some(layer) => scene.look.ramps[layer].0[usize::from(shading.shade(ink))],
        None => scene.look.states[ink.min(shading.high) as usize],
    }
}

/// Replaces each ink in a rectangle by what a function makes of its place and of it.
pub fn rewrite(scene: &mut Scene, rect: Rect, mut new_ink: impl FnMut(Point, f64) -> f64) {
    for y in rect.y..rect.bottom() {
        let old = scene.read_shown(rect.row(y)).cells;
        scene.write_shown(rect.x, y, &Vec::from_iter((rect.x..).zip(old).map(|(x, ink)| new_ink((x, y), ink))));
    }
}

/// A loose rectangle. State 0 and a missing value let through what lies under them.
pub enum Piece {
    States(Grid),
    Values(Grid<f64>),
}

impl Piece {
    /// A pattern's states; or where a layer is shown, one value at its live cells.
    pub fn of_pattern(grid: Grid, scene: &Scene, value: f64) -> Self {
        match scene.shown() {
            Some(_) => Self::Values(grid.map(|state| if state == 0 { f64::NAN } else { value })),
            None => Self::States(grid),
        }
    }

    /// Takes a rectangle out of what a scene shows.
    pub fn lift(scene: &mut Scene, rect: Rect) -> Self {
        if scene.shown().is_none() {
            let grid = scene.world.read(rect);
            scene.world.write(rect.x, rect.y, &Grid::new(grid.width, grid.height));
            return Self::States(grid);
        }
        let values = scene.read_shown(rect);
        let blank = blank(scene);
        rewrite(scene, rect, |_, _| blank);
        Self::Values(values)
    }

    /// Lays it with its top left at a cell, and gives how many live cells fell where nothing can live.
    pub fn lay(&self, scene: &mut Scene, x: i64, y: i64) -> usize {
        match self {
            Self::States(grid) => scene.world.overlay_grid(x, y, grid),
            Self::Values(grid) => {
                rewrite(scene, grid.rect_at(x, y), |(column, row), old| self.ink(column - x, row - y).unwrap_or(old));
                0
            }
        }
    }

    /// It is `None` where the piece lets through what lies under it.
    pub fn ink(&self, x: i64, y: i64) -> Option<f64> {
        match self {
            Self::States(grid) => Some(grid.get(x as usize, y as usize)).filter(|&state| state != 0).map(f64::from),
            Self::Values(grid) => Some(grid.get(x as usize, y as usize)).filter(|value| !value.is_nan()),
        }
    }

    pub fn size(&self) -> Size {
        match self {
            Self::States(grid) => grid.size(),
            Self::Values(grid) => grid.size(),
        }
    }

    pub fn turned(&self, turn: Turn) -> Self {
        match self {
            Self::States(grid) => Self::States(grid.turned(turn)),
            Self::Values(grid) => Self::Values(grid.turned(turn)),
        }
    }
}
