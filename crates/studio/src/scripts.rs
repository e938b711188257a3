//! The user's scripts and config: going through them, making them, and opening them in an editor.

use crate::worker::Worker;
use cellweave_core::Error;
use cellweave_core::internal::Result;
use cellweave_editor::Command;
use cellweave_scene::{Code, FIRST_SCRIPT, Source, write_back, write_script};
use std::path::{Path, PathBuf};

impl Worker {
    pub fn cycle(&mut self, by: isize) {
        let names = self.workspace.library.names();
        let pending = self.cursor.take().filter(|_| self.orders.is_open());
        let now = pending.unwrap_or_else(|| self.editor.scene().entry.source.name.clone());
        let place = names.iter().position(|name| *name == now).map_or(by.min(0), |place| place as isize + by);
        let name = names[place.rem_euclid(names.len() as isize) as usize].clone();
        self.cursor = Some(name.clone());
        self.editor.apply(Command::Ruleset(name));
    }

    pub fn is_built_in(&self, source: &Source) -> bool {
        let built_in = self.workspace.library.assets.scripts.get_file(format!("{}.rhai", source.name));
        matches!((&source.code, built_in), (Code::Script { text, path: None }, Some(file)) if file.contents() == text.as_bytes())
    }

    /// A place for a script, under this name or, if that is taken, with a number after it.
    fn free_script_path(&self, name: &str) -> Result<PathBuf> {
        let names = [name.into()].into_iter().chain((2..1000).map(|number| format!("{name}-{number}")));
        let mut paths = names.map(|name: String| self.workspace.library.path_for(&name));
        paths
            .find(|path| !path.as_ref().is_ok_and(|path| path.exists()))
            .unwrap_or(self.workspace.library.path_for(name))
    }

    /// A script that is built in, or came inside a saved file, is first copied to the user's rulesets.
    pub fn edit_script(&mut self) -> Result<()> {
        let scene = self.editor.scene();
        let path = match &scene.entry.source.code {
            Code::Script { path: Some(path), .. } => path.clone(),
            Code::Script { text, .. } => {
                let path = self.free_script_path(&scene.golly_name())?;
                write_script(&path, text)?;
                self.editor.order(|order| order.ruleset = Some(path.to_string_lossy().into()));
                path
            }
            _ => {
                let error = Error::new(format!("{} has no script", scene.entry.title()));
                return Err(error.cure("choose a scripted ruleset, or begin one with New script"));
            }
        };
        self.launch_editor(&path);
        Ok(())
    }

    pub fn new_script(&mut self) -> Result<()> {
        let path = self.free_script_path("my-rule")?;
        write_script(&path, FIRST_SCRIPT)?;
        self.editor.apply(Command::Ruleset(path.to_string_lossy().into()));
        self.launch_editor(&path);
        Ok(())
    }

    /// `$VISUAL`, else what the desktop opens the file with.
    fn launch_editor(&mut self, path: &Path) {
        let path = std::path::absolute(path).unwrap_or(path.into());
        self.editor.tell(format!("Edit {}; each save is taken up at once", path.display()));
        self.spawn(move || {
            let visual = std::env::var("VISUAL").unwrap_or_default();
            let mut words =
                if Path::new(&visual).is_file() { vec![&visual[..]] } else { visual.split_whitespace().collect() }
                    .into_iter();
            let opened = match words.next() {
                Some(program) => std::process::Command::new(program).args(words).arg(&path).status().map(drop),
                None => open::that(&path),
            };
            move |worker: &mut Self| {
                if opened.is_err() {
                    let error = Error::new("no editor could be started").in_file(path.display());
                    worker
                        .editor
                        .refuse(&error.cure("open it in any text editor, or set VISUAL to the one that you like"));
                }
            }
        });
    }

    pub fn write_config(&mut self) -> Result<()> {
        let scene = self.editor.scene();
        let workspace = &self.workspace;
        let source = &scene.entry.source;
        if matches!(source.code, Code::Script { path: None, .. }) && !self.is_built_in(source) {
            let error = Error::new("this ruleset came inside a saved file, so a config cannot name it");
            return Err(error.cure("use Edit the script first, which makes a file of it"));
        }
        // Not over another program's ./config.toml.
        let here = Some(PathBuf::from("config.toml")).filter(|path| !path.exists());
        let Some(path) = workspace.config.path.clone().or(here) else {
            let error = Error::new("it is not the config in force").in_file("config.toml");
            return Err(error.cure("start cellweave in another folder, or with --config FILE"));
        };
        let assets = &workspace.library.assets;
        let template = workspace.request.example.as_ref().map_or(Ok(assets.config), |name| assets.example(name))?;
        write_back(&path, template, scene)?;
        self.editor.tell(format!("Wrote {}", std::path::absolute(&path).unwrap_or(path).display()));
        Ok(())
    }
}
