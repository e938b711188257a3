//! Small pictures of the rulesets, for the Library page.

use crate::jobs::Job;
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::{Edges, ParamValues, Progress, Size};
use cellweave_picture::{Medium, Pixel, Style, Trail, draw};
use cellweave_scene::{Basis, Colouring, Library, LoadedRuleset, Scene, Setup, Source, Start};
use std::sync::Arc;

const WORLD: Size = Size::new(96, 60);
/// A ruleset's own world is taken if it has no more cells than this.
const MAX_OWN_CELLS: u128 = 1 << 17;
const GENERATIONS: u64 = 36;
/// A ruleset that is meant to be played faster runs longer, up to this many times.
const MAX_SPEED: f64 = 40.0;
const SOUP_DENSITY: f64 = 0.35;

#[derive(Clone)]
pub struct Preview {
    pub name: String,
    pub title: String,
    pub about: String,
    /// Of `Preview::SIZE`, unless the ruleset has a mistake.
    pub pixels: Option<Vec<Pixel>>,
    source: Source,
}

impl Preview {
    pub const SIZE: Size = Size::new(2 * WORLD.width, 2 * WORLD.height);

    fn of(source: Source) -> Self {
        let name = source.name.clone();
        match Error::from_panic(|| sample(source.clone())).flatten() {
            Ok(scene) => {
                let mut shown = scene.home();
                if Trail::suits(&scene.world) {
                    shown.height = shown.width * WORLD.height as i64 / WORLD.width as i64;
                    shown.y = 1 - shown.height;
                }
                let scale = Self::SIZE.width as f64 / shown.width as f64;
                let mut view = scene.view_of(shown, Some(scale), Medium::Still);
                view.width = Self::SIZE.width;
                view.height = Self::SIZE.height;
                let pixels = Some(draw(&scene.subject(Colouring::default()), &view));
                Self { name, title: scene.ruleset.title(), about: scene.ruleset.about(), pixels, source }
            }
            Err(_) => {
                let about = "It has a mistake; choose it to see which.".into();
                Self { title: name.clone(), name, about, pixels: None, source }
            }
        }
    }
}

/// A small world that has run a while from the ruleset's own start, or from a soup where that does not fit.
fn sample(source: Source) -> Result<Scene> {
    let progress = Progress::default();
    let ruleset = LoadedRuleset::load(source, ParamValues::new(), &progress)?;
    let own_size = ruleset.info.size.filter(|size| size.area() <= MAX_OWN_CELLS);
    let edges = ruleset.info.edges.filter(|&edges| edges != Edges::Infinite).unwrap_or(Edges::Torus);
    let setup = Setup::new(ruleset, own_size.unwrap_or(WORLD), edges, Basis::default(), &progress)?;
    let mut scene = Scene::empty(setup, Style { gap: 0, ..Style::default() })?;
    let own_start = scene.lay_start(&Start::default(), None, &progress, &mut Vec::new());
    if own_start.is_err() || !scene.ruleset.has_start() {
        let soup = Start { random: Some(SOUP_DENSITY), ..Start::default() };
        scene.lay_start(&soup, None, &progress, &mut Vec::new())?;
    }
    let usual = if Trail::suits(&scene.world) { scene.size.width as u64 } else { GENERATIONS };
    scene.step_watched(usual * scene.ruleset.speed().min(MAX_SPEED) as u64, &|_| false)?;
    Ok(scene)
}

#[derive(Default)]
pub struct Previews {
    pub all: Arc<Vec<Preview>>,
    /// Whether they have been asked for since the files last changed.
    pub are_current: bool,
}

impl Previews {
    pub fn job(&mut self, library: &Library) -> Option<PreviewJob> {
        if self.are_current {
            return None;
        }
        self.are_current = true;
        Some(PreviewJob { library: library.clone(), known: self.all.clone() })
    }
}

pub struct PreviewJob {
    library: Library,
    known: Arc<Vec<Preview>>,
}

impl Job for PreviewJob {
    type Output = Vec<Preview>;

    fn run(self) -> Result<Vec<Preview>> {
        let preview = |source: Source| match self.known.iter().find(|known| known.source == source) {
            Some(known) => known.clone(),
            None => Preview::of(source),
        };
        Ok(self.library.names().iter().flat_map(|name| self.library.named(name)).map(preview).collect())
    }
}
