//! Steps a scene through a run, and shows it to a visitor on the way.

use crate::scene::Scene;
use crate::stable::{Stable, Watch};
use cellweave_diagnostic::Result;
use cellweave_engine::Stop;

pub struct Course {
    pub generations: u64,
    /// The visitor gets the scene at the start, and after every so many generations.
    pub stride: u64,
    /// It ends sooner if the board dies or repeats.
    pub until_stable: bool,
}

impl Course {
    /// Says how the board has settled, if that was asked for and it did. When `stop` says so, or after an error, the
    /// scene is at the last generation that it reached. `step` is `Scene::step`, or stands around that.
    pub fn follow(
        &self,
        scene: &mut Scene,
        stop: Stop,
        mut step: impl FnMut(&mut Scene, u64, Stop) -> Result<()>,
        mut visit: impl FnMut(&Scene),
    ) -> Result<Option<Stable>> {
        let first = scene.world.generation();
        let mut watch = self.until_stable.then(Watch::default);
        scene.world.expect(self.generations);
        visit(scene);
        loop {
            let done = scene.world.generation() - first;
            let stable = watch.as_mut().map_or(Ok(None), |watch| watch.see(scene, stop))?;
            if done == self.generations || stable.is_some() || stop(scene.world.generation()) {
                return Ok(stable);
            }
            let generations = if self.until_stable { 1 } else { self.stride.min(self.generations - done) };
            let stepped = step(scene, generations, stop);
            let reached = scene.world.generation() - first;
            if reached == done {
                // It was stopped first, and a board that is seen twice would seem to repeat.
                return stepped.map(|()| None);
            }
            if reached.is_multiple_of(self.stride) {
                visit(scene);
            }
            stepped?;
        }
    }
}
