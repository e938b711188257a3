//! Finds a ruleset by its name, its path or its rule string.

use crate::assets::{Assets, user_folders};
use crate::atomic::AtomicFile;
use crate::saved::Saved;
use crate::source::{Code, ScriptOrigin, Source, stem};
use cellweave_diagnostic::{Cure, Error, Result, Setting, clip};
use cellweave_formats::rule_string;
use cellweave_formats::suffix::{self, Bounds};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The script that a new ruleset begins as.
pub const FIRST_SCRIPT: &str = include_str!("first.rhai");

#[derive(Clone)]
pub struct Library {
    pub assets: Arc<Assets>,
    /// Where scripts are looked for, in order, before the built-in ones.
    pub folders: Vec<PathBuf>,
}

/// A way to name a ruleset.
#[derive(Clone, Copy)]
pub(crate) enum Wanted<'a> {
    /// What the user wrote, without a suffix: a path from `folder`, a name or a rule string.
    Typed {
        text: &'a str,
        folder: &'a Path,
    },
    /// A name or a rule string. It is never taken for a path, so it may come from a stranger's file.
    Named(&'a str),
    Saved(&'a Saved),
}

/// What the user calls a ruleset without its suffix, and the world that the suffix gives.
pub(crate) fn split_suffix(text: &str) -> Result<(&str, Option<Bounds>)> {
    // A path may have a colon of its own.
    let script_end = text.to_ascii_lowercase().rfind(".rhai").map_or(0, |at| at + ".rhai".len());
    let (rest, bounds) = suffix::split(&text[script_end..])?;
    Ok((&text[..script_end + rest.len()], bounds))
}

/// A name as people may also spell it.
pub(crate) fn plain_name(name: &str) -> String {
    name.to_lowercase().replace(['_', '-', ' ', '\''], "")
}

impl Library {
    pub fn new(assets: Arc<Assets>, config_folder: &Path) -> Self {
        let own = user_folders().map(|folders| folders.config_dir().join("rulesets"));
        Self { assets, folders: [config_folder.join("rulesets")].into_iter().chain(own).collect() }
    }

    pub fn names(&self) -> Vec<String> {
        let on_disk = self.folders.iter().flat_map(std::fs::read_dir).flatten().flatten().map(|entry| entry.path());
        let paths = on_disk.chain(self.assets.scripts.files().map(|file| file.path().into()));
        let names = paths.filter_map(|path| stem(&path, "rhai")).filter(|name| !name.starts_with('.'));
        names.chain(self.assets.rust.keys().cloned()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// Where a new script of this name belongs.
    pub fn path_for(&self, name: &str) -> Result<PathBuf> {
        if name.is_empty() || name.starts_with('-') || !name.chars().all(|c| c.is_alphanumeric() || "-_ ".contains(c)) {
            let error = Error::new(format!("`{}` cannot name a ruleset", clip(name)));
            return Err(error.cure("use letters, digits and hyphens, or give a path that ends in .rhai"));
        }
        Ok(self.folders[0].join(format!("{name}.rhai")))
    }

    pub(crate) fn find(&self, wanted: Wanted) -> Result<Source> {
        match wanted {
            Wanted::Typed { text, folder } => self.typed(text, folder),
            Wanted::Named(text) => self.named(text),
            Wanted::Saved(saved) => self.saved(saved),
        }
    }

    fn typed(&self, text: &str, folder: &Path) -> Result<Source> {
        let path = folder.join(text);
        if stem(&path, "rhai").is_some() {
            return Source::from_file(&path);
        }
        self.named(text).map_err(|error| match folder.join(format!("{text}.rhai")) {
            near if near.is_file() => error.cure(format!("for the script of that name, write {text}.rhai")),
            _ => error,
        })
    }

    /// A name or a rule string; never a path.
    pub fn named(&self, text: &str) -> Result<Source> {
        let names = self.names();
        let exact = names.iter().find(|name| *name == text);
        if let Some(name) = exact.or_else(|| names.iter().find(|name| plain_name(name) == plain_name(text))) {
            return self.listed(name);
        }
        if rule_string::looks_like(text) {
            return Ok(Source { name: text.split_whitespace().collect(), code: Code::RuleString });
        }
        let cure = Cure::nearest(text, names.iter().map(String::as_str)).unwrap_or_else(|| {
            let advice = "choose one of the library's, a .rhai file, or a rule string such as B36/S23";
            Cure::Adjust(Setting::Ruleset, advice.into())
        });
        Err(Error::new(format!("there is no ruleset `{}`", clip(text))).cure(cure))
    }

    fn listed(&self, name: &str) -> Result<Source> {
        let file = format!("{name}.rhai");
        if let Some(path) = self.folders.iter().map(|folder| folder.join(&file)).find(|path| path.is_file()) {
            return Source::from_file(&path);
        }
        let rust = self.assets.rust.get(name).cloned().map(Code::Rust);
        let script = || Some(Code::Script { text: self.assets.script(name)?.into(), origin: ScriptOrigin::BuiltIn });
        let code = rust.or_else(script).ok_or_else(|| Error::new("this is not a file").in_file(&file))?;
        Ok(Source { name: name.into(), code })
    }

    fn saved(&self, saved: &Saved) -> Result<Source> {
        let name = &saved.name;
        let code = if let Some(text) = &saved.script {
            let is_built_in = self.assets.script(name) == Some(text);
            Code::Script {
                text: text[..].into(),
                origin: if is_built_in { ScriptOrigin::BuiltIn } else { ScriptOrigin::Saved },
            }
        } else if saved.fingerprint.is_some() {
            Code::Rust(self.assets.rust.get(name).cloned().ok_or_else(|| {
                Error::new(format!("it was saved with the Rust ruleset `{name}`, which this program lacks"))
                    .adjust(Setting::Ruleset, "open it in the program that saved it, or choose another ruleset")
            })?)
        } else {
            Code::RuleString
        };
        Ok(Source { name: name.clone(), code })
    }
}

/// Writes a script, with its folder, where there is none yet.
pub fn write_script(path: &Path, text: &str) -> Result<()> {
    if path.symlink_metadata().is_ok() {
        return Err(Error::new("it exists already").cure("choose another name").in_file(path.display()));
    }
    let folder = path.parent().unwrap_or(Path::new(""));
    std::fs::create_dir_all(folder).map_err(|error| Error::from(error).in_file(folder.display()))?;
    AtomicFile::write_whole(path, text.as_bytes())
}
