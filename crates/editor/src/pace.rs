//! How many generations the clock asks for.

use std::time::Duration;

const SLOWEST: f64 = 3600.0;
/// Time that could not be kept up with is not made up for, beyond this many seconds.
const BACKLOG: f64 = 0.1;

pub struct Pace {
    pub playing: bool,
    /// Seconds from one generation to the next.
    pub interval: f64,
    /// Generations that are due.
    due: f64,
    /// Generations a second, as measured.
    pub rate: f64,
    measured: (f64, f64),
}

impl Pace {
    pub fn new(playing: bool, interval: f64) -> Self {
        Self { playing, interval, due: 0.0, rate: 0.0, measured: (0.0, 0.0) }
    }

    /// A bounded world cannot use more than some millions a second, but HashLife can use any number.
    pub fn set(&mut self, interval: f64, bounded: bool) {
        *self = Self::new(self.playing, interval.clamp(if bounded { 1e-7 } else { 1e-17 }, SLOWEST));
    }

    pub fn pass(&mut self, elapsed: Duration) {
        if !self.playing {
            return *self = Self::new(false, self.interval);
        }
        self.due = (self.due + elapsed.as_secs_f64() / self.interval).min(1.0 + BACKLOG / self.interval);
        self.measured.1 += elapsed.as_secs_f64();
        if self.measured.1 >= 1.0 && self.measured.0 > 0.0 {
            self.rate = self.measured.0 / self.measured.1;
            self.measured = (0.0, 0.0);
        }
    }

    pub fn due(&self) -> u64 {
        if self.playing { self.due as u64 } else { 0 }
    }

    pub fn stepped(&mut self, generations: u64) {
        self.due = (self.due - generations as f64).max(0.0);
        self.measured.0 += generations as f64;
    }

    /// How long until a generation is due.
    pub fn wait(&self) -> Option<Duration> {
        self.playing.then(|| Duration::from_secs_f64((1.0 - self.due).max(0.0) * self.interval))
    }
}
