//! A page's files. They are all in memory. Those in the user's own folders are kept in the browser too, and any other
//! that is written is a download.

use super::host::lock;
use cellweave_diagnostic::Result;
use cellweave_recipe::RULESET_EXTENSIONS;
use cellweave_storage::{Backend, Memory, Metadata, NewFile, NewVideo, Storage, UserFolders, Video};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

const KEPT_FOLDERS: [&str; 2] = ["/home", "/rulesets"];
/// Where the files lie that the user has picked or dropped.
pub const OPENED: &str = "/opened";

/// Its copies share their files.
#[derive(Clone, Default)]
pub struct Files {
    memory: Memory,
    changes: Arc<Mutex<Vec<Change>>>,
}

pub enum Change {
    /// Without bytes, the file has gone.
    Keep(PathBuf, Option<Vec<u8>>),
    Download(String, Vec<u8>),
}

impl Files {
    /// For a file that comes from outside, so that it is no change. Without bytes it has gone.
    pub fn put(&self, path: &Path, bytes: Option<&[u8]>) -> Result<()> {
        let Some(bytes) = bytes else { return self.memory.remove(path) };
        self.memory.create_folder(&path.join(".."))?;
        Storage::new(self.memory.clone()).write(path, bytes)
    }

    /// Rulesets stay, since they are small and may be read again.
    pub fn forget_opened(&self) {
        let is_a_ruleset =
            |path: &Path| RULESET_EXTENSIONS.iter().any(|known| path.extension() == Some(known.as_ref()));
        for path in self.list(OPENED.as_ref()).into_iter().filter(|path| !is_a_ruleset(path)) {
            self.memory.take(&path);
        }
    }

    pub fn take_changes(&self) -> Vec<Change> {
        std::mem::take(&mut lock(&self.changes))
    }

    fn note(&self, path: &Path) {
        let path = self.absolute(path);
        let copy = || self.read(&path, u32::MAX.into()).ok();
        let change = if KEPT_FOLDERS.iter().any(|folder| path.starts_with(folder)) {
            Some(Change::Keep(path.clone(), copy()))
        } else {
            // One that was opened may be read again.
            let bytes = if path.starts_with(OPENED) { copy() } else { self.memory.take(&path) };
            bytes.map(|bytes| Change::Download(self.shown(&path), bytes))
        };
        lock(&self.changes).extend(change);
    }
}

impl Backend for Files {
    fn read(&self, path: &Path, limit: u64) -> Result<Vec<u8>> {
        self.memory.read(path, limit)
    }

    fn create(&self, path: &Path) -> Result<Box<dyn NewFile>> {
        Ok(Box::new(Noted { file: self.memory.create(path)?, files: self.clone() }))
    }

    fn encode_video(&self, file: Box<dyn NewFile>, video: Video) -> Result<Box<dyn NewVideo>> {
        self.memory.encode_video(file, video)
    }

    fn create_folder(&self, path: &Path) -> Result<()> {
        self.memory.create_folder(path)
    }

    fn remove(&self, path: &Path) -> Result<()> {
        self.memory.remove(path)?;
        self.note(path);
        Ok(())
    }

    fn metadata(&self, path: &Path) -> Option<Metadata> {
        self.memory.metadata(path)
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        self.memory.list(folder)
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        self.memory.absolute(path)
    }

    fn shown(&self, path: &Path) -> String {
        path.file_name().unwrap_or_default().to_string_lossy().into()
    }

    fn user_folders(&self) -> Option<UserFolders> {
        self.memory.user_folders()
    }
}

/// A file that becomes a change once it is whole.
struct Noted {
    file: Box<dyn NewFile>,
    files: Files,
}

impl NewFile for Noted {
    fn path(&self) -> &Path {
        self.file.path()
    }

    fn commit(self: Box<Self>) -> Result<()> {
        let path = self.path().to_owned();
        self.file.commit()?;
        self.files.note(&path);
        Ok(())
    }
}

impl Write for Noted {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

impl Seek for Noted {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.file.seek(to)
    }
}
