//! A file that appears whole or not at all.

use crate::backend::NewFile;
use cellweave_diagnostic::{Error, Result};
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use tempfile::{PathPersistError, TempPath};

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
pub(super) struct Listed(PathBuf);

impl Listed {
    pub fn new(path: &Path) -> Self {
        unfinished().insert(path.into());
        Self(path.into())
    }
}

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

    /// Sees to it that all is on the disk.
    pub fn sync(&mut self) -> io::Result<()> {
        self.out.flush()?;
        if self.swap.is_some() { self.out.get_ref().sync_all() } else { Ok(()) }
    }

    /// If it is whole but cannot take its place, it is kept under another name, which the error gives.
    pub fn commit(mut self) -> Result<()> {
        self.sync().map_err(|error| fault(&self.path, error))?;
        drop(self.out);
        let Some(Swap { temporary, target, _listed }) = self.swap else { return Ok(()) };
        temporary.persist(&target).map_err(|PathPersistError { error, path: temporary }| {
            let kept = set_aside(temporary, &target, "new");
            let cure = format!("the new file is {}; close what holds the old one open, and rename it", kept.display());
            Error::from(error).during("cannot be replaced").cure(cure).in_file(self.path.display())
        })
    }

    /// For a file of records whose writing has met `error`. `mend` cuts what reached the disk down to whole records,
    /// and counts them. If there are any they are kept under another name, which the error then gives.
    pub fn salvage(self, error: Error, records: &str, mend: impl FnOnce(&mut File) -> io::Result<u64>) -> Error {
        let error = error.in_file(self.path.display());
        let (mut file, _unwritten) = self.out.into_parts();
        let Some(Swap { temporary, target, _listed }) = self.swap else { return error };
        let Ok(count @ 1..) = mend(&mut file) else { return error };
        drop(file);
        let kept = set_aside(temporary, &target, "partial");
        error.during(format!("its first {count} {records} are kept in {}, but no more can be written", kept.display()))
    }
}

/// Keeps a temporary file under a free name like `runs.partial.csv`, or else under its own.
fn set_aside(mut temporary: TempPath, target: &Path, tag: &str) -> PathBuf {
    const MAX_NAMES: usize = 100;
    for number in 1..=MAX_NAMES {
        let mut ending = OsString::from(if number == 1 { tag.into() } else { format!("{tag}-{number}") });
        ending.extend(target.extension().into_iter().flat_map(|extension| [".".as_ref(), extension]));
        let name = target.with_extension(ending);
        match temporary.persist_noclobber(&name) {
            Ok(()) => return name,
            Err(refusal) => temporary = refusal.path,
        }
    }
    temporary.disable_cleanup(true);
    temporary.to_path_buf()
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

impl NewFile for AtomicFile {
    fn path(&self) -> &Path {
        &self.path
    }

    fn commit(self: Box<Self>) -> Result<()> {
        AtomicFile::commit(*self)
    }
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

/// On Windows a viewer can hold a file so; a folder stands in for that.
#[test]
fn a_finished_file_that_cannot_take_its_place_is_kept() {
    let folder = tempfile::tempdir().unwrap();
    let [path, taken, kept] = ["map.tif", "map.new.tif", "map.new-2.tif"].map(|name| folder.path().join(name));
    let mut file = AtomicFile::create(&path).unwrap();
    file.write_all(b"finished").unwrap();
    fs::create_dir(&path).unwrap();
    fs::write(&taken, "older").unwrap();
    assert!(file.commit().unwrap_err().to_string().contains("map.new-2.tif"));
    assert_eq!([taken, kept].map(|path| fs::read_to_string(path).unwrap()), ["older", "finished"]);
}

#[test]
#[cfg(unix)]
fn a_link_is_written_through_even_if_it_dangles() {
    let folder = tempfile::tempdir().unwrap();
    let [link, target, circle] = ["link", "target", "circle"].map(|name| folder.path().join(name));
    std::os::unix::fs::symlink("target", &link).unwrap();
    std::os::unix::fs::symlink("circle", &circle).unwrap();
    for content in ["first", "second"] {
        let mut file = AtomicFile::create(&link).unwrap();
        file.write_all(content.as_bytes()).unwrap();
        file.commit().unwrap();
        assert!(link.is_symlink() && fs::read_to_string(&target).unwrap() == content);
    }
    assert!(AtomicFile::create(&circle).is_err() && circle.is_symlink());
}
