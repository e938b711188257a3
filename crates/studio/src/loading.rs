//! Opening a pattern, a map or a config as a new scene.

use crate::jobs::Job;
use cellweave_diagnostic::{Note, Result};
use cellweave_engine::Progress;
use cellweave_exchange::{OpenedFile, PastedPattern};
use cellweave_recipe::{ConfigChoice, Environment, Flags, MapSource, Purpose, RulesetChoice, Start, Workspace};
use cellweave_scene::Scene;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What a map is opened under.
const MAP_RULESET: &str = "terrain";

/// Each but the last is opened by itself, under the config in force.
pub enum LoadJob {
    /// A pattern or a map.
    File(Arc<Workspace>, Flags),
    Text(Arc<Workspace>, String),
    Autosave(Arc<Workspace>, PathBuf),
    /// All from the beginning, under the config that the flags find.
    Anew(Environment, Flags),
}

pub struct Loaded {
    pub scene: Scene,
    pub notes: Vec<Note>,
    pub is_restored: bool,
    /// What is in force from now on, if that has changed.
    pub settings: Option<(Arc<Workspace>, Flags)>,
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

fn alone() -> Flags {
    Flags { purpose: Purpose::OpenAlone, ..Flags::default() }
}

impl LoadJob {
    pub fn of_example(name: String, workspace: &Workspace) -> Self {
        Self::Anew(
            workspace.library.environment.clone(),
            Flags { config: ConfigChoice::Example(name), ..Flags::default() },
        )
    }

    pub fn of_path(path: PathBuf, workspace: &Arc<Workspace>) -> Self {
        if has_extension(&path, &["toml"]) {
            return Self::Anew(
                workspace.library.environment.clone(),
                Flags { config: ConfigChoice::File(path), ..Flags::default() },
            );
        }
        let flags = if has_extension(&path, &["tif", "tiff", "asc"]) {
            let map = MapSource::of_file(path);
            Flags { ruleset: Some(RulesetChoice::Named(MAP_RULESET.into())), map, ..alone() }
        } else {
            Flags { start: Start { file: Some(path), ..Start::default() }, ..alone() }
        };
        Self::File(workspace.clone(), flags)
    }
}

impl Job for LoadJob {
    type Output = Box<Loaded>;

    fn run(self) -> Result<Box<Loaded>> {
        let mut notes = Vec::new();
        let mut settings = None;
        let is_restored = matches!(self, Self::Autosave(..));
        let (description, workspace) = match self {
            Self::File(workspace, flags) => (workspace.describe(&flags, &mut notes)?, workspace),
            Self::Text(workspace, text) => {
                let file = OpenedFile::parse(PastedPattern::LABEL.into(), text.into(), &mut notes)?;
                (workspace.describe_with(&alone(), Some(file.into()), &mut notes)?, workspace)
            }
            Self::Autosave(workspace, path) => {
                let mut file = OpenedFile::read(workspace.library.storage(), &path, &mut notes)?;
                // Its name is not one to save under.
                file.path = None;
                (workspace.describe_with(&alone(), Some(file.into()), &mut notes)?, workspace)
            }
            Self::Anew(environment, flags) => {
                let workspace = Arc::new(Workspace::find(environment, &flags, &mut notes)?);
                let description = workspace.describe(&flags, &mut notes)?;
                settings = Some((workspace.clone(), flags));
                (description, workspace)
            }
        };
        let scene = workspace.build(&description, &Progress::default(), &mut notes)?;
        Ok(Box::new(Loaded { scene, notes, is_restored, settings }))
    }
}
