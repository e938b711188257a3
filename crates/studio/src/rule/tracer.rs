//! Asks a script what each of its conditions makes of a cell, for the Why page.

use crate::context::Context;
use crate::host::Lane;
use crate::task::Task;
use cellweave_engine::{Branch, Inputs};
use cellweave_scene::LoadedRuleset;
use std::sync::Arc;

#[derive(Default)]
pub struct Tracer {
    tracing: Option<Task<(Arc<LoadedRuleset>, Vec<Branch>)>>,
}

impl Tracer {
    pub fn trace(&mut self, ruleset: Arc<LoadedRuleset>, inputs: Inputs, context: &Context) {
        self.tracing = Some(context.start(Lane::Foreground, move |progress| {
            // Without branches the page still shows the inputs and the next state.
            let branches = ruleset.trace(inputs, progress).unwrap_or_default();
            Ok((ruleset, branches))
        }));
    }

    pub fn tend(&mut self, context: &mut Context) {
        match context.finished(&mut self.tracing) {
            Some(Ok((ruleset, branches))) => context.editor.traced(&ruleset, branches),
            Some(Err(error)) => context.editor.notices.refuse(error),
            None => {}
        }
    }
}
