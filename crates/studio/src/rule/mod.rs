//! Keeps the scene's rule and world as the user and the config want them.

mod reloader;
mod reviser;
mod tracer;
mod watcher;

use crate::context::Context;
use crate::files::Opener;
use crate::rule::reloader::Reloader;
use crate::rule::reviser::{Conclusion, Reviser};
use crate::rule::tracer::Tracer;
use crate::rule::watcher::Watcher;
use crate::script::Drafts;
use cellweave_diagnostic::Error;
use std::time::Duration;

#[derive(Default)]
pub struct RuleKeeper {
    reviser: Reviser,
    pub reloader: Reloader,
    pub tracer: Tracer,
    pub watcher: Watcher,
}

impl RuleKeeper {
    pub fn wait(&self, context: &Context) -> Option<Duration> {
        self.watcher.wait(context)
    }

    /// Says whether files have changed.
    pub fn tend(&mut self, drafts: &mut Drafts, opener: &mut Opener, context: &mut Context) -> bool {
        match opener.tend(context) {
            Ok(true) => self.reloader.forget_mistakes(),
            Ok(false) => {}
            Err(error) => self.reloader.show_mistake(error, &mut context.editor),
        }
        if let Some(conclusion) = self.reviser.take_up(context) {
            self.conclude(conclusion, drafts, context);
        }
        let files_have_changed = self.watcher.take_due(context);
        if files_have_changed {
            self.reloader.read(context);
            drafts.files_changed();
        }
        self.reloader.tend(opener, context);
        drafts.tend(context);
        self.reviser.start_what_is_pending(context);
        self.tracer.tend(context);
        self.watcher.keep_up(drafts.current().base.path(), self.reloader.failed_ruleset(), context);
        files_have_changed
    }

    fn conclude(
        &mut self,
        Conclusion { asked, result, printed }: Conclusion,
        drafts: &mut Drafts,
        context: &mut Context,
    ) {
        let outcome = result.as_ref().map(drop).map_err(Error::clone);
        if let Some(source) = asked.edit() {
            drafts.concluded(source, result, printed, &mut context.editor);
        }
        // What has been asked for since includes this.
        if context.editor.pending().is_none() {
            self.reloader.concluded(asked, outcome, context);
        }
    }
}
