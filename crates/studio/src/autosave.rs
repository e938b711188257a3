//! Keeps the user's work on disk: soon after an edit, now and then while it runs on, and at the end.

use crate::worker::Worker;
use cellweave_core::Error;
use cellweave_editor::{Command, Outside};
use cellweave_scene::Output;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

const AFTER_EDIT: Duration = Duration::from_secs(2);
const WHILE_RUNNING: Duration = Duration::from_secs(60);
/// Each window writes a file of its own. This many of the newest are kept.
const KEPT: usize = 10;
/// A large world waits this long for each byte, so that saving it does not take all the time.
const PER_BYTE: Duration = Duration::from_nanos(500);

pub struct Autosave {
    path: Option<PathBuf>,
    /// The editor's versions at the last save, and when that was.
    saved: (u64, u64),
    since: Instant,
    due: Option<Instant>,
    busy: bool,
    /// Whether the last one failed, which is told only once.
    failed: bool,
}

fn new_path(folder: &Path) -> PathBuf {
    let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
    folder.join(format!("autosave-{time}-{}.weave", std::process::id()))
}

/// The autosaves in a folder, the newest first.
fn list(folder: &Path) -> Vec<PathBuf> {
    let ours = |name: &str| name.starts_with("autosave-") && name.ends_with(".weave");
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut entries: Vec<_> = entries.filter(|entry| entry.file_name().to_str().is_some_and(ours)).collect();
    entries.sort_by_cached_key(|entry| std::cmp::Reverse(entry.metadata().and_then(|data| data.modified()).ok()));
    entries.iter().map(std::fs::DirEntry::path).collect()
}

impl Autosave {
    pub fn new(folder: Option<PathBuf>) -> Self {
        let path = folder.as_deref().map(new_path);
        Self { path, saved: (0, 0), since: Instant::now(), due: None, busy: false, failed: false }
    }

    /// Leaves the file as it is, and goes on in another.
    pub fn begin_anew(&mut self) {
        self.path = self.path.as_deref().and_then(Path::parent).map(new_path);
    }

    pub fn wait(&self) -> Option<Duration> {
        self.due.filter(|_| !self.busy).map(|due| due.saturating_duration_since(Instant::now()))
    }

    fn earlier(&self) -> Option<PathBuf> {
        let own = self.path.as_ref()?;
        list(own.parent()?).into_iter().find(|path| path != own)
    }
}

impl Worker {
    pub fn offer_autosave(&mut self) {
        if self.autosave.earlier().is_some() {
            self.editor.offer("Your last world was autosaved", "Restore it", Command::Outside(Outside::Restore));
        }
    }

    pub fn restore(&mut self) {
        match self.autosave.earlier() {
            Some(path) => self.open(path, None),
            None => self.editor.tell("There is no earlier autosave"),
        }
    }

    /// A world that the user has never changed is not saved, so that it does not bury one that they have.
    fn unsaved(&self) -> bool {
        self.autosave.path.is_some() && self.editor.versions().1 > 0 && self.editor.versions() != self.autosave.saved
    }

    pub fn tend_autosave(&mut self) {
        let edited = self.editor.versions().1 != self.autosave.saved.1;
        let pause = if edited { AFTER_EDIT } else { WHILE_RUNNING };
        let pause =
            pause.max(PER_BYTE.mul_f64(self.editor.scene().bytes() as f64 + self.editor.scene().shared_bytes() as f64));
        // Cells that are being dragged are not in the world.
        self.autosave.due = (self.unsaved() && !self.editor.is_dragging()).then(|| self.autosave.since + pause);
        if self.autosave.wait() == Some(Duration::ZERO) {
            self.autosave_now();
        }
    }

    pub fn autosave_now(&mut self) {
        let Some(path) = self.autosave.path.clone().filter(|_| self.unsaved()) else { return };
        let scene = self.editor.scene().snapshot();
        self.autosave.saved = self.editor.versions();
        self.autosave.due = None;
        self.autosave.busy = true;
        self.disk.push(move || {
            let folder = path.parent().unwrap_or(Path::new(""));
            let made = std::fs::create_dir_all(folder).map_err(|error| Error::from(error).in_file(folder.display()));
            let result = made.and_then(|()| Output::create(&path)?.write(&scene, None, &mut Vec::new())?.commit());
            list(folder).iter().skip(KEPT).for_each(|old| _ = std::fs::remove_file(old));
            move |worker: &mut Self| {
                worker.autosave.since = Instant::now();
                worker.autosave.busy = false;
                if let (false, Err(error)) = (std::mem::replace(&mut worker.autosave.failed, result.is_err()), result) {
                    worker.editor.refuse(&error.during("the autosave failed"));
                }
            }
        });
    }
}
