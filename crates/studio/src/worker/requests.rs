//! Carries out what the user asks of the studio.

use super::{Asker, Message, Worker};
use crate::finds::ShareJob;
use crate::loading::{LoadJob, has_extension};
use crate::recording::Recording;
use crate::saving::{self, SaveJob, shown};
use crate::scripts::{self, LaunchJob};
use crate::wander::{recounted, script_of_counts};
use cellweave_diagnostic::Result;
use cellweave_editor::Topic;
use cellweave_formats::rule_string::Totalistic;
use cellweave_protocol::script_text::with_defaults;
use cellweave_protocol::{Command, FindCommand, Prompt, ScriptCommand, StudioCommand, WanderCommand};
use cellweave_recipe::{FIRST_SCRIPT, RULESET_EXTENSIONS, RulesetChoice};
use cellweave_scene::Source;

impl Worker {
    pub(super) fn carry_out(&mut self, command: StudioCommand) -> Result<()> {
        let editor = &mut self.editor;
        editor.apply(Command::Release);
        editor.notices.accept(&command.clone().into());
        editor.notices.forget(Topic::Passing);
        let workspace = self.reloader.workspace();
        match command {
            StudioCommand::Save if let Some(path) = self.target.path(editor) => {
                self.jobs.queue(SaveJob::new(path.into(), editor, workspace)?, Message::Saved);
            }
            StudioCommand::Save | StudioCommand::SaveAs => {
                self.outbox.prompt(Prompt::ChooseSave(self.target.proposal(editor)))
            }
            StudioCommand::SaveTo(path) => self.jobs.queue(SaveJob::new(path, editor, workspace)?, Message::Saved),
            StudioCommand::OpenPath(path) if has_extension(&path, &RULESET_EXTENSIONS) => {
                editor.apply(Command::Ruleset(path.to_string_lossy().into()));
            }
            StudioCommand::OpenPath(path) => self.load(LoadJob::of_path(path, workspace), Asker::User),
            StudioCommand::OpenText(text) => self.load(LoadJob::Text(workspace.clone(), text), Asker::User),
            StudioCommand::OpenExample(name) => self.load(LoadJob::of_example(name, workspace), Asker::User),
            StudioCommand::Restore => match self.autosave.earlier(editor) {
                Some(path) => self.load(LoadJob::Autosave(workspace.clone(), path), Asker::User),
                None => editor.notices.tell("There is no earlier autosave"),
            },
            StudioCommand::Screenshot => {
                let path = saving::screenshot(editor)?;
                editor.notices.tell(format!("Saved {}", shown(&path)));
            }
            StudioCommand::Record => match self.recording.take() {
                Some(recording) => editor.notices.tell(recording.finish()?),
                None => self.recording = Some(Recording::begin(editor)?),
            },
            StudioCommand::Cycle(by) => {
                // From the ruleset that was last asked for, so that one with a mistake can be passed.
                let pending = editor.revision().ruleset;
                let asked_for = pending.as_ref().map(RulesetChoice::name).or(self.reloader.failed_ruleset());
                let from = asked_for.unwrap_or(&editor.scene().ruleset.source.name);
                if let Some(name) = scripts::cycle(&workspace.library, from, by) {
                    editor.apply(Command::Ruleset(name));
                }
            }
            StudioCommand::Script(command) => self.carry_out_on_the_script(command)?,
            StudioCommand::Wander(command) => self.wander(command)?,
            StudioCommand::Finds(command) => self.find(command)?,
            StudioCommand::WriteConfig => {
                let path = scripts::write_config(editor.scene(), workspace, self.reloader.flags())?;
                editor.notices.tell(format!("Wrote {}", shown(&path)));
                self.reloader.accept_written_config();
            }
        }
        self.editor.mark_stale();
        Ok(())
    }

    fn carry_out_on_the_script(&mut self, command: ScriptCommand) -> Result<()> {
        let Self { editor, draft, .. } = self;
        let library = &self.reloader.workspace().library;
        let ruleset = editor.scene().ruleset.clone();
        match command {
            ScriptCommand::Type { edition, text } => draft.type_over(edition, &text),
            ScriptCommand::Run => draft.run_now(),
            ScriptCommand::Save => _ = draft.save(library, &mut editor.notices)?,
            ScriptCommand::SaveAs(name) => _ = draft.save_as(&name, library, &mut editor.notices)?,
            ScriptCommand::Overwrite => _ = draft.overwrite(library, &mut editor.notices)?,
            ScriptCommand::Revert => draft.revert(),
            ScriptCommand::WriteParams => draft.rewrite(&with_defaults(draft.text(), &ruleset.params)),
            ScriptCommand::FromCounts => {
                let Some(counts) = Totalistic::of(&ruleset.rule) else { return Ok(()) };
                editor.run_on_the_cells(script_of_counts(&counts, editor.scene().look.stops.clone()));
            }
            ScriptCommand::New => {
                editor.choose_ruleset(RulesetChoice::Source(Source::unfiled("my-rule", FIRST_SCRIPT)));
                editor.apply(Command::EditScript);
            }
            ScriptCommand::EditOutside => {
                let path = match draft.file() {
                    Some(path) if !draft.is_edited() => path.into(),
                    _ => draft.save(library, &mut editor.notices)?,
                };
                self.jobs.spawn(LaunchJob::announced(&path, editor), Message::Done);
            }
        }
        Ok(())
    }

    fn wander(&mut self, command: WanderCommand) -> Result<()> {
        match command {
            WanderCommand::Surprise => self.jobs.spawn(
                self.wanderer.surprise(self.reloader.workspace().library.environment.scripts.clone()),
                Message::Invented,
            ),
            WanderCommand::Mutate => {
                let environment = self.reloader.workspace().library.environment.clone();
                let report = self.jobs.report(|variant| Message::Mutated(Box::new(variant)));
                self.jobs.spawn(self.wanderer.mutate(&mut self.editor, environment, report)?, Message::Done);
            }
            WanderCommand::Take(number) => self.wanderer.take(number, &mut self.editor),
            WanderCommand::Recount(counts) => {
                self.editor.run_on_the_cells(recounted(&self.editor.scene().ruleset, &counts))
            }
        }
        Ok(())
    }

    fn find(&mut self, command: FindCommand) -> Result<()> {
        match command {
            FindCommand::Identify => self.jobs.spawn(self.finds.identify(&self.editor), Message::Identified),
            FindCommand::Search => {
                if let Some(job) = self.finds.toggle_search(&mut self.editor)? {
                    self.jobs.spawn(job, Message::Done);
                }
            }
            FindCommand::Share(object) => {
                self.jobs.queue(ShareJob { object: *object, scene: self.editor.scene().clone() }, Message::Shared);
            }
        }
        Ok(())
    }
}
