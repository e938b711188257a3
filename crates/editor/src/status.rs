//! What there is to show.

use crate::{Command, Controls, Editor, Keymap, Probe, RuleMap, Tab};
use cellweave_core::internal::Rect;
use cellweave_core::{Edges, Error};
use cellweave_organisms::Summary;
use cellweave_picture::{Look, Pixel, View};
use cellweave_scene::Entry;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

const MAX_SAMPLES: usize = 300;
const MAX_NOTICES: usize = 4;

#[derive(Clone)]
pub struct Notice {
    pub text: String,
    pub is_error: bool,
    /// A button's label and its command.
    pub offer: Option<(&'static str, Command)>,
    pub(crate) left: Duration,
}

/// The counts of one generation.
pub struct Sample {
    pub generation: u64,
    pub census: Vec<u128>,
    pub organisms: Option<Summary>,
}

/// All that a front end shows beside the cells.
#[derive(Clone)]
pub struct Status {
    pub entry: Arc<Entry>,
    pub look: Arc<Look>,
    pub keymap: Arc<Keymap>,
    pub size: (usize, usize),
    pub edges: Edges,
    pub has_map: bool,
    /// Params with the values that have been asked for, which the rule may not have yet.
    pub chosen: BTreeMap<String, f64>,
    pub now: Arc<Sample>,
    /// The latest generations that were shown, ending with this one.
    pub samples: Vec<Arc<Sample>>,
    /// The generations that can be gone to.
    pub past: (u64, u64),
    pub playing: bool,
    /// Generations a second: asked for, and measured.
    pub speed: (f64, f64),
    pub view: View,
    pub controls: Controls,
    pub selection: Option<Rect>,
    /// Whether a stamp follows the pointer, and its number if it is from the library.
    pub stamp: Option<Option<usize>>,
    pub probe: Option<Probe>,
    pub rule_map: Option<Arc<RuleMap>>,
    pub notices: Vec<Notice>,
    /// A mistake in a script or the config, until it is mended.
    pub fault: Option<String>,
    pub compiling: bool,
    /// Grows with each of the user's changes.
    pub edits: u64,
}

impl Editor {
    pub fn tell(&mut self, text: impl Into<String>) {
        self.notify(text.into(), false, None, 6);
    }

    pub fn offer(&mut self, text: impl Into<String>, label: &'static str, command: Command) {
        self.notify(text.into(), false, Some((label, command)), 20);
    }

    pub fn remark_if_empty(&mut self) {
        if self.scene.world.population() == 0 && !self.scene.entry.rule.gives_birth_in_empty_space() {
            self.tell(format!(
                "The world is empty: paint on it, or press {} for a soup",
                self.keymap.hint(&Command::Randomise)
            ));
        }
    }

    /// Says why something could not be done.
    pub fn refuse(&mut self, error: &Error) {
        self.notify(error.to_string(), true, None, 20);
    }

    fn notify(&mut self, text: String, is_error: bool, offer: Option<(&'static str, Command)>, seconds: u64) {
        self.notices.retain(|notice| notice.text != text);
        self.notices.drain(..self.notices.len().saturating_sub(MAX_NOTICES - 1));
        self.notices.push(Notice { text, is_error, offer, left: Duration::from_secs(seconds) });
        self.stale = true;
    }

    /// Whether anything has changed since the last `status`.
    pub fn is_stale(&self) -> bool {
        self.stale
    }

    pub fn status(&mut self) -> Status {
        let now = self.sample();
        let generation = self.scene.world.generation();
        self.follow();
        let probe = self.probe();
        let pointed = probe.as_ref().and_then(|probe| Some(&probe.why.as_ref()?.inputs));
        let seen = || self.within_world(self.view.visible()).and_then(|seen| seen.intersection(self.scene.extent()));
        let rule_map =
            self.shows(Tab::Why).then(|| RuleMap::of(&self.scene.world, seen().unwrap_or_default(), pointed));
        let (first, last) = self.timeline.span().unwrap_or((generation, generation));
        self.stale = false;
        Status {
            entry: self.scene.entry.clone(),
            look: self.scene.look.clone(),
            keymap: self.keymap.clone(),
            size: self.scene.size,
            edges: self.scene.world.edges(),
            has_map: self.scene.world.ground().map.is_some(),
            chosen: self.order.as_ref().map_or(&self.scene.entry.chosen, |order| &order.chosen).clone(),
            now,
            samples: self.samples.iter().cloned().collect(),
            past: (first.min(generation), if self.in_the_past { last } else { generation }),
            playing: self.pace.playing,
            speed: (1.0 / self.pace.interval, self.pace.rate),
            view: self.view,
            controls: self.controls,
            selection: self.selection,
            stamp: self.stamp.as_ref().map(|stamp| stamp.classic),
            probe,
            rule_map: rule_map.map(Arc::new),
            notices: self.notices.clone(),
            fault: self.fault.clone(),
            compiling: self.order.is_some(),
            edits: self.edits,
        }
    }

    /// Counts the cells, unless they are as they were last time.
    fn sample(&mut self) -> Arc<Sample> {
        if let Some(last) = self.samples.back().filter(|_| self.sampled == self.version) {
            return last.clone();
        }
        let world = &self.scene.world;
        let organisms = self.scene.colony.as_ref().map(|colony| colony.summary());
        let now = Arc::new(Sample { generation: world.generation(), census: world.census(), organisms });
        self.samples.retain(|sample| sample.generation < now.generation && sample.census.len() == now.census.len());
        self.samples.drain(..self.samples.len().saturating_sub(MAX_SAMPLES - 1));
        self.samples.push_back(now.clone());
        self.sampled = self.version;
        now
    }

    /// Draws the canvas, with what a tool is about to lay.
    pub fn draw(&self, pixels: &mut Vec<Pixel>) {
        let mut subject = self.scene.subject(self.controls.colouring);
        subject.marks.extend(self.preview());
        pixels.resize(self.view.width * self.view.height, [0; 4]);
        subject.draw(&self.view, pixels, self.view.width);
    }
}
