//! Takes up scripts and the config when they are saved.
//!
//! Folders are watched, not files, because many editors save by renaming a new file over the old.

use crate::worker::{Message, Worker};
use cellweave_core::internal::Result;
use cellweave_scene::{Config, Source, Workspace};
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher};
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

/// How long files must be left alone before they are read, since one save is several events.
const QUIET: Duration = Duration::from_millis(60);

pub struct Reload {
    watcher: Option<RecommendedWatcher>,
    due: Option<Instant>,
    /// The config whose ruleset, params and world are in force. It lags behind one that has a mistake.
    applied: Config,
}

impl Reload {
    pub fn new(worker: Sender<Message>, workspace: &Workspace) -> Self {
        let matters = |path: &PathBuf| {
            let known = |name: &std::ffi::OsStr| {
                ["rhai", "toml", "rulesets"].iter().any(|known| name.eq_ignore_ascii_case(known))
            };
            path.extension().or(path.file_name()).is_some_and(known)
        };
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            if event.is_ok_and(|event| !matches!(event.kind, EventKind::Access(_)) && event.paths.iter().any(matters)) {
                let soon = |worker: &mut Worker| worker.reload.due = Some(Instant::now() + QUIET);
                worker.send(Message::Done(Box::new(soon))).ok();
            }
        });
        Self { watcher: watcher.ok(), due: None, applied: workspace.config.clone() }
    }

    pub fn wait(&self) -> Option<Duration> {
        self.due.map(|due| due.saturating_duration_since(Instant::now()))
    }
}

impl Worker {
    /// Watches every folder that the config or the ruleset could come from.
    pub fn watch(&mut self) {
        let wanted = self.orders.failed.as_ref().and_then(|order| order.ruleset.as_deref()).map(Path::new);
        let config = &self.workspace.config;
        let script = self.editor.scene().entry.source.path();
        let files = [config.path.as_deref(), script, wanted].into_iter().flatten();
        let files = files.flat_map(|path| [Path::new(".").join(path)].into_iter().chain(path.canonicalize()));
        let folders =
            files.filter_map(|path| Some(path.parent()?.to_owned())).chain([Path::new(".").join(config.folder())]);
        let folders = folders.chain(self.workspace.library.folders.iter().cloned());
        let mut watch =
            |folder: PathBuf| self.reload.watcher.as_mut()?.watch(&folder, RecursiveMode::NonRecursive).ok();
        if folders.filter_map(|folder| folder.canonicalize().ok()).filter_map(&mut watch).count() == 0 {
            self.editor.tell("The system refuses to watch files, so saved scripts are not taken up");
        }
    }

    /// Goes on under a workspace whose scene has just been opened.
    pub fn adopt(&mut self, workspace: Workspace) {
        let old = self.workspace.config.clone();
        let mut new = workspace.config.clone();
        new.seed = old.seed;
        new.organisms = old.organisms.clone();
        self.editor.reconfigure(&old, &new).unwrap_or_else(|error| self.editor.refuse(&error));
        self.reload.applied = workspace.config.clone();
        self.workspace = workspace;
    }

    pub fn tend_reload(&mut self) {
        if self.reload.due.take_if(|due| *due <= Instant::now()).is_some() {
            self.previews_due = true;
            self.reload().unwrap_or_else(|error| self.editor.set_fault(Some(&error)));
            self.watch();
        }
    }

    fn reload(&mut self) -> Result<()> {
        let assets = self.workspace.library.assets.clone();
        let request = self.workspace.request.clone();
        let workspace = Workspace::new(assets, request.clone(), &mut Vec::new())?;
        let old = self.reload.applied.clone();
        let new = workspace.config.clone();
        // Cells cannot be kept on another map, and another start is meant to be seen.
        if old.map != new.map || old.start != new.start {
            self.open_workspace(request);
            return Ok(());
        }
        let renamed = request.ruleset.is_none() && old.ruleset != new.ruleset;
        let (named, bounds) = renamed.then(|| workspace.configured()).transpose()?.unzip();
        let seed = if request.seed.is_some() { self.workspace.config.seed } else { new.seed };
        let mut settings = new.clone();
        settings.seed = seed;
        self.editor.reconfigure(&self.workspace.config, &settings)?;
        self.workspace = workspace;
        let failed = self.orders.failed.take();
        let again = self.script_on_disk();
        let (wanted, fresh) = failed.map_or((None, None), |order| (order.ruleset, order.fresh));
        self.editor.order(|order| {
            order.ruleset = named.as_ref().map(to_name).or(order.ruleset.take()).or(wanted).or(again);
            order.fresh = order.fresh.or(fresh).filter(|_| !renamed);
            let dropped = |name: &String| renamed || (old.params.contains_key(name) && !new.params.contains_key(name));
            order.chosen.retain(|name, _| !dropped(name));
            let changed = new.params.iter().filter(|(name, value)| renamed || old.params.get(*name) != Some(value));
            let changed = changed.filter(|(name, _)| !request.set.contains_key(*name));
            order.chosen.extend(changed.map(|(name, &value)| (name.clone(), value)));
            if request.size.is_none() && (old.env_width, old.env_height) != (new.env_width, new.env_height) {
                order.size = (new.env_width, new.env_height);
            }
            if request.edges.is_none() && old.edges != new.edges {
                order.edges = new.edges;
            }
            if let Some(bounds) = bounds.flatten() {
                order.size = (bounds.width, bounds.height);
                order.edges = bounds.edges;
            }
        });
        Ok(())
    }

    /// The running script's file, or a file of the user's that has come to stand in for a built-in script.
    fn script_on_disk(&self) -> Option<String> {
        let source = &self.editor.scene().entry.source;
        let own = self.is_built_in(source).then(|| self.workspace.library.named(&source.name).ok()).flatten();
        Some(own.as_ref().unwrap_or(source)).filter(|source| source.path().is_some()).map(to_name)
    }

    /// After an order has succeeded, the config is in force, unless it has gained a param that the ruleset lacks.
    pub fn confirm_config(&mut self) {
        let config = &self.workspace.config;
        let entry = &self.editor.scene().entry;
        let mut added = config.params.keys().filter(|name| !self.reload.applied.params.contains_key(*name));
        let is_own = self.workspace.configured().is_ok_and(|own| own.0.name == entry.source.name);
        match added.try_for_each(|name| entry.check_param(name).map_err(|error| config.blame(error, name))) {
            Err(error) if is_own => self.editor.set_fault(Some(&error)),
            _ => self.reload.applied = config.clone(),
        }
    }
}

/// What an order has to call a ruleset.
fn to_name(source: &Source) -> String {
    source.path().map_or(source.name.clone(), |path| path.to_string_lossy().into())
}
