//! Takes up the config when it has been saved, and writes it when the user asks.
//!
//! What a config asks for is the difference from the last one that took effect. It takes effect whole or not at all.

use crate::context::Context;
use crate::files::Opener;
use crate::host::Lane;
use crate::task::Task;
use cellweave_diagnostic::{Error, Result};
use cellweave_editor::{Editor, Pending, ScriptChange, Topic};
use cellweave_recipe::{ConfigChoice, Recipe, Revision, RulesetChoice, write_config};
use cellweave_scene::Scene;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};

#[derive(Default)]
pub struct Reloader {
    /// The recipe that the tasks began from. Their results are void once another config has been opened.
    based_on: Weak<Recipe>,
    /// It gives nothing if the config is gone.
    reading: Option<Task<Option<Recipe>>>,
    writing: Option<Task<(String, Recipe)>>,
    /// What is wrong with the config. It outlasts changes that have nothing to do with it.
    mistake: Option<Error>,
    /// A choice of ruleset that failed, to be tried again when a file changes.
    failed: Option<Revision>,
    /// Whether the user has been told that the config is gone.
    is_config_missed: bool,
}

impl Reloader {
    /// What the user last chose, if it did not load.
    pub fn failed_ruleset(&self) -> Option<&str> {
        self.failed.as_ref()?.ruleset.as_ref().map(RulesetChoice::name)
    }

    pub fn forget_mistakes(&mut self) {
        self.mistake = None;
        self.failed = None;
    }

    pub fn show_mistake(&mut self, error: Error, editor: &mut Editor) {
        self.mistake = Some(error);
        editor.notices.set_fault(self.mistake.clone());
    }

    pub fn read(&mut self, context: &Context) {
        if self.writing.is_some() {
            return;
        }
        let old = context.recipe.clone();
        self.based_on = Arc::downgrade(&old);
        self.reading = Some(context.start(Lane::Foreground, move |_| {
            let read = || Recipe::read(old.library().environment.clone(), old.flags.clone(), &mut Vec::new());
            old.config().is_still_there(old.library().storage()).then(read).transpose()
        }));
    }

    /// Writes the scene's settings into the config, which is then in force as it is.
    pub fn write(&mut self, context: &Context) {
        let scene = context.editor.scene().clone();
        let old = context.recipe.clone();
        self.based_on = Arc::downgrade(&old);
        self.reading = None;
        self.writing = Some(context.write(move || {
            let path = write_settings(&scene, &old)?;
            let new = Recipe::read(old.library().environment.clone(), old.flags.clone(), &mut Vec::new())?;
            Ok((old.library().storage().shown(&path), new))
        }));
    }

    pub fn tend(&mut self, opener: &mut Opener, context: &mut Context) {
        let is_current = self.based_on.as_ptr() == Arc::as_ptr(&context.recipe);
        self.reading.take_if(|_| !is_current);
        match context.finished(&mut self.writing) {
            Some(Ok((path, recipe))) => {
                if is_current {
                    context.recipe = recipe.into();
                    context.applied = context.recipe.clone();
                    self.forget_mistakes();
                }
                context.editor.notices.confirm(format!("Wrote {path}"));
            }
            Some(Err(error)) => context.alarm(error),
            None => {}
        }
        if let Some(read) = context.finished(&mut self.reading) {
            self.mistake = read.and_then(|recipe| self.take_up(recipe, opener, context)).err();
            if self.mistake.is_some() || context.editor.pending().is_none() {
                context.editor.notices.set_fault(self.mistake.clone());
            }
        }
    }

    fn take_up(&mut self, read: Option<Recipe>, opener: &mut Opener, context: &mut Context) -> Result<()> {
        let before = context.recipe.clone();
        if read.is_none() && !self.is_config_missed {
            let path = before.config().path.as_deref().unwrap_or(Path::new("")).display();
            let text = format!("{path} is gone or empty; the settings that it had stay in force");
            context.editor.notices.stress(Topic::Lasting, text);
        }
        self.is_config_missed = read.is_none();
        if let Some(recipe) = read {
            context.editor.reconfigure(&before.config().window, &recipe.config().window)?;
            for flag in recipe.flags_that_override(&before) {
                let text = format!(
                    "That change of the config has no effect, since {flag} overrides it; start cellweave without that"
                );
                context.editor.notices.stress(Topic::Passing, text);
            }
            context.recipe = recipe.into();
        }
        let editor = &mut context.editor;
        // What an earlier change of the config has asked for may have been taken back.
        if editor.pending().is_some_and(|pending| pending.recipe.is_some()) {
            editor.withdraw();
        }
        // A config that has failed is tried again, but not in place of what the user has chosen since.
        let is_a_second_try = context.recipe.config() == before.config();
        let is_choosing =
            opener.is_busy() || editor.pending().is_some_and(|pending| pending.revision.ruleset.is_some());
        if context.recipe.config() == context.applied.config() {
            self.retry(editor);
            check_params(context)
        } else if is_a_second_try && is_choosing {
            self.mistake.clone().map_or(Ok(()), Err)
        } else {
            self.failed = None;
            follow(context.recipe.clone(), opener, context)
        }
    }

    fn retry(&self, editor: &mut Editor) {
        let Some(failed) = self.failed.clone().filter(|_| editor.pending().is_none()) else { return };
        let mut pending = editor.nothing_pending();
        pending.revision = failed.rebased(editor.scene());
        pending.revision.fresh.iter_mut().for_each(|fresh| fresh.only_if_untouched = true);
        pending.begin_another_script();
        editor.ask(pending);
    }

    /// Takes the end of the last pending change.
    pub fn concluded(&mut self, asked: Pending, outcome: Result<()>, context: &mut Context) {
        let fault = match outcome {
            // One from the config comes again by itself, since the difference stays.
            Err(error) if asked.recipe.is_some() => Some(self.mistake.insert(error).clone()),
            // That is the draft's to show.
            Err(_) if asked.edit().is_some() => return,
            Err(error) => {
                let is_named = matches!(asked.revision.ruleset, Some(RulesetChoice::Named(_)));
                self.failed = is_named.then_some(asked.revision);
                Some(error)
            }
            Ok(()) => {
                self.failed = None;
                let is_in_force = context.recipe.config() == context.applied.config();
                if is_in_force || asked.recipe.is_some() || matches!(asked.script, ScriptChange::Another(_)) {
                    self.mistake = None;
                }
                let applied = asked.recipe.map_or(Ok(()), |recipe| apply_the_rest(recipe, context));
                applied.and_then(|()| check_params(context)).err().or(self.mistake.clone())
            }
        };
        context.editor.notices.set_fault(fault);
    }
}

/// Asks for what a changed config wants of the rule and the world.
fn follow(recipe: Arc<Recipe>, opener: &mut Opener, context: &mut Context) -> Result<()> {
    let new = recipe.description.as_ref().map_err(Error::clone)?;
    let difference = recipe.difference_from(&context.applied);
    if difference.begins_again {
        opener.begin_again(context);
        return Ok(());
    }
    let editor = &mut context.editor;
    // The draft asks again for its text, afterwards.
    let is_an_edit = editor.pending().is_some_and(|pending| pending.edit().is_some());
    let mut pending = if is_an_edit { editor.nothing_pending() } else { editor.pending_so_far() };
    if pending.revision.follow_config(&difference, new, editor.options().keep_cells, editor.scene()) {
        pending.begin_another_script();
    }
    pending.recipe = Some(recipe);
    editor.ask(pending);
    Ok(())
}

fn apply_the_rest(recipe: Arc<Recipe>, context: &mut Context) -> Result<()> {
    let difference = recipe.difference_from(&context.applied);
    context.applied = recipe;
    context.editor.take_settings(&difference)
}

/// Refuses a param that the config sets for the ruleset which runs, and which that lacks.
fn check_params(context: &Context) -> Result<()> {
    let scene = context.editor.scene();
    let own = context.applied.description.as_ref().ok().filter(|description| description.is_of(scene));
    own.map_or(Ok(()), |description| description.check_configured_params(&scene.ruleset))
}

/// Into the config in force, or else into a new one here. Gives its path.
fn write_settings(scene: &Scene, recipe: &Recipe) -> Result<PathBuf> {
    let storage = recipe.library().storage();
    let here = Path::new("config.toml");
    let path = match &recipe.config().path {
        Some(path) => path,
        None if storage.exists(here) => {
            let error = Error::new("it is not the config in force").in_file(here.display());
            return Err(error.cure("open it first, or start cellweave in another folder"));
        }
        None => here,
    };
    let assets = recipe.library().assets();
    let template =
        if let ConfigChoice::Example(name) = &recipe.flags.config { assets.example(name)? } else { assets.config };
    write_config(storage, path, template, scene)?;
    Ok(path.into())
}
