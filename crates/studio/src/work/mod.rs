//! My work: the boards, drafts and finds that are kept unasked, and getting them back.

mod change;
mod migration;
mod reading;
mod store;
mod thumbnail;
mod writer;

use crate::context::Context;
use crate::finds::Finds;
use crate::host::Lane;
use crate::script::{Drafts, Home};
use crate::task::Task;
use crate::work::change::Content;
use crate::work::reading::{ItemReader, Opened};
use crate::work::store::{Listed, Store};
use crate::work::writer::Writer;
use cellweave_diagnostic::Note;
use cellweave_editor::{Editor, Stage, Topic, Versions};
use cellweave_protocol::{Budget, Command, Dialog, ScriptId, Tab, WorkCommand, WorkId, WorkItem, WorkKind, WorkView};
use cellweave_recipe::{ConfigChoice, Flags};
use cellweave_scene::Scene;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::time::Duration;
use thumbnail::thumbnail;

pub const BUDGET: Budget = Budget { items: 500, bytes: 1_000_000_000 };
/// From an edit until it is written, so that it is safe within two seconds.
const AFTER_EDIT: Duration = Duration::from_secs(1);
/// A board that only runs is written so often.
const WHILE_RUNNING: Duration = Duration::from_secs(60);

pub struct Work {
    writer: Writer,
    /// The item of each of the editor's boards, by its number.
    boards: HashMap<u64, WorkId>,
    /// The editor's versions when its board was last kept, and when that was.
    kept: Option<Versions>,
    kept_at: Duration,
    /// The editor's board whose item the user has deleted.
    deleted_board: Option<u64>,
    /// When the edits since then are to be kept.
    due: Option<Duration>,
    /// The board is to be kept then even if it has only run.
    wants_the_present: bool,
    migrating: Option<Task<bool>>,
    /// What is to be opened once the store is up to date, and then the job that reads it.
    wanted: Option<Wanted>,
    opening: Option<Task<(WorkId, Opened, Vec<Note>)>>,
    /// The boards that Restore has been through.
    restored: HashSet<WorkId>,
    /// The script for which a draft has been looked for. With none, the user has not been greeted yet.
    seen_script: Option<ScriptId>,
    is_page_open: bool,
}

enum Wanted {
    Earlier,
    Item(WorkId, Option<String>),
}

impl Work {
    pub fn new(data_folder: PathBuf, context: &Context) -> Self {
        let store = Store { storage: context.library().storage().clone(), data_folder };
        let (old_store, recipe) = (store.clone(), context.recipe.clone());
        let migrating = context
            .start(Lane::Foreground, move |progress| Ok(migration::migrate(&old_store, &recipe.workspace, progress)));
        Self {
            writer: Writer::new(store),
            boards: HashMap::new(),
            kept: None,
            kept_at: context.host.now(),
            deleted_board: None,
            due: None,
            wants_the_present: false,

            migrating: Some(migrating),
            wanted: None,
            opening: None,
            restored: HashSet::new(),
            seen_script: None,
            is_page_open: false,
        }
    }

    pub fn view(&self, now: Duration) -> WorkView {
        let folder = Some(self.writer.store.folder().display().to_string());
        WorkView { items: self.writer.items.clone(), folder, budget: BUDGET, dropped: self.writer.dropped.len(), now }
    }

    fn item(&self, id: &WorkId) -> Option<&WorkItem> {
        self.writer.items.iter().find(|item| item.id == *id)
    }

    pub fn carry_out(&mut self, command: WorkCommand, context: &mut Context) {
        match command {
            WorkCommand::Restore => self.wanted = Some(Wanted::Earlier),
            WorkCommand::Open(id) if self.item(&id).is_some() => self.wanted = Some(Wanted::Item(id, None)),
            WorkCommand::OpenDrawing(id, name) if self.item(&id).is_some() => {
                self.wanted = Some(Wanted::Item(id, Some(name)))
            }
            WorkCommand::Rename(id, name) if self.item(&id).is_some() => {
                self.writer.add(id, Content::Name(name.trim().into()), context)
            }
            WorkCommand::Delete(id) if self.item(&id).is_some() => {
                if self.boards.get(&context.editor.board_number()) == Some(&id) {
                    context.editor.set_edited(false);
                    self.deleted_board = Some(context.editor.board_number());
                }
                self.writer.add(id, Content::Nothing, context);
            }
            _ => context.editor.notices.tell("That is no longer in My work"),
        }
        self.keep_soon();
    }

    /// Something else has been chosen since.
    pub fn give_up_opening(&mut self) {
        self.wanted = None;
        self.opening = None;
    }

    /// Nothing else could bring back a soup, or a rule that was made up. Those that were only passed through have been
    /// let go, since they would crowd out other work.
    pub fn claim_the_last_board(&self, editor: &mut Editor) {
        let Scene { ruleset, provenance, .. } = editor.scene();
        let is_made_up = ruleset.source.is_unfiled() || ruleset.source.is_a_draft();
        let is_deleted = self.deleted_board == Some(editor.board_number());
        if provenance.file.is_none() && (is_made_up || provenance.handmade) && !is_deleted {
            editor.set_edited(true);
        }
    }

    /// Before a step that may take longer than edits should wait.
    pub fn keep_edits_first(&mut self) {
        self.due = self.due.map(|_| Duration::ZERO);
    }

    /// At the next tick, with the board as it stands.
    pub fn keep_soon(&mut self) {
        self.due = Some(Duration::ZERO);
        self.wants_the_present = true;
        self.writer.hurry();
    }

    pub fn wait(&self, context: &Context) -> Option<Duration> {
        let editor = &context.editor;
        let has_run_on = editor.is_edited() && Some(editor.versions()) != self.kept;
        let due =
            self.due.or(has_run_on.then_some(self.kept_at + WHILE_RUNNING)).filter(|_| !editor.holds_lifted_cells());
        due.map(|due| due.saturating_sub(context.host.now())).into_iter().chain(self.writer.wait(context)).min()
    }

    pub fn tend(&mut self, drafts: &mut Drafts, finds: &mut Finds, context: &mut Context) {
        let is_page_open = context.editor.options().shows(Tab::Work);
        let has_migrated = context.finished(&mut self.migrating) == Some(Ok(true));
        if is_page_open && !self.is_page_open {
            self.keep_soon();
        }
        if has_migrated || (is_page_open && !self.is_page_open) {
            self.writer.list_again();
        }
        self.is_page_open = is_page_open;
        self.keep_what_is_due(drafts, finds, context);
        if self.writer.tend(context) {
            self.hold_to_the_budget(drafts, context);
        }
        if self.writer.is_settled() && self.migrating.is_none() {
            self.make_offers(drafts, context);
            self.read_what_is_wanted(context);
        }
    }

    pub fn take_what_is_read(&mut self, drafts: &mut Drafts, finds: &mut Finds, context: &mut Context) {
        match context.finished(&mut self.opening) {
            Some(Ok((id, opened, notes))) => {
                self.open(id, opened, drafts, finds, context);
                context.editor.notices.tell_all(notes);
            }
            Some(Err(error)) => context.editor.notices.refuse(error),
            None => {}
        }
    }

    fn keep_what_is_due(&mut self, drafts: &mut Drafts, finds: &mut Finds, context: &mut Context) {
        let now = context.host.now();
        let editor = &context.editor;

        let has_edits = editor.has_unkept()
            || (editor.is_edited() && self.kept.is_none_or(|kept| kept.edits != editor.versions().edits));
        if has_edits || !drafts.unkept.is_empty() || !finds.unkept.is_empty() {
            self.due.get_or_insert(now + AFTER_EDIT);
        }
        let has_run_long = editor.is_edited()
            && Some(editor.versions()) != self.kept
            && (self.wants_the_present || now >= self.kept_at + WHILE_RUNNING);
        if editor.holds_lifted_cells() || !(has_run_long || self.due.is_some_and(|due| due <= now)) {
            return;
        }
        self.due = None;
        self.wants_the_present = false;
        if has_edits || has_run_long {
            self.keep_boards(context);
        }
        for (id, record) in std::mem::take(&mut drafts.unkept) {
            let scene = Some(context.editor.scene()).filter(|_| id == drafts.current().item);
            let look = || scene.and_then(|scene| Some((scene.ruleset.title(), thumbnail(scene).ok()?)));
            self.writer.add(id, record.map_or(Content::NoDraft, |record| Content::Draft(record, look())), context);
        }
        for (id, (record, plane)) in std::mem::take(&mut finds.unkept) {
            self.writer.add(id, Content::Finds(record, plane), context);
        }
    }

    fn keep_boards(&mut self, context: &mut Context) {
        let editor = &mut context.editor;
        let mut stages = editor.take_unkept();
        if editor.is_edited() {
            stages.push(Stage { board: editor.board_number(), drawing: None, scene: editor.scene().clone().into() });
            self.kept = Some(editor.versions());
            self.kept_at = context.host.now();
        }
        for Stage { board, drawing, scene } in stages {
            let id = self.boards.entry(board).or_insert_with(|| context.new_id()).clone();
            let content = match drawing {
                Some(number) => Content::Drawn(context.id_for(number), scene),
                None => Content::Stood(scene),
            };
            self.writer.add(id, content, context);
        }
    }

    /// What has a name stays, and so do the newest item and those that are open.
    fn hold_to_the_budget(&mut self, drafts: &Drafts, context: &mut Context) {
        let items = self.writer.items.clone();
        let open = [self.boards.get(&context.editor.board_number()), Some(&drafts.current().item)];
        let mut count = items.len();
        let mut bytes: u64 = items.iter().map(|item| item.bytes).sum();
        for oldest in items.iter().skip(1).rev().filter(|item| item.name.is_none() && !open.contains(&Some(&item.id))) {
            if count <= BUDGET.items && bytes <= BUDGET.bytes {
                return;
            }
            count -= 1;
            bytes -= oldest.bytes;
            self.writer.drop_item(oldest.id.clone(), context);
        }
    }

    fn make_offers(&mut self, drafts: &Drafts, Context { editor, recipe, .. }: &mut Context) {
        if self.seen_script == Some(editor.script_id()) {
            return;
        }
        let is_the_first = self.seen_script.is_none();
        self.seen_script = Some(editor.script_id());
        if is_the_first && self.writer.items.iter().any(|item| item.kind == WorkKind::Board) && !editor.is_edited() {
            editor.notices.offer(Topic::Lasting, "Your last board has been kept", "Restore it", WorkCommand::Restore);
        } else if is_the_first {
            greet(editor, &recipe.flags);
        }
        let draft = drafts.current();
        let home = Home::of(&draft.base).filter(|_| !draft.is_edited());
        let is_of_it = |listed: &&Listed| home.is_some() && listed.home == home && listed.item.id != draft.item;
        if let Some(kept) = self.writer.listed.iter().flatten().find(is_of_it) {
            let text = format!("{} has a draft that was never saved", draft.base.label());
            editor.notices.offer(Topic::Ruleset, text, "Open it", WorkCommand::Open(kept.item.id.clone()));
        }
    }

    /// The newest board that is not open, and that Restore has not been through. After the oldest it begins again.
    fn earlier_board(&mut self, editor: &Editor) -> Option<WorkId> {
        let open = self.boards.get(&editor.board_number());
        let mut boards = self.writer.items.iter().filter(|item| item.kind == WorkKind::Board && Some(&item.id) != open);
        if boards.clone().all(|item| self.restored.contains(&item.id)) {
            self.restored.clear();
        }
        let id = boards.find(|item| !self.restored.contains(&item.id))?.id.clone();
        self.restored.insert(id.clone());
        Some(id)
    }

    fn read_what_is_wanted(&mut self, context: &mut Context) {
        let (id, drawing) = match self.wanted.take() {
            Some(Wanted::Item(id, drawing)) => (id, drawing),
            Some(Wanted::Earlier) if let Some(id) = self.earlier_board(&context.editor) => (id, None),
            Some(Wanted::Earlier) => return context.editor.notices.tell("There is no earlier board in My work"),
            None => return,
        };
        let store = self.writer.store.clone();
        let recipe = context.recipe.clone();
        self.opening = Some(context.start(Lane::Foreground, move |progress| {
            let mut notes = Vec::new();
            let reader =
                ItemReader { store: &store, workspace: &recipe.workspace, id: &id, progress, notes: &mut notes };
            let opened = reader.read(drawing.as_deref())?;
            Ok((id, opened, notes))
        }));
    }

    fn open(&mut self, id: WorkId, opened: Opened, drafts: &mut Drafts, finds: &mut Finds, context: &mut Context) {
        let editor = &mut context.editor;
        editor.notices.accept(&WorkCommand::Restore.into());
        match opened {
            Opened::Board(scene, start) => {
                editor.open_work(*scene, start.map(|start| *start));
                self.boards.insert(editor.board_number(), id);
                self.kept = Some(editor.versions());
            }
            Opened::Draft(record, runnable) => {
                self.writer.known_texts.insert(id.clone(), record.text.clone());
                drafts.open(id, &record, runnable, context);
                context.editor.apply(Command::Tab(Tab::Script));
            }
            Opened::Finds(record, gallery) => {
                editor.open(*gallery);
                editor.pause();
                finds.resume(id, &record, editor);
                editor.apply(Command::Tab(Tab::Finds));
            }
        }
    }
}

/// Tells a newcomer what there is to do, unless they have asked for something.
fn greet(editor: &mut Editor, flags: &Flags) {
    let names_a_rule = flags.ruleset.is_some() || matches!(flags.config, ConfigChoice::Example(_));
    if !names_a_rule && !editor.scene().provenance.handmade {
        let key = editor.keymap().hint(&Command::Dialog(Dialog::Help).into());
        let text = format!("Paint on the cells, or try another rule. {key} lists the keys");
        editor.notices.offer(Topic::Passing, text, "Open the Library", Command::Tab(Tab::Library));
    }
}
