//! Whole files to and from a backend, with errors that name them.

use crate::backend::{Backend, FileKind};
use cellweave_diagnostic::{Error, Result};
use cellweave_formats::text;
use std::ops::Deref;
use std::path::Path;
use std::sync::Arc;

/// The most bytes in a script or a config.
const MAX_TEXT: u64 = 16 << 20;

/// Its copies share one backend.
#[derive(Clone)]
pub struct Storage(Arc<dyn Backend>);

/// What messages call a file.
pub fn file_label(path: &Path) -> String {
    if path == "-" { "standard input".into() } else { path.display().to_string() }
}

impl Storage {
    pub fn new(backend: impl Backend + 'static) -> Self {
        Self(Arc::new(backend))
    }

    /// A script or a config. Web pages indent these with no-break spaces, which neither Rhai nor TOML takes.
    pub fn text(&self, path: &Path) -> Result<String> {
        let text = self.read(path, MAX_TEXT).and_then(text::decode).map_err(|error| error.in_file(file_label(path)))?;
        Ok(text.replace('\u{a0}', " "))
    }

    /// A file's bytes, unzipped.
    pub fn bytes(&self, path: &Path) -> Result<Vec<u8>> {
        self.stored_bytes(path).and_then(text::unzip).map_err(|error| error.in_file(file_label(path)))
    }

    pub fn stored_bytes(&self, path: &Path) -> Result<Vec<u8>> {
        self.read(path, text::MAX_BYTES)
    }

    pub fn write(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        let mut file = self.create(path)?;
        file.write_all(bytes)
            .map_err(|error| Error::from(error).during("cannot be written").in_file(path.display()))?;
        file.commit()
    }

    /// Writes a file, with its folder, where there is none yet.
    pub fn write_new(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        if self.exists(path) {
            return Err(Error::new("it exists already").cure("choose another name").in_file(path.display()));
        }
        self.create_folder(path.parent().unwrap_or(Path::new("")))?;
        self.write(path, bytes)
    }

    pub fn exists(&self, path: &Path) -> bool {
        self.metadata(path).is_some()
    }

    pub fn is_file(&self, path: &Path) -> bool {
        self.metadata(path).is_some_and(|metadata| metadata.kind == FileKind::File)
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        self.metadata(path).is_some_and(|metadata| metadata.kind == FileKind::Folder)
    }
}

impl Deref for Storage {
    type Target = dyn Backend;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}
