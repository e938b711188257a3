//! Saving the world, and pictures of it, where the user says.

use crate::jobs::Job;
use cellweave_diagnostic::{Note, Result};
use cellweave_editor::{Editor, Notices};
use cellweave_engine::KernelName;
use cellweave_exchange::{Format, Output};
use cellweave_picture::{View, write_png};
use cellweave_recipe::{InputFiles, Workspace};
use cellweave_scene::{GOLLYS_FOLDERS, Scene};
use cellweave_storage::{AtomicFile, Storage};
use std::path::{Path, PathBuf};

/// A tree with more live cells than this is proposed as a macrocell file.
const LARGE_POPULATION: u128 = 1 << 20;

/// Where Save writes without asking.
pub enum Target {
    Unknown,
    /// The command line has named it, for every board.
    Given(PathBuf),
    /// This board was saved there. Another must not replace it.
    Chosen {
        path: PathBuf,
        board: u64,
    },
}

pub struct SaveJob {
    path: PathBuf,
    board: u64,
    scene: Scene,
    view: View,
}

pub struct Saved {
    path: PathBuf,
    board: u64,
    notes: Vec<Note>,
}

impl Job for SaveJob {
    type Output = Saved;

    fn run(self) -> Result<Saved> {
        let mut notes = Vec::new();
        Output::create(&Storage::disk(), &self.path)?.write(&self.scene, Some(self.view), &mut notes)?;
        Ok(Saved { path: self.path, board: self.board, notes })
    }
}

impl Target {
    pub fn path(&self, editor: &Editor) -> Option<&Path> {
        match self {
            Self::Given(path) => Some(path),
            Self::Chosen { path, board } if *board == editor.board_number() => Some(path),
            Self::Chosen { .. } | Self::Unknown => None,
        }
    }

    /// Where it was last saved, else the file that it came from, else a new name.
    pub fn proposal(&self, editor: &Editor) -> PathBuf {
        let scene = editor.scene();
        match (self.path(editor), scene.provenance.file.as_deref().map(out_of_gollys_folder)) {
            (Some(path), _) => path.into(),
            (None, Some(file)) if Format::of(file).is_ok() => file.into(),
            (None, Some(file)) => file.with_extension(usual_extension(scene)),
            (None, None) => free_path(scene, usual_extension(scene)),
        }
    }

    pub fn saved(&mut self, Saved { path, board, notes }: Saved, notices: &mut Notices) {
        notices.confirm(format!("Saved {}", shown(&path)));
        notices.tell_all(notes);
        // Save goes on writing the whole run, not an export.
        if Format::of(&path).is_ok_and(Format::holds_the_run) {
            *self = match self {
                Self::Given(given) if *given == path => Self::Given(path),
                _ => Self::Chosen { path, board },
            };
        }
    }
}

impl SaveJob {
    pub fn new(mut path: PathBuf, editor: &Editor, workspace: &Workspace) -> Result<Self> {
        let scene = editor.scene();
        let completed = path.with_extension(usual_extension(scene));
        // The dialog has not asked about replacing a file of the completed name, so none is.
        if path.extension().is_none() && !completed.exists() {
            path = completed;
        }
        InputFiles::of_scene(scene, workspace).check_world_output(&path)?;
        Ok(Self { path, board: editor.board_number(), scene: scene.clone(), view: editor.picture_view() })
    }
}

/// What was installed with Golly is not the user's to replace, so only its name is kept.
fn out_of_gollys_folder(file: &Path) -> &Path {
    let is_gollys =
        GOLLYS_FOLDERS.iter().flat_map(|rules| Path::new(rules).parent()).any(|golly| file.starts_with(golly));
    file.file_name().filter(|_| is_gollys).map_or(file, Path::new)
}

fn usual_extension(scene: &Scene) -> &'static str {
    if scene.place().is_some() || !scene.ruleset.rule.layers().is_empty() {
        "weave"
    } else if scene.world.kernel() == KernelName::HashLife && scene.world.population() > LARGE_POPULATION {
        "mc"
    } else {
        "rle"
    }
}

/// A name in the current folder that no file has yet.
pub fn free_path(scene: &Scene, extension: &str) -> PathBuf {
    let name = scene.safe_name();
    let mut paths = (1..100_000).map(|number| PathBuf::from(format!("{name}-{number}.{extension}")));
    paths.find(|path| !path.exists()).unwrap_or_default()
}

/// A path whole, since the window does not show its current folder.
pub fn shown(path: &Path) -> String {
    std::path::absolute(path).unwrap_or(path.into()).display().to_string()
}

pub fn screenshot(editor: &Editor) -> Result<PathBuf> {
    let path = free_path(editor.scene(), "png");
    let mut file = AtomicFile::create(&path)?;
    write_png(&mut file, &editor.subject(), &editor.picture_view()).map_err(|error| error.in_file(path.display()))?;
    file.commit()?;
    Ok(path)
}
