//! A draft as My work keeps it.

use super::draft::Draft;
use cellweave_scene::{Code, ScriptOrigin, Source};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone)]
pub struct DraftRecord {
    pub text: Arc<str>,
    pub origin: DraftOrigin,
}

/// What a draft is an edit of. Files of every released version must go on opening.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct DraftOrigin {
    pub name: String,
    pub home: Option<Home>,
    /// The text that it began as, and the last that ran.
    pub base: Arc<str>,
    pub good: Arc<str>,
}

/// Where a script can be found again.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Home {
    BuiltIn(String),
    File(PathBuf),
}

impl Home {
    pub fn of(source: &Source) -> Option<Self> {
        match source.origin()? {
            ScriptOrigin::BuiltIn => Some(Self::BuiltIn(source.name.clone())),
            // JSON has no place for a path that is not text.
            ScriptOrigin::File { canonical, .. } => canonical.to_str().map(|path| Self::File(path.into())),
            _ => None,
        }
    }
}

impl DraftRecord {
    pub fn of(draft: &Draft) -> Self {
        let text_of = |source: &Source| source.text().unwrap_or_default().into();
        let origin = DraftOrigin {
            name: draft.base.name.clone(),
            home: Home::of(&draft.base),
            base: text_of(&draft.base),
            good: text_of(&draft.good),
        };
        Self { text: draft.text.clone(), origin }
    }

    pub fn base(&self) -> Source {
        let DraftOrigin { name, home, base, .. } = self.origin.clone();
        let origin = match home {
            Some(Home::BuiltIn(_)) => ScriptOrigin::BuiltIn,
            Some(Home::File(path)) => ScriptOrigin::File { canonical: path.clone(), path },
            None => ScriptOrigin::Saved,
        };
        Source { name, code: Code::Script { text: base, origin } }
    }
}
