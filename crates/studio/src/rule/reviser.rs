//! Prepares the editor's pending change in a job, one at a time.

use crate::context::Context;
use crate::host::Lane;
use crate::task::Task;
use cellweave_diagnostic::{Note, Result};
use cellweave_editor::{Editor, Pending, Uptake};
use cellweave_recipe::Revised;

#[derive(Default)]
pub struct Reviser {
    running: Option<(Pending, Task<Prepared>)>,
}

type Prepared = (Revised, Vec<Note>);

pub struct Conclusion {
    pub asked: Pending,
    pub result: Result<Uptake>,
    /// What a script printed that no loaded ruleset holds, as before a mistake.
    pub printed: Vec<String>,
}

/// While a slider is dragged each compile is let finish, or a slow one would never take effect.
fn is_still_wanted(running: &Pending, pending: Option<&Pending>) -> bool {
    let keeps_rule_and_cells =
        |pending: &Pending| pending.revision.ruleset.is_none() && pending.revision.fresh.is_none();
    pending
        .is_some_and(|pending| pending.is(running) || (keeps_rule_and_cells(running) && keeps_rule_and_cells(pending)))
}

impl Reviser {
    fn drop_what_is_unwanted(&mut self, editor: &Editor) {
        self.running.take_if(|(running, _)| !is_still_wanted(running, editor.pending()));
    }

    pub fn start_what_is_pending(&mut self, context: &Context) {
        self.drop_what_is_unwanted(&context.editor);
        let Some(pending) = context.editor.pending().filter(|_| self.running.is_none()) else { return };
        let revision = pending.revision.clone();
        let library = context.library().clone();
        let task = context.start(Lane::Foreground, move |progress| {
            let mut notes = Vec::new();
            Ok((revision.prepare(&library, progress, &mut notes)?, notes))
        });
        self.running = Some((pending.clone(), task));
    }

    /// Gives the editor what has been prepared, once it has.
    pub fn take_up(&mut self, Context { editor, .. }: &mut Context) -> Option<Conclusion> {
        self.drop_what_is_unwanted(editor);
        let prepared = self.running.as_ref().and_then(|(_, task)| task.take_result())?;
        let (asked, task) = self.running.take()?;
        let (revised, notes) = match prepared {
            Ok((revised, notes)) => (Ok(revised), notes),
            Err(error) => (Err(error), Vec::new()),
        };
        let result = editor.revised(&asked, revised);
        editor.notices.tell_all(notes);
        Some(Conclusion { asked, result, printed: task.progress().take_printed() })
    }
}
