//! Writes the window's settings into a config file.

use crate::{AtomicFile, open};
use cellweave_core::internal::Result;
use cellweave_core::{Edges, Error};
use cellweave_picture::Rgb;
use std::io::Write;
use std::path::Path;

/// Writes a scene's settings into a config file, and keeps all else in it, comments included.
pub fn write_back(path: &Path, template: &str, scene: &crate::Scene) -> Result<()> {
    use toml_edit::{DocumentMut, Item, Table, Value};
    fn set(table: &mut Table, names: &[&str], value: Option<Value>) {
        let name = names.iter().find(|name| table.contains_key(name)).unwrap_or(&names[0]);
        match (table.get_mut(name).and_then(Item::as_value_mut), value) {
            (Some(old), Some(mut new)) => {
                *new.decor_mut() = old.decor().clone();
                *old = new;
            }
            (_, Some(new)) => table[name] = Item::Value(new),
            (_, None) => {}
        }
    }
    let text = if path.exists() { open::text(path)? } else { template.into() };
    let mut document: DocumentMut = text.parse().map_err(|error| Error::new(error).in_file(path.display()))?;
    let style = scene.look.style;
    let colour = |colour: Option<Rgb>| colour.map(|colour| cellweave_picture::hex(colour).into());
    let ruleset = scene.entry.source.name_from(path.parent().unwrap_or(Path::new("")));
    let edges = Edges::NAMED.into_iter().find(|named| named.1 == scene.world.edges());
    set(&mut document, &["ruleset", "behaviour", "behavior"], Some(ruleset.into()));
    set(&mut document, &["env_width"], Some((scene.size.0 as i64).into()));
    set(&mut document, &["env_height"], Some((scene.size.1 as i64).into()));
    set(&mut document, &["edges"], edges.map(|named| named.0.into()));
    set(&mut document, &["cell_gap"], Some(i64::from(style.gap).into()));
    set(&mut document, &["bg_colour", "bg_color"], colour(Some(style.background)));
    let ends = [(["dead_colour", "dead_color"], style.dead), (["alive_colour", "alive_color"], style.alive)];
    ends.iter().for_each(|(names, end)| set(&mut document, names, colour(*end)));
    let params = std::mem::take(document.entry("params").or_insert(toml_edit::table())).into_table();
    let mut params = params.unwrap_or_default();
    let mut unwanted: Vec<String> = params.iter().map(|(name, _)| name.to_string()).collect();
    unwanted.retain(|name| scene.entry.params.iter().all(|param| param.name != *name));
    for param in &scene.entry.params {
        let value = if param.integer { (param.value as i64).into() } else { param.value.into() };
        let wanted = param.value != param.default || params.contains_key(&param.name);
        set(&mut params, &[&param.name], wanted.then_some(value));
    }
    params.set_implicit(params.is_empty() && params.position().is_none());
    document["params"] = Item::Table(params);
    // A key that no longer applies is commented out, since removing it would take its comments along.
    let unset: Vec<String> =
        ends.iter().filter(|end| end.1.is_none()).flat_map(|end| end.0).map(String::from).collect();
    let mut file = AtomicFile::create(path)?;
    let mut table = "";
    let text = document.to_string();
    for line in text.lines() {
        table = line.trim().strip_prefix('[').and_then(|rest| rest.split(']').next()).unwrap_or(table);
        let key = line.split('=').next().unwrap_or_default().trim().trim_matches('"').to_string();
        let stale = (table.is_empty() && unset.contains(&key)) || (table == "params" && unwanted.contains(&key));
        writeln!(file, "{}{line}", if stale { "# " } else { "" })
            .map_err(|error| Error::from(error).in_file(path.display()))?;
    }
    file.commit()
}
