//! Why cells change: all about the one under the pointer, and the rule as a picture.

use crate::camera::Camera;
use crate::document::Document;
use cellweave_engine::{Branch, Chart, EightCases, Inputs, Offset, Point, Rect, World};
use cellweave_organisms::Colony;
use cellweave_picture::Shading;
use cellweave_protocol::{LayerStory, MapReading, Neighbour, Probe, SeenOrganism, Why};
use cellweave_scene::Scene;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

/// The most neighbours that are shown to each side of a cell.
const SHOWN_RADIUS: i32 = 7;
const MAX_TRACES: usize = 4096;

#[derive(Clone)]
struct Story {
    place: Point,
    why: Why,
}

#[derive(Default)]
pub struct Inspector {
    probe: Option<Probe>,
    chart: Option<Arc<Chart>>,
    cases: Option<EightCases>,
    /// What is known of the conditions, which only a script's own process can tell.
    traces: HashMap<Inputs, Vec<Branch>>,
    /// The one whose trace is on its way.
    asked: Option<Story>,
    last_whole: Option<Story>,
}

impl Inspector {
    pub fn probe(&self) -> Option<&Probe> {
        self.probe.as_ref()
    }

    pub fn chart(&self) -> Option<&Arc<Chart>> {
        self.chart.as_ref()
    }

    pub fn cases(&self) -> Option<EightCases> {
        self.cases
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
            self.probe = pointed.map(|place| probe_at(scene, place, None));
            self.chart = None;
            self.cases = None;
            return None;
        }
        let was_waiting = self.asked.is_some();
        // The last cell stays when the pointer goes over to the panel.
        let place = pointed.or(self.probe.as_ref().map(|probe| probe.place));
        let why = place.map(|place| self.explain(&scene.world, place));
        let in_sight = camera.view().visible().intersection(scene.extent()).unwrap_or_default();
        let inputs = why.as_ref().and_then(|why| why.inputs.as_ref());
        self.chart = Chart::of_world(&scene.world, in_sight, inputs).map(Arc::new);
        self.cases = EightCases::of_world(&scene.world, place);
        self.probe = place.map(|place| probe_at(scene, place, why));
        self.asked.as_ref().filter(|_| !was_waiting).and_then(|story| story.why.inputs.clone())
    }

    fn explain(&mut self, world: &World, place: Point) -> Why {
        let mut why = why_at(world, place);
        let Some(inputs) = &why.inputs else { return why };
        why.branches = self.traces.get(inputs).cloned();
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
        self.traces.extend(story.why.inputs.clone().map(|inputs| (inputs, branches.clone())));
        story.why.branches = Some(branches);
        self.last_whole = Some(story);
    }
}

fn layer_story(world: &World, layer: usize, (x, y): Point) -> LayerStory {
    let field = world.field(layer);
    let accounts = world.layer_accounts(layer, x, y);
    let read: BTreeSet<Offset> = accounts.iter().flat_map(|account| account.cells.iter().copied()).collect();
    let value_at = |offset @ (dx, dy): Offset| {
        (offset, world.resolve(x + i64::from(dx), y + i64::from(dy)).map_or(0.0, |(x, y)| field.get(x, y)))
    };
    let around = read.into_iter().filter(is_near).chain([(0, 0)]).map(value_at).collect();
    LayerStory { around, shading: Shading::of(field), accounts, result: world.next_value(layer, x, y) }
}

fn why_at(world: &World, (x, y): Point) -> Why {
    let rule = world.rule();
    let state_at = world.around(x, y);
    let zone = world.ground().zone(x, y);
    let near = rule.neighbours().into_iter().filter(is_near);
    let around = near.chain([(0, 0)]).map(|(dx, dy)| Neighbour { offset: (dx, dy), state: state_at(dx, dy) });
    let inputs = rule.inputs(zone, &state_at);

    Why {
        around: around.collect(),
        state: world.get(x, y),
        sums: inputs.as_ref().map_or(Vec::new(), |inputs| rule.sums_that_matter(inputs)),
        zone,
        accounts: if inputs.is_some() { Vec::new() } else { world.accounts(x, y) },
        inputs,
        branches: None,
        block: world.block_account(x, y),
        next: world.next_state(x, y),
        layers: (0..rule.layers().len()).map(|layer| layer_story(world, layer, (x, y))).collect(),
    }
}

fn probe_at(scene: &Scene, (x, y): Point, why: Option<Why>) -> Probe {
    let world = &scene.world;
    let on_map = scene
        .map
        .as_ref()
        .map(|placed| MapReading { value: placed.map.value(x, y), coordinates: placed.place.centre_of(x, y) });
    let organism_here = |colony: &Colony| {
        Some(SeenOrganism { organism: colony.at(x, y)?.clone(), sight: colony.in_sight_from(world, x, y) })
    };
    let organism = scene.colony.as_ref().and_then(organism_here);
    let layers = world.rule().layers().iter().enumerate();
    let values = layers.map(|(layer, info)| info.range.number(world.field(layer).get(x, y))).collect();
    Probe { place: (x, y), state: world.get(x, y), values, on_map, habitable: world.is_habitable(x, y), organism, why }
}

fn is_near((dx, dy): &Offset) -> bool {
    dx.abs().max(dy.abs()) <= SHOWN_RADIUS
}
