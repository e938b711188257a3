//! What pressing, dragging and releasing do with each tool.

use crate::brush::{self, Place, Shape};
use crate::history::Change;
use crate::selection::MAX_AREA;
use crate::{Button, Editor, Tool};
use cellweave_core::internal::{Grid, PLANE_LIMIT, Rect};
use cellweave_organisms::{Colony, Genome, Settings};
use cellweave_picture::{Lattice, Rgb};

/// The most cells that one movement of the pointer paints.
const MAX_STROKE: u64 = 1 << 22;
const SPRAY_DENSITY: f64 = 0.12;

pub enum Drag {
    Pan,
    Pick,
    Organisms,
    /// Paints a state as the pointer moves on from a cell.
    Paint(u8, Place),
    /// A line or a rectangle in a state, which is painted when the drag ends.
    Figure(u8, Place, Place),
    Select(Place),
    /// The selection's cells are lifted, and held by the cell at this offset.
    Move(Grid, Place),
}

impl Editor {
    pub(crate) fn pointed(&self) -> Option<Place> {
        let cell = self.pointer.and_then(|(x, y)| self.view.cell_at(x, y));
        cell.filter(|&(x, y)| Rect::default().grown(PLANE_LIMIT).contains(x, y))
    }

    pub(crate) fn press(&mut self, button: Button) {
        self.release();
        let Some(cell) = self
            .pointed()
            .filter(|_| button != Button::Middle && (self.controls.tool != Tool::Hand || self.stamp.is_some()))
        else {
            self.drag = Some(Drag::Pan);
            return;
        };
        let erase = button == Button::Right;
        let tool = self.controls.tool;
        let state = if erase { 0 } else { self.controls.state };
        if self.stamp.is_some() {
            return if erase { self.stamp = None } else { self.lay_stamp() };
        }
        self.drag = match tool {
            Tool::Line | Tool::Rectangle => Some(Drag::Figure(state, cell, cell)),
            Tool::Fill => return self.fill(cell, state),
            Tool::Select if erase => return self.selection = None,
            Tool::Select => Some(self.lift(cell).unwrap_or(Drag::Select(cell))),
            Tool::Eyedropper if !erase => Some(Drag::Pick),
            Tool::Organisms if !erase => self.begin_organisms(),
            _ => {
                let lit = tool == Tool::Toggle && self.scene.world.get(cell.0, cell.1) != 0;
                let state = if lit { 0 } else { state };
                self.change(Change::Edit);
                self.paint(&self.stroke(cell, cell), state);
                Some(Drag::Paint(state, cell))
            }
        };
        self.point(self.pointer);
    }

    pub(crate) fn point(&mut self, pointer: Option<(f64, f64)>) {
        let before = std::mem::replace(&mut self.pointer, pointer);
        if let (Some(Drag::Pan), Some(from), Some(to)) = (&self.drag, before, pointer) {
            return self.pan(to.0 - from.0, to.1 - from.1);
        }
        let Some(cell) = self.pointed() else { return };
        match &mut self.drag {
            Some(Drag::Paint(state, last)) if *last != cell => {
                let state = *state;
                let from = std::mem::replace(last, cell);
                self.paint(&self.stroke(from, cell), state);
            }
            Some(Drag::Figure(_, _, to)) => *to = cell,
            Some(Drag::Pick) => match self.scene.world.get(cell.0, cell.1) {
                0 => {}
                state => self.controls.state = state,
            },
            Some(Drag::Organisms) => self.drop_organism(cell),
            &mut Some(Drag::Select(from)) => {
                self.selection = self.within_world(Rect::spanning(from, self.near(from, cell)))
            }
            Some(Drag::Move(grid, held)) => self.selection = Some(grid.rect_at(cell.0 - held.0, cell.1 - held.1)),
            _ => {}
        }
    }

    pub(crate) fn release(&mut self) {
        match (self.drag.take(), self.selection) {
            (Some(Drag::Figure(state, from, to)), _) => {
                self.change(Change::Edit);
                self.paint(&self.figure(from, to), state);
            }
            (Some(Drag::Move(grid, _)), Some(rect)) => self.put_down(&grid, rect),
            (Some(Drag::Select(_)), Some(rect)) if rect.area() == 1 => self.selection = None,
            _ => {}
        }
    }

    pub(crate) fn cancel(&mut self) {
        match self.drag.take() {
            Some(Drag::Paint(..) | Drag::Move(..) | Drag::Organisms) => {
                self.undo();
                self.history.forget_future();
            }
            Some(Drag::Figure(..) | Drag::Pan | Drag::Pick) => {}
            None if self.controls.help => self.controls.help = false,
            None if self.stamp.is_some() => self.stamp = None,
            None if self.selection.is_none() => self.notices.clear(),
            _ => self.selection = None,
        }
    }

    /// Whether the picture's rows run round the world, so that a drag can cross the seam.
    fn ring(&self) -> Option<i64> {
        let wraps = self.view.ball.is_some() || matches!(self.view.lattice, Lattice::HexRing(..));
        self.scene.world.rect().filter(|_| wraps).map(|rect| rect.width)
    }

    /// `to`, with the x that makes a line from `from` go the way that it looks.
    fn near(&self, from: Place, to: Place) -> Place {
        let Some(width) = self.ring() else { return to };
        let drawn = |(x, y): Place| (x - y / 2).rem_euclid(width) + y / 2;
        let ahead = if self.view.ball.is_some() {
            (to.0 - from.0 + width / 2).rem_euclid(width) - width / 2
        } else {
            drawn(to) - drawn(from)
        };
        (from.0 + ahead, to.1)
    }

    /// The cells of the brush along a line.
    fn stroke(&self, from: Place, to: Place) -> Vec<Place> {
        let to = self.near(from, to);
        let hex = self.view.lattice != Lattice::Square;
        let controls = &self.controls;
        let size = if controls.tool == Tool::Toggle { 1 } else { controls.size };
        if brush::distance(from, to).saturating_mul(size.into()) > MAX_STROKE {
            return Vec::new();
        }
        brush::sweep(controls.shape, size, (from, to), hex)
    }

    fn figure(&self, from: Place, to: Place) -> Vec<Place> {
        let rect = Rect::spanning(from, self.near(from, to));
        match self.controls.tool {
            Tool::Rectangle => self
                .within_world(rect)
                .filter(|rect| rect.area() <= MAX_STROKE.into())
                .iter()
                .flat_map(|rect| rect.cells())
                .collect(),
            _ => self.stroke(from, to),
        }
    }

    fn images(&self, cells: &[Place]) -> Vec<Place> {
        let images = cells.iter().flat_map(|&cell| self.controls.symmetry.images(&self.scene.world, cell));
        let ring = self.ring();
        images.map(|(x, y)| (ring.map_or(x, |width| x.rem_euclid(width)), y)).collect()
    }

    fn paint(&mut self, cells: &[Place], state: u8) {
        if cells.is_empty() {
            return self.tell("That is too many cells to paint at once; zoom in");
        }
        let mut cells = cells.to_vec();
        let mut random = self.random();
        if self.controls.shape == Shape::Spray && self.controls.tool != Tool::Toggle && cells.len() > 1 {
            cells.retain(|_| random.chance(SPRAY_DENSITY));
        }
        let mut cells: Vec<Place> = self.images(&cells).into_iter().map(|(x, y)| (y, x)).collect();
        cells.sort_unstable();
        cells.dedup();
        let world = &mut self.touch().world;
        for run in cells.chunk_by(|a, b| (a.0, a.1 + 1) == *b) {
            world.write_row(run[0].1, run[0].0, &vec![state; run.len()]);
        }
    }

    /// A flood stops at the border of the world or, where that is far or missing, of what is in sight.
    fn fill(&mut self, cell: Place, state: u8) {
        let whole = self.scene.world.rect().filter(|rect| rect.area() <= MAX_AREA);
        let Some(rect) = whole.or(self.within_world(self.view.visible())).filter(|rect| rect.area() <= MAX_AREA) else {
            return self.tell("That is too many cells to fill at once; zoom in");
        };
        let seeds = self.images(&[cell]);
        let world = &mut self.change(Change::Edit).world;
        seeds
            .into_iter()
            .filter(|seed| rect.contains(seed.0, seed.1))
            .for_each(|seed| brush::flood(world, rect, seed, state));
    }

    fn begin_organisms(&mut self) -> Option<Drag> {
        let first =
            || Colony::found(Settings { count: 0, ..Settings::default() }, self.policy.clone(), &self.scene.world);
        match self.scene.colony.clone().map_or_else(first, Ok) {
            Ok(colony) => self.change(Change::Edit).colony = Some(colony),
            Err(error) => self.refuse(&error),
        }
        self.scene.colony.is_some().then_some(Drag::Organisms)
    }

    fn drop_organism(&mut self, (x, y): Place) {
        let mut random = self.random();
        let reach = i64::from(self.controls.size / 2);
        let scene = self.touch();
        if let Some(colony) = &mut scene.colony {
            let place = (x + random.between(-reach, reach), y + random.between(-reach, reach));
            colony.add(&scene.world, place, Genome::founder(&colony.record().settings, &mut random));
        }
    }

    /// The cells that a figure, a stamp or a lifted selection would set, with their colours.
    pub(crate) fn preview(&self) -> Vec<(i64, i64, Rgb)> {
        let colour = |state: u8| self.scene.look.states[usize::from(state.min(self.scene.entry.rule.max_state))];
        let live = |grid: &Grid, rect: Rect| {
            let shown = rect.intersection(self.view.visible()).filter(|shown| shown.area() <= MAX_STROKE.into());
            let cells = shown.into_iter().flat_map(Rect::cells);
            let cells = cells.map(|(x, y)| (x, y, grid.get((x - rect.x) as usize, (y - rect.y) as usize)));
            cells.filter(|cell| cell.2 != 0).map(|(x, y, state)| (x, y, colour(state))).collect()
        };
        match (&self.drag, self.selection, self.stamp.as_ref().zip(self.stamp_rect())) {
            (&Some(Drag::Figure(state, from, to)), ..) => {
                self.images(&self.figure(from, to)).into_iter().map(|(x, y)| (x, y, colour(state))).collect()
            }
            (Some(Drag::Move(grid, _)), Some(rect), _) => live(grid, rect),
            (.., Some((stamp, rect))) => live(&stamp.grid, rect),
            _ => Vec::new(),
        }
    }
}
