//! What the Library page lists, and the variants of a rule.

use cellweave_engine::Size;
use cellweave_picture::Pixel;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::sync::Arc;

/// How many variants are shown around the present rule.
pub const VARIANTS: usize = 8;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Catalogue {
    /// In the order of their groups.
    pub rulesets: Vec<LibraryEntry>,
    pub examples: Vec<LibraryEntry>,
    pub patterns: Arc<[PatternList]>,
}

/// Until its ruleset has been read, it has only a name and a group.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct LibraryEntry {
    pub name: String,
    pub group: String,
    pub title: String,
    pub about: String,
    pub picture: Option<Picture>,
}

/// The patterns in one folder.
#[derive(Clone, Serialize, Deserialize)]
pub struct PatternList {
    pub name: String,
    pub files: Vec<PathBuf>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct VariantView {
    pub label: String,
    pub picture: Picture,
}

/// Of `Picture::SIZE`. Copies share their pixels.
#[derive(Clone, Serialize, Deserialize)]
pub struct Picture(#[serde(with = "crate::wire")] pub Arc<[Pixel]>);

impl Picture {
    pub const SIZE: Size = Size::new(192, 120);
}
