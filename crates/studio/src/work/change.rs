//! One change of the store. It is made in a job.

use super::store::{FINDS, SCRIPT, STOOD, THUMBNAIL, drawing_name};
use super::thumbnail::thumbnail;
use crate::finds::FindsRecord;
use crate::finds::lay_out;
use crate::script::DraftRecord;
use crate::work::store::Store;
use cellweave_diagnostic::Result;
use cellweave_engine::CELLS;
use cellweave_exchange::Output;
use cellweave_protocol::WorkId;
use cellweave_scene::Scene;
use std::sync::Arc;
use std::time::Duration;

#[derive(Clone)]
pub struct StoreChange {
    pub id: WorkId,
    pub content: Content,
    pub date: Duration,
}

#[derive(Clone)]
pub enum Content {
    /// The latest state of the drawing with this id.
    Drawn(WorkId, Arc<Scene>),
    Stood(Arc<Scene>),
    /// With the title of its ruleset and a thumbnail, if those are known.
    Draft(DraftRecord, Option<(String, Vec<u8>)>),
    /// The draft is in its file, or is no edit any more.
    NoDraft,
    /// With an empty plane under their rule.
    Finds(FindsRecord, Arc<Scene>),
    Name(String),
    Nothing,
}

impl StoreChange {
    /// Whether it makes an earlier change needless.
    pub fn replaces(&self, earlier: &Self) -> bool {
        use Content::{Draft, Drawn, Finds, NoDraft, Nothing, Stood};
        self.id == earlier.id
            && match (&self.content, &earlier.content) {
                (Drawn(drawing, _), Drawn(other, _)) => drawing == other,
                (Draft(..) | NoDraft, Draft(..) | NoDraft) | (Stood(_), Stood(_)) | (Finds(..), Finds(..)) => true,
                (content, _) => matches!(content, Nothing),
            }
    }

    /// `known_text` is what this window last saw in the item, if that is a draft.
    pub fn make(&self, store: &Store, known_text: Option<&str>) -> Result<()> {
        let id = &self.id;
        let has_anothers_text = || store.script(id).is_ok_and(|text| Some(&*text) != known_text);
        match &self.content {
            // A board that has died out or been wiped must not take the place of what it was.
            Content::Drawn(_, scene) | Content::Stood(scene) if scene.is_empty() => Ok(()),
            Content::Drawn(drawing, scene) => self.write_drawing(store, drawing, scene),
            Content::Stood(scene) => self.write_scene(store, STOOD, scene, store.drawings(id).is_empty()),
            Content::Draft(record, look) => {
                if has_anothers_text() {
                    self.set_aside(store)?;
                }
                self.write_draft(store, record, look.as_ref())
            }
            Content::NoDraft if has_anothers_text() => Ok(()),
            Content::NoDraft | Content::Nothing => store.delete(id),
            Content::Finds(record, plane) => {
                let mut gallery = Scene::clone(plane);
                lay_out(&record.shelf, &mut gallery);
                self.write_scene(store, STOOD, &gallery, true)?;
                store.write_json(id, FINDS, record)
            }
            Content::Name(name) => {
                store.change_card(id, |card| card.name = Some(name.clone()).filter(|name| !name.is_empty()))
            }
        }
    }

    fn milliseconds(&self) -> u64 {
        self.date.as_millis() as u64
    }

    fn write_scene(&self, store: &Store, name: &str, scene: &Scene, is_its_picture: bool) -> Result<()> {
        let id = &self.id;
        store.make_folder(id)?;
        Output::create(&store.storage, &store.path(id, name))?.write(scene, None, &mut Vec::new())?;
        if is_its_picture {
            store.storage.write(&store.path(id, THUMBNAIL), &thumbnail(scene)?)?;
        }
        store.change_card(id, |card| {
            card.ruleset = scene.ruleset.title();
            card.show = Some(scene.shown_layer().map_or(CELLS, |info| &info.name).into());
            card.milliseconds = self.milliseconds();
        })
    }

    fn write_drawing(&self, store: &Store, drawing: &WorkId, scene: &Scene) -> Result<()> {
        let name = drawing_name(drawing, scene.world.generation());
        self.write_scene(store, &name, scene, true)?;
        // The same drawing at an earlier generation is out of date now, and so is the board as it stood before.
        let is_outdated = |other: &String| other == STOOD || (other.contains(&drawing.0) && *other != name);
        let outdated = store.names_in(&self.id).into_iter().filter(is_outdated);
        outdated.map(|name| store.path(&self.id, &name)).try_for_each(|path| store.storage.remove(&path))
    }

    fn write_draft(&self, store: &Store, record: &DraftRecord, look: Option<&(String, Vec<u8>)>) -> Result<()> {
        let id = &self.id;
        store.make_folder(id)?;
        store.storage.write(&store.path(id, SCRIPT), record.text.as_bytes())?;
        if let Some((_, thumbnail)) = look {
            store.storage.write(&store.path(id, THUMBNAIL), thumbnail)?;
        }
        store.change_card(id, |card| {
            if look.is_some() || card.ruleset.is_empty() {
                card.ruleset = look.map_or(&record.origin.name, |(title, _)| title).clone();
            }
            card.milliseconds = self.milliseconds();
            card.draft = Some(record.origin.clone());
        })
    }

    /// Copies the item, which another window has written, to one of its own.
    fn set_aside(&self, store: &Store) -> Result<()> {
        let copy = WorkId(format!("{}-{}", self.id.0, self.milliseconds()));
        store.make_folder(&copy)?;
        for name in store.names_in(&self.id) {
            store
                .storage
                .write(&store.path(&copy, &name), &store.storage.stored_bytes(&store.path(&self.id, &name))?)?;
        }
        Ok(())
    }
}
