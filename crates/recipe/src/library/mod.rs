//! Finds a ruleset by its name, its path or its rule string.

mod catalogue;
mod named_rule;

pub use catalogue::{PatternFolder, RULESET_GROUPS, ruleset_group, ruleset_rank};

use crate::assets::Assets;
use crate::config::Config;
use crate::environment::Environment;
use crate::flags::Flags;
use cellweave_diagnostic::{Cure, Error, Result, Setting, clip};
use cellweave_engine::{ParamValues, Progress};
use cellweave_exchange::{OpenedFile, Saved};
use cellweave_formats::archive;
use cellweave_formats::rule_string;
use cellweave_formats::suffix::{self, Bounds};
use cellweave_scene::{Code, LoadedRuleset, ScriptOrigin, Source, plain_name, stem};
use cellweave_storage::Storage;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// The script that a new ruleset begins as.
pub const FIRST_SCRIPT: &str = include_str!("first.rhai");

/// Of a ruleset's file. Of two with one name, the script is taken.
pub const RULESET_EXTENSIONS: [&str; 2] = ["rhai", "rule"];

#[derive(Clone)]
pub struct Library {
    pub environment: Environment,
    /// Where scripts are looked for, in order, before the built-in ones.
    pub folders: Vec<PathBuf>,
    /// Further folders of Golly's rule files, which are found by name but not listed.
    pub rule_folders: Vec<PathBuf>,
}

/// A way to name a ruleset.
#[derive(Clone, Copy)]
pub(crate) enum Wanted<'a> {
    /// What the user wrote, without a suffix: a path from `folder`, a name or a rule string.
    Typed {
        text: &'a str,
        folder: &'a Path,
    },
    /// One of the library's.
    Named(&'a str),
    /// What a pattern's header calls it.
    InFile {
        name: &'a str,
        file: &'a OpenedFile,
    },
    Saved(&'a Saved),
}

/// What the user calls a ruleset without its suffix, and the world that the suffix gives.
pub(crate) fn split_suffix(text: &str) -> Result<(&str, Option<Bounds>)> {
    // A path may have a colon of its own.
    let lower = text.to_ascii_lowercase();
    let end_of = |extension| lower.rmatch_indices(&format!(".{extension}")).next().map(|(at, found)| at + found.len());
    let script_end = RULESET_EXTENSIONS.into_iter().chain(["zip"]).filter_map(end_of).max().unwrap_or(0);
    let (rest, bounds) = suffix::split(&text[script_end..])?;
    Ok((&text[..script_end + rest.len()], bounds))
}

fn ruleset_name(path: &Path) -> Option<String> {
    RULESET_EXTENSIONS.into_iter().find_map(|extension| stem(path, extension))
}

impl Library {
    pub fn new(environment: Environment, config: &Config, flags: &Flags) -> Self {
        let own = environment.storage.user_folders().map(|folders| folders.config.join("rulesets"));
        let folders = [config.folder().join("rulesets")].into_iter().chain(own).collect();
        Self { environment, folders, rule_folders: [&flags.rule_folders[..], &config.rule_folders].concat() }
    }

    /// Without the user's folders, so that a name means what it means to everyone.
    pub(crate) fn built_in(&self) -> Self {
        Self { environment: self.environment.clone(), folders: Vec::new(), rule_folders: Vec::new() }
    }

    pub fn assets(&self) -> &Assets {
        &self.environment.assets
    }

    pub fn storage(&self) -> &Storage {
        &self.environment.storage
    }

    /// Compiles a ruleset for no world in particular.
    pub fn load(&self, source: Source, params: ParamValues, progress: &Progress) -> Result<Arc<LoadedRuleset>> {
        LoadedRuleset::load(&self.environment.scripts, source, params, progress)
    }

    pub fn names(&self) -> Vec<String> {
        let on_disk = self.folders.iter().flat_map(|folder| self.storage().list(folder));
        let paths = on_disk.chain(self.assets().scripts.files().map(|file| file.path().into()));
        let names = paths.filter_map(|path| ruleset_name(&path)).filter(|name| !name.starts_with('.'));
        names.chain(self.assets().rust.keys().cloned()).collect::<BTreeSet<_>>().into_iter().collect()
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
            Wanted::InFile { name, file } => named_rule::find(self, name, file),
            Wanted::Saved(saved) => self.saved(saved),
        }
    }

    fn typed(&self, text: &str, folder: &Path) -> Result<Source> {
        let path = folder.join(text);
        if ruleset_name(&path).is_some() {
            return read_source(self.storage(), &path);
        }
        if stem(&path, "zip").is_some() {
            return read_archive(self.storage(), &path);
        }
        let file_names = RULESET_EXTENSIONS.map(|extension| format!("{text}.{extension}"));
        self.named(text).map_err(|error| {
            match file_names.iter().find(|name| self.storage().is_file(&folder.join(name))) {
                Some(near) => error.cure(format!("for the file of that name, write {near}")),
                None => error,
            }
        })
    }

    /// A name or a rule string; never a path.
    pub fn named(&self, text: &str) -> Result<Source> {
        if let Some(source) = self.spelt_like(text)? {
            return Ok(source);
        }
        let looks_like_a_rule_string = rule_string::looks_like(text);
        if looks_like_a_rule_string && !rule_string::may_name_a_table(text) && rule_string::parse(text).is_ok() {
            return Ok(Source::of_rule_string(text));
        }
        if let Some(source) = named_rule::in_folders(self.storage(), text, &self.rule_folders)? {
            return Ok(source);
        }
        if let Some(source) = named_rule::in_gollys_folders(self.storage(), text)? {
            return Ok(source);
        }
        if looks_like_a_rule_string {
            // If anything is wrong with it, compiling says what.
            return Ok(Source::of_rule_string(text));
        }
        let names = self.names();
        let cure = Cure::nearest(text, names.iter().map(String::as_str)).unwrap_or_else(|| {
            let advice = "choose one of the library's, a .rhai or .rule file, or a rule string such as B36/S23";
            Cure::Adjust(Setting::Ruleset, advice.into())
        });
        Err(Error::new(format!("there is no ruleset `{}`", clip(text))).cure(cure))
    }

    /// A script as it is now: in its file, or in one that has come to stand in for a built-in script. It is `None`
    /// for what cannot be read afresh.
    pub fn reread(&self, source: &Source) -> Option<Result<Source>> {
        match source.origin()? {
            ScriptOrigin::File { path, .. } => Some(read_source(self.storage(), path)),
            ScriptOrigin::BuiltIn => Some(self.named(&source.name)),
            ScriptOrigin::Saved | ScriptOrigin::Pattern(_) | ScriptOrigin::Draft(_) => None,
        }
    }

    /// The listed one of this name, or else of another spelling of it.
    pub(crate) fn spelt_like(&self, text: &str) -> Result<Option<Source>> {
        let names = self.names();
        let exact = names.iter().find(|name| *name == text);
        let name = exact.or_else(|| names.iter().find(|name| plain_name(name) == plain_name(text)));
        name.map(|name| self.listed(name)).transpose()
    }

    fn listed(&self, name: &str) -> Result<Source> {
        let files = RULESET_EXTENSIONS.map(|extension| format!("{name}.{extension}"));
        let mut paths = self.folders.iter().flat_map(|folder| files.iter().map(|file| folder.join(file)));
        if let Some(path) = paths.find(|path| self.storage().is_file(path)) {
            return read_source(self.storage(), &path);
        }
        let rust = self.assets().rust.get(name).cloned().map(Code::Rust);
        let script = || Some(Code::Script { text: self.assets().script(name)?.into(), origin: ScriptOrigin::BuiltIn });
        let code = rust.or_else(script).ok_or_else(|| Error::new("this is not a file").in_file(&files[0]))?;
        Ok(Source { name: name.into(), code })
    }

    fn saved(&self, saved: &Saved) -> Result<Source> {
        let name = &saved.name;
        let code = if let Some(text) = &saved.script {
            let is_built_in = self.assets().script(name) == Some(text);
            Code::Script {
                text: text[..].into(),
                origin: if is_built_in { ScriptOrigin::BuiltIn } else { ScriptOrigin::Saved },
            }
        } else if saved.fingerprint.is_some() {
            Code::Rust(self.assets().rust.get(name).cloned().ok_or_else(|| {
                Error::new(format!("it was saved with the Rust ruleset `{name}`, which this program lacks"))
                    .adjust(Setting::Ruleset, "open it in the program that saved it, or choose another ruleset")
            })?)
        } else {
            return Ok(saved_rule_string(self, saved));
        };
        Ok(Source { name: name.clone(), code })
    }
}

/// The string as it was typed, unless the release that saved it read it otherwise, as it did `B2S345C4`. The header has
/// the standard string of the rule that ran.
fn saved_rule_string(library: &Library, saved: &Saved) -> Source {
    let typed = Source::of_rule_string(&saved.name);
    let standard = suffix::strip(&saved.header);
    let means_the_same = || {
        let loaded = library.load(typed.clone(), ParamValues::new(), &Progress::default());
        loaded.is_ok_and(|loaded| rule_string::describe(&loaded.rule).is_none_or(|described| described == standard))
    };
    if standard == typed.name || !rule_string::looks_like(standard) || means_the_same() {
        typed
    } else {
        Source::of_rule_string(standard)
    }
}

/// A script, or one of Golly's rule files.
pub fn read_source(storage: &Storage, path: &Path) -> Result<Source> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
    let origin = ScriptOrigin::File { path: path.into(), canonical: storage.canonical(path) };
    Ok(Source { name, code: Code::Script { text: storage.text(path)?.into(), origin } })
}

/// The only rule file in a zip archive. It has no file that an edit could be saved to.
fn read_archive(storage: &Storage, path: &Path) -> Result<Source> {
    let rule = archive::read_rule(&storage.bytes(path)?).map_err(|error| error.in_file(path.display()))?;
    Ok(Source::of_carried(&rule, &path.display().to_string()))
}
