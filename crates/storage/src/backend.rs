//! What a place for files must be able to do.

use cellweave_diagnostic::Result;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Any of these may block, so the window calls them only in jobs.
pub trait Backend: Send + Sync {
    /// All of a file, unless it has more bytes than `limit`.
    fn read(&self, path: &Path, limit: u64) -> Result<Vec<u8>>;

    /// Fails now if the file could not be written later. Its folder must be there.
    fn create(&self, path: &Path) -> Result<Box<dyn NewFile>>;

    /// Fills a new file with a video. Fails now if this machine cannot make one.
    fn encode_video(&self, file: Box<dyn NewFile>, video: Video) -> Result<Box<dyn NewVideo>>;

    /// With the folders that it lies in.
    fn create_folder(&self, path: &Path) -> Result<()>;

    /// A file, or an empty folder.
    fn remove(&self, path: &Path) -> Result<()>;

    /// Of what is at a path, or at the end of a link that is there.
    fn metadata(&self, path: &Path) -> Option<Metadata>;

    /// What is in a folder, each as the folder's path with its name. A folder that cannot be read has nothing.
    fn list(&self, folder: &Path) -> Vec<PathBuf>;

    /// A path from the root.
    fn absolute(&self, path: &Path) -> PathBuf;

    /// The same past all links, for what is there.
    fn canonical(&self, path: &Path) -> PathBuf {
        self.absolute(path)
    }

    /// What to tell the user that a file is. The window does not show its current folder, so that is its whole path.
    fn shown(&self, path: &Path) -> String {
        self.absolute(path).display().to_string()
    }

    fn is_same_file(&self, one: &Path, other: &Path) -> bool {
        self.canonical(one) == self.canonical(other)
    }

    fn user_folders(&self) -> Option<UserFolders>;

    /// A pipe is read once, and its bytes kept. After this it is read again, for another run.
    fn forget_pipes(&self) {}
}

/// A file that appears whole at `commit`, or not at all.
pub trait NewFile: Write + Seek + Send {
    fn path(&self) -> &Path;

    fn commit(self: Box<Self>) -> Result<()>;
}

/// The same for a video, which is given its frames.
pub trait NewVideo: Send {
    /// Row after row, with four bytes for each pixel: red, green, blue, and one that is not used.
    fn add(&mut self, frame: &[u8]) -> Result<()>;

    fn commit(self: Box<Self>) -> Result<()>;
}

#[derive(Clone, Copy)]
pub struct Video {
    pub container: Container,
    /// In pixels. Both are even, since the colours are kept for each two by two.
    pub width: usize,
    pub height: usize,
    pub frames_per_second: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Container {
    Mp4,
    WebM,
}

#[derive(Clone, Copy)]
pub struct Metadata {
    pub kind: FileKind,
    pub bytes: u64,
    /// Since 1970.
    pub modified: Duration,
}

#[derive(Clone, Copy, PartialEq)]
pub enum FileKind {
    File,
    Folder,
    /// A pipe, a device, or a link that leads nowhere.
    Other,
}

pub struct UserFolders {
    /// For the user's config and rulesets.
    pub config: PathBuf,
    /// For what the window keeps unasked.
    pub data: PathBuf,
}
