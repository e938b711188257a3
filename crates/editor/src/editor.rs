//! The editor's state, and the way from a command to the part that carries it out.

use crate::gesture::Drag;
use crate::history::{Change, History};
use crate::inspect::Traces;
use crate::pace::Pace;
use crate::selection::Stamp;
use crate::timeline::Timeline;
use crate::{Command, Effect, Keymap, Notice, Outside, Sample, Shape, Symmetry, Tab, Tool};
use cellweave_core::internal::{Random, Rect, Result, Stream};
use cellweave_organisms::Policy;
use cellweave_picture::{Lattice, View};
use cellweave_scene::{Colouring, Config, Order, Scene};
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

const MAX_BRUSH: u32 = 200;

/// The user's choices that are no part of the scene.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controls {
    pub tool: Tool,
    pub shape: Shape,
    pub symmetry: Symmetry,
    pub state: u8,
    /// The brush's width, in cells.
    pub size: u32,
    pub density: f64,
    pub colouring: Colouring,
    pub keep_cells: bool,
    pub follow: bool,
    pub panel: bool,
    pub tab: Tab,
    pub help: bool,
}

pub struct Editor {
    pub(crate) scene: Scene,
    pub(crate) policy: Arc<dyn Policy>,
    pub(crate) keymap: Arc<Keymap>,
    pub(crate) controls: Controls,
    pub(crate) effects: Vec<Effect>,
    /// What has been ordered and not yet delivered.
    pub(crate) order: Option<Order>,
    /// Counts every change of the scene.
    pub(crate) version: u64,
    /// Counts the user's changes of it.
    pub(crate) edits: u64,
    draws: u64,

    pub(crate) view: View,
    pub(crate) fitted: bool,
    pub(crate) pointer: Option<(f64, f64)>,
    pub(crate) drag: Option<Drag>,
    pub(crate) selection: Option<Rect>,
    pub(crate) stamp: Option<Stamp>,

    pub(crate) pace: Pace,
    /// Single steps that have been asked for.
    pub(crate) owed: u64,
    /// Since the last keyframe.
    pub(crate) worked: Duration,
    pub(crate) history: History,
    pub(crate) timeline: Timeline,
    /// A keyframe on its way to a generation.
    pub(crate) replay: Option<(Scene, u64)>,
    /// Whether the scene came from the timeline, and is as it was there.
    pub(crate) in_the_past: bool,
    /// The scene as it was when it first stepped from the generation `origin`.
    pub(crate) start: Option<Arc<Scene>>,
    pub(crate) origin: u64,

    pub(crate) stale: bool,
    pub(crate) notices: Vec<Notice>,
    pub(crate) fault: Option<String>,
    pub(crate) samples: VecDeque<Arc<Sample>>,
    pub(crate) sampled: u64,
    pub(crate) inspected: Option<(i64, i64)>,
    pub(crate) traces: Traces,
}

impl Editor {
    pub fn new(scene: Scene, config: &Config, policy: Arc<dyn Policy>) -> Result<Self> {
        let state = scene.entry.rule.max_state;
        let mut pace = Pace::new(!config.paused, 1.0);
        pace.set((config.update_ms / 1000.0).max(1e-7), true);
        Ok(Self {
            policy,
            keymap: Keymap::new(config)?.into(),
            controls: Controls { state, size: 1, density: 0.35, panel: true, ..Controls::default() },
            effects: Vec::new(),
            order: None,
            version: 0,
            edits: 0,
            draws: 0,
            view: View::new(0, 0, Lattice::of(&scene.world)),
            fitted: true,
            pointer: None,
            drag: None,
            selection: None,
            stamp: None,
            pace,
            owed: 0,
            worked: Duration::ZERO,
            history: History::default(),
            timeline: Timeline::default(),
            replay: None,
            in_the_past: false,
            start: None,
            origin: scene.world.generation(),
            stale: true,
            notices: Vec::new(),
            fault: None,
            samples: VecDeque::new(),
            sampled: 0,
            inspected: None,
            traces: Traces::default(),
            scene,
        })
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    pub fn controls(&self) -> Controls {
        self.controls
    }

    /// Numbers that grow with every change of the scene, and with those that the user made.
    pub fn versions(&self) -> (u64, u64) {
        (self.version, self.edits)
    }

    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub fn take_effects(&mut self) -> Vec<Effect> {
        std::mem::take(&mut self.effects)
    }

    pub fn apply(&mut self, command: Command) {
        use Command as C;
        // These go on beside a drag. Any other ends it first, so that it is undone by itself.
        if !matches!(command, C::Point(_) | C::Cancel | C::Resize(..) | C::Zoom(_) | C::Pan(..) | C::Pace(_)) {
            self.release();
        }
        let max_state = self.scene.entry.rule.max_state;
        let bounded = self.scene.world.rect().is_some();
        let controls = &mut self.controls;
        self.stale = true;
        match command {
            C::Point(pointer) => self.point(pointer),
            C::Press(button) => self.press(button),
            C::Release => {}
            C::Cancel => self.cancel(),

            C::Resize(width, height) => self.resize(width, height),
            C::Zoom(factor) => self.zoom(factor),
            C::Pan(x, y) => self.pan(x * self.view.width as f64, y * self.view.height as f64),
            C::Fit => self.fit(),
            C::Follow => controls.follow ^= true,
            C::Ball => self.toggle_ball(),

            C::Step => self.step(),
            C::Play => self.play(),
            C::Pace(factor) => self.pace.set(self.pace.interval * factor, bounded),
            C::Interval(seconds) => self.pace.set(seconds.max(1e-7), bounded),
            C::StepBack => self.step_back(),
            C::Scrub(generation) => self.scrub(generation),
            C::Restart => self.restart(),
            C::Undo => self.undo(),
            C::Redo => self.redo(),

            C::Use(tool) => (controls.tool, self.stamp) = (tool, None),
            C::Shape(shape) => controls.shape = shape,
            C::Symmetry(symmetry) => controls.symmetry = symmetry,
            C::NextSymmetry => {
                let (next, name) = Symmetry::ALL[(controls.symmetry as usize + 1) % Symmetry::ALL.len()];
                controls.symmetry = next;
                self.notices.retain(|notice| !notice.text.starts_with("Symmetry"));
                self.tell(format!("Symmetry: {name}"));
            }
            C::State(state) => controls.state = state.clamp(1, max_state),
            C::StateBy(by) => controls.state = (i32::from(controls.state) + by).clamp(1, max_state.into()) as u8,
            C::Size(size) => controls.size = size.clamp(1, MAX_BRUSH),
            C::SizeBy(by) => {
                controls.size =
                    controls.size.saturating_add_signed(by * (1 + controls.size as i32 / 6)).clamp(1, MAX_BRUSH);
            }
            C::Density(density) => controls.density = density.clamp(0.0, 1.0),

            C::Clear => self.clear(),
            C::Randomise => self.randomise(),
            C::Invert => self.invert(),
            C::Sprinkle => self.sprinkle(),
            C::SelectAll => self.selection = Some(self.scene.extent()),
            C::Copy => _ = self.copy(),
            C::Cut => _ = self.copy().map(|()| self.delete()),
            C::Delete => self.delete(),
            C::Turn(turn) => self.turn(turn),
            C::Paste(text) => self.paste(text).unwrap_or_else(|error| self.refuse(&error)),
            C::Stamp(number) => self.take_stamp(number),
            C::NextStamp => self.take_stamp(self.stamp.as_ref().and_then(|stamp| stamp.classic).map_or(0, |n| n + 1)),

            C::Ruleset(name) => {
                let fresh = (!controls.keep_cells).then(|| self.scene.world.seed());
                self.order(|order| {
                    (order.ruleset, order.fresh, order.chosen) = (Some(name), fresh, Default::default())
                });
            }
            C::KeepCells => controls.keep_cells ^= true,
            C::FreshStart if !self.scene.entry.has_start() => self.tell("This ruleset has no start of its own"),
            C::FreshStart => {
                let seed = self.scene.world.seed().wrapping_add(1);
                self.order(|order| order.fresh = Some(seed));
            }
            C::Param(name, value) => self.order(|order| _ = order.chosen.insert(name, value)),
            C::Reshape(size, edges) => self.order(|order| (order.size, order.edges) = (size, edges)),
            C::Restyle(style) => {
                self.checkpoint(Change::Style);
                self.scene.restyle(style);
                self.altered();
            }
            C::Colouring(colouring) => controls.colouring = colouring,
            C::NextColouring => controls.colouring = Colouring::ALL[(controls.colouring as usize + 1) % 3].0,
            C::RemoveOrganisms => self.set_organisms(None),

            C::Panel => controls.panel ^= true,
            C::Tab(tab) => (controls.tab, controls.panel) = (tab, true),
            C::Help => controls.help ^= true,
            C::Dismiss => (self.notices, self.fault) = (Vec::new(), None),
            C::Outside(outside) => {
                self.notices
                    .retain(|notice| notice.offer.as_ref().is_none_or(|offer| offer.1 != C::Outside(outside.clone())));
                self.stamp.take_if(|_| matches!(outside, Outside::OpenText(_)));
                self.effects.push(Effect::Outside(outside));
            }
        }
    }

    /// Random numbers for a tool: different each time, and the same for the same input.
    pub(crate) fn random(&mut self) -> Random {
        self.draws += 1;
        Random::new(self.scene.world.seed(), Stream::Tools, self.draws, 0)
    }

    /// The scene, for a change that can be undone.
    pub(crate) fn change(&mut self, change: Change) -> &mut Scene {
        self.checkpoint(change);
        if self
            .samples
            .back()
            .is_some_and(|now| self.sampled == self.version && now.census[1..].iter().all(|&n| n == 0))
        {
            // What is painted on an empty world is a new start.
            self.origin = self.scene.world.generation();
        }
        self.touch()
    }

    /// The scene, for more of a change that has begun.
    pub(crate) fn touch(&mut self) -> &mut Scene {
        self.timeline.detach();
        self.edits += 1;
        self.altered();
        &mut self.scene
    }

    pub(crate) fn altered(&mut self) {
        self.version = self.version + 1;
        self.stale = true;
        self.in_the_past = false;
    }

    /// Puts another scene in place, and fits the controls and the view to it.
    pub(crate) fn install(&mut self, scene: Scene) {
        let old = std::mem::replace(&mut self.scene, scene);
        let max_state = self.scene.entry.rule.max_state;
        let shape = |of: &Scene| (of.world.rect(), Lattice::of(&of.world), of.world.edges());
        if self.controls.state > max_state || self.controls.state == old.entry.rule.max_state {
            self.controls.state = max_state;
        }
        if !Arc::ptr_eq(&old.entry, &self.scene.entry) {
            self.traces.forget();
        }
        if shape(&old) != shape(&self.scene) {
            self.selection = None;
            self.inspected = None;
            self.pace.set(self.pace.interval, self.scene.world.rect().is_some());
            self.fit();
        }
        self.timeline.detach();
        self.altered();
    }
}
