//! What is built into the program.

use crate::source::{RustRuleset, stem};
use cellweave_diagnostic::{Cure, Error, Result};
use cellweave_organisms::NamedPolicy;
use include_dir::Dir;
use std::collections::BTreeMap;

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
    pub policy: NamedPolicy,
}

/// No files at all, and Life by its rule string.
impl Default for Assets {
    fn default() -> Self {
        static NOTHING: Dir = Dir::new("", &[]);
        Self {
            scripts: &NOTHING,
            examples: &NOTHING,
            config: "",
            earth: &[],
            rust: BTreeMap::new(),
            ruleset: "B3/S23".into(),
            policy: NamedPolicy::default(),
        }
    }
}

impl Assets {
    pub fn script(&self, name: &str) -> Option<&'static str> {
        self.scripts.get_file(format!("{name}.rhai"))?.contents_utf8()
    }

    pub fn example(&self, name: &str) -> Result<&'static str> {
        self.examples.get_file(format!("{name}.toml")).and_then(|file| file.contents_utf8()).ok_or_else(|| {
            let names: Vec<String> = self.examples.files().filter_map(|file| stem(file.path(), "toml")).collect();
            Error::new(format!("there is no example `{name}`"))
                .cure(Cure::for_name(name, names.iter().map(String::as_str)))
        })
    }
}
