//! Steps a scene as far as the command line says.

use crate::flags::Span;
use crate::signals;
use cellweave_diagnostic::Result;
use cellweave_engine::{Progress, Stop};
use cellweave_scene::{Course, Scene, Stable};
use std::time::{Duration, Instant};

/// A stride for a visitor that wants only the start.
pub const NEVER_AGAIN: u64 = u64::MAX;

/// How a run has ended. After an error the scene is at the last generation that it reached.
pub struct Ending {
    /// How it settled, if that was asked for and it did.
    pub stable: Result<Option<Stable>>,
    /// Spent on stepping alone.
    pub time: Duration,
}

/// Steps until `span` is done, a signal comes or an error does. `visit` gets the scene at the start, and after every
/// `stride` generations.
pub fn advance(scene: &mut Scene, span: &Span, stride: u64, progress: &Progress, visit: impl FnMut(&Scene)) -> Ending {
    let first = scene.world.generation();
    let total = span.generations();

    let mut time = Duration::ZERO;
    let stop = |generation: u64| {
        // Threads ask often, and must not fight over a value that has not changed.
        if progress.done() != generation - first {
            progress.set(generation - first, total);
        }
        signals::interrupted()
    };
    scene.world.limit_memory(span.memory());
    let timed_step = |scene: &mut Scene, generations, stop: Stop| {
        let started = Instant::now();
        let stepped = scene.step(generations, stop);
        time += started.elapsed();
        stepped
    };
    let course = Course { generations: total, stride, until_stable: span.until_stable };
    let stable = course.follow(scene, &stop, timed_step, visit);
    Ending { stable, time }
}
