//! Opens a pattern, a map or a config as a new scene.

use super::names::has_extension;
use crate::context::Context;
use crate::host::Lane;
use crate::task::Task;
use cellweave_diagnostic::{Note, Result};
use cellweave_editor::Topic;
use cellweave_engine::Progress;
use cellweave_exchange::{OpenedFile, PastedPattern};
use cellweave_protocol::WorkCommand;
use cellweave_recipe::{ConfigChoice, Flags, Link, MapSource, Purpose, Recipe, RulesetChoice, Start, Workspace};
use cellweave_scene::Scene;
use std::path::PathBuf;
use std::sync::Arc;

/// What a map is opened under.
const MAP_RULESET: &str = "terrain";

#[derive(Default)]
pub struct Opener {
    loading: Option<Task<Loaded>>,
    /// The config has asked for it, so a mistake stays on show.
    is_for_the_config: bool,
    /// What a link has asked for.
    is_paused: Option<bool>,
}

struct Loaded {
    scene: Scene,
    notes: Vec<Note>,
    /// What is in force from now on, if that has changed.
    recipe: Option<Arc<Recipe>>,
}

fn alone() -> Flags {
    Flags { purpose: Purpose::OpenAlone, ..Flags::default() }
}

/// A file by itself, with only the config's world, seed and colours.
pub fn scene_of_file(
    workspace: &Workspace,
    file: OpenedFile,
    progress: &Progress,
    notes: &mut Vec<Note>,
) -> Result<Scene> {
    let description = workspace.describe_with(&alone(), Some(file.into()), notes)?;
    workspace.build(&description, progress, notes)
}

fn scene_of_flags(workspace: &Workspace, flags: &Flags, progress: &Progress, notes: &mut Vec<Note>) -> Result<Scene> {
    let description = workspace.describe(flags, notes)?;
    workspace.build(&description, progress, notes)
}

impl Opener {
    pub fn open_path(&mut self, path: PathBuf, context: &Context) {
        if has_extension(&path, &["toml"]) {
            return self.open_config(ConfigChoice::File(path), context);
        }
        let flags = if has_extension(&path, &["tif", "tiff", "asc"]) {
            Flags { ruleset: Some(RulesetChoice::Named(MAP_RULESET.into())), map: MapSource::of_file(path), ..alone() }
        } else {
            Flags { start: Start { file: Some(path), ..Start::default() }, ..alone() }
        };
        let recipe = context.recipe.clone();
        self.load(context, move |progress, notes| {
            Ok((scene_of_flags(&recipe.workspace, &flags, progress, notes)?, None))
        });
    }

    pub fn open_text(&mut self, text: String, context: &Context) {
        let recipe = context.recipe.clone();
        self.load(context, move |progress, notes| {
            let file = OpenedFile::parse(PastedPattern::LABEL.into(), text.into(), notes)?;
            Ok((scene_of_file(&recipe.workspace, file, progress, notes)?, None))
        });
    }

    pub fn open_link(&mut self, link: Link, context: &Context) {
        let recipe = context.recipe.clone();
        let is_paused = link.paused;
        self.load(context, move |progress, notes| {
            let description = recipe.workspace.describe_link(&link, &Flags::default(), notes)?;
            Ok((recipe.workspace.build(&description, progress, notes)?, None))
        });
        self.is_paused = Some(is_paused);
    }

    pub fn open_config(&mut self, config: ConfigChoice, context: &Context) {
        self.begin_with(Flags { config, ..Flags::default() }, context);
    }

    /// For a config whose change cannot be laid over the cells that are there.
    pub fn begin_again(&mut self, context: &Context) {
        self.begin_with(context.recipe.flags.clone(), context);
        self.is_for_the_config = true;
    }

    fn begin_with(&mut self, flags: Flags, context: &Context) {
        let environment = context.library().environment.clone();
        self.load(context, move |progress, notes| {
            let recipe = Recipe::read(environment, flags, notes)?;
            Ok((scene_of_flags(&recipe.workspace, &recipe.flags, progress, notes)?, Some(recipe.into())))
        });
    }

    fn load(
        &mut self,
        context: &Context,
        make: impl FnOnce(&Progress, &mut Vec<Note>) -> Result<(Scene, Option<Arc<Recipe>>)> + Clone + Send + 'static,
    ) {
        self.is_for_the_config = false;
        self.is_paused = None;
        self.loading = Some(context.start(Lane::Foreground, move |progress| {
            let mut notes = Vec::new();
            let (scene, recipe) = make(progress, &mut notes)?;
            Ok(Loaded { scene, notes, recipe })
        }));
    }

    /// Something else has been chosen since.
    pub fn give_up(&mut self) {
        self.loading = None;
    }

    /// Whether what the user has chosen to open is on its way.
    pub fn is_busy(&self) -> bool {
        self.loading.is_some() && !self.is_for_the_config
    }

    /// Says whether a scene has been opened. An error is one of the config's.
    pub fn tend(&mut self, context: &mut Context) -> Result<bool> {
        let Some(loaded) = context.finished(&mut self.loading) else { return Ok(false) };
        let was_edited = context.editor.is_edited();
        match loaded.and_then(|loaded| take_up(loaded, context)) {
            Ok(()) => {
                self.is_paused.into_iter().for_each(|is_paused| context.editor.set_paused(is_paused));
                // A browser's Back button opens a link, which nobody takes for opening anything.
                if was_edited && self.is_paused.is_some() {
                    let text = "Your last board has been kept";
                    context.editor.notices.offer(Topic::Lasting, text, "Restore it", WorkCommand::Restore);
                }
                Ok(true)
            }
            Err(error) if self.is_for_the_config => Err(error),
            Err(error) => {
                context.editor.notices.refuse(error);
                Ok(false)
            }
        }
    }
}

fn take_up(Loaded { scene, notes, recipe }: Loaded, context: &mut Context) -> Result<()> {
    if let Some(recipe) = recipe {
        context.editor.reconfigure(&context.recipe.config().window, &recipe.config().window)?;
        context.applied = recipe.clone();
        context.recipe = recipe;
    }
    context.editor.open(scene);
    context.editor.notices.tell_all(notes);
    Ok(())
}
