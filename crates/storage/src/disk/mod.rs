//! The system's own files, with pipes such as standard input.

mod atomic;
mod ffmpeg;

pub use atomic::{AtomicFile, remove_unfinished_files};

use crate::backend::{Backend, FileKind, Metadata, NewFile, NewVideo, UserFolders, Video};
use crate::storage::Storage;
use cellweave_diagnostic::{Error, Result};
use cellweave_formats::text;
use ffmpeg::Ffmpeg;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

struct Disk;

impl Storage {
    pub fn disk() -> Self {
        Self::new(Disk)
    }
}

/// What has come through each pipe. That can be read only once, but a run looks at a file more often.
fn piped() -> MutexGuard<'static, BTreeMap<PathBuf, Result<Vec<u8>>>> {
    static PIPED: Mutex<BTreeMap<PathBuf, Result<Vec<u8>>>> = Mutex::new(BTreeMap::new());
    PIPED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// To the system an empty path is no folder. Here it is the current one.
fn from_here(path: &Path) -> &Path {
    if path == "" { Path::new(".") } else { path }
}

impl Backend for Disk {
    fn read(&self, path: &Path, limit: u64) -> Result<Vec<u8>> {
        if path != "-" && path.metadata()?.is_file() {
            return text::read_all(File::open(path)?, limit);
        }
        let drain = || {
            if path == "-" { text::read_all(std::io::stdin(), limit) } else { text::read_all(File::open(path)?, limit) }
        };
        piped().entry(path.into()).or_insert_with(drain).clone()
    }

    fn create(&self, path: &Path) -> Result<Box<dyn NewFile>> {
        Ok(Box::new(AtomicFile::create(path)?))
    }

    fn encode_video(&self, file: Box<dyn NewFile>, video: Video) -> Result<Box<dyn NewVideo>> {
        Ok(Box::new(Ffmpeg::start(file, video)?))
    }

    fn create_folder(&self, path: &Path) -> Result<()> {
        fs::create_dir_all(path).map_err(|error| Error::from(error).in_file(path.display()))
    }

    fn remove(&self, path: &Path) -> Result<()> {
        let is_folder = path.symlink_metadata()?.is_dir();
        Ok(if is_folder { fs::remove_dir(path) } else { fs::remove_file(path) }?)
    }

    fn metadata(&self, path: &Path) -> Option<Metadata> {
        let metadata = from_here(path).metadata().or_else(|_| path.symlink_metadata()).ok()?;
        let kind = if metadata.is_file() {
            FileKind::File
        } else if metadata.is_dir() {
            FileKind::Folder
        } else {
            FileKind::Other
        };
        let modified = metadata.modified().ok().and_then(|time| time.duration_since(SystemTime::UNIX_EPOCH).ok());
        Some(Metadata { kind, bytes: metadata.len(), modified: modified.unwrap_or_default() })
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let entries = fs::read_dir(from_here(folder)).into_iter().flatten().flatten();
        entries.map(|entry| folder.join(entry.file_name())).collect()
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        std::path::absolute(from_here(path)).unwrap_or_else(|_| path.into())
    }

    fn canonical(&self, path: &Path) -> PathBuf {
        from_here(path).canonicalize().unwrap_or_else(|_| self.absolute(path))
    }

    /// Telling files apart opens them, which would disturb a pipe.
    fn is_same_file(&self, one: &Path, other: &Path) -> bool {
        one.is_file() && other.is_file() && same_file::is_same_file(one, other).unwrap_or(false)
    }

    fn user_folders(&self) -> Option<UserFolders> {
        let folders = directories::ProjectDirs::from("", "", "cellweave")?;
        Some(UserFolders { config: folders.config_dir().into(), data: folders.data_local_dir().into() })
    }

    /// Standard input has nothing more to give.
    fn forget_pipes(&self) {
        piped().retain(|path, _| path == "-");
    }
}
