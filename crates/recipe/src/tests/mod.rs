//! The scene's parts, with no program around them.

mod config;
mod files;
mod resolving;

use crate::*;
use cellweave_diagnostic::{Note, Result};
use cellweave_engine::{Params, Progress, Ruleset};
use cellweave_exchange::{OpenedFile, Output, PastedPattern, copy_text};
use cellweave_scene::*;
use cellweave_storage::{Memory, Storage};
use std::path::Path;
use std::sync::Arc;

/// Rulesets named `life`, `a` and `b`, each with the params `p` and `q`. The default is `a`.
fn workspace(config: &str) -> Workspace {
    let make = |params: &mut Params| {
        let births = [params.integer("p", 3, 1, 8), params.integer("q", 3, 1, 8)];
        Ruleset::new().max_state(2).condition(move |n, s| if s == 0 { births.contains(&n).into() } else { s })
    };
    let rust = ["life", "a", "b"].map(|name| (name.to_string(), RustRuleset(Arc::new(make)))).into();
    let environment = Environment::in_memory(Assets { rust, ruleset: "a".into(), ..Assets::default() });
    Workspace {
        config: Config::parse(config, None).unwrap(),
        library: Library { environment, folders: Vec::new(), rule_folders: Vec::new() },
    }
}

/// From words such as `size=3x4`. Any other name is a param's.
fn flags(words: &str) -> Flags {
    let mut flags = Flags::default();
    for (name, value) in words.split_whitespace().map(|word| word.split_once('=').unwrap()) {
        match name {
            "ruleset" => flags.ruleset = Some(crate::RulesetChoice::Named(value.into())),
            "size" => {
                flags.size = value
                    .split_once('x')
                    .map(|(w, h)| cellweave_engine::Size::new(w.parse().unwrap(), h.parse().unwrap()))
            }
            "edges" => flags.edges = Some(cellweave_engine::Edges::parse(value).unwrap()),
            "seed" => flags.seed = value.parse().ok(),
            "random" => flags.start.random = value.parse().ok(),
            "map" => flags.map = crate::MapSource::of_file(value),
            "sea_level" => flags.map.sea_level = value.parse().ok(),
            _ => _ = flags.set.insert(name.into(), value.parse().unwrap()),
        }
    }
    flags
}

/// `file` is a pattern's text, or empty for none.
fn describe(flag_words: &str, file: &str, config: &str) -> Result<Description> {
    let file =
        (!file.is_empty()).then(|| OpenedFile::parse("file".into(), file.into(), &mut Vec::new())).transpose()?;
    workspace(config).describe_with(&flags(flag_words), file.map(Arc::new), &mut Vec::new())
}

fn build(flag_words: &str, file: &str, config: &str) -> Result<Scene> {
    workspace(config).build(&describe(flag_words, file, config)?, &Progress::default(), &mut Vec::new())
}

/// What a file of this name holds after the scene has been written to it, and the notes.
fn written(scene: &Scene, name: &str) -> (String, String) {
    let storage = Storage::new(Memory::default());
    let path = Path::new(name);
    let mut notes = Vec::new();
    Output::create(&storage, path).unwrap().write(scene, None, &mut notes).unwrap();
    (storage.text(path).unwrap(), notes.iter().map(|note: &Note| note.render(|_| None)).collect())
}
