//! Steps a scene as far as the command line says.

use crate::flags::Span;
use crate::signals;
use cellweave_diagnostic::Result;
use cellweave_engine::Progress;
use cellweave_scene::{Scene, Stable, Watch};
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
pub fn advance(
    scene: &mut Scene,
    span: &Span,
    stride: u64,
    progress: &Progress,
    mut visit: impl FnMut(&Scene),
) -> Ending {
    let first = scene.world.generation();
    let total = span.generations();
    let mut watch = span.until_stable.then(Watch::default);
    let mut time = Duration::ZERO;
    let stop = |generation: u64| {
        // Threads ask often, and must not fight over a value that has not changed.
        if progress.done() != generation - first {
            progress.set(generation - first, total);
        }
        signals::interrupted()
    };
    scene.world.limit_memory(span.memory());
    scene.world.expect(total);
    visit(scene);
    let mut step_to_the_end = || loop {
        let done = scene.world.generation() - first;
        let stable = watch.as_mut().map_or(Ok(None), |watch| watch.see(scene, &stop))?;
        if done == total || stable.is_some() || signals::interrupted() {
            return Ok(stable);
        }
        let started = Instant::now();
        let stepped = scene.step(if span.until_stable { 1 } else { stride.min(total - done) }, &stop);
        time += started.elapsed();
        let reached = scene.world.generation() - first;
        if reached == done {
            // A signal came first, and a board that is seen twice would seem to repeat.
            return stepped.map(|()| None);
        }
        if reached.is_multiple_of(stride) {
            visit(scene);
        }
        stepped?;
    };
    let stable = step_to_the_end();
    Ending { stable, time }
}
