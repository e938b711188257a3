//! Undo and redo, as snapshots within a memory budget.

use cellweave_core::internal::Rect;
use cellweave_scene::Scene;
use std::collections::VecDeque;
use std::sync::Arc;

const BUDGET: usize = 512 << 20;
const MAX_STEPS: usize = 1000;

/// A kind of change. Several of one kind in a row are undone together, unless they are edits.
#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Edit,
    Run,
    Scrub,
    Params,
    Style,
}

pub struct Snapshot {
    pub scene: Arc<Scene>,
    pub selection: Option<Rect>,
    pub start: Option<Arc<Scene>>,
    pub origin: u64,
    /// The timeline's mark.
    pub mark: u64,
}

#[derive(Default)]
pub struct History {
    past: VecDeque<Snapshot>,
    future: Vec<Snapshot>,
    last: Option<Change>,
}

impl History {
    /// Whether a change of this kind is a new step.
    pub fn begins_step(&mut self, change: Change) -> bool {
        self.last.replace(change) != Some(change) || change == Change::Edit
    }

    /// The latest step is always kept, however large.
    pub fn push(&mut self, snapshot: Snapshot) {
        self.future.clear();
        self.past.push_back(snapshot);
        while self.past.len() > 1 && (self.past.len() > MAX_STEPS || self.bytes() > BUDGET) {
            self.past.pop_front();
        }
    }

    fn bytes(&self) -> usize {
        let mut scenes: Vec<&Arc<Scene>> =
            self.past.iter().flat_map(|step| step.start.iter().chain([&step.scene])).collect();
        scenes.sort_unstable_by_key(|scene| Arc::as_ptr(scene));
        scenes.dedup_by_key(|scene| Arc::as_ptr(scene));
        let cells: usize = scenes.iter().map(|scene| scene.bytes()).sum();
        // Tables, zones and backdrops are shared for as long as the look is.
        scenes.sort_unstable_by_key(|scene| Arc::as_ptr(&scene.look));
        scenes.dedup_by_key(|scene| Arc::as_ptr(&scene.look));
        cells + scenes.iter().skip(1).map(|scene| scene.shared_bytes()).sum::<usize>()
    }

    pub fn undo(&mut self, present: impl FnOnce() -> Snapshot) -> Option<Snapshot> {
        self.last = None;
        self.past.pop_back().inspect(|_| self.future.push(present()))
    }

    pub fn redo(&mut self, present: impl FnOnce() -> Snapshot) -> Option<Snapshot> {
        self.last = None;
        self.future.pop().inspect(|_| self.past.push_back(present()))
    }

    pub fn forget_future(&mut self) {
        self.future.clear();
    }
}
