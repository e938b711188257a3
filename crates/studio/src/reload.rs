//! Takes up scripts and the config when they are saved.
//!
//! Folders are watched, not files, because many editors save by renaming a new file over the old.

use crate::worker::{Message, Worker};
use cellweave_core::internal::Result;
use cellweave_scene::{Code, Config, Workspace};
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
        let (config, script) = (&self.workspace.config, self.editor.scene().entry.source.path());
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
        let (old, mut new) = (self.workspace.config.clone(), workspace.config.clone());
        (new.seed, new.organisms) = (old.seed, old.organisms.clone());
        self.editor.reconfigure(&old, &new).unwrap_or_else(|error| self.editor.refuse(&error));
        (self.reload.applied, self.workspace) = (workspace.config.clone(), workspace);
    }

    pub fn tend_reload(&mut self) {
        if self.reload.due.take_if(|due| *due <= Instant::now()).is_some() {
            self.previews_due = true;
            self.reload().unwrap_or_else(|error| self.editor.set_fault(Some(&error)));
            self.watch();
        }
    }

    fn reload(&mut self) -> Result<()> {
        let (assets, request) = (self.workspace.library.assets.clone(), self.workspace.request.clone());
        let workspace = Workspace::new(assets, request.clone(), &mut Vec::new())?;
        let (old, mut new) = (self.reload.applied.clone(), workspace.config.clone());
        // Cells cannot be kept on another map, and another start is meant to be seen.
        if old.map != new.map || old.start != new.start {
            self.open_workspace(request);
            return Ok(());
        }
        let renamed = request.ruleset.is_none() && old.ruleset != new.ruleset;
        let named = renamed.then(|| workspace.configured()).transpose()?;
        new.seed = if request.seed.is_some() { old.seed } else { new.seed };
        self.editor.reconfigure(&old, &new)?;
        let (source, failed) = (self.editor.scene().entry.source.clone(), self.orders.failed.take());
        let (wanted, fresh) = failed.map_or((None, None), |order| (order.ruleset, order.fresh));
        let text = |source: &cellweave_scene::Source| {
            source.path().map_or(source.name.clone(), |path| path.to_string_lossy().into())
        };
        // A script of the user's own may have come to stand in for a built-in one.
        let own = workspace
            .library
            .named(&source.name)
            .ok()
            .filter(|found| found.path().is_some() && self.is_built_in(&source));
        let again = source.path().map(|_| text(&source)).or(own.as_ref().map(text));
        let known = |name: &String| self.editor.scene().entry.check_param(name).map_err(|error| new.blame(error, name));
        let added = new.params.keys().filter(|name| !old.params.contains_key(*name));
        added.filter(|_| !renamed && matches!(source.code, Code::RuleString | Code::Rust(_))).try_for_each(known)?;
        self.editor.order(|order| {
            order.ruleset = named.as_ref().map(|named| text(&named.0)).or(order.ruleset.take()).or(wanted).or(again);
            order.fresh = order.fresh.or(fresh).filter(|_| !renamed);
            order
                .chosen
                .retain(|name, _| !renamed && (new.params.contains_key(name) || !old.params.contains_key(name)));
            let changed = new.params.iter().filter(|(name, value)| renamed || old.params.get(*name) != Some(value));
            let changed = changed.filter(|(name, _)| !request.set.contains_key(*name));
            order.chosen.extend(changed.map(|(name, &value)| (name.clone(), value)));
            if request.size.is_none() && (old.env_width, old.env_height) != (new.env_width, new.env_height) {
                order.size = (new.env_width, new.env_height);
            }
            if request.edges.is_none() && old.edges != new.edges {
                order.edges = new.edges;
            }
            if let Some(bounds) = named.and_then(|named| named.1) {
                (order.size, order.edges) = ((bounds.width, bounds.height), bounds.edges);
            }
        });
        (self.reload.applied, self.workspace) = (new, workspace);
        Ok(())
    }
}
