//! Moving through time: stepping, stepping back, undoing and restarting.

use crate::history::{Change, Snapshot};
use crate::{Editor, Effect, timeline};
use cellweave_core::internal::Stop;
use cellweave_scene::Scene;
use std::sync::Arc;
use std::time::Duration;

/// Time spent on stepping from one keyframe to the next, which is about the longest that a replay takes.
const KEY_EVERY: Duration = Duration::from_millis(100);

impl Editor {
    /// Says how much time has gone by, and how much of it was spent in `work`.
    pub fn pass(&mut self, elapsed: Duration, worked: Duration) {
        self.pace.pass(elapsed);
        self.worked += worked;
        let before = self.notices.len();
        self.notices.retain_mut(|notice| notice.left.checked_sub(elapsed).map(|left| notice.left = left).is_some());
        self.stale |= self.notices.len() != before;
    }

    /// How long nothing happens unless a command comes. `None` is for ever.
    pub fn idle_for(&self) -> Option<Duration> {
        let notices = self.notices.iter().map(|notice| notice.left);
        notices.chain(self.pace.wait()).chain(self.has_errand().then_some(Duration::ZERO)).min()
    }

    /// Whether a step or a step back has been asked for, and is not done yet.
    pub fn has_errand(&self) -> bool {
        self.owed > 0 || self.replay.is_some()
    }

    /// Steps the generations that are due, or as many as `stop` allows.
    pub fn work(&mut self, stop: Stop) {
        if let Some((mut scene, goal)) = self.replay.take() {
            let result = scene.step(goal - scene.world.generation(), stop);
            match result {
                Err(error) => self.refuse(&error),
                Ok(()) if scene.world.generation() < goal => self.replay = Some((scene, goal)),
                Ok(()) => self.arrive(scene),
            }
            return;
        }
        let before = self.scene.world.generation();
        let due = self.pace.due().max(self.owed);
        if due == 0 {
            return;
        }
        self.leave_keyframe();
        // HashLife reuses its work best from one power of two to the same again.
        let due = if self.scene.world.rect().is_none() { 1 << due.ilog2() } else { due };
        let result = self.scene.step(due, stop);
        let done = self.scene.world.generation() - before;
        self.owed = self.owed.saturating_sub(done);
        self.pace.stepped(done);
        self.timeline.reach(before + done);
        if done > 0 {
            self.altered();
        }
        if let Err(error) = result {
            self.pace.playing = false;
            self.owed = 0;
            self.refuse(&error);
        }
    }

    fn leave_keyframe(&mut self) {
        // Copying must stay cheap beside stepping.
        let copying = Duration::from_nanos(10 * self.scene.bytes() as u64);
        if self.timeline.is_attached() && (self.worked < KEY_EVERY.max(copying)) {
            return;
        }
        let key = self.scene.snapshot();
        if key.world.generation() <= self.origin || self.start.is_none() {
            self.start = Some(key.clone());
            self.origin = key.world.generation();
        }
        self.timeline.add(key);
        self.worked = Duration::ZERO;
    }

    pub(crate) fn step(&mut self) {
        self.checkpoint(Change::Run);
        self.pace.playing = false;
        self.owed = self.owed + 1;
    }

    pub(crate) fn play(&mut self) {
        if !self.pace.playing {
            self.checkpoint(Change::Run);
        }
        self.pace.playing = !self.pace.playing;
        self.owed = 0;
    }

    pub(crate) fn step_back(&mut self) {
        let now = self.replay.as_ref().map_or(self.scene.world.generation(), |replay| replay.1);
        match self.timeline.span() {
            Some((first, _)) if first < now => self.scrub(now - 1),
            _ if self.scene.bytes() > timeline::BUDGET / 2 => self.tell("This world is too large to keep its past"),
            _ => self.tell("No earlier generation is kept"),
        }
    }

    pub(crate) fn scrub(&mut self, generation: u64) {
        if !self.timeline.is_attached() && !self.in_the_past {
            self.leave_keyframe();
        }
        self.checkpoint(Change::Scrub);
        self.pace.playing = false;
        self.owed = 0;
        self.replay = self.timeline.find(generation).map(|(key, goal)| (key.clone(), goal));
    }

    /// Shows a replayed generation, in the colours of the present.
    fn arrive(&mut self, mut scene: Scene) {
        if scene.look.style != self.scene.look.style {
            scene.restyle(self.scene.look.style);
        }
        self.install(scene);
        self.in_the_past = true;
    }

    /// The cells of the start, under the ruleset and in the world of the present.
    pub(crate) fn restart(&mut self) {
        let Some(start) = self.start.clone().filter(|_| self.scene.world.generation() != self.origin) else { return };
        let mut notices = Vec::new();
        match start.refitted(self.scene.fitting(), &mut notices) {
            Ok(mut scene) => {
                scene.look = self.scene.look.clone();
                self.change(Change::Edit);
                self.install(scene);
                self.timeline.cut(self.origin);
            }
            Err(error) => self.refuse(&error),
        }
        notices.into_iter().for_each(|notice| self.tell(notice));
    }

    /// Makes the present a step to come back to.
    pub(crate) fn checkpoint(&mut self, change: Change) {
        self.replay = None;
        if self.history.begins_step(change) {
            let present = self.present();
            self.history.push(present);
        }
    }

    fn present(&mut self) -> Snapshot {
        // No keyframe that a snapshot relies on may grow afterwards.
        self.timeline.detach();
        let selection = self.selection;
        let start = self.start.clone();
        let origin = self.origin;
        Snapshot { scene: self.scene.snapshot(), selection, start, origin, mark: self.timeline.mark() }
    }

    pub(crate) fn undo(&mut self) {
        let mut history = std::mem::take(&mut self.history);
        let snapshot = history.undo(|| self.present());
        self.history = history;
        self.go_to(snapshot, "Nothing to undo");
    }

    pub(crate) fn redo(&mut self) {
        let mut history = std::mem::take(&mut self.history);
        let snapshot = history.redo(|| self.present());
        self.history = history;
        self.go_to(snapshot, "Nothing to redo");
    }

    fn go_to(&mut self, snapshot: Option<Snapshot>, otherwise: &str) {
        let Some(Snapshot { scene, selection, start, origin, mark }) = snapshot else { return self.tell(otherwise) };
        self.pace.playing = false;
        self.owed = 0;
        self.replay = None;
        self.effects.extend(self.order.take().map(|_| Effect::Withdraw));
        self.install(Arc::unwrap_or_clone(scene));
        self.timeline.return_to(mark);
        self.edits += 1;
        self.selection = selection;
        self.start = start;
        self.origin = origin;
    }
}
