//! Writes the window's settings into a config file, and keeps all else in it, comments included.

use super::read::usual_spelling;
use cellweave_diagnostic::{Error, Result};
use cellweave_formats::suffix;
use cellweave_picture::{Rgb, hex};
use cellweave_scene::{DEFAULT_BOUNDS, Scene, Source, WorldOptions};
use cellweave_storage::Storage;
use std::path::Path;
use toml_edit::{Array, Decor, DocumentMut, Item, RawString, Table, Value};

/// Where there is no file yet, it begins as `template`.
pub fn write_config(storage: &Storage, path: &Path, template: &str, scene: &Scene) -> Result<()> {
    let text = if storage.exists(path) { storage.text(path)? } else { template.into() };
    let mut document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| {
        let offset = error.span().map_or(0, |span| span.start);
        Error::new(error.message()).cure("mend it first").at_offset(&text, offset).in_file(path.display())
    })?;
    let folder = path.parent().unwrap_or(Path::new(""));
    let Some(mut ruleset) = reference_from(storage, folder, &scene.ruleset.source) else {
        let error = Error::new("this script is in no file of its own, so a config cannot name it");
        return Err(error.cure("save it first, on the Script page"));
    };
    // A world that the ruleset would get anyway is left unsaid, or it would be forced on all other rulesets.
    let unasked = WorldOptions::of(&scene.ruleset, scene.map.is_some()).unwrap_or(DEFAULT_BOUNDS);
    let chosen = WorldOptions::from(unasked).unmet_by(scene.bounds());
    match scene.world.edges().keyword() {
        Some(edges) => set_key(&mut document, "edges", chosen.edges.map(|_| edges.into())),
        // Golly's other joins have no name but their suffix.
        None => ruleset += &suffix::write(scene.bounds()),
    }
    let style = &scene.look.style;
    let colour = |colour: Rgb| Value::from(hex(colour));
    set_key(&mut document, "ruleset", Some(ruleset.into()));
    set_key(&mut document, "env_width", chosen.size.map(|size| (size.width as i64).into()));
    set_key(&mut document, "env_height", chosen.size.map(|size| (size.height as i64).into()));
    set_key(&mut document, "cell_gap", Some(i64::from(style.gap).into()));
    set_key(&mut document, "smooth", style.smooth.then(|| true.into()));
    set_key(&mut document, "bg_colour", Some(colour(style.background)));
    set_key(&mut document, "dead_colour", style.dead.map(colour));
    set_key(&mut document, "alive_colour", style.alive.map(colour));

    edit_table(&mut document, "params", |params| {
        let values = scene.ruleset.values();
        retire_all_but(params, |name| values.contains_key(name));
        for param in &scene.ruleset.params {
            if param.value != param.default || params.contains_key(&param.name) {
                set(params, &param.name, if param.integer { (param.value as i64).into() } else { param.value.into() });
            }
        }
    });
    edit_table(&mut document, "colours", |palettes| {
        retire_all_but(palettes, |name| style.palettes.contains_key(name));
        for (name, stops) in &style.palettes {
            set(palettes, name, stops.iter().copied().map(colour).collect::<Array>().into());
        }
    });
    storage.write(path, document.to_string().as_bytes())
}

/// One of the config's keys, as this file spells it.
fn spelling(table: &Table, key: &str) -> String {
    table.iter().map(|(own, _)| own).find(|own| usual_spelling(own) == key).unwrap_or(key).into()
}

fn set_key(table: &mut Table, key: &str, value: Option<Value>) {
    let key = spelling(table, key);
    match value {
        Some(value) => set(table, &key, value),
        None => retire(table, &key),
    }
}

/// Sets a value, and keeps the comments around the old one.
fn set(table: &mut Table, key: &str, mut value: Value) {
    if let Some(old) = table.get(key).and_then(Item::as_value) {
        *value.decor_mut() = old.decor().clone();
    }
    table[key] = Item::Value(value);
}

/// Edits a table, which gets a heading only if it had one or needs one.
fn edit_table(document: &mut Table, key: &str, edit: impl FnOnce(&mut Table)) {
    let key = spelling(document, key);
    let item = document.entry(&key).or_insert(toml_edit::table());
    let comment_after_inline = item.as_value().and_then(|inline| inline.decor().suffix()).cloned();
    let mut table = std::mem::take(item).into_table().unwrap_or_default();
    if let Some(comment) = comment_after_inline {
        table.decor_mut().set_suffix(comment);
    }
    // Only a table with a heading has a place for comments.
    table.set_dotted(false);
    edit(&mut table);
    table.set_implicit(table.is_empty() && table.position().is_none() && table.decor().suffix().is_none());
    *item = Item::Table(table);
}

fn retire_all_but(table: &mut Table, is_wanted: impl Fn(&str) -> bool) {
    let stale: Vec<String> = table.iter().map(|(key, _)| key.to_string()).filter(|key| !is_wanted(key)).collect();
    stale.iter().for_each(|key| retire(table, key));
}

/// Turns a key that no longer applies into a comment. Removing it would take the comments around it along.
fn retire(table: &mut Table, key: &str) {
    let values_after = table.iter().skip_while(|(other, _)| *other != key).skip(1);
    let next = values_after.filter(|(_, item)| item.is_value()).map(|(next, _)| next.to_string()).next();
    let Some((key, item)) = table.remove_entry(key) else { return };
    let raw = |part: Option<&RawString>| part.and_then(RawString::as_str).unwrap_or_default().to_string();
    let entry = format!("{} ={item}", key.display_repr());
    let commented: Vec<String> = entry.lines().map(|line| format!("# {line}")).collect();
    let lines = format!("{}{}", raw(key.leaf_decor().prefix()), commented.join("\n"));
    let append = |decor: &mut Decor| decor.set_suffix(format!("{}\n{lines}", raw(decor.suffix())));
    if let Some(mut next) = next.and_then(|next| table.key_mut(&next)) {
        let decor = next.leaf_decor_mut();
        decor.set_prefix(format!("{lines}\n{}", raw(decor.prefix())));
    } else if let Some(last) = table.iter_mut().filter_map(|(_, item)| item.as_value_mut()).last() {
        append(last.decor_mut());
    } else {
        append(table.decor_mut());
    }
}

/// What a config in this folder calls a ruleset.
fn reference_from(storage: &Storage, folder: &Path, source: &Source) -> Option<String> {
    let Some(path) = source.path().map(|path| storage.absolute(path)) else { return source.reference() };
    let folder = storage.absolute(folder);
    if path.parent() == Some(&folder.join("rulesets")) {
        return Some(source.name.clone());
    }
    Some(path.strip_prefix(folder).unwrap_or(&path).to_string_lossy().into())
}
