//! Takes up the config and the running script when they have been saved.
//!
//! What a config asks for is the difference from the last one that took effect. It takes effect whole or not at all.

use crate::loading::LoadJob;
use cellweave_diagnostic::{Error, Result};
use cellweave_editor::{Editor, Topic};
use cellweave_recipe::{Config, Description, Difference, Flags, FreshStart, Revision, RulesetChoice, Workspace};
use cellweave_scene::{Scene, Source};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct Reloader {
    /// With the newest config that could be read.
    workspace: Arc<Workspace>,
    flags: Flags,
    applied: Reading,
    /// A changed config whose revision is on its way.
    proposed: Option<Reading>,
    /// Whether the open revision comes from a reload.
    is_reloading: bool,
    /// What the last reload found wrong. It outlasts changes that have nothing to do with it.
    mistake: Option<Error>,
    /// A choice of ruleset that failed, to be tried again when a file changes.
    failed: Option<Revision>,
    /// Whether the user has been told that the config is gone.
    is_config_missed: bool,
}

/// A config, with the run that it describes beside the flags.
struct Reading {
    config: Config,
    /// A config may name a ruleset that is not there, as long as an opened file has named another.
    description: Option<Description>,
}

fn describe(workspace: &Workspace, flags: &Flags) -> Result<Description> {
    workspace.describe_with(flags, None, &mut Vec::new())
}

impl Reloader {
    pub fn new(workspace: Arc<Workspace>, flags: Flags) -> Self {
        let applied = Reading { config: workspace.config.clone(), description: describe(&workspace, &flags).ok() };
        Self {
            workspace,
            flags,
            applied,
            proposed: None,
            is_reloading: false,
            mistake: None,
            failed: None,
            is_config_missed: false,
        }
    }

    pub fn workspace(&self) -> &Arc<Workspace> {
        &self.workspace
    }

    pub fn flags(&self) -> &Flags {
        &self.flags
    }

    /// What the user last chose, if it did not load.
    pub fn failed_ruleset(&self) -> Option<&str> {
        self.failed.as_ref()?.ruleset.as_ref().map(RulesetChoice::name)
    }

    /// Takes the config as it is on the disk for the one in force: it has just been written from the scene.
    pub fn accept_written_config(&mut self) {
        if let Ok(workspace) = Workspace::find(self.workspace.library.environment.clone(), &self.flags, &mut Vec::new())
        {
            *self = Self::new(workspace.into(), self.flags.clone());
        }
    }

    /// Reads the files again, and asks the editor for a revision. Gives a job if all must begin again instead.
    pub fn reload(&mut self, editor: &mut Editor) -> Option<LoadJob> {
        self.mistake = None;
        self.try_reload(editor).unwrap_or_else(|error| {
            self.show_mistake(error, editor);
            None
        })
    }

    pub fn show_mistake(&mut self, error: Error, editor: &mut Editor) {
        self.mistake = Some(error);
        editor.notices.set_fault(self.mistake.clone());
    }

    fn try_reload(&mut self, editor: &mut Editor) -> Result<Option<LoadJob>> {
        let before = self.workspace.clone();
        self.read_config(editor)?;
        // What an earlier change of the config has asked for may have been taken back.
        let is_superseded = self.proposed.take().is_some();
        let mut revision = if is_superseded { editor.blank_revision() } else { editor.revision() };
        // A config that has failed is tried again, but not in place of what the user is working on now.
        let has_failed_before = self.workspace.config == before.config && !is_superseded;
        let has_other_work =
            revision.ruleset.is_some() || self.changed_script(&editor.scene().ruleset.source).is_some();
        if self.workspace.config != self.applied.config && !(has_failed_before && has_other_work) {
            let new = describe(&self.workspace, &self.flags)?;
            let difference = self.difference_to(&new);
            if difference.begins_again {
                return Ok(Some(LoadJob::Anew(self.workspace.library.environment.clone(), self.flags.clone())));
            }
            revision.follow_config(&difference, &new, editor.options().keep_cells, editor.scene());
            self.proposed = Some(Reading { config: self.workspace.config.clone(), description: Some(new) });
            self.failed = None;
        }
        if revision.ruleset.is_none() {
            self.add_script(&mut revision, editor.scene());
        }
        editor.revise(revision);
        self.is_reloading = true;
        Ok(None)
    }

    fn read_config(&mut self, editor: &mut Editor) -> Result<()> {
        let old = &self.workspace.config;
        if !old.is_still_there(self.workspace.library.storage()) {
            if !self.is_config_missed {
                let path = old.path.as_deref().unwrap_or(Path::new("")).display();
                let text = format!("{path} is gone or empty; the settings that it had stay in force");
                editor.notices.stress(Topic::Lasting, text);
            }
            self.is_config_missed = true;
            return Ok(());
        }
        self.is_config_missed = false;
        let workspace = Workspace::find(self.workspace.library.environment.clone(), &self.flags, &mut Vec::new())?;
        editor.reconfigure(&old.window, &workspace.config.window)?;
        self.workspace = workspace.into();
        Ok(())
    }

    fn difference_to(&self, new: &Description) -> Difference {
        self.applied.description.as_ref().map(|old| Difference::between(old, new)).unwrap_or_default()
    }

    /// Asks for the running script if that has changed, or else for the ruleset that failed.
    fn add_script(&self, revision: &mut Revision, scene: &Scene) {
        if let Some(reference) = self.changed_script(&scene.ruleset.source) {
            revision.edit(scene.ruleset.source.clone(), self.applied.description.as_ref(), scene);
            revision.ruleset = Some(RulesetChoice::Named(reference));
        } else if let Some(failed) = self.failed.clone() {
            revision.ruleset = failed.ruleset;
            revision.params = failed.params;
            revision.world = failed.world;
            revision.fresh = failed.fresh.map(|fresh| FreshStart { only_if_untouched: true, ..fresh });
        }
    }

    /// For a text that has been typed in the window. It gives way to another ruleset that has been chosen since.
    pub fn ask_for_edit(&self, edited: Source, editor: &mut Editor) {
        let mut revision = editor.revision();
        let is_another = |choice: &RulesetChoice| match choice {
            RulesetChoice::Named(name) => Some(name) != edited.base().reference().as_ref(),
            RulesetChoice::Source(source) => revision.fresh.is_some() && source.name != edited.name,
        };
        if !revision.ruleset.as_ref().is_some_and(is_another) {
            revision.edit(edited, self.applied.description.as_ref(), editor.scene());
            editor.revise(revision);
        }
    }

    /// What to read the script afresh by, if it has changed.
    fn changed_script(&self, running: &Source) -> Option<String> {
        let on_disk = self.workspace.library.reread(running)?;
        if on_disk.is_ok_and(|on_disk| on_disk == *running) { None } else { running.reference() }
    }

    /// The description in force, if its ruleset is the one that runs.
    fn own_description(&self, scene: &Scene) -> Option<&Description> {
        let description = self.applied.description.as_ref()?;
        description.ruleset.is_same_ruleset(&scene.ruleset.source).then_some(description)
    }

    /// Takes the end of the last open revision, and gives the fault that there is to show now.
    pub fn concluded(&mut self, revision: Revision, result: Result<()>, editor: &mut Editor) -> Option<Error> {
        let was_reloading = self.is_reloading;
        self.is_reloading = false;
        if let Err(error) = result {
            // One from the config comes again by itself, since the difference stays.
            let is_from_config = self.proposed.take().is_some();
            let is_named = matches!(revision.ruleset, Some(RulesetChoice::Named(_)));
            self.failed = (!is_from_config && is_named).then_some(revision);
            if was_reloading {
                self.mistake = Some(error.clone());
            }
            return Some(error);
        }
        if revision.ruleset.is_some() && !was_reloading {
            self.mistake = None;
        }
        self.succeeded(editor).err().or(self.mistake.clone())
    }

    /// The rest of a changed config takes effect with its revision.
    fn succeeded(&mut self, editor: &mut Editor) -> Result<()> {
        self.failed = None;
        if let Some(proposed) = self.proposed.take() {
            let difference = proposed.description.as_ref().map(|new| self.difference_to(new)).unwrap_or_default();
            self.applied = proposed;
            editor.take_settings(&difference)?;
        }
        let scene = editor.scene();
        self.own_description(scene).map_or(Ok(()), |description| description.check_configured_params(&scene.ruleset))
    }

    pub fn withdrawn(&mut self) {
        self.is_reloading = false;
        self.mistake = None;
        self.proposed = None;
        self.failed = None;
    }

    /// The script that the config names, which may have a mistake and so not be running.
    pub fn configured_script(&self) -> Option<PathBuf> {
        Some(self.workspace.config.folder().join(&self.workspace.config.ruleset.as_ref()?.value))
    }
}
