//! What the studio gives the interface.

use crate::notice::Question;
use crate::pages::{Catalogue, FindsView, ScriptView, VariantView, WorkView};
use crate::request::{Destination, StudioCommand};
use crate::status::Status;
use cellweave_picture::Pixel;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Serialize, Deserialize)]
pub struct Frame {
    /// The canvas, of the size that `status.view` gives.
    #[serde(skip)]
    pub pixels: Vec<Pixel>,
    pub status: Status,
    /// How many edits it shows the result of.
    pub edits: u64,
    /// How many frames the clip that is being recorded has.
    pub recorded: Option<u64>,
    #[serde(with = "crate::wire")]
    pub catalogue: Arc<Catalogue>,
    pub script: ScriptView,
    /// The present rule and then its variants, while their grid is open.
    pub variants: Vec<VariantView>,
    pub is_mutating: bool,
    pub is_inventing: bool,
    pub finds: FindsView,
    pub work: WorkView,
    pub question: Option<Question>,
}

/// What only a front end can do.
#[derive(Clone, Serialize, Deserialize)]
pub enum Prompt {
    /// The answer to each Copy or Cut: what to put on the clipboard, if anything.
    Copied(Option<String>),
    /// Text for the clipboard that no Copy has asked for.
    Offered(String),
    /// Ask for a file, and propose this path.
    ChooseFile(FileChoice, PathBuf),
    /// Write the page under this name, to open with this fragment of a link.
    SavePage {
        name: String,
        fragment: String,
    },
    Quit,
}

/// What a file is chosen for.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum FileChoice {
    Open,
    Save,
    Export,
}

impl FileChoice {
    pub fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a pattern, a saved run, a script, a config or a map",
            Self::Save => "Save the run as .weave, .rle or .mc",
            Self::Export => "Export as .png, .gif, .csv, .txt, .cells, .npy, .tif, .asc, .rle or .rule",
        }
    }

    /// What to ask for once a file has been chosen. A system's dialog has already asked about replacing it.
    pub fn request(self, path: PathBuf, may_replace: bool) -> StudioCommand {
        match self {
            Self::Open => StudioCommand::OpenPath(path),
            Self::Save | Self::Export => StudioCommand::SaveTo(Destination { path, may_replace, may_omit: false }),
        }
    }
}
