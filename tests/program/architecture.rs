//! Holds the modules to an order, as Cargo does the crates, and the front end to its host.

use crate::support::project;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// Its names, from the crate's root down.
type Module = Vec<String>;

fn read_modules(folder: &Path, module: &[String], sources: &mut BTreeMap<Module, String>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        let is_the_folders_own = name == "mod" || name == "lib";
        let inner = if is_the_folders_own { module.to_vec() } else { [module, &[name]].concat() };
        if path.is_dir() {
            read_modules(&path, &inner, sources);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            sources.insert(inner, std::fs::read_to_string(path).unwrap());
        }
    }
}

fn modules_of(name: &str) -> BTreeMap<Module, String> {
    let folder = project(&format!("crates/{name}"));
    let mut sources = BTreeMap::new();
    read_modules(&Some(folder.join("src")).filter(|src| src.is_dir()).unwrap_or(folder), &[], &mut sources);
    sources
}

/// What a module's `use` lines name in its own crate.
fn imports(module: &Module, source: &str) -> Vec<Module> {
    let mut found = Vec::new();
    for path in source.split("use ").filter_map(|rest| Some(rest.split_once(';')?.0)) {
        let (stem, list) = path.split_once('{').unwrap_or((path, ""));
        let mut base = module.clone();
        for name in stem.split_terminator("::") {
            match name {
                "crate" => base.clear(),
                "super" => _ = base.pop(),
                _ => base.push(name.into()),
            }
        }
        let listed = list.split([',', '}', ':']).map(|name| [&base[..], &[name.trim().into()]].concat());
        found.extend(listed);
    }
    found
}

/// A folder counts as one module to those outside it, and what its own file defines is there for all its parts.
#[test]
fn no_module_imports_one_that_imports_it() {
    let mut imports_found = 0;
    let mut circles = Vec::new();
    for entry in std::fs::read_dir(project("crates")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let sources = modules_of(&name);
        let mut edges = BTreeSet::new();
        for (module, source) in &sources {
            for import in imports(module, source) {
                let parting = module.iter().zip(&import).position(|(ours, theirs)| ours != theirs);
                edges.extend(parting.map(|depth| (module[..=depth].to_vec(), import[..=depth].to_vec())));
            }
        }
        imports_found += edges.iter().filter(|(_, imported)| sources.contains_key(imported)).count();
        // An import is in no circle if it is of what imports nothing, or by what nothing imports.
        let is_an_end = |edges: &BTreeSet<(Module, Module)>, (from, to): &(Module, Module)| {
            edges.iter().all(|(other, _)| other != to) || edges.iter().all(|(_, other)| other != from)
        };
        while let Some(end) = edges.iter().find(|edge| is_an_end(&edges, edge)).cloned() {
            edges.remove(&end);
        }
        circles.extend(edges.iter().map(|(from, to)| format!("{name}: {} -> {}", from.join("::"), to.join("::"))));
    }
    assert!(circles.is_empty(), "these are in circles: {circles:#?}");
    assert!(imports_found > 100, "the imports are not being read");
}

#[test]
fn only_a_host_names_a_file_system_a_thread_or_a_clock() {
    const OF_THE_MACHINE: [&str; 12] = [
        "std::fs",
        "std::thread",
        "std::process",
        "std::env",
        "Instant",
        "SystemTime",
        "rayon",
        "mpsc",
        "Storage::disk()",
        ".exists()",
        ".is_file()",
        ".is_dir()",
    ];
    for name in ["scene", "exchange", "recipe", "protocol", "editor", "studio", "ui"] {
        for (module, source) in modules_of(name) {
            let found = OF_THE_MACHINE.into_iter().find(|word| source.contains(word));
            // It makes the environment that the desktop and the commands ask for.
            assert!(found.is_none() || module == ["environment"], "{name}::{} names {found:?}", module.join("::"));
        }
    }
}
