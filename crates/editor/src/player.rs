//! How many generations the clock and the user ask for.

use crate::document::Document;
use cellweave_diagnostic::Result;
use cellweave_engine::Stop;
use cellweave_protocol::Speed;
use std::time::Duration;

/// Limits on the seconds between generations. A bounded world cannot use more than some millions a second, but
/// HashLife can use any number.
const SLOWEST: f64 = 3600.0;
const FASTEST_BOUNDED: f64 = 1e-7;
const FASTEST_ON_THE_PLANE: f64 = 1e-17;
/// Time that could not be kept up with is not made up for, beyond this many seconds.
const BACKLOG: f64 = 0.1;

pub struct Player {
    playing: bool,
    /// Seconds from one generation to the next.
    interval: f64,
    /// Generations that the clock has made due.
    due: f64,
    /// Single steps that have been asked for.
    owed: u64,
    /// A generation to get to as fast as can be.
    goal: Option<u64>,
    meter: Meter,
}

#[derive(Default)]
struct Meter {
    generations: f64,
    seconds: f64,
    rate: Option<f64>,
}

impl Meter {
    fn pass(&mut self, seconds: f64) {
        self.seconds += seconds;
        if self.seconds >= 1.0 && self.generations > 0.0 {
            *self = Self { rate: Some(self.generations / self.seconds), ..Self::default() };
        }
    }
}

impl Player {
    pub fn new(playing: bool, interval: f64) -> Self {
        let interval = interval.clamp(FASTEST_BOUNDED, SLOWEST);
        Self { playing, interval, due: 0.0, owed: 0, goal: None, meter: Meter::default() }
    }

    pub fn is_playing(&self) -> bool {
        self.playing
    }

    pub fn speed(&self) -> Speed {
        Speed { asked: 1.0 / self.interval, measured: self.meter.rate }
    }

    pub fn set_interval(&mut self, seconds: f64) {
        self.interval = seconds.clamp(FASTEST_BOUNDED, SLOWEST);
        self.reset_clock();
    }

    pub fn scale_interval(&mut self, factor: f64, is_bounded: bool) {
        let fastest = if is_bounded { FASTEST_BOUNDED } else { FASTEST_ON_THE_PLANE };
        self.interval = (self.interval * factor).clamp(fastest, SLOWEST);
        self.reset_clock();
    }

    pub fn play(&mut self) {
        self.playing = true;
        self.goal = None;
        self.owed = 0;
    }

    pub fn pause(&mut self) {
        self.playing = false;
        self.goal = None;
        self.owed = 0;
        self.reset_clock();
    }

    pub fn ask_for_step(&mut self) {
        let owed = self.owed;
        self.pause();
        self.owed = owed + 1;
    }

    pub fn head_for(&mut self, generation: u64) {
        self.pause();
        self.goal = Some(generation);
    }

    pub fn goal(&self) -> Option<u64> {
        self.goal
    }

    fn reset_clock(&mut self) {
        self.due = 0.0;
        self.meter = Meter::default();
    }

    pub fn pass(&mut self, elapsed: Duration) {
        if self.playing {
            let most = 1.0 + BACKLOG / self.interval;
            self.due = (self.due + elapsed.as_secs_f64() / self.interval).min(most);
            self.meter.pass(elapsed.as_secs_f64());
        }
    }

    pub fn owes_steps(&self) -> bool {
        self.owed > 0
    }

    /// Steps the generations that are due, or as many as `stop` allows.
    pub fn drive(&mut self, document: &mut Document, stop: Stop) -> Result<()> {
        let world = &document.scene().world;
        let before = world.generation();
        let due = self.goal.map_or((self.due as u64).max(self.owed), |goal| goal.saturating_sub(before));
        if due == 0 {
            return Ok(());
        }
        // HashLife reuses its work best from one power of two to the same again.
        let generations = if world.rect().is_none() { 1 << due.ilog2() } else { due };
        let result = document.step(generations, stop);
        let after = document.scene().world.generation();
        self.stepped(after - before);
        self.goal.take_if(|goal| *goal <= after);
        result
    }

    fn stepped(&mut self, generations: u64) {
        self.owed = self.owed.saturating_sub(generations);
        if self.playing {
            self.due = (self.due - generations as f64).max(0.0);
            self.meter.generations += generations as f64;
        }
    }

    /// How long until the clock makes a generation due.
    pub fn wait(&self) -> Option<Duration> {
        let until_due = self.playing.then(|| Duration::from_secs_f64((1.0 - self.due).max(0.0) * self.interval));
        self.goal.map(|_| Duration::ZERO).or(until_due)
    }
}
