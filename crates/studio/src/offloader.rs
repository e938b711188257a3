//! Puts each world of the window on the GPU, where that has been asked for.

use crate::context::Context;
use cellweave_editor::Topic;
use cellweave_engine::KernelName;
use cellweave_formats::suffix::Bounds;
use cellweave_scene::{LoadedRuleset, Scene};
use std::sync::Arc;

#[derive(Default)]
pub struct Offloader {
    /// The latest that the GPU has refused or failed at, which is not tried again.
    refused: Option<Case>,
    has_told_of_the_adapter: bool,
}

/// All that a refusal may hang on.
struct Case {
    ruleset: Arc<LoadedRuleset>,
    bounds: Bounds,
    has_colony: bool,
}

impl Case {
    fn of(scene: &Scene) -> Self {
        Self { ruleset: scene.ruleset.clone(), bounds: scene.bounds(), has_colony: scene.colony.is_some() }
    }

    fn is_of(&self, scene: &Scene) -> bool {
        Arc::ptr_eq(&self.ruleset, &scene.ruleset)
            && (self.bounds, self.has_colony) == (scene.bounds(), scene.colony.is_some())
    }
}

impl Offloader {
    pub fn give_up_on(&mut self, scene: &Scene) {
        self.refused = Some(Case::of(scene));
    }

    /// Call this before the world is stepped. What the GPU refuses goes on with the processor.
    pub fn tend(&mut self, Context { editor, recipe, .. }: &mut Context) {
        let scene = editor.scene();
        let is_wanted = recipe.workspace.kernel(&recipe.flags) == Some(KernelName::Gpu);
        if scene.world.device().is_some() {
            if !is_wanted || scene.colony.is_some() {
                editor.leave_device();
            }
            return;
        }
        if !is_wanted || self.refused.as_ref().is_some_and(|case| case.is_of(scene)) {
            return;
        }
        let mut notes = Vec::new();
        match recipe.library().environment.gpu(&mut notes).and_then(|gpu| editor.use_device(gpu)) {
            Ok(()) if self.has_told_of_the_adapter => {}
            Ok(()) => {
                self.has_told_of_the_adapter = true;
                editor.notices.tell_all(notes);
            }
            Err(error) => {
                self.give_up_on(editor.scene());
                editor
                    .notices
                    .stress(Topic::Ruleset, format!("The processor steps this world, since {}", error.cause()));
            }
        }
    }
}
