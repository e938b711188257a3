//! A small world under a ruleset, and its picture.

use cellweave_diagnostic::Result;
use cellweave_engine::{Edges, Progress, Size};
use cellweave_picture::{Framing, Medium, Style, Tiling, Trail, draw};
use cellweave_protocol::Picture;
use cellweave_recipe::{Environment, Start, lay_start, map_of_ruleset};
use cellweave_scene::{Colouring, LoadedRuleset, Scene, Setup, WorldInputs};
use std::sync::Arc;

const WORLD: Size = Size::new(96, 60);
/// A ruleset's own world is taken if it has no more cells than this.
const MAX_OWN_CELLS: u128 = 1 << 17;
/// A ruleset that is meant to be played faster steps further, up to this many times.
const MAX_SPEED: f64 = 40.0;
const SOUP_DENSITY: f64 = 0.35;
/// Beats after which most rules show what they are like.
const A_WHILE: u64 = 36;

#[derive(Clone)]
pub struct Preview(pub Scene);

impl Preview {
    /// At the ruleset's own start, or at a soup where that does not fit.
    pub fn new(
        ruleset: Arc<LoadedRuleset>,
        style: &Style,
        environment: &Environment,
        progress: &Progress,
    ) -> Result<Self> {
        let own_size = ruleset.info.size.filter(|size| size.area() <= MAX_OWN_CELLS);
        let edges = ruleset.info.edges.filter(|&edges| edges != Edges::Infinite).unwrap_or(Edges::Torus);
        let inputs = WorldInputs { map: map_of_ruleset(&ruleset, environment)?, ..WorldInputs::default() };
        let setup = Setup::new(ruleset, own_size.unwrap_or(WORLD), edges, inputs, progress)?;
        let mut scene = Scene::empty(setup, Style { gap: 0, ..style.clone() })?;
        let own_start = lay_start(&mut scene, &environment.storage, &Start::default(), progress, &mut Vec::new());
        if own_start.is_err() || !scene.ruleset.has_start() {
            let soup = Start { random: Some(SOUP_DENSITY), ..Start::default() };
            lay_start(&mut scene, &environment.storage, &soup, progress, &mut Vec::new())?;
        }
        Ok(Self(scene))
    }

    /// A beat is one generation, or more where the ruleset is meant to be played faster.
    pub fn run(&mut self, beats: u64) -> Result<()> {
        let speed = self.0.ruleset.speed().min(MAX_SPEED) as u64;
        self.0.step_watched(beats * speed, &|_| false)
    }

    pub fn run_a_while(&mut self) -> Result<()> {
        self.run(if Trail::suits(&self.0.world) { self.0.size.width as u64 } else { A_WHILE })
    }

    /// The world fills it, and is cut where its shape is another.
    pub fn picture(&self) -> Picture {
        let Self(scene) = self;
        let Size { width, height } = Picture::SIZE;
        let mut shown = scene.home();
        if Trail::suits(&scene.world) {
            shown.height = shown.width * height as i64 / width as i64;
            shown.y = 1 - shown.height;
        }
        let (_, world_height) = Tiling::of(&scene.world).extent(shown);
        let scale = (width as f64 / shown.width as f64).max(height as f64 / world_height);
        let mut view = scene.view_of(shown, Framing::at_scale(Some(scale)), Medium::Still);
        view.width = width;
        view.height = height;
        Picture(draw(&scene.subject(Colouring::default()), &view).into())
    }
}
