//! Which cell lies under which pixel.
//!
//! Cells lie on a plane where one cell is one unit wide. On the hexagonal lattice each row sits half a cell to the
//! left of the one above, and closer to it, which makes a cell's six neighbours the six that touch it.

use cellweave_core::internal::{PLANE_LIMIT, Rect};
use cellweave_core::{Edges, World};
use std::f64::consts::{FRAC_PI_2, PI, TAU};

const HEX_ROW: f64 = 0.866_025_403_784_438_6;
const SCALES: std::ops::RangeInclusive<f64> = 1.0 / (1u64 << 56) as f64..=512.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Lattice {
    #[default]
    Square,
    Hex,
    /// Hexagons in a world whose left joins its right, of this width and height. Its rows are turned so that it is
    /// drawn as a rectangle.
    HexRing(i64, i64),
}

impl Lattice {
    pub fn of(world: &World) -> Self {
        let wraps = matches!(world.edges(), Edges::Torus | Edges::Cylinder | Edges::Klein | Edges::Globe);
        match world.rect() {
            _ if !world.rule().stencil.hex => Self::Square,
            Some(rect) if wraps => Self::HexRing(rect.width, rect.height),
            _ => Self::Hex,
        }
    }

    /// How far each row is shifted, and how far apart rows are.
    fn shear(self) -> (f64, f64) {
        if self == Self::Square { (0.0, 1.0) } else { (0.5, HEX_ROW) }
    }

    /// The size of a rectangle of cells on the plane.
    pub fn extent(self, rect: Rect) -> (f64, f64) {
        let (width, height) = (rect.width as f64, rect.height as f64);
        match self {
            Self::Square => (width, height),
            Self::Hex => (width + (height - 1.0) / 2.0, (height + 1.0 / 3.0) * HEX_ROW),
            Self::HexRing(..) => (width + 0.5, (height + 1.0 / 3.0) * HEX_ROW),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct View {
    /// In pixels.
    pub width: usize,
    pub height: usize,
    /// Pixels for each cell.
    pub scale: f64,
    pub lattice: Lattice,
    /// A cell near the middle, and where on the plane the middle lies from the corner of that cell. Floats alone would
    /// not tell cells apart far from the origin.
    anchor: (i64, i64),
    offset: (f64, f64),
    /// The world, if it is seen as a ball, with the longitude and latitude that face the viewer.
    pub ball: Option<(Rect, f64, f64)>,
}

/// A cell, and how far inside its border a point lies, in cells.
pub(crate) type Hit = (i64, i64, f64);

impl View {
    pub fn new(width: usize, height: usize, lattice: Lattice) -> Self {
        Self { width, height, scale: 1.0, lattice, anchor: (0, 0), offset: (0.0, 0.0), ball: None }
    }

    /// A view that is exactly as large as `rect` at this scale.
    pub fn of(rect: Rect, scale: f64, lattice: Lattice) -> Self {
        let (width, height) = lattice.extent(rect);
        let mut view = Self::new((width * scale).ceil() as usize, (height * scale).ceil() as usize, lattice);
        view.scale = scale;
        view.centre_on(rect);
        view.pan((width * scale - view.width as f64) / 2.0, (height * scale - view.height as f64) / 2.0);
        view
    }

    pub fn centre_on(&mut self, rect: Rect) {
        let (shear, row) = self.lattice.shear();
        let (width, height) = (rect.width as f64, rect.height as f64);
        let left = if let Lattice::HexRing(..) = self.lattice { 0.25 } else { (height - 1.0) / 2.0 * shear };
        self.anchor = (rect.x, rect.y);
        self.offset = (width / 2.0 - left, height / 2.0 * row);
        self.settle();
    }

    /// Shows all of `rect`, with cells of a whole number of pixels where they are large enough to tell.
    pub fn fit(&mut self, rect: Rect) {
        let (width, height) = self.lattice.extent(rect);
        let scale = match self.ball {
            Some(_) => 0.92 * PI * self.width.min(self.height) as f64 / rect.width as f64,
            None => (self.width as f64 / width).min(self.height as f64 / height),
        };
        self.scale = if scale >= 3.0 { scale.floor() } else { scale }.clamp(*SCALES.start(), *SCALES.end());
        self.centre_on(rect);
    }

    /// Moves the picture by some pixels, or turns the ball.
    pub fn pan(&mut self, dx: f64, dy: f64) {
        let radius = self.radius();
        if let Some((_, longitude, latitude)) = &mut self.ball {
            *longitude = *longitude - dx / radius;
            *latitude = (*latitude + dy / radius).clamp(-FRAC_PI_2, FRAC_PI_2);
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
        let (shear, row) = self.lattice.shear();
        let rows = (self.offset.1 / row).floor();
        let columns = (self.offset.0 + rows * shear).floor();
        self.offset = (self.offset.0 + rows * shear - columns, self.offset.1 - rows * row);
        let moved = |at: i64, by: f64| at.saturating_add(by as i64).clamp(-PLANE_LIMIT, PLANE_LIMIT);
        self.anchor = (moved(self.anchor.0, columns), moved(self.anchor.1, rows));
    }

    pub(crate) fn radius(&self) -> f64 {
        self.ball.map_or(1.0, |(rect, ..)| self.scale * rect.width as f64 / TAU)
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
    fn locate(&self, anchor: (i64, i64), x: f64, y: f64) -> Hit {
        let cell =
            |dx: f64, dy: f64, inside| (anchor.0.saturating_add(dx as i64), anchor.1.saturating_add(dy as i64), inside);
        if self.lattice == Lattice::Square {
            return cell(
                x.floor(),
                y.floor(),
                (x - x.floor()).min(y - y.floor()).min(1.0 - (x - x.floor()).max(y - y.floor())),
            );
        }
        let in_row = |row: f64| {
            let column = (x + row / 2.0).floor();
            let (dx, dy) = ((x + row / 2.0 - column - 0.5).abs(), (y - (row + 0.5) * HEX_ROW).abs());
            cell(column, row, 0.5 - dx.max(dx / 2.0 + dy * HEX_ROW))
        };
        let upper = (y / HEX_ROW - 0.5).floor();
        Some(in_row(upper)).filter(|hit| hit.2 >= 0.0).unwrap_or_else(|| in_row(upper + 1.0))
    }

    #[inline]
    pub(crate) fn hit(&self, x: f64, y: f64) -> Option<Hit> {
        if let Some((rect, longitude, latitude)) = self.ball {
            let east = (x - self.width as f64 / 2.0) / self.radius();
            let north = (self.height as f64 / 2.0 - y) / self.radius();
            let near = Some(1.0 - east * east - north * north).filter(|square| *square >= 0.0)?.sqrt();
            let (sin, cos) = latitude.sin_cos();
            let (north, near) = (north * cos + near * sin, near * cos - north * sin);
            let x = (0.5 + (longitude + east.atan2(near)) / TAU) * rect.width as f64;
            let y = (0.5 - north.clamp(-1.0, 1.0).asin() / PI) * rect.height as f64 * self.lattice.shear().1;
            let (x, y, inside) = self.locate((0, 0), x, y);
            return Some((x.rem_euclid(rect.width), y.clamp(0, rect.height - 1), inside));
        }
        let (x, y) = self.on_plane(x, y);
        match (self.lattice, self.locate(self.anchor, x, y)) {
            (Lattice::HexRing(width, height), (x, y, inside)) => {
                let first = y.div_euclid(2);
                ((0..height).contains(&y) && (first..first + width).contains(&x)).then(|| (x % width, y, inside))
            }
            (_, hit) => Some(hit),
        }
    }

    /// The cell under a point of the window. It may lie outside a bounded world.
    pub fn cell_at(&self, x: f64, y: f64) -> Option<(i64, i64)> {
        self.hit(x, y).map(|hit| (hit.0, hit.1))
    }

    /// Where in the window a cell's centre lies, unless it is on the far side of the ball.
    pub fn place_of(&self, x: i64, y: i64) -> Option<(f64, f64)> {
        let (shear, row) = self.lattice.shear();
        let middle = (self.width as f64 / 2.0, self.height as f64 / 2.0);
        if let Some((rect, longitude, latitude)) = self.ball {
            let turn = ((x as f64 + 0.5 - y as f64 * shear) / rect.width as f64 - 0.5) * TAU - longitude;
            let (north, ring) = ((0.5 - (y as f64 + 0.5) / rect.height as f64) * PI).sin_cos();
            let (sin, cos) = latitude.sin_cos();
            let near = ring * turn.cos();
            let place =
                (middle.0 + ring * turn.sin() * self.radius(), middle.1 - (north * cos - near * sin) * self.radius());
            return (near * cos + north * sin > 0.0).then_some(place);
        }
        let x = if let Lattice::HexRing(width, _) = self.lattice { y / 2 + (x - y / 2).rem_euclid(width) } else { x };
        let dx = x.saturating_sub(self.anchor.0) as f64;
        let dy = y.saturating_sub(self.anchor.1) as f64;
        let (x, y) = (dx + 0.5 - dy * shear - self.offset.0, (dy + 0.5) * row - self.offset.1);
        Some((middle.0 + x * self.scale, middle.1 + y * self.scale))
    }

    /// A rectangle that holds every cell in sight.
    pub fn visible(&self) -> Rect {
        if let Some((rect, ..)) = self.ball {
            return rect;
        }
        let corner = |x: usize, y: usize| {
            let (x, y) = self.on_plane(x as f64, y as f64);
            let (x, y, _) = self.locate(self.anchor, x, y);
            (x.clamp(-PLANE_LIMIT, PLANE_LIMIT), y.clamp(-PLANE_LIMIT, PLANE_LIMIT))
        };
        let rect = Rect::spanning(corner(0, 0), corner(self.width, self.height)).grown(2);
        match self.lattice {
            Lattice::HexRing(width, _) if rect.right() > width => Rect { x: 0, width, ..rect },
            _ => rect,
        }
    }

    /// The rows from `top` on, as a view of their own.
    pub(crate) fn band(&self, top: usize, rows: usize) -> Self {
        let mut band = Self { height: rows, ..*self };
        band.pan(0.0, (self.height as f64 - rows as f64) / 2.0 - top as f64);
        band
    }

    pub(crate) fn anchor(&self) -> (i64, i64) {
        self.anchor
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cells_centre_picks_that_cell() {
        let world = Rect::new(0, 0, 40, 30);
        for (lattice, ball) in
            [Lattice::Square, Lattice::Hex, Lattice::HexRing(40, 30)].into_iter().flat_map(|l| [(l, false), (l, true)])
        {
            let mut view = View::new(801, 600, lattice);
            view.ball = ball.then_some((world, 1.0, 0.4));
            view.fit(world);
            let in_sight = |(x, y): (f64, f64)| (0.0..801.0).contains(&x) && (0.0..600.0).contains(&y);
            assert!(world.cells().filter_map(|(x, y)| view.place_of(x, y)).all(in_sight), "{lattice:?}");
            view.zoom(1.7, (100.0, 50.0));
            view.pan(-33.0, 12.5);
            let seen: Vec<_> = world.cells().filter_map(|cell| Some((cell, view.place_of(cell.0, cell.1)?))).collect();
            assert!(seen.len() > 400);
            for (cell, (x, y)) in seen {
                assert_eq!(view.cell_at(x, y), Some(cell), "{lattice:?}, ball {ball}");
                assert!(!in_sight((x, y)) || view.visible().contains(cell.0, cell.1));
            }
        }
    }

    #[test]
    fn hexagons_touch_their_six_neighbours() {
        let view = View::of(Rect::new(0, 0, 9, 9), 10.0, Lattice::Hex);
        let (x, y) = view.place_of(4, 4).unwrap();
        for (dx, dy) in [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, -1)] {
            let other = view.place_of(4 + dx, 4 + dy).unwrap();
            assert!(((other.0 - x).hypot(other.1 - y) - 10.0).abs() < 1e-9);
        }
    }

    #[test]
    fn cells_stay_apart_far_from_the_origin() {
        let mut view = View::new(100, 100, Lattice::Square);
        let far = 10i64.pow(18);
        view.fit(Rect::new(far, -far, 10, 10));
        view.zoom(2.0, (15.0, 25.0));
        assert_eq!(
            [view.cell_at(15.0, 25.0), view.cell_at(35.0, 25.0)],
            [Some((far + 1, 2 - far)), Some((far + 2, 2 - far))]
        );
    }
}
