//! The grid of live variants.

use super::mutation;
use crate::context::Context;
use crate::explore::mutation::{Mutator, Variant};
use crate::host::Lane;
use crate::task::Task;
use cellweave_diagnostic::{Error, Result};
use cellweave_editor::{Editor, Topic};
use cellweave_engine::Random;
use cellweave_protocol::{Command, Dialog, VariantView};
use std::time::Duration;

/// From one generation of the variants to the next, at the least.
const BEAT: Duration = Duration::from_millis(60);

#[derive(Default)]
pub struct Variants {
    /// The present rule, and then its variants.
    found: Vec<Variant>,
    pub views: Vec<VariantView>,
    next_beat: Duration,
    mutating: Option<Task<(Mutator, Option<Variant>)>>,
}

impl Variants {
    pub fn is_mutating(&self) -> bool {
        self.mutating.is_some()
    }

    pub fn begin(&mut self, random: Random, context: &mut Context) -> Result<()> {
        let scene = context.editor.scene();
        if !mutation::is_possible(&scene.ruleset) {
            let error = Error::new(format!("{} has no params, counts or numbers to change", scene.ruleset.title()));
            return Err(error.cure("choose a script or a rule string"));
        }
        let environment = context.library().environment.clone();
        *self = Self::default();
        self.find_next(Mutator::new(scene.ruleset.clone(), scene.look.style.clone(), environment, random), context);
        if context.editor.options().dialog != Some(Dialog::Variants) {
            context.editor.apply(Command::Dialog(Dialog::Variants));
        }
        Ok(())
    }

    fn find_next(&mut self, mut mutator: Mutator, context: &Context) {
        self.mutating = Some(context.start(Lane::Foreground, move |progress| {
            let variant = mutator.next_variant(progress)?;
            Ok((mutator, variant))
        }));
    }

    pub fn take(&self, number: usize, editor: &mut Editor) {
        let Some(Variant { label, preview }) = self.found.get(number) else { return };
        let ruleset = &preview.0.ruleset;
        editor.choose_variant(ruleset.source.clone(), ruleset.chosen.clone());
        editor.notices.offer(Topic::Passing, format!("Took {label}"), "Undo", Command::Undo);
    }

    pub fn wait(&self, context: &Context) -> Option<Duration> {
        (!self.found.is_empty()).then(|| self.next_beat.saturating_sub(context.host.now()))
    }

    /// Steps the variants while their grid is open.
    pub fn tend(&mut self, context: &mut Context) {
        if context.editor.options().dialog != Some(Dialog::Variants) {
            *self = Self::default();
        }
        match context.finished(&mut self.mutating) {
            Some(Ok((mutator, Some(variant)))) => {
                self.found.push(variant);
                self.find_next(mutator, context);
            }
            Some(Err(error)) => context.editor.notices.refuse(error),
            Some(Ok((_, None))) | None => {}
        }
        if self.wait(context) != Some(Duration::ZERO) {
            return;
        }
        let started = context.host.now();
        self.views.clear();
        for Variant { label, preview } in &mut self.found {
            // A bounded world fails only at the last of all generations.
            preview.run(1).ok();
            self.views.push(VariantView { label: label.clone(), picture: preview.picture() });
        }
        // Slow ones leave at least as much time to all else as they take.
        self.next_beat = started + BEAT.max(2 * (context.host.now() - started));
        context.editor.mark_stale();
    }
}
