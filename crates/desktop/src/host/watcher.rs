//! Learns from the system that a script or a config has been saved.

use cellweave_scene::stem;
use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

pub struct Watcher(Option<Mutex<RecommendedWatcher>>);

fn matters(event: &Event) -> bool {
    let is_ours = |path: &PathBuf| {
        ["rhai", "rule", "toml"].iter().any(|extension| stem(path, extension).is_some()) || path.ends_with("rulesets")
    };
    !matches!(event.kind, EventKind::Access(_)) && event.paths.iter().any(is_ours)
}

impl Watcher {
    /// `on_change` is called on another thread.
    pub fn new(on_change: impl Fn() + Send + 'static) -> Self {
        let system = notify::recommended_watcher(move |event: notify::Result<Event>| {
            if event.is_ok_and(|event| matters(&event)) {
                on_change();
            }
        });
        Self(system.ok().map(Mutex::new))
    }

    /// Says whether it can watch any of them.
    pub fn watch(&self, folders: &[PathBuf]) -> bool {
        let Some(system) = &self.0 else { return false };
        let mut system = system.lock().unwrap_or_else(PoisonError::into_inner);
        folders.iter().filter(|folder| system.watch(folder, RecursiveMode::NonRecursive).is_ok()).count() > 0
    }
}
