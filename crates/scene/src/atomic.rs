//! A file that appears whole or not at all.

use cellweave_core::Error;
use cellweave_core::internal::Result;
use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use tempfile::TempPath;

/// Written beside its place, and renamed into it by `commit`. Dropped before that, it leaves nothing behind.
pub struct AtomicFile {
    out: BufWriter<File>,
    path: PathBuf,
    /// The temporary file and what it will replace; none for a pipe or a device, which is written directly.
    swap: Option<(TempPath, PathBuf)>,
}

impl AtomicFile {
    /// Fails now if the file could not be written later.
    pub fn create(path: &Path) -> Result<Self> {
        let create = || -> io::Result<Self> {
            // Through a link, it is the file at the other end that is replaced.
            let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
            let old = fs::metadata(&target).ok();
            if let Some(old) = &old {
                let file = File::options().write(true).open(&target)?;
                if !old.is_file() {
                    return Ok(Self { out: BufWriter::new(file), path: path.into(), swap: None });
                }
            }
            let folder = target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
            let made = tempfile::Builder::new().prefix(".cellweave-").make_in(folder, |path| File::create_new(path));
            let (file, temporary) = made.map_err(|error| io::Error::from(error.kind()))?.into_parts();
            old.map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
            Ok(Self { out: BufWriter::new(file), path: path.into(), swap: Some((temporary, target)) })
        };
        create().map_err(|error| fault(path, error))
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Makes sure that all is on the disk, so that only the renaming is left.
    pub fn settle(&mut self) -> Result<()> {
        let synced =
            self.out.flush().and_then(|()| if self.swap.is_some() { self.out.get_ref().sync_all() } else { Ok(()) });
        synced.map_err(|error| fault(&self.path, error))
    }

    pub fn commit(mut self) -> Result<()> {
        self.settle()?;
        drop(self.out);
        self.swap.map_or(Ok(()), |(temporary, target)| {
            temporary.persist(target).map_err(|error| fault(&self.path, error.error))
        })
    }

    pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<()> {
        let mut file = Self::create(path)?;
        file.write_all(bytes).map_err(|error| fault(path, error))?;
        file.commit()
    }
}

fn fault(path: &Path, error: io::Error) -> Error {
    let error = if error.kind() == io::ErrorKind::NotFound {
        io::Error::new(error.kind(), "its folder does not exist")
    } else {
        error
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
