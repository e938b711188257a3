//! Gathers the boards that the user would miss, before anything changes them.
//!
//! A *drawing* is a board as it was after some strokes that belong together: those of one generation, or those that
//! were all made while it ran without a pause. Any other stroke begins another drawing, so none takes the place of one that it lacks.

use crate::history::{DrawingMark, Lineage};
use cellweave_scene::Scene;
use std::sync::Arc;

/// A board at one time. Those of one number are stages of the same piece of work.
#[derive(Clone)]
pub struct Stage {
    pub board: u64,
    /// The number of the drawing, of which this is the latest state. With none, it is the board as it last stood.
    pub drawing: Option<u64>,
    pub scene: Arc<Scene>,
    /// For a board that has been displaced, the version of its scene.
    pub version: Option<u64>,
}

#[derive(Default)]
pub struct Unkept {
    stages: Vec<Stage>,
    /// The board and the drawing that the present scene is, until it is copied.
    uncopied: Option<(u64, u64)>,
    drawings: u64,
    pub is_running: bool,
    /// The newest drawing has come from an undo or a redo, and has had no stroke since.
    is_travelling: bool,
}

impl Unkept {
    /// Call this before each stroke.
    pub fn note_stroke(&mut self, lineage: &mut Lineage, scene: &Scene) {
        let generation = scene.world.generation();
        let goes_on = |mark: &DrawingMark| mark.generation == generation || mark.is_live;
        let mark = match lineage.drawing.filter(goes_on) {
            Some(mark) => DrawingMark { generation, ..mark },
            None => {
                self.copy_drawing(scene);
                self.drawings += 1;
                DrawingMark { number: self.drawings, generation, is_live: self.is_running }
            }
        };
        self.is_travelling = false;
        lineage.drawing = Some(mark);
        self.uncopied = Some((lineage.number, mark.number));
    }

    /// Call this after an undo or a redo has put `lineage` in the place of `before`, at the same generation if it
    /// `has_stayed`. What a run of those leaves of a drawing is another drawing, so that both can be had back.
    pub fn note_travel(&mut self, before: Lineage, lineage: &mut Lineage, scene: &Scene, has_stayed: bool) {
        lineage.drawing.take_if(|mark| mark.is_live || mark.generation != scene.world.generation());
        let has_changed_a_drawing = has_stayed && before.number == lineage.number && before.drawing.is_some();
        let Some(mark) = lineage.drawing.as_mut().filter(|_| has_changed_a_drawing) else {
            self.is_travelling = false;
            return;
        };
        if !self.is_travelling {
            self.drawings += 1;
        }
        self.is_travelling = true;
        mark.number = self.drawings;
        self.uncopied = Some((lineage.number, mark.number));
    }

    /// Call this after a stroke has been taken back, in place of `note_travel`.
    pub fn note_retraction(&mut self, lineage: Lineage, scene: &Scene) {
        let mark = lineage.drawing.filter(|mark| mark.generation == scene.world.generation());
        self.uncopied = mark.map(|mark| (lineage.number, mark.number));
    }

    /// The present is a stroke that is about to be taken back.
    pub fn forget_the_present(&mut self) {
        self.uncopied = None;
    }

    /// Call this before any other change. Gives the copy, if it makes one.
    pub fn copy_drawing(&mut self, scene: &Scene) -> Option<Arc<Scene>> {
        let (board, drawing) = self.uncopied.take()?;
        let scene = Arc::new(scene.clone());
        self.add(Stage { board, drawing: Some(drawing), scene: scene.clone(), version: None });
        Some(scene)
    }

    pub fn add(&mut self, stage: Stage) {
        self.stages.retain(|older| (older.board, older.drawing) != (stage.board, stage.drawing));
        self.stages.push(stage);
    }

    pub fn is_empty(&self) -> bool {
        self.stages.is_empty() && self.uncopied.is_none()
    }

    pub fn take(&mut self) -> Vec<Stage> {
        std::mem::take(&mut self.stages)
    }
}
