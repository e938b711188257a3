//! Small pictures of the rulesets, for the browser.

use crate::worker::Worker;
use cellweave_core::Edges;
use cellweave_core::internal::{Progress, Rect, Result};
use cellweave_editor::Tab;
use cellweave_picture::{Pixel, Style, View};
use cellweave_scene::{Colouring, Entry, Fitting, Scene, Source, fill_random};
use std::sync::Arc;

const WORLD: (usize, usize) = (96, 60);
const GENERATIONS: u64 = 36;

#[derive(Clone)]
pub struct Preview {
    pub name: String,
    pub title: String,
    pub about: String,
    /// Of `Preview::SIZE`, or empty if the ruleset has a mistake.
    pub pixels: Vec<Pixel>,
    source: Source,
}

impl Preview {
    pub const SIZE: (usize, usize) = (192, 120);

    fn of(source: Source) -> Self {
        let name = source.name.clone();
        let broken = || (name.clone(), "It has a mistake; choose it to see which.".into(), Vec::new());
        let (title, about, pixels) = Self::draw(source.clone()).unwrap_or_else(|_| broken());
        Self { name, title, about, pixels, source }
    }

    fn draw(source: Source) -> Result<(String, String, Vec<Pixel>)> {
        let progress = Progress::default();
        let edges = Edges::Torus;
        let style = Style { gap: 0, ..Style::default() };
        let entry = Entry::load(source, Default::default(), &progress)?;
        let ground = entry.ground(WORLD, edges, None, &progress)?;
        let mut scene = Scene::empty(Fitting { entry: entry.clone(), size: WORLD, edges, ground }, style)?;
        if scene.lay_own_start(&progress, &mut Vec::new()).is_err() || !entry.has_start() {
            fill_random(&mut scene.world, Rect::new(0, 0, WORLD.0 as i64, WORLD.1 as i64), 0.35, 0);
        }
        scene.world.step(GENERATIONS)?;
        let mut view: View = scene.view_of(scene.home(), Some(2.0));
        (view.width, view.height) = Self::SIZE;
        let mut pixels = vec![[0; 4]; view.width * view.height];
        scene.subject(Colouring::default()).draw(&view, &mut pixels, view.width);
        Ok((entry.title(), entry.about(), pixels))
    }
}

impl Worker {
    /// Makes the previews that are missing, while the browser is open.
    pub fn tend_previews(&mut self) {
        let controls = self.editor.controls();
        if !(controls.panel && controls.tab == Tab::Library && std::mem::take(&mut self.previews_due)) {
            return;
        }
        let library = self.workspace.library.clone();
        let known = self.previews.clone();
        self.spawn(move || {
            let preview = |source: Source| {
                known.iter().find(|known| known.source == source).cloned().unwrap_or_else(|| Preview::of(source))
            };
            let previews = Arc::new(library.names().iter().flat_map(|name| library.named(name)).map(preview).collect());
            move |worker: &mut Self| (worker.previews, worker.stale) = (previews, true)
        });
    }
}
