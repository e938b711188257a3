//! Files in memory. The current folder is the root, and the user's own are under `/home`.

use crate::backend::{Backend, FileKind, Metadata, NewFile, NewVideo, UserFolders, Video};
use cellweave_diagnostic::{Error, Result};
use cellweave_formats::text;
use std::collections::BTreeMap;
use std::io::{self, Cursor, ErrorKind, Seek, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// A page has all its files in 512 MB, beside its world.
const MAX_FILE_BYTES: usize = 100 << 20;

/// Its copies share their files.
#[derive(Clone, Default)]
pub struct Memory(Arc<Mutex<BTreeMap<PathBuf, Entry>>>);

enum Entry {
    File(Vec<u8>),
    Folder,
}

impl Memory {
    fn entries(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Entry>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Removes a file, and gives its bytes.
    pub fn take(&self, path: &Path) -> Option<Vec<u8>> {
        self.kind(path).filter(|&kind| kind == FileKind::File)?;
        let Entry::File(bytes) = self.entries().remove(&self.absolute(path))? else { return None };
        Some(bytes)
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        self.metadata(path).map(|metadata| metadata.kind)
    }
}

fn failure(kind: ErrorKind) -> Error {
    io::Error::from(kind).into()
}

impl Backend for Memory {
    fn read(&self, path: &Path, limit: u64) -> Result<Vec<u8>> {
        match self.entries().get(&self.absolute(path)) {
            Some(Entry::File(bytes)) => text::read_all(&bytes[..], limit),
            Some(Entry::Folder) => Err(failure(ErrorKind::IsADirectory)),
            None => Err(failure(ErrorKind::NotFound)),
        }
    }

    fn create(&self, path: &Path) -> Result<Box<dyn NewFile>> {
        let folder = self.absolute(&path.join(".."));
        let cause = if self.kind(&folder) != Some(FileKind::Folder) {
            "its folder does not exist"
        } else if self.kind(path) == Some(FileKind::Folder) {
            "it is a folder"
        } else {
            return Ok(Box::new(Buffer { memory: self.clone(), path: path.into(), bytes: Cursor::default() }));
        };
        Err(Error::from(io::Error::other(cause)).during("cannot be written").in_file(path.display()))
    }

    fn encode_video(&self, _: Box<dyn NewFile>, _: Video) -> Result<Box<dyn NewVideo>> {
        Err(Error::new("a video needs ffmpeg, which only the installed program can run").cure("make a GIF instead"))
    }

    fn create_folder(&self, path: &Path) -> Result<()> {
        let path = self.absolute(path);
        if let Some(file) = path.ancestors().find(|folder| self.kind(folder) == Some(FileKind::File)) {
            return Err(failure(ErrorKind::NotADirectory).in_file(file.display()));
        }
        self.entries().extend(path.ancestors().map(|folder| (folder.into(), Entry::Folder)));
        Ok(())
    }

    fn remove(&self, path: &Path) -> Result<()> {
        if !self.list(path).is_empty() {
            return Err(failure(ErrorKind::DirectoryNotEmpty));
        }
        self.entries().remove(&self.absolute(path)).map(drop).ok_or_else(|| failure(ErrorKind::NotFound))
    }

    fn metadata(&self, path: &Path) -> Option<Metadata> {
        let path = self.absolute(path);
        let (kind, bytes) = match self.entries().get(&path) {
            Some(Entry::File(bytes)) => (FileKind::File, bytes.len() as u64),
            None if path.parent().is_some() => return None,
            _ => (FileKind::Folder, 0),
        };
        Some(Metadata { kind, bytes, modified: Duration::ZERO })
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let parent = self.absolute(folder);
        let entries = self.entries();
        let below = entries.range(parent.clone()..).map(|(path, _)| path).take_while(|path| path.starts_with(&parent));
        let children = below.filter(|path| path.parent() == Some(&parent));
        children.filter_map(|path| Some(folder.join(path.file_name()?))).collect()
    }

    fn absolute(&self, path: &Path) -> PathBuf {
        let mut absolute = PathBuf::from("/");
        for component in path.components() {
            match component {
                Component::Normal(name) => absolute.push(name),
                Component::ParentDir => _ = absolute.pop(),
                Component::Prefix(_) | Component::RootDir | Component::CurDir => {}
            }
        }
        absolute
    }

    fn user_folders(&self) -> Option<UserFolders> {
        Some(UserFolders { config: "/home/config".into(), data: "/home/data".into() })
    }
}

struct Buffer {
    memory: Memory,
    path: PathBuf,
    bytes: Cursor<Vec<u8>>,
}

impl NewFile for Buffer {
    fn path(&self) -> &Path {
        &self.path
    }

    fn commit(self: Box<Self>) -> Result<()> {
        let Self { memory, path, bytes } = *self;
        memory.entries().insert(memory.absolute(&path), Entry::File(bytes.into_inner()));
        Ok(())
    }
}

impl Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let file = self.bytes.get_mut();
        if file.len() + bytes.len() > MAX_FILE_BYTES {
            return Err(io::Error::other(format!("a file in a browser may have {} MB", MAX_FILE_BYTES >> 20)));
        }
        file.try_reserve(bytes.len())?;
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Buffer {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.bytes.seek(to)
    }
}
