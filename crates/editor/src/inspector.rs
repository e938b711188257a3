//! Why cells change: all about the one under the pointer, and the rule as a picture.

use crate::camera::Camera;
use crate::document::Document;
use cellweave_engine::{Branch, Chart, Inputs, Offset, Point, Reading, Rect, World};
use cellweave_formats::raster::Coordinates;
use cellweave_organisms::{Colony, Organism};
use cellweave_scene::Scene;
use std::collections::HashMap;
use std::sync::Arc;

/// The most neighbours that are shown to each side of a cell.
const SHOWN_RADIUS: i32 = 7;
const MAX_TRACES: usize = 4096;

/// The cell under the pointer.
#[derive(Clone)]
pub struct Probe {
    pub place: Point,
    pub state: u8,
    pub on_map: Option<MapReading>,
    pub habitable: bool,
    pub organism: Option<SeenOrganism>,
    /// Only while the Why page is open.
    pub why: Option<Why>,
}

#[derive(Clone, Copy)]
pub struct MapReading {
    pub value: f64,
    /// Of the cell's centre.
    pub coordinates: Coordinates,
}

#[derive(Clone)]
pub struct SeenOrganism {
    pub organism: Organism,
    /// The cells that it sees.
    pub sight: Vec<Point>,
}

#[derive(Clone)]
pub struct Why {
    /// The cell itself and its nearer neighbours, as the rule sees them across the edges.
    pub around: Vec<Neighbour>,
    pub inputs: Inputs,
    /// Those of the inputs that matter to a cell in this state.
    pub readings: Vec<Reading>,
    /// What each condition makes of it, once that has been traced.
    pub branches: Option<Vec<Branch>>,
    pub next: u8,
}

#[derive(Clone, Copy)]
pub struct Neighbour {
    pub offset: Offset,
    pub state: u8,
}

#[derive(Clone)]
struct Story {
    place: Point,
    why: Why,
}

#[derive(Default)]
pub struct Inspector {
    probe: Option<Probe>,
    chart: Option<Arc<Chart>>,
    /// What is known of the conditions, which only a script's own process can tell.
    traces: HashMap<Inputs, Vec<Branch>>,
    /// The one whose trace is on its way.
    asked: Option<Story>,
    last_whole: Option<Story>,
}

impl Why {
    fn of(world: &World, (x, y): Point) -> Self {
        let rule = world.rule();
        let state_at = world.around(x, y);
        let near = rule.neighbours().filter(|(dx, dy)| dx.abs().max(dy.abs()) <= SHOWN_RADIUS);
        let around = near.chain([(0, 0)]).map(|(dx, dy)| Neighbour { offset: (dx, dy), state: state_at(dx, dy) });
        let inputs = rule.inputs(world.ground().zone(x, y), &state_at);
        let readings = rule.readings(&inputs);
        Self { around: around.collect(), inputs, readings, branches: None, next: world.next_state(x, y) }
    }
}

impl Probe {
    fn of(scene: &Scene, (x, y): Point, why: Option<Why>) -> Self {
        let world = &scene.world;
        let on_map = scene
            .map
            .as_ref()
            .map(|placed| MapReading { value: placed.map.value(x, y), coordinates: placed.place.centre_of(x, y) });
        let organism_here = |colony: &Colony| {
            Some(SeenOrganism { organism: colony.at(x, y)?.clone(), sight: colony.in_sight_from(world, x, y) })
        };
        let organism = scene.colony.as_ref().and_then(organism_here);
        Self { place: (x, y), state: world.get(x, y), on_map, habitable: world.is_habitable(x, y), organism, why }
    }
}

impl Inspector {
    pub fn probe(&self) -> Option<&Probe> {
        self.probe.as_ref()
    }

    pub fn chart(&self) -> Option<&Arc<Chart>> {
        self.chart.as_ref()
    }

    pub fn forget_place(&mut self) {
        self.probe = None;
    }

    pub fn forget_rule(&mut self) {
        self.traces.clear();
        self.last_whole = None;
    }

    /// Looks at the cell under the pointer. With `explains`, it may give inputs to be traced.
    pub fn inspect(&mut self, document: &Document, camera: &Camera, explains: bool) -> Option<Inputs> {
        let scene = document.scene();
        let pointed = camera.pointed().filter(|&(x, y)| document.within_world(Rect::new(x, y, 1, 1)).is_some());
        if !explains {
            self.probe = pointed.map(|place| Probe::of(scene, place, None));
            self.chart = None;
            return None;
        }
        let was_waiting = self.asked.is_some();
        // The last cell stays when the pointer goes over to the panel.
        let place = pointed.or(self.probe.as_ref().map(|probe| probe.place));
        let why = place.map(|place| self.explain(&scene.world, place));
        let in_sight = camera.view().visible().intersection(scene.extent()).unwrap_or_default();
        self.chart = Some(Arc::new(Chart::of_world(&scene.world, in_sight, why.as_ref().map(|why| &why.inputs))));
        self.probe = place.map(|place| Probe::of(scene, place, why));
        self.asked.as_ref().filter(|_| !was_waiting).map(|story| story.why.inputs.clone())
    }

    fn explain(&mut self, world: &World, place: Point) -> Why {
        let mut why = Why::of(world, place);
        why.branches = self.traces.get(&why.inputs).cloned();
        let story = Story { place, why: why.clone() };
        if why.branches.is_some() {
            self.last_whole = Some(story);
            return why;
        }
        self.asked.get_or_insert(story);
        // A running cell has changed again before its trace comes, so its last whole story is told meanwhile.
        match &self.last_whole {
            Some(last) if last.place == place => last.why.clone(),
            _ => why,
        }
    }

    /// Takes the trace that it asked for, or `None` if the rule has changed meanwhile.
    pub fn traced(&mut self, branches: Option<Vec<Branch>>) {
        let Some((mut story, branches)) = self.asked.take().zip(branches) else { return };
        if self.traces.len() >= MAX_TRACES {
            self.traces.clear();
        }
        self.traces.insert(story.why.inputs.clone(), branches.clone());
        story.why.branches = Some(branches);
        self.last_whole = Some(story);
    }
}
