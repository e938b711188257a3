//! Moves the autosaves and the drafts of the first releases into the store. This is for jobs.
//!
//! Those were `autosave-*.weave` and `drafts/NAME-HASH.rhai` in the user's folder of data.

use super::store::{SCRIPT, THUMBNAIL, drawing_name};
use super::thumbnail::thumbnail;
use crate::files::{has_extension, scene_of_file};
use crate::script::DraftOrigin;
use crate::work::store::Store;
use cellweave_diagnostic::Result;
use cellweave_engine::Progress;
use cellweave_exchange::OpenedFile;
use cellweave_protocol::WorkId;
use cellweave_recipe::{Flags, Purpose, RULESET_EXTENSIONS, RulesetChoice, Workspace};
use cellweave_scene::{Scene, Source, stem};
use std::path::Path;

/// Says whether there were any. One that cannot be moved stays where it is, for the next time.
pub fn migrate(store: &Store, workspace: &Workspace, progress: &Progress) -> bool {
    let is_an_autosave = |path: &Path| stem(path, "weave").is_some_and(|stem| stem.starts_with("autosave-"));
    let mut has_moved = false;
    for path in store.storage.list(&store.data_folder).iter().filter(|path| is_an_autosave(path)) {
        has_moved |= move_board(store, path, workspace, progress).is_ok();
    }
    let drafts = store.data_folder.join("drafts");
    for path in store.storage.list(&drafts).iter().filter(|path| has_extension(path, &RULESET_EXTENSIONS)) {
        has_moved |= move_draft(store, path, workspace, progress).is_ok();
    }
    // It goes only if it is empty.
    store.storage.remove(&drafts).ok();
    has_moved
}

/// It may well be as it was drawn, so it is kept as a drawing. One that does not open still gets its place.
fn move_board(store: &Store, path: &Path, workspace: &Workspace, progress: &Progress) -> Result<()> {
    let notes = &mut Vec::new();
    let scene =
        OpenedFile::read(&store.storage, path, notes).and_then(|file| scene_of_file(workspace, file, progress, notes));
    progress.check()?;
    let name = drawing_name(&WorkId("0".into()), scene.as_ref().map_or(0, |scene| scene.world.generation()));
    move_file(store, path, &name, scene.ok().as_ref(), None)
}

fn move_draft(store: &Store, path: &Path, workspace: &Workspace, progress: &Progress) -> Result<()> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let name = stem.rsplit_once('-').map_or(&*stem, |(name, _hash)| name);
    let source = Source::unfiled(name, &store.storage.text(path)?);
    let flags = Flags { ruleset: Some(RulesetChoice::Source(source)), purpose: Purpose::OpenAlone, ..Flags::default() };
    let notes = &mut Vec::new();
    let scene =
        workspace.describe(&flags, notes).and_then(|description| workspace.build(&description, progress, notes));
    progress.check()?;
    let origin = DraftOrigin { name: name.into(), ..DraftOrigin::default() };
    move_file(store, path, SCRIPT, scene.ok().as_ref(), Some(origin))
}

fn move_file(store: &Store, path: &Path, name: &str, scene: Option<&Scene>, draft: Option<DraftOrigin>) -> Result<()> {
    let storage = &store.storage;
    let milliseconds = storage.metadata(path).map_or(0, |metadata| metadata.modified.as_millis() as u64);
    // An old release that is still in use may write the same name again.
    let id = WorkId(format!("{}-{milliseconds}", path.file_stem().unwrap_or_default().display()));
    let bytes = storage.stored_bytes(path)?;
    store.make_folder(&id)?;
    storage.write(&store.path(&id, name), &bytes)?;
    if let Some(scene) = scene {
        storage.write(&store.path(&id, THUMBNAIL), &thumbnail(scene)?)?;
    }
    store.change_card(&id, |card| {
        let name = draft.as_ref().map(|origin| origin.name.clone());
        card.ruleset = scene.map(|scene| scene.ruleset.title()).or(name).unwrap_or_default();
        card.milliseconds = milliseconds;
        card.draft = draft;
    })?;
    storage.remove(path)
}
