//! The folder of autosaves, which all of a user's windows share.
//!
//! A window keeps a lock on its files while it is open, and a locked file is never pruned. The system drops the locks
//! of a window that is killed.

use cellweave_diagnostic::{Error, Result};
use cellweave_exchange::Output;
use cellweave_scene::Scene;
use cellweave_storage::Storage;
use std::cmp::Reverse;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

/// How many boards are kept of each open window, and of all closed ones together.
const KEPT: usize = 10;

pub struct Shelf {
    folder: PathBuf,
    /// What the names of this window's files begin with.
    prefix: String,
    /// The newest last.
    held: Mutex<Vec<Held>>,
}

struct Held {
    board: u64,
    locked: File,
}

fn is_locked(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock)))
}

impl Shelf {
    pub fn new(folder: PathBuf) -> Self {
        let time = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
        Self { folder, prefix: format!("autosave-{time}-{}-", std::process::id()), held: Mutex::default() }
    }

    fn path_of(&self, board: u64) -> PathBuf {
        self.folder.join(format!("{}{board}.weave", self.prefix))
    }

    /// The newest first.
    fn list(&self) -> Vec<PathBuf> {
        let is_autosave = |name: &str| name.starts_with("autosave-") && name.ends_with(".weave");
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut entries: Vec<_> = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_autosave)).collect();
        entries.sort_by_cached_key(|entry| Reverse(entry.metadata().and_then(|data| data.modified()).ok()));
        entries.iter().map(fs::DirEntry::path).collect()
    }

    /// The newest autosave that is neither this board's nor another open window's.
    pub fn newest_but(&self, board: u64) -> Option<PathBuf> {
        let is_own =
            |path: &Path| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(&self.prefix));
        self.list().into_iter().find(|path| *path != self.path_of(board) && (is_own(path) || !is_locked(path)))
    }

    pub fn put(&self, board: u64, scene: &Scene) -> Result<()> {
        let mut held = self.held.lock().unwrap_or_else(PoisonError::into_inner);
        let path = self.path_of(board);
        fs::create_dir_all(&self.folder).map_err(|error| Error::from(error).in_file(self.folder.display()))?;
        // Windows does not replace a file that is open.
        held.retain(|file| file.board != board);
        let written =
            Output::create(&Storage::disk(), &path).and_then(|output| output.write(scene, None, &mut Vec::new()));
        // On a file system without locks, it is as safe as a closed window's.
        if let Ok(locked) = File::options().read(true).write(true).open(&path)
            && locked.lock_shared().is_ok()
        {
            held.push(Held { board, locked });
        }
        if held.len() > KEPT {
            held.remove(0);
        }
        written?;
        for old in self.list().iter().filter(|path| !is_locked(path)).skip(KEPT) {
            fs::remove_file(old).ok();
        }
        Ok(())
    }
}

/// The last board of a window that closes is the newest of all, however long ago it was last edited.
impl Drop for Shelf {
    fn drop(&mut self) {
        if let Some(last) = self.held.get_mut().unwrap_or_else(PoisonError::into_inner).last() {
            last.locked.set_modified(SystemTime::now()).ok();
        }
    }
}
