//! What part of the world is in sight, and where the pointer is on it.

use crate::notices::Notices;
use cellweave_engine::{Edges, Point, Rect, Size, World};
use cellweave_picture::{Ball, Tiling, Trail, View};
use cellweave_scene::{Scene, WorldOptions};

/// A bounded world is never zoomed out to fewer pixels across than about this.
const LEAST_PIXELS: f64 = 32.0;
/// The share of the canvas that a followed pattern takes after it has outgrown it.
const FOLLOWED_SHARE: f64 = 0.7;
/// A zoom by this factor or more is a notch of the wheel or a key, and always shows.
const LEAP: f64 = 1.2;
/// The share of the canvas that a key pans by.
const PAN_SHARE: f64 = 0.1;

pub struct Camera {
    view: View,
    /// In pixels of the canvas.
    pointer: Option<(f64, f64)>,
    /// It shows the whole world, and goes on doing so as the canvas changes, until the user moves the view.
    is_fitted: bool,
    follows: bool,
    unspent_zoom: f64,
    /// The world is one row, with its past above it.
    has_trail: bool,
}

/// The world's rectangle, if it can be seen as a ball.
fn globe(world: &World) -> Option<Rect> {
    world.rect().filter(|_| world.edges() == Edges::Globe)
}

impl Camera {
    pub fn new(scene: &Scene) -> Self {
        let view = View::new(0, 0, Tiling::of(&scene.world));
        let mut camera = Self {
            view,
            pointer: None,
            is_fitted: true,
            unspent_zoom: 1.0,
            follows: scene.provenance.asks_to_be_followed(),
            has_trail: Trail::suits(&scene.world),
        };
        camera.show_as_meant(scene);
        camera
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    pub fn follows(&self) -> bool {
        self.follows
    }

    /// For a scene that has been opened.
    pub fn turn_to(&mut self, scene: &Scene) {
        self.fit(scene);
        self.follows = scene.provenance.asks_to_be_followed();
    }

    pub fn toggle_follow(&mut self) {
        self.follows = !self.follows;
    }

    /// With `drags`, the view goes along with the pointer.
    pub fn move_pointer(&mut self, pointer: Option<(f64, f64)>, drags: bool) {
        if drags && let Some(((from_x, from_y), (to_x, to_y))) = self.pointer.zip(pointer) {
            self.pan(to_x - from_x, to_y - from_y);
        }
        self.pointer = pointer;
    }

    /// The cell under the pointer. It may lie outside a bounded world. Anywhere on a trail, it is that column's.
    pub fn pointed(&self) -> Option<Point> {
        let (x, y) = self.pointer?;
        let (column, row) = self.view.cell_at(x, y).filter(|&(x, y)| Rect::PLANE.contains(x, y))?;
        Some((column, if self.has_trail { 0 } else { row }))
    }

    pub fn fit(&mut self, scene: &Scene) {
        self.view.tiling = Tiling::of(&scene.world);
        self.view.ball = self.view.ball.zip(globe(&scene.world)).map(|(ball, world)| Ball { world, ..ball });
        self.has_trail = Trail::suits(&scene.world);
        if self.view.width > 0 && self.view.height > 0 {
            let extent = scene.extent();
            let margin = (extent.width.max(extent.height) / 16).clamp(16, 1 << 18);
            self.view.fit(scene.world.rect().unwrap_or(extent.grown(margin)));
            self.put_the_present_at_the_foot();
        }
        self.is_fitted = true;
    }

    /// For a view that has a world of one row in its middle.
    fn put_the_present_at_the_foot(&mut self) {
        if self.has_trail && self.view.ball.is_none() {
            let half_the_canvas = self.view.height as f64 / 2.0;
            self.view.pan(0.0, half_the_canvas - self.view.scale.max(1.0) / 2.0);
        }
    }

    /// Fits again, unless the user has moved the view.
    pub fn keep_fitted(&mut self, scene: &Scene) {
        if self.is_fitted {
            self.fit(scene);
        }
    }

    pub fn resize(&mut self, canvas: Size, scene: &Scene) {
        self.view.width = canvas.width;
        self.view.height = canvas.height;
        self.keep_fitted(scene);
    }

    /// Each of the two is -1, 0 or 1.
    pub fn look_towards(&mut self, right: i64, down: i64) {
        let pixels = |direction: i64, side: usize| -PAN_SHARE * direction as f64 * side as f64;
        self.pan(pixels(right, self.view.width), pixels(down, self.view.height));
    }

    pub fn pan(&mut self, dx: f64, dy: f64) {
        self.view.pan(dx, dy);
        self.follows = false;
        // A ball only turns, and is still in sight whole.
        if self.view.ball.is_none() {
            self.is_fitted = false;
        }
    }

    pub fn zoom(&mut self, factor: f64, world: &World) {
        let is_gradual = (1.0 / LEAP..LEAP).contains(&factor);
        let factor = factor * std::mem::replace(&mut self.unspent_zoom, 1.0);
        // Large cells grow by whole pixels, so the many small zooms of a pinch must add up to one.
        if is_gradual && self.view.scale >= 3.0 && (factor - 1.0).abs() * self.view.scale < 1.0 {
            self.unspent_zoom = factor;
            return;
        }
        let least_scale = world.rect().map_or(0.0, |rect| LEAST_PIXELS / rect.width.max(rect.height) as f64);
        if factor > 1.0 || self.view.scale > least_scale {
            let middle = (self.view.width as f64 / 2.0, self.view.height as f64 / 2.0);
            let anchor = if self.follows { middle } else { self.pointer.unwrap_or(middle) };
            self.view.zoom(factor, anchor);
        }
        self.is_fitted = false;
    }

    pub fn toggle_ball(&mut self, scene: &Scene, notices: &mut Notices) {
        if globe(&scene.world).is_none() {
            notices.tell("Only a world whose edges are `globe` can be seen as a ball");
        } else if self.view.ball.take().is_some() {
            self.fit(scene);
        } else {
            self.show_as_a_ball(scene);
        }
    }

    /// A ruleset that is meant for a globe is seen as a ball, unless it has been given another world.
    pub fn show_as_meant(&mut self, scene: &Scene) {
        if scene.ruleset.info.edges == Some(Edges::Globe) && scene.chosen_world() == WorldOptions::default() {
            self.show_as_a_ball(scene);
        }
    }

    fn show_as_a_ball(&mut self, scene: &Scene) {
        self.view.ball = globe(&scene.world).map(|world| Ball { world, longitude: 0.0, latitude: 0.5 });
        self.fit(scene);
    }

    /// While it follows, keeps the live cells in the middle, and zooms out as they outgrow the canvas.
    pub fn catch_up(&mut self, world: &World) {
        // Until the canvas has a size, the view is still to be fitted.
        if !self.follows || self.view.width == 0 {
            return;
        }
        let Some(bounds) = world.bounds() else { return };
        let (width, height) = self.view.tiling.extent(bounds);
        let fitting_scale = (self.view.width as f64 / width).min(self.view.height as f64 / height);
        if fitting_scale < self.view.scale && fitting_scale > 0.0 {
            self.view.zoom(FOLLOWED_SHARE * fitting_scale / self.view.scale, (0.0, 0.0));
        }
        self.view.centre_on(bounds);
        self.put_the_present_at_the_foot();
        self.is_fitted = false;
    }

    /// What is in sight, without the margin around a world that is in sight whole.
    pub fn picture_view(&self, world: &World) -> View {
        match world.rect() {
            _ if self.has_trail => self.view,
            Some(rect) if self.view.ball.is_none() && (self.is_fitted || self.view.visible().encloses(rect)) => {
                View::of(rect, self.view.scale, self.view.tiling)
            }
            _ => self.view,
        }
    }
}
