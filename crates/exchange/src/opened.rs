//! A pattern file that has been read, with what cellweave saved in it beside the cells.

use crate::saved::Saved;
use crate::sidecars;
use crate::weave::{self, Front, SavedLayers};
use cellweave_diagnostic::{Note, Result};
use cellweave_formats::raster::{Crop, Raster, Sidecars};
use cellweave_formats::{Content, PatternFile, suffix};
use cellweave_scene::PlacedMap;
use cellweave_storage::{Storage, file_label};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct OpenedFile {
    /// What messages call it.
    pub label: String,
    /// Unless it came from standard input or the clipboard.
    pub path: Option<PathBuf>,
    pub pattern: PatternFile,
    pub map: Option<Arc<PlacedMap>>,
    pub layers: Option<SavedLayers>,
    pub saved: Option<Saved>,
}

impl OpenedFile {
    pub fn read(storage: &Storage, path: &Path, notes: &mut Vec<Note>) -> Result<Self> {
        let file =
            Self::parse_beside(file_label(path), storage.bytes(path)?, &sidecars::beside(storage, path)?, notes)?;
        Ok(Self { path: (path != "-").then(|| path.into()), ..file })
    }

    /// For states that are in memory already.
    pub fn of_raster(label: String, raster: Raster) -> Self {
        Self { label, path: None, pattern: PatternFile::of_raster(raster), map: None, layers: None, saved: None }
    }

    /// The bytes must have been unzipped.
    pub fn parse(label: String, bytes: Vec<u8>, notes: &mut Vec<Note>) -> Result<Self> {
        Self::parse_beside(label, bytes, &Sidecars::default(), notes)
    }

    fn parse_beside(label: String, mut bytes: Vec<u8>, sidecars: &Sidecars, notes: &mut Vec<Note>) -> Result<Self> {
        let Front { map, layers } = weave::take_front(&mut bytes).map_err(|error| error.in_file(&label))?;
        let mut pattern = cellweave_formats::read(bytes, sidecars).map_err(|error| error.in_file(&label))?;
        notes.extend(pattern.notes.drain(..).map(|note| note.in_file(&label)));
        let mut saved = Saved::take(&mut pattern.comments).map_err(|error| error.in_file(&label))?;
        if saved.as_ref().is_some_and(|saved| pattern.rule.as_ref() != Some(&saved.header)) {
            saved = None;
            notes.push(Note::new(format!(
                "the rule in {label} has been changed since it was saved, so the settings saved with it are not used"
            )));
        }
        Ok(Self { label, path: None, pattern, map: map.map(Arc::new), layers, saved })
    }

    pub fn raster(&self) -> Option<&Raster> {
        if let Content::Raster(raster) = &self.pattern.content { Some(raster) } else { None }
    }

    /// The part of it within a crop, if it is a raster that lies somewhere.
    pub fn cropped(&self, crop: Crop) -> Result<Option<Self>> {
        let Some(raster) = self.raster().filter(|raster| raster.place.if_placed(raster.size).is_some()) else {
            return Ok(None);
        };
        let part = raster.clone().cropped(Some(crop)).map_err(|error| error.in_file(&self.label))?;
        Ok(Some(Self { path: self.path.clone(), ..Self::of_raster(self.label.clone(), part) }))
    }

    /// The rule that its header names, without a suffix.
    pub fn rule_name(&self) -> Option<&str> {
        self.pattern.rule.as_deref().map(suffix::strip).filter(|name| !name.is_empty())
    }
}
