//! Which cell lies under which pixel.
//!
//! Cells lie on a plane where one cell is one unit wide. On the hexagonal lattice each row sits half a cell to the
//! left of the one above, and closer to it, which makes a cell's six neighbours the six that touch it.

use cellweave_engine::{Edges, Lattice, PLANE_LIMIT, Point, Rect, World};
use serde::{Deserialize, Serialize};
use std::f64::consts::{FRAC_PI_2, PI, TAU};

const HEX_ROW: f64 = 0.866_025_403_784_438_6;
const SCALES: std::ops::RangeInclusive<f64> = 1.0 / (1u64 << 56) as f64..=512.0;

/// How a world's cells are laid out in the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Tiling {
    #[default]
    Square,
    Hex,
    /// Hexagons in a world whose left joins its right. Its rows are turned so that it is drawn as a rectangle.
    HexRing {
        width: i64,
        height: i64,
    },
}

impl Tiling {
    pub fn of(world: &World) -> Self {
        let wraps = matches!(world.edges(), Edges::Torus | Edges::Cylinder | Edges::Klein | Edges::Globe);
        match world.rect() {
            _ if world.rule().lattice() == Lattice::Square => Self::Square,
            Some(Rect { width, height, .. }) if wraps => Self::HexRing { width, height },
            _ => Self::Hex,
        }
    }

    /// How far each row is shifted from the one above.
    fn shear(self) -> f64 {
        if self == Self::Square { 0.0 } else { 0.5 }
    }

    fn row_height(self) -> f64 {
        if self == Self::Square { 1.0 } else { HEX_ROW }
    }

    /// The size of a rectangle of cells on the plane.
    pub fn extent(self, rect: Rect) -> (f64, f64) {
        let (width, height) = (rect.width as f64, rect.height as f64);
        match self {
            Self::Square => (width, height),
            Self::Hex => (width + (height - 1.0) / 2.0, (height + 1.0 / 3.0) * HEX_ROW),
            Self::HexRing { .. } => (width + 0.5, (height + 1.0 / 3.0) * HEX_ROW),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// In pixels.
    pub width: usize,
    pub height: usize,
    /// Pixels for each cell.
    pub scale: f64,
    pub tiling: Tiling,
    /// A cell near the middle, and where on the plane the middle lies from the corner of that cell. Floats alone would
    /// not tell cells apart far from the origin.
    anchor: Point,
    offset: (f64, f64),
    pub ball: Option<Ball>,
}

/// A world that is seen as a ball, with the longitude and the latitude that face the viewer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ball {
    pub world: Rect,
    pub longitude: f64,
    pub latitude: f64,
}

/// A point on the near side of a ball of radius 1, from its centre.
pub(crate) struct Facing {
    east: f64,
    north: f64,
    pub near: f64,
}

/// A cell, and how far inside its border a point lies, in cells.
#[derive(Clone, Copy)]
pub(crate) struct Hit {
    pub x: i64,
    pub y: i64,
    pub inside: f64,
}

/// Cells that are large enough to tell all get the same number of pixels.
fn whole_if_large(scale: f64) -> f64 {
    if scale >= 3.0 { scale.floor() } else { scale }.clamp(*SCALES.start(), *SCALES.end())
}

impl View {
    pub fn new(width: usize, height: usize, tiling: Tiling) -> Self {
        Self { width, height, scale: 1.0, tiling, anchor: (0, 0), offset: (0.0, 0.0), ball: None }
    }

    /// A view that is exactly as large as `rect` at this scale.
    pub fn of(rect: Rect, scale: f64, tiling: Tiling) -> Self {
        let (width, height) = tiling.extent(rect);
        let mut view = Self::new((width * scale).ceil() as usize, (height * scale).ceil() as usize, tiling);
        view.scale = scale;
        view.centre_on(rect);
        view.pan((width * scale - view.width as f64) / 2.0, (height * scale - view.height as f64) / 2.0);
        view
    }

    pub fn centre_on(&mut self, rect: Rect) {
        let (width, height) = (rect.width as f64, rect.height as f64);
        let left =
            if let Tiling::HexRing { .. } = self.tiling { 0.25 } else { (height - 1.0) / 2.0 * self.tiling.shear() };
        self.anchor = (rect.x, rect.y);
        self.offset = (width / 2.0 - left, height / 2.0 * self.tiling.row_height());
        self.settle();
    }

    /// Shows all of `rect`, with cells of a whole number of pixels where they are large enough to tell.
    pub fn fit(&mut self, rect: Rect) {
        let (width, height) = self.tiling.extent(rect);
        let scale = match self.ball {
            Some(_) => 0.92 * PI * self.width.min(self.height) as f64 / rect.width as f64,
            None => (self.width as f64 / width).min(self.height as f64 / height),
        };
        self.scale = whole_if_large(scale);
        self.centre_on(rect);
    }

    /// Moves the picture by some pixels, or turns the ball.
    pub fn pan(&mut self, dx: f64, dy: f64) {
        let radius = self.radius();
        if let Some(ball) = &mut self.ball {
            ball.longitude -= dx / radius;
            ball.latitude = (ball.latitude + dy / radius).clamp(-FRAC_PI_2, FRAC_PI_2);
        } else {
            self.offset = (self.offset.0 - dx / self.scale, self.offset.1 - dy / self.scale);
            self.settle();
        }
    }

    /// Zooms by a factor, keeping what lies under a pixel where it is.
    pub fn zoom(&mut self, factor: f64, (x, y): (f64, f64)) {
        let (dx, dy) =
            if self.ball.is_some() { (0.0, 0.0) } else { (x - self.width as f64 / 2.0, y - self.height as f64 / 2.0) };
        let scale = self.scale * factor;
        // Large cells are a whole number of pixels, and each zoom moves that by at least one.
        let whole = if factor > 1.0 {
            scale.round().max(self.scale.floor() + 1.0)
        } else {
            scale.round().min(self.scale.ceil() - 1.0)
        };
        self.pan(-dx, -dy);
        self.scale = if scale >= 3.0 { whole } else { scale }.clamp(*SCALES.start(), *SCALES.end());
        self.pan(dx, dy);
    }

    /// Moves whole cells from the offset to the anchor.
    fn settle(&mut self) {
        let shear = self.tiling.shear();
        let row = self.tiling.row_height();
        let rows = (self.offset.1 / row).floor();
        let columns = (self.offset.0 + rows * shear).floor();
        self.offset = (self.offset.0 + rows * shear - columns, self.offset.1 - rows * row);
        let moved = |at: i64, by: f64| at.saturating_add(by as i64).clamp(-PLANE_LIMIT, PLANE_LIMIT);
        self.anchor = (moved(self.anchor.0, columns), moved(self.anchor.1, rows));
    }

    /// Of the ball, in pixels.
    fn radius(&self) -> f64 {
        self.ball.map_or(1.0, |ball| self.scale * ball.world.width as f64 / TAU)
    }

    /// A point of the window on the plane, from the anchor.
    #[inline]
    pub(crate) fn on_plane(&self, x: f64, y: f64) -> (f64, f64) {
        (
            self.offset.0 + (x - self.width as f64 / 2.0) / self.scale,
            self.offset.1 + (y - self.height as f64 / 2.0) / self.scale,
        )
    }

    /// The cell under a point of the plane, before any turning of its row.
    #[inline]
    fn locate(&self, (anchor_x, anchor_y): Point, x: f64, y: f64) -> Hit {
        let hit = |column: f64, row: f64, inside| Hit {
            x: anchor_x.saturating_add(column as i64),
            y: anchor_y.saturating_add(row as i64),
            inside,
        };
        if self.tiling == Tiling::Square {
            let (across, down) = (x - x.floor(), y - y.floor());
            return hit(x.floor(), y.floor(), across.min(down).min(1.0 - across.max(down)));
        }
        let in_row = |row: f64| {
            let column = (x + row / 2.0).floor();
            // From the hexagon's centre. Its border is the nearer of a side and a slanted edge.
            let dx = (x + row / 2.0 - column - 0.5).abs();
            let dy = (y - (row + 0.5) * HEX_ROW).abs();
            hit(column, row, 0.5 - dx.max(dx / 2.0 + dy * HEX_ROW))
        };
        let upper_row = (y / HEX_ROW - 0.5).floor();
        let upper = in_row(upper_row);
        if upper.inside >= 0.0 { upper } else { in_row(upper_row + 1.0) }
    }

    /// The point of the ball under a point of the window, if there is a ball there.
    #[inline]
    pub(crate) fn facing(&self, x: f64, y: f64) -> Option<Facing> {
        self.ball?;
        let east = (x - self.width as f64 / 2.0) / self.radius();
        let north = (self.height as f64 / 2.0 - y) / self.radius();
        let near_squared = 1.0 - east * east - north * north;
        (near_squared >= 0.0).then(|| Facing { east, north, near: near_squared.sqrt() })
    }

    #[inline]
    pub(crate) fn hit(&self, x: f64, y: f64) -> Option<Hit> {
        if let Some(Ball { world, longitude, latitude }) = self.ball {
            let Facing { east, north, near } = self.facing(x, y)?;
            // Tilted back, so that the equator faces the viewer.
            let (sin, cos) = latitude.sin_cos();
            let upright_north = north * cos + near * sin;
            let upright_near = near * cos - north * sin;
            let x = (0.5 + (longitude + east.atan2(upright_near)) / TAU) * world.width as f64;
            let y = (0.5 - upright_north.clamp(-1.0, 1.0).asin() / PI) * world.height as f64 * self.tiling.row_height();
            let hit = self.locate((0, 0), x, y);
            return Some(Hit { x: hit.x.rem_euclid(world.width), y: hit.y.clamp(0, world.height - 1), ..hit });
        }
        let (x, y) = self.on_plane(x, y);
        let hit = self.locate(self.anchor, x, y);
        let Tiling::HexRing { width, height } = self.tiling else { return Some(hit) };
        let first = hit.y.div_euclid(2);
        ((0..height).contains(&hit.y) && (first..first + width).contains(&hit.x))
            .then(|| Hit { x: hit.x % width, ..hit })
    }

    /// The cell under a point of the window. It may lie outside a bounded world.
    pub fn cell_at(&self, x: f64, y: f64) -> Option<Point> {
        self.hit(x, y).map(|hit| (hit.x, hit.y))
    }

    /// Where in the window a cell's centre lies, unless it is on the far side of the ball.
    pub fn place_of(&self, x: i64, y: i64) -> Option<(f64, f64)> {
        let shear = self.tiling.shear();
        let (middle_x, middle_y) = (self.width as f64 / 2.0, self.height as f64 / 2.0);
        if let Some(Ball { world, longitude, latitude }) = self.ball {
            let turn = ((x as f64 + 0.5 - y as f64 * shear) / world.width as f64 - 0.5) * TAU - longitude;
            let (north, ring) = ((0.5 - (y as f64 + 0.5) / world.height as f64) * PI).sin_cos();
            let (sin, cos) = latitude.sin_cos();
            let near = ring * turn.cos();
            let place =
                (middle_x + ring * turn.sin() * self.radius(), middle_y - (north * cos - near * sin) * self.radius());
            return (near * cos + north * sin > 0.0).then_some(place);
        }
        let x = if let Tiling::HexRing { width, .. } = self.tiling { y / 2 + (x - y / 2).rem_euclid(width) } else { x };
        let dx = x.saturating_sub(self.anchor.0) as f64;
        let dy = y.saturating_sub(self.anchor.1) as f64;
        let across = dx + 0.5 - dy * shear - self.offset.0;
        let down = (dy + 0.5) * self.tiling.row_height() - self.offset.1;
        Some((middle_x + across * self.scale, middle_y + down * self.scale))
    }

    /// A rectangle that holds every cell in sight.
    pub fn visible(&self) -> Rect {
        if let Some(ball) = self.ball {
            return ball.world;
        }
        let corner = |x: usize, y: usize| {
            let (x, y) = self.on_plane(x as f64, y as f64);
            let Hit { x, y, .. } = self.locate(self.anchor, x, y);
            (x.clamp(-PLANE_LIMIT, PLANE_LIMIT), y.clamp(-PLANE_LIMIT, PLANE_LIMIT))
        };
        let rect = Rect::spanning(corner(0, 0), corner(self.width, self.height)).grown(2);
        match self.tiling {
            Tiling::HexRing { width, .. } if rect.right() > width => Rect { x: 0, width, ..rect },
            _ => rect,
        }
    }

    /// With more pixels at the right and at the foot.
    pub(crate) fn extended_to(&self, width: usize, height: usize) -> Self {
        let mut view = Self { width, height, ..*self };
        view.pan((self.width as f64 - width as f64) / 2.0, (self.height as f64 - height as f64) / 2.0);
        view
    }

    /// For a view that has `rect` in its middle. That is moved by under a pixel, to begin where a pixel does.
    pub(crate) fn on_whole_pixels(mut self, rect: Rect) -> Self {
        let (width, height) = self.tiling.extent(rect);
        let excess = |pixels: usize, cells: f64| ((pixels as f64 - cells * self.scale) / 2.0).rem_euclid(1.0);
        let (dx, dy) = (excess(self.width, width), excess(self.height, height));
        self.pan(-dx, -dy);
        self
    }

    /// As much as is in sight now, or more along one side, in another number of pixels.
    pub fn resized(&self, width: usize, height: usize) -> Self {
        let factor = (width as f64 / self.width.max(1) as f64).min(height as f64 / self.height.max(1) as f64);
        let scale = self.scale * factor;
        Self { width, height, scale: whole_if_large(scale), ..*self }
    }

    /// The rows from `top` on, as a view of their own.
    pub(crate) fn band(&self, top: usize, rows: usize) -> Self {
        let mut band = Self { height: rows, ..*self };
        band.pan(0.0, (self.height as f64 - rows as f64) / 2.0 - top as f64);
        band
    }

    pub(crate) fn anchor(&self) -> Point {
        self.anchor
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cells_centre_picks_that_cell() {
        let world = Rect::new(0, 0, 40, 30);
        for (tiling, ball) in [Tiling::Square, Tiling::Hex, Tiling::HexRing { width: 40, height: 30 }]
            .into_iter()
            .flat_map(|l| [(l, false), (l, true)])
        {
            let mut view = View::new(801, 600, tiling);
            view.ball = ball.then_some(Ball { world, longitude: 1.0, latitude: 0.4 });
            view.fit(world);
            let in_sight = |(x, y): (f64, f64)| (0.0..801.0).contains(&x) && (0.0..600.0).contains(&y);
            assert!(world.cells().filter_map(|(x, y)| view.place_of(x, y)).all(in_sight), "{tiling:?}");
            view.zoom(1.7, (100.0, 50.0));
            view.pan(-33.0, 12.5);
            let seen: Vec<_> = world.cells().filter_map(|cell| Some((cell, view.place_of(cell.0, cell.1)?))).collect();
            assert!(seen.len() > 400);
            for (cell, (x, y)) in seen {
                assert_eq!(view.cell_at(x, y), Some(cell), "{tiling:?}, ball {ball}");
                assert!(!in_sight((x, y)) || view.visible().contains(cell.0, cell.1));
            }
        }
    }

    #[test]
    fn hexagons_touch_their_six_neighbours() {
        let view = View::of(Rect::new(0, 0, 9, 9), 10.0, Tiling::Hex);
        let (x, y) = view.place_of(4, 4).unwrap();
        for (dx, dy) in [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1)] {
            let other = view.place_of(4 + dx, 4 + dy).unwrap();
            assert!(((other.0 - x).hypot(other.1 - y) - 10.0).abs() < 1e-9);
        }
    }

    #[test]
    fn cells_stay_apart_far_from_the_origin() {
        let mut view = View::new(100, 100, Tiling::Square);
        let far = 10i64.pow(18);
        view.fit(Rect::new(far, -far, 10, 10));
        view.zoom(2.0, (15.0, 25.0));
        assert_eq!(
            [view.cell_at(15.0, 25.0), view.cell_at(35.0, 25.0)],
            [Some((far + 1, 2 - far)), Some((far + 2, 2 - far))]
        );
    }
}
