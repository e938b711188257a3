//! Gets a piece of work back into the window.

use crate::context::Context;
use crate::host::Lane;
use crate::task::Task;
use crate::work::reading::{ItemReader, Opened};
use crate::work::writer::Writer;
use cellweave_diagnostic::Note;
use cellweave_protocol::{WorkId, WorkItem, WorkKind};
use std::collections::HashSet;

#[derive(Default)]
pub struct Retrieval {
    /// What is to be opened once the store is up to date, and then the job that reads it.
    pub wanted: Option<Wanted>,
    reading: Option<Task<(WorkId, Opened, Vec<Note>)>>,
    /// The boards that have been opened, which Restore passes over.
    visited: HashSet<WorkId>,
}

pub enum Wanted {
    EarlierBoard,
    /// With the name of a drawing of it.
    Item(WorkId, Option<String>),
}

impl Retrieval {
    /// Something else has been chosen since.
    pub fn give_up(&mut self) {
        self.wanted = None;
        self.reading = None;
    }

    /// The newest that has not been visited. After the oldest it begins again.
    fn earlier_board(&mut self, items: &[WorkItem], open: Option<&WorkId>) -> Option<WorkId> {
        let mut boards = items.iter().filter(|item| item.kind == WorkKind::Board && Some(&item.id) != open);
        if boards.clone().all(|item| self.visited.contains(&item.id)) {
            self.visited.clear();
        }
        boards.find(|item| !self.visited.contains(&item.id)).map(|item| item.id.clone())
    }

    /// `open` is the item of the present board.
    pub fn read_what_is_wanted(&mut self, writer: &Writer, open: Option<&WorkId>, context: &mut Context) {
        let (id, drawing) = match self.wanted.take() {
            Some(Wanted::Item(id, drawing)) => (id, drawing),
            Some(Wanted::EarlierBoard) if let Some(id) = self.earlier_board(&writer.items, open) => (id, None),
            Some(Wanted::EarlierBoard) => return context.editor.notices.tell("There is no earlier board in My work"),
            None => return,
        };
        self.visited.insert(id.clone());
        let store = writer.store.clone();
        let recipe = context.recipe.clone();
        self.reading = Some(context.start(Lane::Foreground, move |progress| {
            let mut notes = Vec::new();
            let reader =
                ItemReader { store: &store, workspace: &recipe.workspace, id: &id, progress, notes: &mut notes };
            let opened = reader.read(drawing.as_deref())?;
            Ok((id, opened, notes))
        }));
    }

    /// If it could not be read, the user is told why.
    pub fn take_what_is_read(&mut self, context: &mut Context) -> Option<(WorkId, Opened, Vec<Note>)> {
        context.finished(&mut self.reading)?.map_err(|error| context.editor.notices.refuse(error)).ok()
    }
}
