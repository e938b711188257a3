//! Holds the parts of the editor together, and gathers what they have to show.

mod revising;
mod route;

use crate::brush;
use crate::camera::Camera;
use crate::counts::Counts;
use crate::document::{Document, Geometry, Versions};
use crate::history::Change;
use crate::inspector::Inspector;
use crate::keys::keymap;
use crate::notices::{Notices, Topic};
use crate::pending::Pending;
use crate::player::Player;
use crate::revisions;
use crate::tools::{Canvas, Tools};
use crate::unkept::Stage;
use cellweave_diagnostic::Result;
use cellweave_engine::{Branch, Device, Inputs, Rect, Sparse, Stop};
use cellweave_formats::suffix::Bounds;
use cellweave_organisms::NamedPolicy;
use cellweave_picture::{Pixel, Subject, View};
use cellweave_protocol::{Command, Dialog, Keymap, Options, Platform, RulesetView, ScriptId, StampSource, Status, Tab};
use cellweave_recipe::{Difference, WindowSettings, lasting_world};
use cellweave_scene::{DEFAULT_BOUNDS, LoadedRuleset, Scene};
use std::sync::Arc;
use std::time::Duration;

/// What the editor leaves to its owner.
pub enum Effect {
    /// Trace these inputs, then call `traced`.
    Trace(Arc<LoadedRuleset>, Inputs),
    /// The answer to each Copy or Cut: what to put on the clipboard, if anything.
    Copied(Option<String>),
}

pub struct Editor {
    document: Document,
    player: Player,
    camera: Camera,
    tools: Tools,
    counts: Counts,
    inspector: Inspector,
    pub notices: Notices,
    options: Options,
    keymap: Arc<Keymap>,
    ruleset_view: Arc<RulesetView>,
    pending: Option<Pending>,
    /// The last number that a pending change or an opened scene has been given.
    serial: u64,
    /// The latest world that was not a ruleset's own, for the next ruleset that has none.
    usual_world: Bounds,
    effects: Vec<Effect>,
    /// Whether a command or an answer has come since the last `refresh`.
    is_touched: bool,
}

impl Editor {
    pub fn new(scene: Scene, settings: &WindowSettings, policy: NamedPolicy, platform: Platform) -> Result<Self> {
        let mut notices = Notices::default();
        notices.set_warnings(&scene.ruleset.report.traps);
        Ok(Self {
            player: Player::new(!settings.paused, settings.update_ms / 1000.0 / scene.ruleset.speed()),
            camera: Camera::new(&scene),
            tools: Tools::new(brush::for_scene(&scene), policy),
            counts: Counts::new(&scene, 0),
            inspector: Inspector::default(),
            notices,
            options: Options { panel: true, ..Options::default() },
            keymap: keymap(platform, settings)?.into(),
            ruleset_view: RulesetView::of(&scene.ruleset).into(),
            pending: None,
            serial: 0,
            usual_world: lasting_world(&scene).unwrap_or(DEFAULT_BOUNDS),
            effects: Vec::new(),
            is_touched: true,
            document: Document::new(scene),
        })
    }

    pub fn scene(&self) -> &Scene {
        self.document.scene()
    }

    pub fn options(&self) -> Options {
        self.options
    }

    pub fn selection(&self) -> Option<Rect> {
        self.document.selection()
    }

    pub fn versions(&self) -> Versions {
        self.document.versions()
    }

    /// It changes when a start or an opened file takes the place of the board.
    pub fn board_number(&self) -> u64 {
        self.document.lineage().number
    }

    /// Whether the user has put anything into this board that would be missed.
    pub fn is_edited(&self) -> bool {
        self.document.lineage().is_edited
    }

    pub fn set_edited(&mut self, is_edited: bool) {
        self.document.set_edited(is_edited);
    }

    pub fn has_unkept(&self) -> bool {
        self.document.has_unkept()
    }

    /// The drawings that have changed since it was last asked, and the edited boards that others have displaced.
    pub fn take_unkept(&mut self) -> Vec<Stage> {
        self.document.take_unkept()
    }

    pub fn script_id(&self) -> ScriptId {
        self.document.script
    }

    pub fn keymap(&self) -> &Keymap {
        &self.keymap
    }

    /// Cells that are being dragged are not in the scene.
    pub fn holds_lifted_cells(&self) -> bool {
        self.tools.holds_lifted_cells()
    }

    pub fn is_dragging(&self) -> bool {
        self.tools.is_dragging()
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    pub fn apply(&mut self, command: Command) {
        self.document.set_running(self.player.is_playing());
        if !command.allows_drag() {
            self.release();
        }
        if command.is_a_new_deed() {
            self.notices.forget(Topic::Passing);
        }
        if let Err(error) = self.refitting(|editor| editor.route(command)) {
            self.notices.refuse(error);
        }
    }

    /// Does something that may put another scene in place, and then fits the other parts to that.
    fn refitting<T>(&mut self, act: impl FnOnce(&mut Self) -> T) -> T {
        let old_ruleset = self.scene().ruleset.clone();
        let old_geometry = Geometry::of(self.scene());
        let old_board = self.board_number();
        let old_layer = self.scene().shown_layer().map(|info| (info.name.clone(), info.range));
        let result = act(self);
        let scene = self.document.scene();
        if old_layer != scene.shown_layer().map(|info| (info.name.clone(), info.range)) {
            self.tools.brush.value = scene.shading().high;
            self.tools.stamp = None;
        }
        if !Arc::ptr_eq(&old_ruleset, &scene.ruleset) {
            brush::suit(&mut self.tools.brush, &old_ruleset, &scene.ruleset);
            self.inspector.forget_rule();
            self.ruleset_view = RulesetView::of(&scene.ruleset).into();
        }
        if old_ruleset.info.stamps != scene.ruleset.info.stamps {
            self.tools.stamp.take_if(|stamp| matches!(stamp.source, StampSource::Ruleset(_)));
        }
        if old_ruleset.speed() != scene.ruleset.speed() {
            self.player.scale_interval(old_ruleset.speed() / scene.ruleset.speed(), scene.world.rect().is_some());
        }
        if old_ruleset.report.traps != scene.ruleset.report.traps {
            self.notices.set_warnings(&scene.ruleset.report.traps);
        }
        if old_geometry != Geometry::of(scene) {
            self.inspector.forget_place();
            self.player.scale_interval(1.0, scene.world.rect().is_some());
            self.camera.fit(scene);
        }
        self.usual_world = lasting_world(scene).unwrap_or(self.usual_world);
        if old_board != self.board_number() {
            self.counts = Counts::new(scene, self.document.versions().scene);
            self.camera.keep_fitted(scene);
            if !old_ruleset.source.is_same_ruleset(&scene.ruleset.source) {
                self.camera.show_as_meant(scene);
            }
            if self.player.goal().is_some() {
                self.player.pause();
            }
        }
        if self.tools.stamp.is_none() {
            self.notices.forget(Topic::Stamp);
        }
        self.is_touched = true;
        result
    }

    fn release(&mut self) {
        let Self { document, camera, notices, .. } = self;
        self.tools.release(&mut Canvas { document, camera, notices });
    }

    /// Takes a scene that has been opened.
    pub fn open(&mut self, scene: Scene) {
        self.release();
        self.withdraw();
        self.tools.stamp = None;
        self.notices.set_fault(None);
        self.notices.forget(Topic::Ruleset);
        self.refitting(|editor| editor.document.replace(scene));
        self.serial += 1;
        self.document.script = ScriptId(self.serial);
        self.camera.turn_to(self.document.scene());
        self.offer_comments();
    }

    /// Takes a board that has been kept, paused. Back at its start it is `start`.
    pub fn open_work(&mut self, scene: Scene, start: Option<Scene>) {
        self.open(scene);
        self.document.resume_work(start);
        self.player.pause();
    }

    /// It is no step to undo, so that one undo goes back past a new rule.
    pub fn play(&mut self) {
        self.player.play();
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        if is_paused { self.pause() } else { self.play() }
    }

    pub fn is_playing(&self) -> bool {
        self.player.is_playing()
    }

    /// Whether it is on its way to a generation.
    pub fn is_jumping(&self) -> bool {
        self.player.goal().is_some() || self.owes_steps()
    }

    pub fn pause(&mut self) {
        self.player.pause();
    }

    pub fn offer_comments(&mut self) {
        let provenance = &self.scene().provenance;
        if !provenance.comments.is_empty() {
            let text = format!("{} has comments", provenance.name().unwrap_or("This pattern".into()));
            self.notices.offer(Topic::Passing, text, "Read them", Command::Dialog(Dialog::Comments));
        }
    }

    /// The objects that "Next stamp" goes through.
    pub fn set_shelf(&mut self, shelf: Vec<Sparse>) {
        self.tools.shelf = shelf;
    }

    pub fn remark_if_empty(&mut self) {
        let scene = self.scene();
        if scene.is_empty() && !scene.ruleset.rule.gives_birth_in_empty_space() {
            let key = self.keymap.hint(&Command::Randomise.into());
            self.notices.tell(format!("The world is empty: paint on it, or press {key} for a soup"));
        }
    }

    /// Takes up what has changed of the window's own settings in the config.
    pub fn reconfigure(&mut self, old: &WindowSettings, new: &WindowSettings) -> Result<()> {
        self.keymap = keymap(self.keymap.platform, new)?.into();
        self.is_touched = true;
        if old.update_ms != new.update_ms {
            self.player.set_interval(new.update_ms / 1000.0 / self.scene().ruleset.speed());
        }
        if old.paused != new.paused && new.paused == self.player.is_playing() {
            self.apply(Command::Play);
        }
        Ok(())
    }

    /// Takes up those of a config's changes that need no revision.
    pub fn take_settings(&mut self, difference: &Difference) -> Result<()> {
        let style = difference.restyled(self.scene().look.style.clone());
        if style != self.scene().look.style {
            self.apply(Command::Restyle(style));
        }
        if let Some(seed) = difference.seed.filter(|&seed| seed != self.scene().world.seed()) {
            self.release();
            let world = &mut self.document.change(Change::Edit).world;
            world.resume(seed, world.generation());
        }
        if let Some(settings) = &difference.organisms {
            self.release();
            revisions::set_organisms(&mut self.document, settings.clone(), &self.tools.policy)?;
        }
        Ok(())
    }

    /// The answer to an `Effect::Trace`.
    pub fn traced(&mut self, ruleset: &Arc<LoadedRuleset>, branches: Vec<Branch>) {
        let is_current = Arc::ptr_eq(ruleset, &self.scene().ruleset);
        self.inspector.traced(is_current.then_some(branches));
        self.is_touched = true;
    }

    pub fn use_device(&mut self, device: Arc<dyn Device>) -> Result<()> {
        self.document.use_device(device)
    }

    pub fn leave_device(&mut self) {
        self.document.leave_device();
    }

    /// Says how much time has gone by, and how much of it was spent in `work`.
    pub fn pass(&mut self, elapsed: Duration, worked: Duration) {
        self.player.pass(elapsed);
        self.notices.pass(elapsed);
        self.document.add_work(worked);
    }

    /// How long until the clock gives it something to do. `None` is for ever.
    pub fn idle_for(&self) -> Option<Duration> {
        [self.notices.wait(), self.player.wait()].into_iter().flatten().min()
    }

    /// Whether a step or a step back has been asked for, and is not done yet.
    pub fn owes_steps(&self) -> bool {
        self.player.owes_steps() || self.document.is_replaying()
    }

    /// Steps the generations that are due, or as many as `stop` allows. Says whether that has failed.
    pub fn work(&mut self, stop: Stop) -> bool {
        let result = if self.document.is_replaying() {
            self.refitting(|editor| editor.document.replay(stop))
        } else {
            self.step_on(stop)
        };
        let Err(error) = result else { return false };
        self.player.pause();
        self.notices.refuse(error);
        true
    }

    fn step_on(&mut self, stop: Stop) -> Result<()> {
        let Self { document, camera, notices, player, tools, .. } = self;
        let before = document.scene().world.generation();
        player.drive(document, stop)?;
        if document.scene().world.generation() > before {
            tools.pour(&mut Canvas { document, camera, notices });
        }
        Ok(())
    }

    /// Whether anything has changed since the last `refresh`.
    pub fn is_stale(&self) -> bool {
        self.is_touched || self.notices.has_changed() || !self.counts.is_of(self.versions().scene)
    }

    /// For an owner that shows something of its own with each status.
    pub fn mark_stale(&mut self) {
        self.is_touched = true;
    }

    /// Brings up to date all that is worked out only to be shown.
    pub fn refresh(&mut self) {
        let scene = self.document.scene();
        self.counts.count(scene, self.document.versions().scene);
        self.camera.catch_up(&scene.world);
        if let Some(inputs) = self.inspector.inspect(&self.document, &self.camera, self.options.shows(Tab::Why)) {
            self.effects.push(Effect::Trace(scene.ruleset.clone(), inputs));
        }
        self.notices.mark_shown();
        self.is_touched = false;
    }

    pub fn status(&self) -> Status {
        let scene = self.scene();
        Status {
            ruleset: self.ruleset_view.clone(),
            look: scene.look.clone(),
            keymap: self.keymap.clone(),
            provenance: scene.provenance.clone(),
            size: scene.size,
            edges: scene.world.edges(),
            is_sized_by_files: scene.inputs().size().is_some(),
            shown: scene.shown(),
            shading: scene.shading(),
            chosen: self.pending.as_ref().map_or(&scene.ruleset.chosen, |pending| &pending.revision.params).clone(),
            compiling: self.pending.is_some(),
            now: self.counts.now(),
            samples: self.counts.all(),
            reachable: self.document.reachable(),
            goal: self.player.goal(),
            playing: self.player.is_playing(),
            speed: self.player.speed(),
            view: *self.camera.view(),
            follows: self.camera.follows(),
            brush: self.tools.brush,
            options: self.options,
            selection: self.document.selection(),
            stamp: self.tools.stamp.as_ref().map(|stamp| stamp.source.clone()),
            probe: self.inspector.probe().cloned(),
            chart: self.inspector.chart().cloned(),
            cases: self.inspector.cases(),
            notices: self.notices.shown(),
            fault: self.notices.fault().cloned(),
            warnings: self.notices.warnings().to_vec(),
        }
    }

    /// What a picture shows.
    pub fn subject(&self) -> Subject<'_> {
        self.scene().subject(self.options.colouring)
    }

    pub fn picture_view(&self) -> View {
        self.camera.picture_view(&self.scene().world)
    }

    /// The canvas, with what a tool is about to lay, in the memory of an older one.
    pub fn draw(&self, older: Vec<Pixel>) -> Vec<Pixel> {
        let mut subject = self.subject();
        subject.marks.extend(self.tools.preview(&self.document, &self.camera));
        cellweave_picture::draw_over(older, &subject, self.camera.view())
    }
}
