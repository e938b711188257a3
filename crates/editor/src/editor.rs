//! Hands each command to the part that carries it out, and gathers what the parts have to show.

use crate::brush::Brush;
use crate::camera::Camera;
use crate::command::{Command, Tab};
use crate::counts::Counts;
use crate::document::{Board, Document, Geometry, Versions};
use crate::history::Change;
use crate::inspector::Inspector;
use crate::keys::Keymap;
use crate::notices::Notices;
use crate::player::Player;
use crate::selection::Selection;
use crate::stamp::{Stamp, StampSource};
use crate::status::{Options, Status};
use crate::tools::{Canvas, Tools};
use crate::{revisions, timeline};
use cellweave_diagnostic::Result;
use cellweave_engine::{Branch, Inputs, ParamValues, Stop};
use cellweave_organisms::NamedPolicy;
use cellweave_picture::{Pixel, Subject, View};
use cellweave_scene::{Difference, FreshStart, LoadedRuleset, Revised, Revision, Scene, WindowSettings};
use std::sync::Arc;
use std::time::Duration;

/// What the editor leaves to its owner.
pub enum Effect {
    /// Prepare this, then call `revised`. It includes all earlier revisions that are still open.
    Revise(Box<Revision>),
    /// Drop the open revisions.
    Withdraw,
    /// Trace these inputs, then call `traced`.
    Trace(Arc<LoadedRuleset>, Inputs),
    /// The answer to each Copy or Cut: what to put on the clipboard, if anything.
    Copied(Option<String>),
    /// Another board has taken this one's place, so this is the last chance to save it.
    Displaced(Box<Board>),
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
    /// What has been asked for and is not prepared yet.
    pending: Option<Revision>,
    effects: Vec<Effect>,
    /// Whether a command or an answer has come since the last `refresh`.
    is_touched: bool,
}

impl Editor {
    pub fn new(scene: Scene, settings: &WindowSettings, policy: NamedPolicy) -> Result<Self> {
        let mut notices = Notices::default();
        notices.set_warnings(&scene.ruleset.report.traps);
        Ok(Self {
            player: Player::new(!settings.paused, settings.update_ms / 1000.0),
            camera: Camera::new(&scene.world),
            tools: Tools::new(Brush::new(&scene.ruleset), policy),
            counts: Counts::new(&scene, 0),
            inspector: Inspector::default(),
            notices,
            options: Options { panel: true, ..Options::default() },
            keymap: Keymap::new(settings)?.into(),
            pending: None,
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

    /// For a board that was the user's work before it was opened.
    pub fn mark_edited(&mut self) {
        self.document.mark_edited();
    }

    pub fn is_dragging(&self) -> bool {
        self.tools.is_dragging()
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        let displaced = self.document.take_displaced().into_iter().map(|board| Effect::Displaced(board.into()));
        displaced.chain(self.effects.drain(..)).collect()
    }

    pub fn apply(&mut self, command: Command) {
        if !command.allows_drag() {
            self.release();
        }
        if let Err(error) = self.settling(|editor| editor.route(command)) {
            self.notices.refuse(error);
        }
    }

    fn route(&mut self, command: Command) -> Result<()> {
        let Self { document, camera, tools, notices, options, player, .. } = self;
        let max_state = document.scene().ruleset.rule.max_state();
        match command {
            Command::Point(pointer) => {
                camera.move_pointer(pointer, tools.is_panning());
                tools.continue_drag(&mut Canvas { document, camera, notices });
            }
            Command::Press(button) => tools.press(button, &mut Canvas { document, camera, notices })?,
            Command::Release => {}
            Command::Cancel => self.cancel(),

            Command::Resize(size) => camera.resize(size, document.scene()),
            Command::Zoom(factor) => camera.zoom(factor, &document.scene().world),
            Command::Pan(across, down) => camera.pan_by_shares(across, down),
            Command::Fit => camera.fit(document.scene()),
            Command::Follow => camera.toggle_follow(),
            Command::Ball => camera.toggle_ball(document.scene(), notices),

            Command::Step => {
                document.checkpoint(Change::Run);
                player.ask_for_step();
            }
            Command::Play if player.is_playing() => player.pause(),
            Command::Play => {
                document.checkpoint(Change::Run);
                player.play();
            }
            Command::Pace(factor) => player.scale_interval(factor, document.scene().world.rect().is_some()),
            Command::StepBack => self.step_back(),
            Command::Scrub(generation) => self.scrub(generation),
            Command::Restart => {
                let mut notes = Vec::new();
                document.restart(&mut notes)?;
                notices.tell_all(notes);
            }
            Command::Undo => self.travel(Document::undo, "Nothing to undo"),
            Command::Redo => self.travel(Document::redo, "Nothing to redo"),

            Command::Use(tool) => {
                tools.brush.tool = tool;
                tools.stamp = None;
            }
            Command::Shape(shape) => tools.brush.shape = shape,
            Command::Symmetry(symmetry) => tools.brush.symmetry = symmetry,
            Command::NextSymmetry => {
                tools.brush.symmetry = tools.brush.symmetry.next();
                notices.announce(format!("Symmetry: {}", tools.brush.symmetry.name()));
            }
            Command::State(state) => tools.brush.set_state(state.into(), max_state),
            Command::StateBy(by) => tools.brush.set_state(i32::from(tools.brush.state) + by, max_state),
            Command::Size(size) => tools.brush.set_size(size),
            Command::SizeBy(steps) => tools.brush.grow(steps),
            Command::Density(density) => tools.brush.density = density.clamp(0.0, 1.0),

            Command::Clear => document.clear(),
            Command::Randomise => {
                let random = tools.random(&document.scene().world);
                Selection { document, notices }.randomise(tools.brush.density, random);
            }
            Command::Sprinkle => {
                let random = tools.random(&document.scene().world);
                Selection { document, notices }.sprinkle(tools.brush.state, random);
            }
            Command::Invert => Selection { document, notices }.invert(),
            Command::SelectAll => document.selection = Some(document.scene().extent()),
            Command::Copy => {
                let text = Selection { document, notices }.copy();
                self.effects.push(Effect::Copied(text));
            }
            Command::Cut => {
                let text = Selection { document, notices }.cut();
                self.effects.push(Effect::Copied(text));
            }
            Command::Delete => drop(Selection { document, notices }.lift()),
            Command::Turn(turn) => match &mut tools.stamp {
                Some(stamp) => stamp.grid = stamp.grid.turned(turn),
                None => Selection { document, notices }.turn(turn),
            },
            Command::Paste(text) => tools.stamp = Stamp::from_text(text, document.scene(), tools.brush.state, notices)?,
            Command::Stamp(number) => tools.stamp = Some(Stamp::from_library(number, tools.brush.state)),
            Command::NextStamp => {
                let number = match tools.stamp.as_ref().map(|stamp| stamp.source) {
                    Some(StampSource::Library(number)) => number + 1,
                    _ => 0,
                };
                tools.stamp = Some(Stamp::from_library(number, tools.brush.state));
            }

            Command::Ruleset(name) => self.choose_ruleset(name),
            Command::KeepCells => options.keep_cells = !options.keep_cells,
            Command::FreshStart => self.ask_for_start(),
            Command::Param(name, value) => {
                document.mark_edited();
                let mut revision = self.revision();
                revision.params.insert(name, value);
                self.revise(revision);
            }
            Command::Reshape(size, edges) => {
                document.mark_edited();
                let mut revision = self.revision();
                revision.size = size;
                revision.edges = edges;
                self.revise(revision);
            }
            Command::Restyle(style) => document.restyle(style),
            Command::Colouring(colouring) => options.colouring = colouring,
            Command::NextColouring => options.colouring = options.colouring.next(),
            Command::RemoveOrganisms => revisions::set_organisms(document, None, &tools.policy)?,

            Command::Panel => options.panel = !options.panel,
            Command::Tab(tab) => *options = Options { panel: true, tab, ..*options },
            Command::Help => options.help = !options.help,
            Command::Dismiss => notices.dismiss_all(),
        }
        Ok(())
    }

    /// Does something that may put another scene in place, and then fits the other parts to that.
    fn settling<T>(&mut self, act: impl FnOnce(&mut Self) -> T) -> T {
        let old_ruleset = self.scene().ruleset.clone();
        let old_geometry = Geometry::of(self.scene());
        let old_board = self.board_number();
        let result = act(self);
        let scene = self.document.scene();
        if !Arc::ptr_eq(&old_ruleset, &scene.ruleset) {
            self.tools.brush.suit(&old_ruleset, &scene.ruleset);
            self.inspector.forget_rule();
        }
        if old_ruleset.report.traps != scene.ruleset.report.traps {
            self.notices.set_warnings(&scene.ruleset.report.traps);
        }
        if old_geometry != Geometry::of(scene) {
            self.inspector.forget_place();
            self.player.scale_interval(1.0, scene.world.rect().is_some());
            self.camera.fit(scene);
        }
        if old_board != self.board_number() {
            self.counts = Counts::new(scene, self.document.versions().scene);
            self.camera.keep_fitted(scene);
        }
        self.is_touched = true;
        result
    }

    fn release(&mut self) {
        let Self { document, camera, notices, .. } = self;
        self.tools.release(&mut Canvas { document, camera, notices });
    }

    fn cancel(&mut self) {
        if self.tools.is_dragging() {
            self.tools.cancel_drag(&mut self.document);
        } else if self.options.help {
            self.options.help = false;
        } else if self.tools.stamp.is_some() {
            self.tools.stamp = None;
        } else if self.document.selection.is_some() {
            self.document.selection = None;
        } else {
            self.notices.clear();
        }
    }

    fn travel(&mut self, way: fn(&mut Document) -> bool, otherwise: &str) {
        if way(&mut self.document) {
            self.player.pause();
            self.withdraw();
        } else {
            self.notices.tell(otherwise);
        }
    }

    fn step_back(&mut self) {
        match self.document.previous_generation() {
            Some(generation) => self.scrub(generation),
            None if timeline::is_too_large(self.scene()) => {
                self.notices.tell("This world is too large to keep its past")
            }
            None => self.notices.tell("No earlier generation is kept"),
        }
    }

    fn scrub(&mut self, generation: u64) {
        self.document.scrub(generation);
        self.player.pause();
    }

    fn choose_ruleset(&mut self, name: String) {
        let mut revision = self.revision();
        revision.ruleset = Some(name);
        revision.params = ParamValues::new();
        revision.fresh = (!self.options.keep_cells).then(|| FreshStart::own(self.scene().world.seed()));
        self.revise(revision);
    }

    fn ask_for_start(&mut self) {
        if !self.scene().ruleset.has_start() {
            self.notices.tell("This ruleset has no start of its own");
            return;
        }
        self.notices.accept(&Command::FreshStart.into());
        let mut revision = self.revision();
        revision.fresh = Some(FreshStart::own(self.scene().world.seed().wrapping_add(1)));
        self.revise(revision);
    }

    /// What has been asked for so far, to be added to and given to `revise`.
    pub fn revision(&self) -> Revision {
        match self.pending.clone() {
            Some(pending) => pending.rebased(self.scene()),
            None => Revision::of(self.scene()),
        }
    }

    pub fn revise(&mut self, revision: Revision) {
        self.effects.push(Effect::Revise(revision.clone().into()));
        self.pending = Some(revision);
        self.is_touched = true;
    }

    fn withdraw(&mut self) {
        if self.pending.take().is_some() {
            self.effects.push(Effect::Withdraw);
        }
    }

    /// Takes what a revision gave. It `is_last` if no later one is open. After an error the scene is as it was.
    pub fn revised(&mut self, prepared: Result<Revised>, is_last: bool) -> Result<()> {
        if is_last {
            self.pending = None;
        }
        self.settling(|editor| editor.take_up(prepared?))
    }

    fn take_up(&mut self, Revised { setup, fresh, only_if_untouched }: Revised) -> Result<()> {
        let keeps_cells = only_if_untouched && self.scene().provenance.handmade;
        if let Some(scene) = fresh.filter(|_| !keeps_cells) {
            self.release();
            revisions::start_afresh(&mut self.document, *scene)?;
            self.remark_if_empty();
        } else if !revisions::changes_nothing(self.scene(), &setup) {
            self.release();
            revisions::move_cells(&mut self.document, setup, !self.options.keep_cells, &mut self.notices)?;
        }
        Ok(())
    }

    /// Takes a scene that has been opened.
    pub fn open(&mut self, scene: Scene) {
        self.release();
        self.withdraw();
        self.tools.stamp = None;
        self.notices.set_fault(None);
        self.settling(|editor| editor.document.replace(scene));
        self.camera.fit(self.document.scene());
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
        self.keymap = Keymap::new(new)?.into();
        self.is_touched = true;
        if old.update_ms != new.update_ms {
            self.player.set_interval(new.update_ms / 1000.0);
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

    /// Steps the generations that are due, or as many as `stop` allows.
    pub fn work(&mut self, stop: Stop) {
        let result = if self.document.is_replaying() {
            self.settling(|editor| editor.document.replay(stop))
        } else {
            self.player.drive(&mut self.document, stop)
        };
        if let Err(error) = result {
            self.player.pause();
            self.notices.refuse(error);
        }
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
            ruleset: scene.ruleset.clone(),
            look: scene.look.clone(),
            keymap: self.keymap.clone(),
            size: scene.size,
            edges: scene.world.edges(),
            has_map: scene.map.is_some(),
            chosen: self.pending.as_ref().map_or(&scene.ruleset.chosen, |pending| &pending.params).clone(),
            compiling: self.pending.is_some(),
            now: self.counts.now(),
            samples: self.counts.all(),
            reachable: self.document.reachable(),
            playing: self.player.is_playing(),
            speed: self.player.speed(),
            view: *self.camera.view(),
            follows: self.camera.follows(),
            brush: self.tools.brush,
            options: self.options,
            selection: self.document.selection,
            stamp: self.tools.stamp.as_ref().map(|stamp| stamp.source),
            probe: self.inspector.probe().cloned(),
            chart: self.inspector.chart().cloned(),
            notices: self.notices.shown().to_vec(),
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
