//! Has the host watch every folder that a script or a config could come from.
//!
//! Folders are watched, not files, because many editors save by renaming a new file over the old.

use crate::context::Context;
use crate::host::Lane;
use crate::task::Task;
use cellweave_recipe::Recipe;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// How long files must be left alone before they are read, since one save is several events.
const QUIET: Duration = Duration::from_millis(60);

#[derive(Default)]
pub struct Watcher {
    /// The files whose folders the host has been asked to watch.
    watched: Option<Vec<PathBuf>>,
    asking: Option<Task<bool>>,
    has_been_refused: bool,
    due: Option<Duration>,
}

impl Watcher {
    pub fn note_change(&mut self, context: &Context) {
        self.due = Some(context.host.now() + QUIET);
    }

    /// How long until the files are to be read.
    pub fn wait(&self, context: &Context) -> Option<Duration> {
        self.due.map(|due| due.saturating_sub(context.host.now()))
    }

    /// Says once that they are to be read now.
    pub fn take_due(&mut self, context: &Context) -> bool {
        let is_due = self.due.take_if(|due| *due <= context.host.now()).is_some();
        if is_due {
            // A folder may have come, or a link may lead elsewhere.
            self.watched = None;
        }
        is_due
    }

    /// `failed` names a ruleset that was chosen, and did not load.
    pub fn keep_up(&mut self, script: Option<&Path>, failed: Option<&str>, context: &mut Context) {
        if context.finished(&mut self.asking) == Some(Ok(false)) && !self.has_been_refused {
            self.has_been_refused = true;
            context.editor.notices.tell("The system refuses to watch files, so saved scripts are not taken up");
        }
        let config = context.recipe.config();
        // It may have a mistake, and so not be running.
        let configured = config.ruleset.as_ref().map(|ruleset| config.folder().join(&ruleset.value));
        let files = [script, failed.map(Path::new), configured.as_deref(), config.path.as_deref()];
        let files: Vec<PathBuf> = files.into_iter().flatten().map(PathBuf::from).collect();
        if self.watched.as_ref() == Some(&files) {
            return;
        }
        self.watched = Some(files.clone());
        let host = context.host.clone();
        let recipe = context.recipe.clone();
        self.asking = Some(context.start(Lane::Foreground, move |_| Ok(host.watch(&folders(&recipe, &files)))));
    }
}

fn folders(recipe: &Recipe, files: &[PathBuf]) -> Vec<PathBuf> {
    let storage = recipe.library().storage();
    // A link may be replaced, and so may what it leads to.
    let files = files.iter().flat_map(|file| [storage.absolute(file), storage.canonical(file)]);
    let mut folders: Vec<PathBuf> = files.filter_map(|file| Some(file.parent()?.to_owned())).collect();
    folders.extend(recipe.library().folders.iter().cloned());
    folders.push(recipe.config().folder().into());
    folders.iter().filter(|folder| storage.is_folder(folder)).map(|folder| storage.canonical(folder)).collect()
}
