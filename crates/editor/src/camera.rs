//! What part of the world is in sight.

use crate::Editor;
use cellweave_core::Edges;
use cellweave_picture::{Lattice, View};

impl Editor {
    /// Shows the whole world, and goes on doing so as the canvas changes, until the user moves the view.
    pub(crate) fn fit(&mut self) {
        let extent = self.scene.extent();
        let world = self.scene.world.rect();
        self.view.lattice = Lattice::of(&self.scene.world);
        let ball = self.view.ball.zip(world).filter(|_| self.scene.world.edges() == Edges::Globe);
        self.view.ball = ball.map(|((_, longitude, latitude), rect)| (rect, longitude, latitude));
        let margin = (extent.width.max(extent.height) / 16).clamp(16, 1 << 18);
        if self.view.width > 0 && self.view.height > 0 {
            self.view.fit(world.unwrap_or(extent.grown(margin)));
        }
        self.fitted = true;
    }

    pub(crate) fn resize(&mut self, width: usize, height: usize) {
        self.view.width = width;
        self.view.height = height;
        if self.fitted {
            self.fit();
        }
    }

    pub(crate) fn pan(&mut self, dx: f64, dy: f64) {
        self.view.pan(dx, dy);
        self.fitted &= self.view.ball.is_some();
        self.controls.follow = false;
    }

    pub(crate) fn zoom(&mut self, factor: f64) {
        let (width, height) = (self.view.width as f64, self.view.height as f64);
        // A bounded world never shrinks to a speck.
        let least = self.scene.world.rect().map_or(0.0, |rect| 32.0 / rect.width.max(rect.height) as f64);
        if factor > 1.0 || self.view.scale > least {
            self.view
                .zoom(factor, self.pointer.filter(|_| !self.controls.follow).unwrap_or((width / 2.0, height / 2.0)));
        }
        self.fitted = false;
    }

    pub(crate) fn toggle_ball(&mut self) {
        let Some(rect) = self.scene.world.rect().filter(|_| self.scene.world.edges() == Edges::Globe) else {
            return self.tell("Only a world whose edges are `globe` can be seen as a ball");
        };
        self.view.ball = self.view.ball.is_none().then_some((rect, 0.0, 0.5));
        self.fit();
    }

    /// Keeps the live cells in the middle, and zooms out as they outgrow the canvas.
    pub(crate) fn follow(&mut self) {
        let Some(bounds) = self.controls.follow.then(|| self.scene.world.bounds()).flatten() else { return };
        let (width, height) = self.view.lattice.extent(bounds);
        let room = (self.view.width as f64 / width).min(self.view.height as f64 / height);
        if room < self.view.scale && room > 0.0 {
            self.view.zoom(0.7 * room / self.view.scale, (0.0, 0.0));
        }
        self.view.centre_on(bounds);
        self.fitted = false;
    }

    /// The view for a picture: what is in sight, without the margin around a world that is in sight whole.
    pub fn picture_view(&self) -> View {
        let in_sight = |rect: &_| self.fitted || self.view.visible().intersection(*rect) == Some(*rect);
        let whole = self.scene.world.rect().filter(in_sight).filter(|_| self.view.ball.is_none());
        whole.map_or(self.view, |rect| View::of(rect, self.view.scale, self.view.lattice))
    }
}
