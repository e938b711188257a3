//! Writes a script to its file. This is for jobs.

use crate::files::file_name;
use cellweave_diagnostic::Result;
use cellweave_recipe::{Library, read_source};
use cellweave_scene::Source;
use std::path::PathBuf;

pub enum SaveTarget {
    /// The file of this script, unless that no longer holds it.
    Unchanged(Source),
    File(PathBuf),
    /// A new file among the user's rulesets, of just this name.
    Named(String),
    /// The same, with a number after the name if that is taken.
    Numbered(String),
}

pub enum SaveOutcome {
    Saved(Source),
    /// Nothing has been written, since the file has come to hold this.
    Conflict(Source),
}

pub fn write(library: &Library, target: SaveTarget, script: &Source) -> Result<SaveOutcome> {
    let storage = library.storage();
    let text = script.text().unwrap_or_default();
    let path_for = |name: &str| library.path_for(name).map(|path| path.with_extension(script.extension()));
    let (path, is_new) = match target {
        SaveTarget::Unchanged(base) => {
            let has_changed = |on_disk: &Source| on_disk.text() != base.text() && on_disk.text() != Some(text);
            if let Some(rival) = library.reread(&base).and_then(Result::ok).filter(has_changed) {
                return Ok(SaveOutcome::Conflict(rival));
            }
            (base.path().expect("it has a file").into(), false)
        }
        SaveTarget::File(path) => (path, false),
        SaveTarget::Named(name) => (path_for(&name)?, true),
        SaveTarget::Numbered(name) => {
            let name = file_name(&name);
            let mut path = path_for(&name)?;
            for number in 2.. {
                if !storage.exists(&path) {
                    break;
                }
                path = path_for(&format!("{name}-{number}"))?;
            }
            (path, true)
        }
    };
    if is_new { storage.write_new(&path, text.as_bytes()) } else { storage.write(&path, text.as_bytes()) }?;
    read_source(storage, &path).map(SaveOutcome::Saved)
}
