//! The scene with its past. Every change of it goes through here, so that it can be undone, replayed and saved.

use crate::history::{Change, History, Lineage, Origin, Snapshot};
use crate::piece::Floating;
use crate::timeline::{Replay, Timeline};
use crate::unkept::{Stage, Unkept};
use cellweave_diagnostic::{Note, Result};
use cellweave_engine::{Device, Edges, Field, LayerInfo, Rect, Stop};
use cellweave_picture::{Style, Tiling, Trail};
use cellweave_protocol::ScriptId;
use cellweave_scene::{Provenance, Scene};
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

/// Numbers that only grow.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Versions {
    /// With every change of the scene.
    pub scene: u64,
    /// With those that the clock did not make.
    pub edits: u64,
}

/// What must stay the same for places on the world to keep their meaning.
#[derive(Clone, Copy, PartialEq)]
pub struct Geometry(Option<Rect>, Tiling, Edges);

impl Geometry {
    pub fn of(scene: &Scene) -> Self {
        Self(scene.world.rect(), Tiling::of(&scene.world), scene.world.edges())
    }
}

pub struct Document {
    scene: Scene,
    selection: Option<Rect>,
    pub floating: Option<Floating>,
    versions: Versions,
    lineage: Lineage,
    /// Which opening of a ruleset the scene runs.
    pub script: ScriptId,
    origin: Origin,
    history: History,
    timeline: Timeline,
    replay: Option<Replay>,
    /// Whether the scene came from the timeline, and is as it was there.
    in_the_past: bool,
    unkept: Unkept,
}

impl Document {
    pub fn new(scene: Scene) -> Self {
        Self {
            origin: Origin { generation: scene.world.generation(), scene: None },
            scene,
            selection: None,
            floating: None,
            versions: Versions::default(),
            lineage: Lineage::default(),
            history: History::default(),
            timeline: Timeline::default(),
            replay: None,
            in_the_past: false,
            unkept: Unkept::default(),
            script: ScriptId::default(),
        }
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn selection(&self) -> Option<Rect> {
        self.selection
    }

    pub fn select(&mut self, selection: Option<Rect>) {
        self.selection = selection;
        self.floating = None;
    }

    pub fn versions(&self) -> Versions {
        self.versions
    }

    pub fn lineage(&self) -> Lineage {
        self.lineage
    }

    pub fn has_unkept(&self) -> bool {
        !self.unkept.is_empty()
    }

    /// The drawings that have changed since it was last asked, and the edited boards that others have displaced.
    pub fn take_unkept(&mut self) -> Vec<Stage> {
        self.unkept.copy_drawing(&self.scene);
        self.unkept.take()
    }

    /// Says whether the strokes to come are made on a world that runs.
    pub fn set_running(&mut self, is_running: bool) {
        self.unkept.is_running = is_running;
        if let Some(mark) = &mut self.lineage.drawing {
            mark.is_live &= is_running;
        }
    }

    /// Before something that wipes much at once: the drawing so far stays as it is, and the next stroke begins another.
    pub fn end_drawing(&mut self) {
        self.unkept.copy_drawing(&self.scene);
        self.lineage.drawing = None;
    }

    /// The part of a rectangle that lies in the world.
    pub fn within_world(&self, rect: Rect) -> Option<Rect> {
        rect.intersection(self.scene.world.rect().unwrap_or(rect))
    }

    /// Makes the present a step to come back to.
    pub fn checkpoint(&mut self, change: Change) {
        self.replay = None;
        if self.history.begins_step(change) {
            let present = self.snapshot();
            self.history.push(change, present);
        }
    }

    pub fn end_step(&mut self) {
        self.history.end_step();
    }

    fn snapshot(&mut self) -> Snapshot {
        // No keyframe that a snapshot relies on may grow afterwards.
        self.timeline.detach();
        Snapshot {
            scene: Arc::new(self.scene.clone()),
            selection: self.selection,
            origin: self.origin.clone(),
            lineage: self.lineage,
            script: self.script,
            mark: self.timeline.mark(),
        }
    }

    /// The scene, for a change that is undone by itself.
    pub fn change(&mut self, change: Change) -> &mut Scene {
        self.unkept.copy_drawing(&self.scene);
        self.checkpoint(change);
        self.note_edit();
        &mut self.scene
    }

    /// The scene, for the user to set cells or organisms in. That is undone by itself.
    pub fn paint(&mut self) -> &mut Scene {
        self.checkpoint(Change::Edit);
        // What is painted on an empty world is a new start.
        if self.scene.world.population() == 0 && (self.scene.ruleset.rule.layers().is_empty() || self.scene.is_empty())
        {
            self.origin.generation = self.scene.world.generation();
            self.end_drawing();
        }
        self.paint_more()
    }

    /// The scene, for more of the painting that has begun.
    pub fn paint_more(&mut self) -> &mut Scene {
        self.note_edit();
        self.set_edited(true);
        self.unkept.note_stroke(&mut self.lineage, &self.scene);
        self.scene.provenance.handmade = true;
        &mut self.scene
    }

    pub fn set_edited(&mut self, is_edited: bool) {
        self.lineage.is_edited = is_edited;
    }

    fn note_edit(&mut self) {
        self.timeline.detach();
        self.versions.edits += 1;
        self.note_change();
    }

    fn note_change(&mut self) {
        self.versions.scene += 1;
        self.in_the_past = false;
        self.floating = None;
    }

    /// Begins another piece of work, and gives its scene. A layer that the rule never changes is the ground that the rest
    /// stands on, so it is cleared only while it is shown.
    pub fn clear(&mut self) -> &mut Scene {
        let rule = self.scene.ruleset.rule.clone();
        let cleared = |(layer, info): (usize, &LayerInfo)| {
            let blank = || Arc::new(Field::blank(info.range, self.scene.size));
            if self.scene.shown() == Some(layer) {
                return Some((layer, blank()));
            }
            let is_changing = rule.changing_layers().any(|changing| changing == layer);
            is_changing.then(|| (layer, self.even_start_of(&info.name).unwrap_or_else(blank)))
        };
        let fields: Vec<_> = rule.layers().iter().enumerate().filter_map(cleared).collect();
        self.leave_the_board();
        self.change(Change::Edit);
        self.lineage = self.new_lineage();
        let scene = &mut self.scene;
        scene.world.clear();
        for (layer, field) in fields {
            scene.world.lay_field(layer, field, (0, 0));
        }
        scene.trail = Trail::default();
        scene.world.resume(scene.world.seed(), 0);
        scene.provenance = Provenance { handmade: scene.has_organisms(), ..Provenance::default() };
        self.origin.generation = 0;
        &mut self.scene
    }

    /// A layer as it began, if that was the same everywhere: such as the food without which nothing painted can grow.
    fn even_start_of(&self, name: &str) -> Option<Arc<Field>> {
        let start = self.origin.scene.as_deref().unwrap_or(&self.scene);
        let field = start.world.field(start.ruleset.rule.layer_named(name).ok()??);
        let figures = field.figures();
        (figures.min == figures.max && field.size() == self.scene.size).then(|| field.clone())
    }

    /// It is no step to undo.
    pub fn show(&mut self, layer: Option<usize>) {
        self.scene.show(layer);
        self.floating = None;
        self.versions.scene += 1;
    }

    /// These two change no cell, and so are no steps to undo.
    pub fn use_device(&mut self, device: Arc<dyn Device>) -> Result<()> {
        self.scene.use_device(device)
    }

    pub fn leave_device(&mut self) {
        self.scene.world.leave_device();
    }

    pub fn restyle(&mut self, style: Style) {
        self.checkpoint(Change::Style);
        self.scene.restyle(style);
        self.note_change();
    }

    /// Goes on with the same work under another ruleset, or in another world.
    pub fn move_on(&mut self, change: Change, scene: Scene) {
        self.change(change);
        if change != Change::Params {
            self.end_drawing();
        }
        self.install(scene, self.lineage);
    }

    /// Takes the same cells under another text of the script. It is no step to undo.
    pub fn rerule(&mut self, scene: Scene) {
        self.note_edit();
        self.install(scene, self.lineage);
    }

    /// For a board that has been kept: it is the user's work, and began as `start`.
    pub fn resume_work(&mut self, start: Option<Scene>) {
        self.set_edited(true);
        if let Some(start) = start.filter(|start| start.world.generation() < self.scene.world.generation()) {
            self.origin = Origin { generation: start.world.generation(), scene: Some(start.into()) };
        }
    }

    /// Begins another piece of work.
    pub fn replace(&mut self, scene: Scene) {
        self.leave_the_board();
        self.change(Change::Edit);
        self.origin = Origin { generation: scene.world.generation(), scene: None };
        self.selection = None;
        self.timeline.cut(0);
        self.install(scene, self.new_lineage());
    }

    fn new_lineage(&self) -> Lineage {
        Lineage { number: self.versions.edits, ..Lineage::default() }
    }

    /// Call this before another board takes this one's place.
    fn leave_the_board(&mut self) {
        let drawn = self.unkept.copy_drawing(&self.scene);
        if self.lineage.is_edited {
            let scene = drawn.unwrap_or_else(|| Arc::new(self.scene.clone()));
            self.unkept.add(Stage {
                board: self.lineage.number,
                drawing: None,
                scene,
                version: Some(self.versions.scene),
            });
        }
    }

    fn install(&mut self, scene: Scene, lineage: Lineage) {
        self.unkept.copy_drawing(&self.scene);
        self.lineage = lineage;
        if Geometry::of(&scene) != Geometry::of(&self.scene) {
            self.selection = None;
        }
        self.scene = scene;
        self.timeline.detach();
        self.note_change();
    }

    /// Says whether there was anything to undo.
    pub fn undo(&mut self) -> bool {
        self.history.can_undo() && self.travel(History::undo)
    }

    pub fn redo(&mut self) -> bool {
        self.history.can_redo() && self.travel(History::redo)
    }

    /// Undoes the last change as if it had never been made.
    pub fn take_back(&mut self) {
        self.unkept.forget_the_present();
        self.restore(History::undo);
        self.unkept.note_retraction(self.lineage, &self.scene);
        self.history.forget_future();
    }

    fn travel(&mut self, way: fn(&mut History, Snapshot) -> Option<Snapshot>) -> bool {
        let before = self.lineage;
        let generation = self.scene.world.generation();
        let has_travelled = self.restore(way);
        self.unkept.note_travel(before, &mut self.lineage, &self.scene, self.scene.world.generation() == generation);
        has_travelled
    }

    fn restore(&mut self, way: fn(&mut History, Snapshot) -> Option<Snapshot>) -> bool {
        let present = self.snapshot();
        let Some(snapshot) = way(&mut self.history, present) else { return false };
        if snapshot.lineage.number != self.lineage.number {
            self.leave_the_board();
        }
        self.install(Arc::unwrap_or_clone(snapshot.scene), snapshot.lineage);
        self.timeline.return_to(snapshot.mark);
        self.replay = None;
        self.selection = snapshot.selection;
        self.origin = snapshot.origin;
        self.script = snapshot.script;

        self.versions.edits += 1;
        true
    }

    pub fn first_generation(&self) -> u64 {
        self.origin.generation
    }

    /// Goes back to the cells of the start, under the ruleset and in the world of the present.
    pub fn restart(&mut self, notes: &mut Vec<Note>) -> Result<()> {
        let Some(start) = &self.origin.scene else { return Ok(()) };
        if self.scene.world.generation() != self.origin.generation {
            let mut scene = start.moved_to(self.scene.setup(), notes)?;
            scene.look = self.scene.look.clone();
            scene.show_as(&self.scene);
            self.move_on(Change::Edit, scene);
            self.timeline.cut(self.origin.generation);
        }
        Ok(())
    }

    pub fn add_work(&mut self, worked: Duration) {
        self.timeline.add_work(worked);
    }

    /// Steps these generations, or as many as `stop` allows.
    pub fn step(&mut self, generations: u64, stop: Stop) -> Result<()> {
        self.leave_keyframe();
        let before = self.scene.world.generation();
        let result = self.scene.step_watched(generations, stop);
        let after = self.scene.world.generation();
        self.timeline.reach(after);
        if after > before {
            self.note_change();
        }
        result
    }

    fn leave_keyframe(&mut self) {
        let drawn = self.unkept.copy_drawing(&self.scene);
        if !self.timeline.wants_key(&self.scene) {
            return;
        }
        let key = drawn.unwrap_or_else(|| Arc::new(self.scene.clone()));
        let generation = key.world.generation();
        if generation <= self.origin.generation || self.origin.scene.is_none() {
            self.origin = Origin { generation, scene: Some(key.clone()) };
        }
        self.timeline.add(key);
    }

    /// The generations that can be gone to.
    pub fn reachable(&self) -> RangeInclusive<u64> {
        let now = self.scene.world.generation();
        let kept = self.timeline.span().unwrap_or(now..=now);
        let last = if self.in_the_past { *kept.end() } else { now };
        now.min(*kept.start())..=last
    }

    /// The generation before the one that is shown or on its way, if it is kept.
    pub fn previous_generation(&self) -> Option<u64> {
        let now = self.replay.as_ref().map_or(self.scene.world.generation(), |replay| replay.goal);
        now.checked_sub(1).filter(|previous| previous >= self.reachable().start())
    }

    /// Sets out for a past generation. `replay` gets there.
    pub fn scrub(&mut self, generation: u64) {
        if !self.timeline.is_attached() && !self.in_the_past {
            self.leave_keyframe();
        }
        self.checkpoint(Change::Scrub);
        self.replay = self.timeline.replay_to(generation);
    }

    pub fn is_replaying(&self) -> bool {
        self.replay.is_some()
    }

    /// Steps the replay as far as `stop` allows. At its goal its cells are shown, under the rule and in the world and
    /// the colours of the present.
    pub fn replay(&mut self, stop: Stop) -> Result<()> {
        let Some(Replay { mut scene, goal }) = self.replay.take() else { return Ok(()) };
        scene.step_watched(goal - scene.world.generation(), stop)?;
        if scene.world.generation() < goal {
            self.replay = Some(Replay { scene, goal });
            return Ok(());
        }
        if !Arc::ptr_eq(&scene.ruleset, &self.scene.ruleset) || scene.bounds() != self.scene.bounds() {
            // What does not fit is not lost, since the keyframes still have it.
            scene = scene.moved_to(self.scene.setup(), &mut Vec::new())?;
        }
        scene.restyle(self.scene.look.style.clone());
        scene.show_as(&self.scene);
        self.end_drawing();
        self.install(scene, self.lineage);
        self.in_the_past = true;
        Ok(())
    }
}
