//! Getting to other rules: those in the library, a new one, or a near relative of the present one.

mod activity;
mod invention;
mod library;
mod mutation;
mod preview;
mod variants;

pub use invention::{recounted, script_of_counts};

use crate::context::Context;
use crate::explore::library::LibraryPage;
use crate::explore::variants::Variants;
use crate::host::Lane;
use crate::task::Task;
use cellweave_diagnostic::Result;
use cellweave_engine::{Random, Stream};
use cellweave_recipe::RulesetChoice;
use cellweave_scene::{Scripts, Source};
use std::time::Duration;

pub struct Explorer {
    pub library: LibraryPage,
    pub variants: Variants,
    inventing: Option<Task<Source>>,
    random: Random,
}

impl Explorer {
    /// A surprise must not be the same on each day.
    pub fn new(date: Duration) -> Self {
        let random = Random::new(date.as_micros() as u64, Stream::Tools, 0, 0);
        Self { library: LibraryPage::default(), variants: Variants::default(), inventing: None, random }
    }

    fn fork(&mut self) -> Random {
        Random::new(self.random.word(), Stream::Tools, 0, 0)
    }

    pub fn surprise(&mut self, context: &Context) {
        let mut random = self.fork();
        // These scripts are our own, and there are many.
        let scripts = Scripts::in_process();
        self.inventing =
            Some(context.start(Lane::Foreground, move |progress| invention::invent(&scripts, &mut random, progress)));
    }

    pub fn is_inventing(&self) -> bool {
        self.inventing.is_some()
    }

    pub fn mutate(&mut self, context: &mut Context) -> Result<()> {
        let random = self.fork();
        self.variants.begin(random, context)
    }

    /// `failed` names a ruleset that was chosen, and did not load.
    pub fn tend(&mut self, failed: Option<&str>, context: &mut Context) {
        match context.finished(&mut self.inventing) {
            Some(Ok(source)) => {
                context.editor.choose_ruleset(RulesetChoice::Source(source));
                context.editor.play();
            }
            Some(Err(error)) => context.editor.notices.refuse(error),
            None => {}
        }
        self.library.tend(failed, context);
        self.variants.tend(context);
    }
}
