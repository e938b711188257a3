//! What is built into the program.

use cellweave_diagnostic::{Cure, Error, Result};
use cellweave_organisms::NamedPolicy;
use cellweave_scene::{RustRuleset, stem};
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

pub struct Example {
    pub name: String,
    pub about: String,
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

    /// Each is described by the comment in its first line.
    pub fn examples(&self) -> Vec<Example> {
        let example = |file: &include_dir::File| {
            let about = file.contents_utf8()?.lines().next()?.trim_start_matches(['#', ' ']);
            Some(Example { name: stem(file.path(), "toml")?, about: about.into() })
        };
        let mut examples: Vec<Example> = self.examples.files().filter_map(example).collect();
        examples.sort_by(|one, other| one.name.cmp(&other.name));
        examples
    }

    pub fn example(&self, name: &str) -> Result<&'static str> {
        self.examples.get_file(format!("{name}.toml")).and_then(|file| file.contents_utf8()).ok_or_else(|| {
            let names: Vec<String> = self.examples.files().filter_map(|file| stem(file.path(), "toml")).collect();
            Error::new(format!("there is no example `{name}`"))
                .cure(Cure::for_name(name, names.iter().map(String::as_str)))
        })
    }
}
