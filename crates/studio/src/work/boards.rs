//! Which of the editor's boards is which item of My work, and what of them is still to be kept.

use crate::context::Context;
use crate::work::change::Content;
use crate::work::writer::Writer;
use cellweave_editor::{Editor, Stage, Versions};
use cellweave_protocol::WorkId;
use std::collections::HashMap;
use std::time::Duration;

/// A board that only runs is written so often.
const WHILE_RUNNING: Duration = Duration::from_secs(60);
/// One that is stepped by hand, or has been paused, is safe as soon as an edit is.
const WHILE_PAUSED: Duration = super::AFTER_EDIT;

#[derive(Default)]
pub struct Boards {
    /// By the editor's numbers.
    known: HashMap<u64, Board>,
    last_kept: Duration,
}

#[derive(Default)]
struct Board {
    /// With none, a change of it is a new item.
    item: Option<WorkId>,
    /// The editor's versions when it was last kept, opened or deleted.
    kept: Option<Versions>,
}

impl Boards {
    fn present(&self, editor: &Editor) -> Option<&Board> {
        self.known.get(&editor.board_number())
    }

    pub fn open_item(&self, editor: &Editor) -> Option<&WorkId> {
        self.present(editor)?.item.as_ref()
    }

    fn kept(&self, editor: &Editor) -> Option<Versions> {
        self.present(editor)?.kept
    }

    pub fn have_edits(&self, editor: &Editor) -> bool {
        let is_new = self.kept(editor).is_none_or(|kept| kept.edits != editor.versions().edits);
        editor.has_unkept() || (editor.is_edited() && is_new)
    }

    /// When the present board is to be kept again, if it has changed at all.
    pub fn due(&self, editor: &Editor) -> Option<Duration> {
        let interval = if editor.is_playing() { WHILE_RUNNING } else { WHILE_PAUSED };
        (editor.is_edited() && self.kept(editor) != Some(editor.versions())).then_some(self.last_kept + interval)
    }

    /// Has the present board kept as if it had been edited, unless it is in a file, or has been in My work.
    pub fn claim(&self, editor: &mut Editor) {
        if editor.scene().provenance.file.is_none() && self.present(editor).is_none() {
            editor.set_edited(true);
        }
    }

    /// Says that the present board has just come from My work.
    pub fn opened(&mut self, item: Option<WorkId>, context: &Context) {
        self.known.insert(context.editor.board_number(), Board { item, kept: Some(context.editor.versions()) });
        self.last_kept = context.host.now();
    }

    /// Nothing more is written to this item.
    pub fn release(&mut self, id: &WorkId) {
        self.known.values_mut().for_each(|board| _ = board.item.take_if(|item| item == id));
    }

    pub fn keep(&mut self, writer: &mut Writer, context: &mut Context) {
        let mut stages = context.editor.take_unkept();
        // A board that has only been looked at keeps its time.
        let kept_version = |stage: &Stage| Some(self.known.get(&stage.board)?.kept?.scene);
        stages.retain(|stage| stage.version.is_none() || stage.version != kept_version(stage));
        let editor = &context.editor;
        if self.due(editor).is_some() {
            let board = editor.board_number();
            stages.push(Stage { board, drawing: None, scene: editor.scene().clone().into(), version: None });
            self.known.entry(board).or_default().kept = Some(editor.versions());
            self.last_kept = context.host.now();
        }
        for Stage { board, drawing, scene, .. } in stages {
            let id = self.known.entry(board).or_default().item.get_or_insert_with(|| context.new_id()).clone();
            let content = match drawing {
                Some(number) => Content::Drawn(context.id_for(number), scene),
                None => Content::Stood(scene),
            };
            writer.add(id, content, context);
        }
    }
}
