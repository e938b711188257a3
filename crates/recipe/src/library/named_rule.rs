//! Finds the rule that a pattern names. The name comes from a stranger, and is never taken for a path.

use crate::library::{Library, read_source};
use cellweave_diagnostic::{Error, Result, Setting, clip};
use cellweave_exchange::OpenedFile;
use cellweave_formats::{rule_file, rule_string};
use cellweave_scene::{GOLLYS_FOLDERS, ScriptOrigin, Source, plain_name, stem};
use cellweave_storage::Storage;
use std::path::{Path, PathBuf};

/// The built-in rulesets that are what the field means by their names. The others only share a word with its rules.
#[rustfmt::skip]
const CLASSICS: [&str; 12] = [
    "bosco", "brians-brain", "day-and-night", "highlife", "hutton32", "jvn29", "langtons-loops", "life", "nobili32",
    "seeds", "star-wars", "wireworld",
];

/// The first rule file of this name that has a table or a tree. In each folder, one in the very same case comes first.
pub fn in_folders(storage: &Storage, name: &str, folders: &[PathBuf]) -> Result<Option<Source>> {
    // As in Golly.
    let name = name.replace(['/', '\\'], "_");
    for folder in folders {
        let mut paths = storage.list(folder);
        paths.retain(|path| {
            stem(path, "rule").is_some_and(|stem| stem.eq_ignore_ascii_case(&name)) && storage.is_file(path)
        });
        paths.sort_by_key(|path| (stem(path, "rule").as_ref() != Some(&name), path.clone()));
        for path in paths {
            let source = read_source(storage, &path)?;
            if source.rule_file().is_some_and(rule_file::has_transitions) {
                return Ok(Some(source));
            }
        }
    }
    Ok(None)
}

pub fn in_gollys_folders(storage: &Storage, name: &str) -> Result<Option<Source>> {
    in_folders(storage, name, &GOLLYS_FOLDERS.map(PathBuf::from))
}

pub fn find(library: &Library, name: &str, file: &OpenedFile) -> Result<Source> {
    let beside = file.path.as_deref().and_then(Path::parent).map(PathBuf::from);
    let folders: Vec<PathBuf> =
        beside.into_iter().chain(library.rule_folders.iter().chain(&library.folders).cloned()).collect();
    // In Golly a name ends at white space.
    let first_word = name.split_whitespace().next().filter(|word| *word != name);
    for name in [name].into_iter().chain(first_word) {
        if let Some(source) = look_up(library, name, file, &folders)? {
            return Ok(source);
        }
    }
    if rule_string::looks_like(name)
        && let Err(error) = rule_string::parse(name)
    {
        return Err(error.during(format!("there is no {}.rule, nor can it be read otherwise", clip(name))));
    }
    let shown = |folder: &PathBuf| Path::new(".").join(folder).display().to_string();
    let places: Vec<String> = folders.iter().map(shown).chain([GOLLYS_FOLDERS[0].into()]).collect();
    let name = clip(name);
    let cause = format!("its rule `{name}` is not in the file, and there is no {name}.rule in {}", places.join(", "));
    Err(Error::new(cause).adjust(Setting::RuleFolders, "put that beside the pattern, or name its folder"))
}

fn look_up(library: &Library, name: &str, file: &OpenedFile, folders: &[PathBuf]) -> Result<Option<Source>> {
    let is_a_rule_string = rule_string::looks_like(name) && rule_string::parse(name).is_ok();
    if is_a_rule_string && !rule_string::may_name_a_table(name) {
        return Ok(Some(Source::of_rule_string(name)));
    }
    if let Some(source) = carried(name, file) {
        return Ok(Some(source));
    }
    if let Some(source) = in_folders(library.storage(), name, folders)? {
        return Ok(Some(source));
    }
    if is_a_rule_string {
        return Ok(in_gollys_folders(library.storage(), name)?.or(Some(Source::of_rule_string(name))));
    }
    let is_meant = |source: &Source| {
        source.name == name || source.origin() != Some(&ScriptOrigin::BuiltIn) || CLASSICS.contains(&&*source.name)
    };
    match library.spelt_like(name)?.filter(is_meant) {
        Some(source) => Ok(Some(source)),
        None => in_gollys_folders(library.storage(), name),
    }
}

fn carried(name: &str, file: &OpenedFile) -> Option<Source> {
    let rules = file.pattern.carried_rules.iter().filter(|rule| rule_file::has_transitions(&rule.text));
    let rule = rules.filter(|rule| plain_name(&rule.name) == plain_name(name)).min_by_key(|rule| rule.name != name)?;
    Some(Source { name: name.into(), ..Source::of_carried(rule, &file.label) })
}
