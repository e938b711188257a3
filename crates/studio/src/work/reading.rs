//! Reads one item of the store, ready to be opened. This is for jobs.

use super::store::{FINDS, STOOD};
use crate::files::scene_of_file;
use crate::finds::FindsRecord;
use crate::script::{DraftOrigin, DraftRecord};
use crate::work::store::{Listed, Store};
use cellweave_diagnostic::{Error, Note, Result};
use cellweave_engine::{ParamValues, Progress};
use cellweave_exchange::OpenedFile;
use cellweave_protocol::{DrawingView, WorkId, WorkKind};
use cellweave_recipe::{FIRST_SCRIPT, Workspace};
use cellweave_scene::{Scene, Source};

pub enum Opened {
    /// With the drawing that it began as.
    Board(Box<Scene>, Option<Box<Scene>>),
    /// With a text of it that runs.
    Draft(DraftRecord, Source),
    Finds(FindsRecord, Box<Scene>),
}

pub struct ItemReader<'a> {
    pub store: &'a Store,
    pub workspace: &'a Workspace,
    pub id: &'a WorkId,
    pub progress: &'a Progress,
    pub notes: &'a mut Vec<Note>,
}

impl ItemReader<'_> {
    /// A board is read as it last stood, unless a drawing is named.
    pub fn read(mut self, drawing: Option<&str>) -> Result<Opened> {
        let Some(Listed { item, .. }) = self.store.describe(self.id) else {
            return Err(Error::new("that is no longer in My work").cure("another window may have deleted it"));
        };
        match item.kind {
            WorkKind::Board => self.board(&item.drawings, drawing),
            WorkKind::Draft => self.draft(),
            WorkKind::Finds => {
                let path = self.store.path(self.id, FINDS);
                let record = serde_json::from_str(&self.store.storage.text(&path)?).map_err(|error| {
                    Error::new(format!("it is damaged: {error}"))
                        .cure("delete it to open the finds as a board")
                        .in_file(path.display())
                })?;
                Ok(Opened::Finds(record, self.scene(STOOD)?))
            }
        }
    }

    fn scene(&mut self, name: &str) -> Result<Box<Scene>> {
        let mut file = OpenedFile::read(&self.store.storage, &self.store.path(self.id, name), self.notes)?;
        // Its name is not one to save under.
        file.path = None;
        scene_of_file(self.workspace, file, self.progress, self.notes).map(Box::new)
    }

    fn board(&mut self, drawings: &[DrawingView], named: Option<&str>) -> Result<Opened> {
        let has_stood = self.store.storage.exists(&self.store.path(self.id, STOOD));
        let latest = drawings.first().filter(|_| !has_stood).map_or(STOOD, |newest| &newest.name);
        let mut scene = self.scene(named.unwrap_or(latest))?;
        if let Some(Ok(layer)) = self.store.card(self.id).show.map(|name| scene.ruleset.rule.layer_named(&name)) {
            scene.show(layer);
        }
        let first = drawings.iter().min_by_key(|drawing| drawing.generation);
        let start = first.filter(|first| first.generation < scene.world.generation());
        Ok(Opened::Board(scene, start.and_then(|start| self.scene(&start.name).ok())))
    }

    fn draft(&mut self) -> Result<Opened> {
        let unknown = || DraftOrigin { name: "draft".into(), ..DraftOrigin::default() };
        let origin = self.store.card(self.id).draft.unwrap_or_else(unknown);
        let record = DraftRecord { text: self.store.script(self.id)?.into(), origin };
        let base = record.base();
        let texts = [&*record.text, &*record.origin.good, &*record.origin.base];
        let runs =
            |source: &Source| self.workspace.library.load(source.clone(), ParamValues::new(), self.progress).is_ok();
        let runnable = texts.map(|text| base.edited(text)).into_iter().find(runs).unwrap_or(base.edited(FIRST_SCRIPT));
        Ok(Opened::Draft(record, runnable))
    }
}
