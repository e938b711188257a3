//! A ruleset that has been found, but not yet compiled.

use cellweave_diagnostic::{Error, clip};
use cellweave_engine::{Params, Ruleset};
use cellweave_formats::rule_file::{self, CarriedRule};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Where the usual packages put Golly's rules.
pub const GOLLYS_FOLDERS: [&str; 3] =
    ["/usr/share/golly/Rules", "/usr/local/share/golly/Rules", "/Applications/Golly/Rules"];

#[derive(Clone, Debug, PartialEq)]
pub struct Source {
    pub name: String,
    pub code: Code,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Code {
    /// Rhai, or one of Golly's rule files.
    Script {
        text: Arc<str>,
        origin: ScriptOrigin,
    },
    Rust(RustRuleset),
    /// The name is the rule string.
    RuleString,
}

#[derive(Clone, Debug, PartialEq)]
pub enum ScriptOrigin {
    BuiltIn,
    File {
        /// As the user gave it.
        path: PathBuf,
        /// From the root and past all links, by which two names of one file are known.
        canonical: PathBuf,
    },
    /// It has no file: it came inside a saved run, or was made up in the window or by Python.
    Saved,
    /// It is an edit of this one, and has not been saved.
    Draft(Arc<Source>),
    /// It came with a pattern or in an archive, and messages call it this.
    Pattern(String),
}

/// What makes a plugin's ruleset from its params.
#[derive(Clone)]
pub struct RustRuleset(pub Arc<dyn Fn(&mut Params) -> Ruleset + Send + Sync>);

impl PartialEq for RustRuleset {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for RustRuleset {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("RustRuleset")
    }
}

/// A file's name without its extension, if that is this one.
pub fn stem(path: &Path, extension: &str) -> Option<String> {
    path.extension().filter(|own| own.eq_ignore_ascii_case(extension))?;
    Some(path.file_stem()?.to_string_lossy().into())
}

impl Source {
    /// Places an error where a script has some text. Escapes may hide all but its beginning.
    pub(crate) fn point_at(&self, quoted: &str, error: Error) -> Error {
        let first_line = quoted.trim_start().lines().next().unwrap_or_default();
        let placed = match &self.code {
            Code::Script { text, .. }
                if let Some(at) = text.find(quoted).or(text.find(first_line))
                    && !quoted.is_empty() =>
            {
                error.at_offset(text, at)
            }
            _ => error,
        };
        placed.in_file(self.label())
    }

    /// `carrier` is what messages call the pattern or the archive that has the rule.
    pub fn of_carried(rule: &CarriedRule, carrier: &str) -> Self {
        let label = rule.entry.as_ref().map_or(carrier.into(), |entry| format!("{} in {carrier}", clip(entry)));
        let code = Code::Script { text: rule.text[..].into(), origin: ScriptOrigin::Pattern(label) };
        Self { name: rule.name.clone(), code }
    }

    /// A script that is in no file.
    pub fn unfiled(name: &str, text: &str) -> Self {
        Self { name: name.into(), code: Code::Script { text: text.into(), origin: ScriptOrigin::Saved } }
    }

    pub fn of_rule_string(text: &str) -> Self {
        Self { name: text.split_whitespace().collect(), code: Code::RuleString }
    }

    /// What it is an unsaved edit of, or else itself.
    pub fn base(&self) -> &Self {
        if let Some(ScriptOrigin::Draft(base)) = self.origin() { base } else { self }
    }

    /// Whether it is, or is an edit of, a script that is in no file.
    pub fn is_unfiled(&self) -> bool {
        self.base().origin() == Some(&ScriptOrigin::Saved)
    }

    /// The same script with another text.
    pub fn edited(&self, text: &str) -> Self {
        let base = self.base().clone();
        if base.text() == Some(text) {
            return base;
        }
        Self {
            name: self.name.clone(),
            code: Code::Script { text: text.into(), origin: ScriptOrigin::Draft(base.into()) },
        }
    }

    pub fn text(&self) -> Option<&str> {
        if let Code::Script { text, .. } = &self.code { Some(text) } else { None }
    }

    pub fn mentions_cell_size(&self) -> bool {
        self.text().is_some_and(|text| text.contains("cell_width") || text.contains("cell_height"))
    }

    /// Its text, if it is one of Golly's rule files.
    pub fn rule_file(&self) -> Option<&str> {
        let text = self.text()?;
        let is_called_one = self.base().path().is_some_and(|path| stem(path, "rule").is_some());
        (is_called_one || rule_file::is_rule_file(text)).then_some(text)
    }

    /// Whether it is a rule file that was installed with Golly.
    pub fn is_gollys_own(&self) -> bool {
        self.path().is_some_and(|path| GOLLYS_FOLDERS.iter().any(|folder| path.starts_with(folder)))
    }

    /// That of a file which would hold its text.
    pub fn extension(&self) -> &'static str {
        if self.rule_file().is_some() { "rule" } else { "rhai" }
    }

    /// What a saved run holds of its text.
    pub fn text_to_save(&self) -> Option<String> {
        self.rule_file().map(rule_file::without_icons).or(self.text().map(String::from))
    }

    pub fn origin(&self) -> Option<&ScriptOrigin> {
        if let Code::Script { origin, .. } = &self.code { Some(origin) } else { None }
    }

    pub fn path(&self) -> Option<&Path> {
        if let ScriptOrigin::File { path, .. } = self.origin()? { Some(path) } else { None }
    }

    /// Whether the two are one ruleset, if perhaps before and after an edit. Scripts of one name in two folders are not.
    pub fn is_same_ruleset(&self, other: &Self) -> bool {
        match (self.base().origin(), other.base().origin()) {
            (
                Some(ScriptOrigin::File { path, canonical }),
                Some(ScriptOrigin::File { path: other, canonical: its_own }),
            ) => path == other || canonical == its_own,
            _ => self.name == other.name,
        }
    }

    /// What messages call it.
    pub fn label(&self) -> String {
        match self.base().origin() {
            Some(ScriptOrigin::File { path, .. }) => path.display().to_string(),
            Some(ScriptOrigin::Pattern(label)) => label.clone(),
            Some(_) => format!("{}.{}", self.name, self.extension()),
            None => clip(&self.name),
        }
    }

    /// What to give the library to read it afresh. One that is in no file of its own cannot be.
    pub fn reference(&self) -> Option<String> {
        match self.origin() {
            Some(ScriptOrigin::Saved | ScriptOrigin::Pattern(_) | ScriptOrigin::Draft(_)) => None,
            Some(ScriptOrigin::File { path, .. }) => Some(path.to_string_lossy().into()),
            Some(ScriptOrigin::BuiltIn) | None => Some(self.name.clone()),
        }
    }
}

/// A name as people may also spell it.
pub fn plain_name(name: &str) -> String {
    name.to_lowercase().replace(['_', '-', ' ', '\''], "")
}
