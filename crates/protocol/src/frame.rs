//! What the studio gives the interface.

use crate::pages::{Catalogue, FindsView, ScriptView, VariantView};
use crate::status::Status;
use cellweave_picture::Pixel;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Serialize, Deserialize)]
pub struct Frame {
    /// The canvas, of the size that `status.view` gives.
    pub pixels: Vec<Pixel>,
    pub status: Status,
    /// How many edits it shows the result of.
    pub edits: u64,
    /// How many frames the GIF that is being recorded has.
    pub recorded: Option<u64>,
    pub catalogue: Arc<Catalogue>,
    pub script: ScriptView,
    /// The present rule and then its variants, while their grid is open.
    pub variants: Vec<VariantView>,
    pub is_mutating: bool,
    pub is_inventing: bool,
    pub finds: FindsView,
}

/// What only a front end can do.
#[derive(Clone, Serialize, Deserialize)]
pub enum Prompt {
    /// The answer to each Copy or Cut: what to put on the clipboard, if anything.
    Copied(Option<String>),
    /// Text for the clipboard that no Copy has asked for.
    Offered(String),
    /// Ask where to save, and propose this path.
    ChooseSave(PathBuf),
    Quit,
}
