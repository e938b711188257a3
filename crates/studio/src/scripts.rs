//! The user's scripts and config: going through them, making them, and opening them in a text editor.

use crate::jobs::Job;
use crate::saving::shown;
use cellweave_diagnostic::{Error, Result};
use cellweave_editor::Editor;
use cellweave_recipe::{ConfigChoice, Flags, Library, Workspace};
use cellweave_scene::Scene;
use std::path::{Path, PathBuf};
use std::process;

/// The ruleset that lies some places on from this one in the library.
pub fn cycle(library: &Library, from: &str, by: isize) -> Option<String> {
    let names = library.names();
    let place = match names.iter().position(|name| name == from) {
        Some(place) => place as isize + by,
        // From outside the list, the next is the first and the one before is the last.
        None => by.min(0),
    };
    Some(names[place.checked_rem_euclid(names.len() as isize)? as usize].clone())
}

/// A ruleset's name, made fit for a file.
pub fn file_name(name: &str) -> String {
    let fit: String = name.chars().take(60).map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' }).collect();
    if fit.is_empty() || fit.starts_with('-') { format!("rule{fit}") } else { fit }
}

/// Writes a script under this name or, if that is taken, with a number after it.
pub fn write_new(library: &Library, name: &str, extension: &str, text: &str) -> Result<PathBuf> {
    let name = file_name(name);
    let mut path = library.path_for(&name)?.with_extension(extension);
    for number in 2..1000 {
        if !path.exists() {
            break;
        }
        path = library.path_for(&format!("{name}-{number}"))?.with_extension(extension);
    }
    library.storage().write_new(&path, text.as_bytes())?;
    Ok(path)
}

/// Opens a file in `$VISUAL`, or else in what the desktop opens it with.
pub struct LaunchJob(PathBuf);

impl LaunchJob {
    pub fn announced(path: &Path, editor: &mut Editor) -> Self {
        editor.notices.tell(format!("Edit {}; each save is taken up at once", shown(path)));
        Self(std::path::absolute(path).unwrap_or(path.into()))
    }
}

impl Job for LaunchJob {
    type Output = ();

    fn run(self) -> Result<()> {
        let Self(path) = self;
        let visual = std::env::var("VISUAL").unwrap_or_default();
        // It may be a path with spaces in it, or a program with arguments.
        let words = if Path::new(&visual).is_file() { vec![&visual[..]] } else { visual.split_whitespace().collect() };
        let launched = match words.split_first() {
            Some((program, arguments)) => process::Command::new(program).args(arguments).arg(&path).status().map(drop),
            None => open::that(&path),
        };
        launched.map_err(|_| {
            Error::new("no editor could be started")
                .cure("open it in any text editor, or set VISUAL to the one that you like")
                .in_file(path.display())
        })
    }
}

/// Writes the scene's settings into the config in force, or else into a new one here. Gives its path.
pub fn write_config(scene: &Scene, workspace: &Workspace, flags: &Flags) -> Result<PathBuf> {
    let here = Path::new("config.toml");
    let path = match &workspace.config.path {
        Some(path) => path,
        None if here.exists() => {
            let error = Error::new("it is not the config in force").in_file(here.display());
            return Err(error.cure("open it first, or start cellweave in another folder"));
        }
        None => here,
    };
    let assets = workspace.library.assets();
    let template = if let ConfigChoice::Example(name) = &flags.config { assets.example(name)? } else { assets.config };
    cellweave_recipe::write_config(workspace.library.storage(), path, template, scene)?;
    Ok(path.into())
}
