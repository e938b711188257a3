//! Learns that a script or a config has been saved.
//!
//! Folders are watched, not files, because many editors save by renaming a new file over the old.

use crate::loading::has_extension;
use cellweave_recipe::Workspace;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

/// How long files must be left alone before they are read, since one save is several events.
const QUIET: Duration = Duration::from_millis(60);

pub struct Watcher {
    system: Option<RecommendedWatcher>,
    due: Option<Instant>,
}

fn matters(event: &Event) -> bool {
    let is_ours = |path: &PathBuf| has_extension(path, &["rhai", "rule", "toml"]) || path.ends_with("rulesets");
    !matches!(event.kind, EventKind::Access(_)) && event.paths.iter().any(is_ours)
}

impl Watcher {
    /// `on_change` is called on another thread, and is to lead to `note_change`.
    pub fn new(on_change: impl Fn() + Send + 'static) -> Self {
        let system = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if event.is_ok_and(|event| matters(&event)) {
                on_change();
            }
        });
        Self { system: system.ok(), due: None }
    }

    /// Watches these files, and every folder that a config or a ruleset could come from. Says whether it can.
    pub fn watch(&mut self, files: &[&Path], workspace: &Workspace) -> bool {
        let Some(system) = &mut self.system else { return false };
        let here = Path::new(".");
        let mut folders = workspace.library.folders.clone();
        folders.push(here.join(workspace.config.folder()));
        for file in files.iter().copied().chain(workspace.config.path.as_deref()) {
            // A link may be replaced, and so may what it leads to.
            let paths = [here.join(file)].into_iter().chain(file.canonicalize());
            folders.extend(paths.filter_map(|path| Some(path.parent()?.to_owned())));
        }
        let mut watches_any = false;
        for folder in folders.iter().flat_map(|folder| folder.canonicalize()) {
            watches_any |= system.watch(&folder, RecursiveMode::NonRecursive).is_ok();
        }
        watches_any
    }

    pub fn note_change(&mut self) {
        self.due = Some(Instant::now() + QUIET);
    }

    /// How long until the files are to be read.
    pub fn wait(&self) -> Option<Duration> {
        self.due.map(|due| due.saturating_duration_since(Instant::now()))
    }

    /// Says once that they are to be read now.
    pub fn take_due(&mut self) -> bool {
        self.due.take_if(|due| *due <= Instant::now()).is_some()
    }
}
