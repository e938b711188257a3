//! The autosaves of scripts that have been typed and not saved: one file for each, until it is saved or given up.

use crate::jobs::Job;
use crate::scripts::file_name;
use cellweave_diagnostic::{Error, Result};
use cellweave_scene::Source;
use cellweave_storage::Storage;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct DraftStore {
    /// Without one, nothing is kept.
    folder: Option<PathBuf>,
    jobs: Vec<KeepJob>,
}

pub struct Kept {
    pub text: String,
    /// The script has been changed elsewhere since.
    pub is_older_than_its_file: bool,
}

impl DraftStore {
    pub fn new(autosaves: Option<&Path>) -> Self {
        Self { folder: autosaves.map(|folder| folder.join("drafts")), jobs: Vec::new() }
    }

    /// Scripts of one name are told apart by their files, or with none by their texts. One that is made up goes by its
    /// name alone, since an autosave brings it back with its latest text that ran.
    fn path_of(&self, base: &Source) -> Option<PathBuf> {
        let file = base.path().map(|path| path.canonicalize().unwrap_or(path.into()));
        let identity = match &file {
            Some(path) => path.as_os_str().as_encoded_bytes(),
            None if base.is_unfiled() => base.name.as_bytes(),
            None => base.text()?.as_bytes(),
        };
        let name = format!("{}-{:08x}.{}", file_name(&base.name), crc32fast::hash(identity), base.extension());
        Some(self.folder.as_ref()?.join(name))
    }

    /// With no text, the draft is dropped.
    pub fn put(&mut self, base: &Source, text: Option<Arc<str>>) {
        self.jobs.extend(self.path_of(base).map(|path| KeepJob { path, text }));
    }

    pub fn take_jobs(&mut self) -> Vec<KeepJob> {
        std::mem::take(&mut self.jobs)
    }

    pub fn recover(&self, base: &Source) -> Option<Kept> {
        let path = self.path_of(base)?;
        let modified = |path: &Path| fs::metadata(path).and_then(|data| data.modified()).ok();
        let is_older_than_its_file = base.path().and_then(modified) > modified(&path);
        Some(Kept { text: fs::read_to_string(path).ok()?, is_older_than_its_file })
    }
}

pub struct KeepJob {
    path: PathBuf,
    text: Option<Arc<str>>,
}

impl Job for KeepJob {
    type Output = ();

    fn run(self) -> Result<()> {
        let Some(text) = self.text else {
            fs::remove_file(self.path).ok();
            return Ok(());
        };
        let folder = self.path.parent().unwrap_or(&self.path);
        let made = fs::create_dir_all(folder).map_err(|error| Error::from(error).in_file(folder.display()));
        let written = made.and_then(|()| Storage::disk().write(&self.path, text.as_bytes()));
        written.map_err(|error| error.during("the draft was not autosaved"))
    }
}
