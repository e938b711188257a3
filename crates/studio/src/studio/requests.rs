//! Hands each request to the part that carries it out.

use super::Studio;
use crate::explore::{recounted, script_of_counts};
use crate::files::has_extension;
use cellweave_diagnostic::Result;
use cellweave_editor::Topic;
use cellweave_formats::rule_string::Totalistic;
use cellweave_protocol::{
    Clip, ClipFormat, Command, Dialog, FileChoice, FindCommand, ScriptCommand, StudioCommand, WanderCommand,
};
use cellweave_recipe::{ConfigChoice, FIRST_SCRIPT, Link, RULESET_EXTENSIONS, RulesetChoice};
use cellweave_scene::Source;

impl Studio {
    pub(super) fn edit(&mut self, command: Command) {
        if command == Command::Dismiss {
            self.drafts.dismiss_fault();
        }
        self.context.editor.apply(command);
    }

    pub(super) fn carry_out(&mut self, command: StudioCommand) -> Result<()> {
        let Self { context, files, .. } = self;
        context.editor.apply(Command::Release);
        context.editor.notices.forget(Topic::Passing);
        files.saver.question = None;
        if command.opens_something() {
            files.opener.give_up();
            self.work.iter_mut().for_each(|work| work.retrieval.give_up());
        }
        match command {
            StudioCommand::Save => {
                self.drafts.run_now();
                files.is_save_due = true;
            }
            StudioCommand::SaveAs => files.saver.choose_file(FileChoice::Save, context),
            StudioCommand::Export => files.saver.choose_file(FileChoice::Export, context),
            StudioCommand::SaveTo(destination) => files.saver.save_to(destination, context)?,
            StudioCommand::Decline => {}
            StudioCommand::OpenPath(path) if has_extension(&path, &RULESET_EXTENSIONS) => {
                context.editor.apply(Command::Ruleset(path.to_string_lossy().into()));
            }
            StudioCommand::OpenPath(path) => files.opener.open_path(path, context),
            StudioCommand::OpenText(text) if Link::is_meant_by(&text) => {
                files.opener.open_link(Link::parse(&text)?, context)
            }
            StudioCommand::OpenText(text) => files.opener.open_text(text, context),
            StudioCommand::OpenExample(name) => files.opener.open_config(ConfigChoice::Example(name), context),
            StudioCommand::Share => files.sharer.share(context),
            StudioCommand::ShareStart => files.sharer.share_the_start(context),
            StudioCommand::SavePage => files.sharer.save_page(context),
            StudioCommand::Screenshot => files.saver.screenshot(context),
            StudioCommand::Record | StudioCommand::RecordVideo if files.recorder.frames().is_some() => {
                files.recorder.end(context)
            }
            StudioCommand::Record => files.recorder.begin(Clip { format: ClipFormat::Gif, size: None }, context),
            StudioCommand::RecordVideo => context.editor.apply(Command::Dialog(Dialog::Record)),
            StudioCommand::EndRecording => files.recorder.end(context),
            StudioCommand::RecordAs(clip) => files.recorder.begin(clip, context),
            StudioCommand::Cycle(by) => self.explorer.library.cycle(by, context),
            StudioCommand::WriteConfig => self.rule.reloader.write(context),
            StudioCommand::Script(command) => self.carry_out_on_the_script(command)?,
            StudioCommand::Wander(command) => self.wander(command)?,
            StudioCommand::Finds(FindCommand::Identify) => self.finds.identify(context),
            StudioCommand::Finds(FindCommand::Search) => self.finds.toggle_search(context),
            StudioCommand::Finds(FindCommand::Share(object)) => self.finds.share(*object, context),
            StudioCommand::Work(command) => match &mut self.work {
                Some(work) => work.carry_out(command, context),
                None => context.editor.notices.tell("There is no folder to keep work in"),
            },
        }
        Ok(())
    }

    fn carry_out_on_the_script(&mut self, command: ScriptCommand) -> Result<()> {
        let Self { context, drafts, .. } = self;
        match command {
            ScriptCommand::Type { script, edition, text } => drafts.type_over(script, edition, &text, context),
            ScriptCommand::Run => drafts.force(),
            ScriptCommand::Save => drafts.save(context)?,
            ScriptCommand::SaveAs(name) => drafts.save_as(name, context)?,
            ScriptCommand::Overwrite => drafts.overwrite(context)?,
            ScriptCommand::Revert => drafts.revert(context),
            ScriptCommand::WriteParams => drafts.write_params(&context.editor),
            ScriptCommand::EditOutside => drafts.edit_outside(context)?,
            ScriptCommand::FromCounts => {
                let scene = context.editor.scene();
                let Some(counts) = Totalistic::of(&scene.ruleset.own_rule) else { return Ok(()) };
                context.editor.run_on_the_cells(script_of_counts(&counts, scene.look.stops.clone()));
            }
            ScriptCommand::New => {
                context.editor.choose_ruleset(RulesetChoice::Source(Source::unfiled("my-rule", FIRST_SCRIPT)));
                context.editor.apply(Command::EditScript);
            }
        }
        Ok(())
    }

    fn wander(&mut self, command: WanderCommand) -> Result<()> {
        let Self { context, explorer, .. } = self;
        match command {
            WanderCommand::Surprise => explorer.surprise(context),
            WanderCommand::Mutate => explorer.mutate(context)?,
            WanderCommand::Take(number) => explorer.variants.take(number, &mut context.editor),
            WanderCommand::Recount(counts) => {
                let source = recounted(&context.editor.scene().ruleset, &counts);
                context.editor.run_on_the_cells(source);
            }
        }
        Ok(())
    }
}
