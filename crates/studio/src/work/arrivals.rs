//! What is done when the window opens, and whenever another script comes: offers of work that has been kept, and the
//! keeping of a rule that was made up.

use crate::context::Context;
use crate::script::{Drafts, Home};
use crate::work::store::Listed;
use cellweave_editor::{Editor, Topic};
use cellweave_protocol::{Command, Dialog, Platform, ScriptId, Tab, WorkCommand, WorkKind};
use cellweave_recipe::{ConfigChoice, FIRST_SCRIPT, Flags};
use std::time::Duration;

/// A made-up rule is kept once it has been watched so long. Those that are only passed through would crowd out other
/// work.
const INTEREST: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Arrivals {
    /// The latest script for which offers have been made.
    script: Option<ScriptId>,
    /// If that is made up, when it will have been watched long enough.
    pub interest: Option<Duration>,
}

impl Arrivals {
    /// Call this while the listing is up to date.
    pub fn greet(&mut self, listed: &[Listed], drafts: &Drafts, Context { editor, recipe, host, .. }: &mut Context) {
        if self.script == Some(editor.script_id()) {
            return;
        }
        if self.script.is_none() {
            welcome(listed, &recipe.flags, editor);
        }
        self.script = Some(editor.script_id());
        self.interest = has_a_made_up_rule(drafts).then(|| host.now() + INTEREST);
        offer_a_draft(listed, drafts, editor);
    }

    /// Says once that the made-up rule which runs is to be kept.
    pub fn take_interest(&mut self, drafts: &Drafts, context: &Context) -> bool {
        let is_due = self.interest.take_if(|due| *due <= context.host.now()).is_some();
        is_due && self.script == Some(context.editor.script_id()) && has_a_made_up_rule(drafts)
    }
}

/// Whether the script that runs is in no file and in no draft.
pub fn has_a_made_up_rule(drafts: &Drafts) -> bool {
    let draft = drafts.current();
    !draft.is_typed && (draft.base.is_unfiled() || draft.is_edited()) && *draft.text != *FIRST_SCRIPT
}

/// A newcomer is told what there is to do, unless they have asked for something.
fn welcome(listed: &[Listed], flags: &Flags, editor: &mut Editor) {
    let names_a_rule = flags.ruleset.is_some() || matches!(flags.config, ConfigChoice::Example(_));
    if listed.iter().any(|listed| listed.item.kind == WorkKind::Board) && !editor.is_edited() {
        editor.notices.offer(Topic::Lasting, "Your last board has been kept", "Restore it", WorkCommand::Restore);
    } else if !names_a_rule && !editor.scene().provenance.handmade {
        let key = editor.keymap().hint(&Command::Dialog(Dialog::Help).into());
        let text = match editor.keymap().platform {
            Platform::Desktop => format!("Paint on the cells, or try another rule. {key} lists the keys"),
            Platform::Browser => "Paint on the cells, or try another rule".into(),
        };
        editor.notices.offer(Topic::Passing, text, "Open the Library", Command::Tab(Tab::Library));
    }
}

fn offer_a_draft(listed: &[Listed], drafts: &Drafts, editor: &mut Editor) {
    let draft = drafts.current();
    let Some(home) = Home::of(&draft.base).filter(|_| !draft.is_edited()) else { return };
    if let Some(kept) = listed.iter().find(|listed| listed.home.as_ref() == Some(&home) && listed.item.id != draft.item)
    {
        let text = format!("{} has a draft that was never saved", draft.base.label());
        editor.notices.offer(Topic::Ruleset, text, "Open it", WorkCommand::Open(kept.item.id.clone()));
    }
}
