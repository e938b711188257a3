//! Steps the world in slices that end by a deadline, so that input and frames get their turn.

use crate::context::Context;
use cellweave_editor::Editor;
use cellweave_engine::KernelName;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

/// A slice ends with the first generation that ends after this long.
const SLICE: Duration = Duration::from_millis(25);
/// How long urgent input waits for a generation to end.
const PATIENCE: Duration = Duration::from_millis(15);
/// How long a generation may take before it is first given up.
const LEAST_ALLOWANCE: Duration = Duration::from_millis(100);
/// The allowance is this many times what a slice has just taken.
const HEADROOM: u32 = 4;
/// A world that is ahead of the clock gathers generations for at least this long.
const LEAST_WAIT: Duration = Duration::from_millis(8);

pub struct Stepper {
    /// When a slice ends even in the middle of a generation. A slower rule gets a longer one at its next try.
    allowance: Duration,
    /// When the editor was last told of the time, and how long it has stepped since.
    told: Duration,
    worked: Duration,
}

impl Stepper {
    pub fn new(now: Duration) -> Self {
        Self { allowance: LEAST_ALLOWANCE, told: now, worked: Duration::ZERO }
    }

    /// Whether a slice may take a good part of a second.
    pub fn is_slow(&self) -> bool {
        self.allowance > 2 * HEADROOM * LEAST_ALLOWANCE
    }

    pub fn pass_time(&mut self, context: &mut Context) {
        let now = context.host.now();
        context.editor.pass(now - self.told, self.worked);
        self.told = now;
        self.worked = Duration::ZERO;
    }

    /// How long until a generation is due, or a notice goes.
    pub fn wait(&self, editor: &Editor) -> Option<Duration> {
        if editor.owes_steps() || self.worked >= LEAST_WAIT {
            return Some(Duration::ZERO);
        }
        editor.idle_for().map(|wait| wait.max(LEAST_WAIT))
    }

    /// Steps the generations that are due, for one slice. Says whether that has failed.
    pub fn step(&mut self, Context { editor, host, .. }: &mut Context) -> bool {
        const NOT_ASKED_YET: u64 = u64::MAX;
        let started = host.now();
        let before = editor.versions();
        let last_generation = AtomicU64::new(NOT_ASKED_YET);
        let has_failed = editor.work(&|generation| {
            let last = last_generation.swap(generation, Relaxed);
            let is_between_generations = last != generation && last != NOT_ASKED_YET;
            let elapsed = host.now() - started;
            (is_between_generations && elapsed > SLICE)
                || elapsed > self.allowance
                || (elapsed > PATIENCE && host.has_urgent_input())
        });
        let elapsed = host.now() - started;
        let has_stepped = editor.versions() != before;
        if has_stepped || elapsed >= PATIENCE {
            self.worked += elapsed;
        }
        if has_stepped {
            self.allowance = LEAST_ALLOWANCE.max(HEADROOM * elapsed);
        } else if elapsed > self.allowance {
            // HashLife keeps what it has learnt, and its jump may never end.
            let keeps_its_work = editor.scene().world.kernel() == KernelName::HashLife;
            self.allowance = if keeps_its_work { self.allowance + LEAST_ALLOWANCE } else { HEADROOM * elapsed };
        }
        has_failed
    }
}
