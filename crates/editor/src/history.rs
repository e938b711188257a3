//! Undo and redo, as snapshots within a memory budget.

use cellweave_engine::Rect;
use cellweave_engine::memory;
use cellweave_protocol::ScriptId;
use cellweave_scene::Scene;
use std::collections::VecDeque;
use std::sync::Arc;

const BUDGET: usize = 512 << 20;
const MAX_STEPS: usize = 1000;

/// A kind of change. Several of one kind in a row are undone together, unless they are edits.
#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Edit,
    Nudge,
    Run,
    Scrub,
    Params,
    Style,
}

/// Where a run began, which Restart goes back to.
#[derive(Clone)]
pub struct Origin {
    pub generation: u64,
    /// As it was when it first stepped from that generation.
    pub scene: Option<Arc<Scene>>,
}

/// One line of work: a start or an opened file, and all that has been done to it since.
#[derive(Clone, Copy, Default)]
pub struct Lineage {
    pub number: u64,
    /// Whether the user has put anything into it that would be missed.
    pub is_edited: bool,
    /// The drawing that another stroke may add to.
    pub drawing: Option<DrawingMark>,
}

#[derive(Clone, Copy)]
pub struct DrawingMark {
    pub number: u64,
    /// That of its last stroke.
    pub generation: u64,
    /// The world has run from its first stroke until now.
    pub is_live: bool,
}

pub struct Snapshot {
    pub scene: Arc<Scene>,
    pub selection: Option<Rect>,
    pub origin: Origin,
    pub lineage: Lineage,
    pub script: ScriptId,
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
    pub fn begins_step(&self, change: Change) -> bool {
        change == Change::Edit || self.last != Some(change)
    }

    /// Makes the next change a new step, whatever its kind.
    pub fn end_step(&mut self) {
        self.last = None;
    }

    /// Takes the present, before a change. The latest step is always kept, however large.
    pub fn push(&mut self, change: Change, snapshot: Snapshot) {
        self.last = Some(change);
        self.future.clear();
        self.past.push_back(snapshot);
        while self.past.len() > 1 && (self.past.len() > MAX_STEPS || self.bytes() > memory::budget(BUDGET)) {
            self.past.pop_front();
        }
    }

    fn bytes(&self) -> usize {
        let mut scenes: Vec<&Arc<Scene>> =
            self.past.iter().flat_map(|step| step.origin.scene.iter().chain([&step.scene])).collect();
        scenes.sort_unstable_by_key(|scene| Arc::as_ptr(scene));
        scenes.dedup_by_key(|scene| Arc::as_ptr(scene));
        let cells: usize = scenes.iter().map(|scene| scene.bytes()).sum();
        // Tables, zones and backdrops are shared for as long as the look is.
        scenes.sort_unstable_by_key(|scene| Arc::as_ptr(&scene.look));
        scenes.dedup_by_key(|scene| Arc::as_ptr(&scene.look));
        cells + scenes.iter().skip(1).map(|scene| scene.shared_bytes()).sum::<usize>()
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    pub fn undo(&mut self, present: Snapshot) -> Option<Snapshot> {
        let earlier = self.past.pop_back()?;
        self.future.push(present);
        self.last = None;
        Some(earlier)
    }

    pub fn redo(&mut self, present: Snapshot) -> Option<Snapshot> {
        let later = self.future.pop()?;
        self.past.push_back(present);
        self.last = None;
        Some(later)
    }

    pub fn forget_future(&mut self) {
        self.future.clear();
    }
}
