//! A file that appears whole or not at all.

use cellweave_diagnostic::{Error, Result};
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use tempfile::TempPath;

/// As many links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// Written beside its place, and renamed into it by `commit`. Dropped before that, it leaves nothing behind.
pub struct AtomicFile {
    out: BufWriter<File>,
    path: PathBuf,
    /// None for a pipe or a device, which is written directly.
    swap: Option<Swap>,
}

struct Swap {
    temporary: TempPath,
    target: PathBuf,
    _listed: Listed,
}

/// A temporary file's place in the list of those that are unfinished.
struct Listed(PathBuf);

impl Drop for Listed {
    fn drop(&mut self) {
        unfinished().remove(&self.0);
    }
}

fn unfinished() -> MutexGuard<'static, BTreeSet<PathBuf>> {
    static UNFINISHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// For a program that is about to exit without dropping what its threads hold. No other file can be begun after it.
pub fn remove_unfinished_files() {
    let unfinished = unfinished();
    for path in &*unfinished {
        fs::remove_file(path).ok();
    }
    std::mem::forget(unfinished);
}

impl AtomicFile {
    /// Fails now if the file could not be written later.
    pub fn create(path: &Path) -> Result<Self> {
        Self::open(path).map_err(|error| fault(path, error))
    }

    fn open(path: &Path) -> io::Result<Self> {
        let old = fs::metadata(path).ok();
        if let Some(old) = &old {
            // This also refuses a file that may not be written, which renaming would replace all the same.
            let file = File::options().write(true).open(path)?;
            if !old.is_file() {
                return Ok(Self { out: BufWriter::new(file), path: path.into(), swap: None });
            }
        }
        let target = past_links(path)?;
        let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let (file, temporary, _listed) = {
            let mut unfinished = unfinished();
            let made = tempfile::Builder::new().prefix(".cellweave-").make_in(folder, |path| File::create_new(path));
            // Its own message would name the temporary file.
            let (file, temporary) = made.map_err(|error| io::Error::from(error.kind()))?.into_parts();
            unfinished.insert(temporary.to_path_buf());
            let listed = Listed(temporary.to_path_buf());
            (file, temporary, listed)
        };
        if let Some(old) = old {
            file.set_permissions(old.permissions())?;
        }
        Ok(Self { out: BufWriter::new(file), path: path.into(), swap: Some(Swap { temporary, target, _listed }) })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn commit(self) -> Result<()> {
        let finish = || -> io::Result<()> {
            let file = self.out.into_inner()?;
            let Some(Swap { temporary, target, _listed }) = self.swap else { return Ok(()) };
            file.sync_all()?;
            drop(file);
            Ok(temporary.persist(target)?)
        };
        finish().map_err(|error| fault(&self.path, error))
    }

    pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
        let mut file = Self::create(path)?;
        file.write_all(bytes).map_err(|error| fault(path, error))?;
        file.commit()
    }
}

/// Through a link it is the file at the other end that is written, even if that is not there yet.
fn past_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("it is a link that leads back to itself"))
}

fn fault(path: &Path, error: io::Error) -> Error {
    let error = match error.kind() {
        io::ErrorKind::NotFound => io::Error::new(error.kind(), "its folder does not exist"),
        _ => error,
    };
    Error::from(error).during("cannot be written").in_file(path.display())
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

impl Seek for AtomicFile {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.out.seek(to)
    }
}
