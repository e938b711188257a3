//! The files that a run is made from, which none of its outputs may replace.

use crate::build::Workspace;
use crate::precedence::{Description, MapChoice};
use crate::start::placed_file;
use cellweave_diagnostic::{Error, Result};
use cellweave_scene::Scene;
use cellweave_storage::Storage;
use std::path::{Path, PathBuf};

pub struct InputFiles {
    storage: Storage,
    files: Vec<(Role, PathBuf)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Config,
    Script,
    Map,
    Layer,
    Start,
    Placed,
}

impl InputFiles {
    pub fn of_run(description: &Description, workspace: &Workspace) -> Self {
        let mut input_files = Self::of_config(workspace);
        let start = &description.start;
        input_files.add(Role::Script, description.ruleset.path());
        if let MapChoice::Raster(source) = &description.map {
            input_files.add(Role::Map, source.path());
        }
        for layer in description.layers.values() {
            input_files.add(Role::Layer, layer.raster.path());
        }
        for text in &start.place {
            input_files
                .add(Role::Placed, placed_file(workspace.library.storage(), text, &start.place_folder).as_deref());
        }
        input_files.add(Role::Start, start.file.as_deref());
        input_files
    }

    /// For a scene in the window, which may have gone on to other scripts and maps.
    pub fn of_scene(scene: &Scene, workspace: &Workspace) -> Self {
        let mut input_files = Self::of_config(workspace);
        input_files.add(Role::Script, scene.ruleset.source.base().path());
        input_files.add(Role::Map, scene.map.as_ref().and_then(|map| map.file.as_deref()));
        scene.given.files.iter().for_each(|path| input_files.add(Role::Layer, Some(path)));
        input_files
    }

    pub fn of_config(Workspace { config, library }: &Workspace) -> Self {
        let files = config.path.iter().map(|path| (Role::Config, path.clone())).collect();
        Self { storage: library.storage().clone(), files }
    }

    fn add(&mut self, role: Role, path: Option<&Path>) {
        self.files.extend(path.map(|path| (role, path.into())));
    }

    /// For a file of the world itself, which may take the place of the pattern that it came from.
    pub fn check_world_output(&self, path: &Path) -> Result<()> {
        self.check(path, |role| role != Role::Start)
    }

    /// For a file of figures.
    pub fn check_table_output(&self, path: &Path) -> Result<()> {
        self.check(path, |_| true)
    }

    fn check(&self, output: &Path, is_protected: impl Fn(Role) -> bool) -> Result<()> {
        let is_output = |path: &Path| self.storage.is_same_file(path, output);
        let Some((role, _)) = self.files.iter().find(|(role, path)| is_protected(*role) && is_output(path)) else {
            return Ok(());
        };
        let what = match role {
            Role::Config => "config",
            Role::Script => "script",
            Role::Map => "map",
            Role::Layer => "layer",
            Role::Start => "start",
            Role::Placed => "placed pattern",
        };
        let error = Error::new(format!("it is this run's {what}, which an output may not replace"));
        Err(error.cure("give the output another name").in_file(output.display()))
    }
}
