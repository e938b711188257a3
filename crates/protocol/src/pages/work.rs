//! What the page My work shows.

use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::time::Duration;

#[derive(Clone, Serialize, Deserialize)]
pub struct WorkView {
    /// The newest first.
    #[serde(with = "crate::wire")]
    pub items: Arc<[WorkItem]>,
    /// Without one, nothing is kept.
    pub folder: Option<String>,
    pub budget: Budget,
    /// How many of the oldest have gone for the budget since the window opened.
    pub dropped: usize,
    /// Since 1970.
    pub now: Duration,
}

/// Past either, the oldest work goes that has not been given a name.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Budget {
    pub items: usize,
    pub bytes: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct WorkId(pub String);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WorkItem {
    pub id: WorkId,
    pub kind: WorkKind,
    /// What the user has named it.
    pub name: Option<String>,
    /// The title of its ruleset.
    pub ruleset: String,
    /// When it last changed, since 1970.
    pub time: Duration,
    pub bytes: u64,
    /// A PNG.
    pub thumbnail: Option<Arc<[u8]>>,
    /// Of a board, the newest first.
    pub drawings: Vec<DrawingView>,
    /// Of a draft, the first line that is its own.
    pub excerpt: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum WorkKind {
    Board,
    Draft,
    Finds,
}

/// A board as it was when the user left off drawing on it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DrawingView {
    pub name: String,
    pub generation: u64,
}
