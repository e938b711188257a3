//! Asks for the slow changes of a scene, and takes them up once they have been prepared.

use super::{Editor, Effect};
use crate::notices::Topic;
use crate::revisions;
use cellweave_diagnostic::Result;
use cellweave_engine::ParamValues;
use cellweave_protocol::Command;
use cellweave_recipe::{FreshStart, Revised, Revision, RulesetChoice, Start};
use cellweave_scene::{Code, Source};

impl Editor {
    pub fn choose_ruleset(&mut self, choice: RulesetChoice) {
        let mut revision = self.revision();
        revision.choose(choice, self.options.keep_cells, self.scene());
        self.revise(revision);
    }

    /// Takes a near relative of the ruleset, in the same world. What the user has laid stays, while it lives.
    pub fn choose_variant(&mut self, source: Source, params: ParamValues) {
        let scene = self.scene();
        let keeps_cells = self.options.keep_cells || (scene.provenance.handmade && !scene.is_empty());
        let has_start = scene.ruleset.has_start() && source.code != Code::RuleString;
        let start = Start { random: (!has_start).then_some(self.tools.brush.density), ..Start::default() };
        let mut revision = self.blank_revision();
        revision.ruleset = Some(RulesetChoice::Source(source));
        revision.params = params;
        revision.fresh = (!keeps_cells).then(|| FreshStart { start, ..FreshStart::own(scene.world.seed()) });
        self.document.end_step();
        self.options.dialog = None;
        self.revise(revision);
    }

    pub fn run_on_the_cells(&mut self, source: Source) {
        let mut revision = self.blank_revision();
        revision.ruleset = Some(RulesetChoice::Source(source));
        self.document.end_step();
        self.revise(revision);
    }

    /// It is no step to undo, so that one undo goes back past a new rule.
    pub fn play(&mut self) {
        self.player.play();
    }

    pub(super) fn ask_for_start(&mut self) {
        if !self.scene().ruleset.has_start() {
            self.notices.tell("This ruleset has no start of its own");
            return;
        }
        self.notices.accept(&Command::FreshStart.into());
        let mut revision = self.revision();
        revision.fresh = Some(FreshStart::own(self.scene().world.seed().wrapping_add(1)));
        self.revise(revision);
    }

    /// What has been asked for so far, to be added to and given to `revise`.
    pub fn revision(&self) -> Revision {
        match self.pending.clone() {
            Some(pending) => pending.rebased(self.scene()),
            None => self.blank_revision(),
        }
    }

    /// One that asks for nothing yet, whatever has been asked for.
    pub fn blank_revision(&self) -> Revision {
        let mut revision = Revision::of(self.scene());
        revision.usual_world = self.usual_world;
        revision
    }

    pub fn revise(&mut self, revision: Revision) {
        self.effects.push(Effect::Revise(revision.clone().into()));
        self.pending = Some(revision);
        self.is_touched = true;
    }

    pub(super) fn withdraw(&mut self) {
        if self.pending.take().is_some() {
            self.effects.push(Effect::Withdraw);
        }
    }

    /// Takes what a revision gave. It `is_last` if no later one is open. After an error the scene is as it was.
    pub fn revised(&mut self, prepared: Result<Revised>, is_last: bool) -> Result<()> {
        if is_last {
            self.pending = None;
        }
        self.settling(|editor| editor.take_up(prepared?))
    }

    fn take_up(&mut self, Revised { setup, fresh, only_if_untouched }: Revised) -> Result<()> {
        let keeps_cells = only_if_untouched && self.scene().provenance.handmade;
        if let Some(scene) = fresh.filter(|_| !keeps_cells) {
            self.release();
            self.notices.forget(Topic::Ruleset);
            revisions::start_afresh(&mut self.document, *scene)?;
            self.remark_if_empty();
        } else if !revisions::changes_nothing(self.scene(), &setup) {
            self.release();
            revisions::move_cells(&mut self.document, setup, !self.options.keep_cells, &mut self.notices)?;
        }
        Ok(())
    }
}
