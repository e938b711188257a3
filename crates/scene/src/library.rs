//! Finds a ruleset by its name, its path or its rule string.

use crate::{AtomicFile, open, suggestion};
use cellweave_core::internal::Result;
use cellweave_core::{Error, Params, Ruleset};
use cellweave_formats::{rule_string, text::clip};
use cellweave_organisms::Policy;
use include_dir::Dir;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub type RustRuleset = Arc<dyn Fn(&mut Params) -> Ruleset + Send + Sync>;

/// What is built into the program.
#[derive(Clone)]
pub struct Assets {
    pub scripts: &'static Dir<'static>,
    pub examples: &'static Dir<'static>,
    /// The commented config.toml.
    pub config: &'static str,
    pub earth: &'static [u8],
    pub rust: BTreeMap<String, RustRuleset>,
    /// The ruleset to run when nothing names one.
    pub ruleset: String,
    pub policy: Arc<dyn Policy>,
}

fn stem(path: &Path, extension: &str) -> Option<String> {
    (path.extension()?.eq_ignore_ascii_case(extension)).then(|| Some(path.file_stem()?.to_string_lossy().into()))?
}

impl Assets {
    pub fn example_names(&self) -> Vec<String> {
        self.examples.files().filter_map(|file| stem(file.path(), "toml")).collect()
    }

    pub fn example(&self, name: &str) -> Result<&'static str> {
        self.examples.get_file(format!("{name}.toml")).and_then(|file| file.contents_utf8()).ok_or_else(|| {
            Error::new(format!("there is no example `{name}`"))
                .cure(suggestion(name, self.example_names().iter().map(String::as_str)))
        })
    }
}

/// The user's own folders, for their config, their rulesets and the autosave.
pub fn user_folders() -> Option<directories::ProjectDirs> {
    directories::ProjectDirs::from("", "", "cellweave")
}

/// The script that a new ruleset begins as.
pub const FIRST_SCRIPT: &str = include_str!("first.rhai");

/// Writes a script, with its folder, where there is none yet.
pub fn write_script(path: &Path, text: &str) -> Result<()> {
    if path.symlink_metadata().is_ok() {
        return Err(Error::new("it exists already").cure("choose another name").in_file(path.display()));
    }
    let folder = path.parent().unwrap_or(Path::new(""));
    std::fs::create_dir_all(folder).map_err(|error| Error::from(error).in_file(folder.display()))?;
    AtomicFile::write_whole(path, text.as_bytes())
}

/// A ruleset that has been found, but not yet compiled.
#[derive(Clone, PartialEq)]
pub struct Source {
    pub name: String,
    pub code: Code,
}

#[derive(Clone)]
pub enum Code {
    /// With no path if it is built in, or came inside a saved file.
    Script {
        text: Arc<str>,
        path: Option<PathBuf>,
    },
    Rust(RustRuleset),
    /// The name is the rule string.
    RuleString,
}

impl PartialEq for Code {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Script { text, path }, Self::Script { text: other, path: other_path }) => {
                text == other && path == other_path
            }
            (Self::Rust(one), Self::Rust(other)) => Arc::ptr_eq(one, other),
            _ => matches!((self, other), (Self::RuleString, Self::RuleString)),
        }
    }
}

impl Source {
    pub fn from_file(path: &Path) -> Result<Self> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into();
        Ok(Self { name, code: Code::Script { text: open::text(path)?.into(), path: Some(path.into()) } })
    }

    pub fn path(&self) -> Option<&Path> {
        if let Code::Script { path, .. } = &self.code { path.as_deref() } else { None }
    }

    /// What messages call it.
    pub fn label(&self) -> String {
        match &self.code {
            Code::Script { path: Some(path), .. } => path.display().to_string(),
            Code::Script { .. } => format!("{}.rhai", self.name),
            _ => clip(&self.name),
        }
    }

    /// What a config in this folder has to call it.
    pub(crate) fn name_from(&self, folder: &Path) -> String {
        let whole = |path: &Path| std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.into());
        match self.path().map(whole) {
            Some(path) if path.parent() != Some(&whole(folder).join("rulesets")) => {
                path.strip_prefix(whole(folder)).unwrap_or(&path).to_string_lossy().into()
            }
            _ => self.name.clone(),
        }
    }
}

#[derive(Clone)]
pub struct Library {
    pub assets: Arc<Assets>,
    /// Where scripts are looked for, in order, before the built-in ones.
    pub folders: Vec<PathBuf>,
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

    /// What the user wrote: a path from `folder`, a name or a rule string.
    pub fn find(&self, text: &str, folder: &Path) -> Result<Source> {
        let path = folder.join(text);
        if stem(&path, "rhai").is_some() {
            return Source::from_file(&path);
        }
        self.named(text).map_err(|error| match folder.join(format!("{text}.rhai")) {
            near if near.is_file() => error.cure(format!("for the script of that name, write {text}.rhai")),
            _ => error,
        })
    }

    /// A name or a rule string. It is never taken for a path, so it may come from a stranger's file.
    pub fn named(&self, text: &str) -> Result<Source> {
        let names = self.names();
        let plain = |name: &str| name.to_lowercase().replace(['_', '-', ' ', '\''], "");
        let found =
            names.iter().find(|name| *name == text).or_else(|| names.iter().find(|name| plain(name) == plain(text)));
        let Some(name) = found.cloned() else {
            if rule_string::looks_like(text) {
                return Ok(Source { name: text.split_whitespace().collect(), code: Code::RuleString });
            }
            let cure = match suggestion(text, names.iter().map(String::as_str)) {
                nearest if nearest.ends_with('?') => nearest,
                _ => "give -r a name that `cellweave rulesets` lists, a .rhai file, or a rule string such as B36/S23"
                    .into(),
            };
            return Err(Error::new(format!("there is no ruleset `{}`", clip(text))).cure(cure));
        };
        let file = format!("{name}.rhai");
        if let Some(path) = self.folders.iter().map(|folder| folder.join(&file)).find(|path| path.is_file()) {
            return Source::from_file(&path);
        }
        let script =
            || Some(Code::Script { text: self.assets.scripts.get_file(&file)?.contents_utf8()?.into(), path: None });
        let code = self.assets.rust.get(&name).cloned().map(Code::Rust).or_else(script);
        Ok(Source { code: code.ok_or_else(|| Error::new("this is not a file").in_file(file.clone()))?, name })
    }
}
