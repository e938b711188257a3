//! My work as files, which all of a user's windows share. This is for jobs.
//!
//! Each item is a folder, and `docs/files.md` describes what is in one. Items of every released version must go on
//! opening. The card only describes, so an item whose card is lost or damaged still opens.

use crate::script::{DraftOrigin, Home};
use cellweave_diagnostic::{Error, Result, clip};
use cellweave_protocol::{DrawingView, WorkId, WorkItem, WorkKind};
use cellweave_storage::{Metadata, Storage};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const STOOD: &str = "stood.weave";
pub const SCRIPT: &str = "script.rhai";
pub const FINDS: &str = "finds.json";
pub const THUMBNAIL: &str = "thumbnail.png";
const CARD: &str = "card.json";
const VERSION: u32 = 1;

#[derive(Clone)]
pub struct Store {
    pub storage: Storage,
    /// It holds the folder of items.
    pub data_folder: PathBuf,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Card {
    version: u32,
    pub name: Option<String>,
    pub ruleset: String,
    /// Since 1970.
    pub milliseconds: u64,
    /// The layer that was shown, or the cells.
    pub show: Option<String>,
    pub draft: Option<DraftOrigin>,
}

#[derive(Clone)]
pub struct Listed {
    pub item: WorkItem,
    /// For a draft, the script that it is an edit of.
    pub home: Option<Home>,
}

/// `id` sorts after those of the board's earlier drawings.
pub fn drawing_name(id: &WorkId, generation: u64) -> String {
    format!("drawn-{}-at-{generation}.weave", id.0)
}

fn drawing_view(name: &str) -> Option<DrawingView> {
    let (_, generation) = name.strip_prefix("drawn-")?.strip_suffix(".weave")?.rsplit_once("-at-")?;
    Some(DrawingView { name: name.into(), generation: generation.parse().ok()? })
}

fn first_new_line(text: &str, base: &str) -> Option<String> {
    let old: HashSet<&str> = base.lines().map(str::trim).collect();
    text.lines().map(str::trim).find(|line| !line.is_empty() && !old.contains(line)).map(clip)
}

fn name_of(path: &Path) -> Option<String> {
    Some(path.file_name()?.to_str()?.into())
}

impl Store {
    pub fn folder(&self) -> PathBuf {
        self.data_folder.join("work")
    }

    pub fn path(&self, id: &WorkId, name: &str) -> PathBuf {
        self.folder().join(&id.0).join(name)
    }

    pub fn make_folder(&self, id: &WorkId) -> Result<()> {
        self.storage.create_folder(&self.path(id, ""))
    }

    pub fn list(&self) -> Vec<Listed> {
        let ids = self.storage.list(&self.folder()).into_iter().filter_map(|path| name_of(&path));
        ids.filter_map(|id| self.describe(&WorkId(id))).collect()
    }

    pub fn names_in(&self, id: &WorkId) -> Vec<String> {
        self.storage.list(&self.path(id, "")).iter().filter_map(|path| name_of(path)).collect()
    }

    /// The newest first.
    pub fn drawings(&self, id: &WorkId) -> Vec<DrawingView> {
        let mut drawings: Vec<DrawingView> = self.names_in(id).iter().filter_map(|name| drawing_view(name)).collect();
        drawings.sort_by_key(|drawing| Reverse(drawing.name.clone()));
        drawings
    }

    /// Unless it holds no work.
    pub fn describe(&self, id: &WorkId) -> Option<Listed> {
        let names = self.names_in(id);
        let has = |name: &str| names.iter().any(|own| own == name);
        let drawings = self.drawings(id);
        let kinds = [
            (has(SCRIPT), WorkKind::Draft),
            (has(FINDS), WorkKind::Finds),
            (has(STOOD) || !drawings.is_empty(), WorkKind::Board),
        ];
        let (_, kind) = kinds.into_iter().find(|&(is_it, _)| is_it)?;
        let files: Vec<Metadata> =
            names.iter().filter_map(|name| self.storage.metadata(&self.path(id, name))).collect();
        let Card { name, ruleset, milliseconds, draft, .. } = self.card(id);
        let base = draft.as_ref().map_or("", |origin| &origin.base);
        let excerpt = self.script(id).ok().and_then(|text| first_new_line(&text, base));
        let last_written = files.iter().map(|file| file.modified).max().unwrap_or_default();
        let item = WorkItem {
            id: id.clone(),
            kind,
            name,
            ruleset,
            time: if milliseconds == 0 { last_written } else { Duration::from_millis(milliseconds) },
            bytes: files.iter().map(|file| file.bytes).sum(),
            thumbnail: self.storage.stored_bytes(&self.path(id, THUMBNAIL)).ok().map(Into::into),
            drawings,
            excerpt,
        };
        Some(Listed { item, home: draft.and_then(|origin| origin.home) })
    }

    pub fn card(&self, id: &WorkId) -> Card {
        let text = self.storage.text(&self.path(id, CARD)).unwrap_or_default();
        serde_json::from_str(&text).unwrap_or_default()
    }

    pub fn change_card(&self, id: &WorkId, change: impl FnOnce(&mut Card)) -> Result<()> {
        let mut card = Card { version: VERSION, ..self.card(id) };
        change(&mut card);
        self.write_json(id, CARD, &card)
    }

    pub fn write_json(&self, id: &WorkId, name: &str, value: &impl Serialize) -> Result<()> {
        self.storage.write(&self.path(id, name), &serde_json::to_vec(value).map_err(Error::internal)?)
    }

    /// With its no-break spaces, which are mended only in a file that the user has named.
    pub fn script(&self, id: &WorkId) -> Result<String> {
        let path = self.path(id, SCRIPT);
        let bytes = self.storage.stored_bytes(&path).map_err(|error| error.in_file(path.display()))?;
        Ok(String::from_utf8_lossy(&bytes).into())
    }

    pub fn delete(&self, id: &WorkId) -> Result<()> {
        let folder = self.path(id, "");
        let remove = |path: &PathBuf| {
            self.storage.remove(path).map_err(|error| error.during("cannot be deleted").in_file(path.display()))
        };
        self.storage.list(&folder).iter().chain([&folder]).filter(|path| self.storage.exists(path)).try_for_each(remove)
    }
}
