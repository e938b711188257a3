//! My work: the boards, drafts and finds that are kept unasked, and getting them back.

mod arrivals;
mod boards;
mod change;
mod migration;
mod reading;
mod retrieval;
mod store;
mod thumbnail;
mod writer;

use crate::context::Context;
use crate::finds::Finds;
use crate::host::Lane;
use crate::script::Drafts;
use crate::task::Task;
use crate::work::arrivals::Arrivals;
use crate::work::boards::Boards;
use crate::work::change::Content;
use crate::work::reading::Opened;
use crate::work::retrieval::{Retrieval, Wanted};
use crate::work::store::Store;
use crate::work::writer::Writer;
use arrivals::has_a_made_up_rule;
use cellweave_editor::Editor;
use cellweave_protocol::{Budget, Command, Platform, Tab, WorkCommand, WorkId, WorkItem, WorkView};
use std::path::PathBuf;
use std::time::Duration;
use thumbnail::thumbnail;

/// From an edit until it is written, so that it is safe within two seconds.
const AFTER_EDIT: Duration = Duration::from_secs(1);

pub fn budget(platform: Platform) -> Budget {
    match platform {
        Platform::Desktop => Budget { items: 500, bytes: 1_000_000_000 },
        // A page has all of it in memory.
        Platform::Browser => Budget { items: 200, bytes: 40_000_000 },
    }
}

pub struct Work {
    budget: Budget,
    writer: Writer,
    boards: Boards,
    pub retrieval: Retrieval,
    arrivals: Arrivals,
    /// When the latest edits are to be kept.
    due: Option<Duration>,
    /// The board is to be kept then even if it has only run.
    wants_the_present: bool,
    migrating: Option<Task<bool>>,
    is_page_open: bool,
}

impl Work {
    pub fn new(data_folder: PathBuf, context: &Context) -> Self {
        let store = Store { storage: context.library().storage().clone(), data_folder };
        let writer = Writer::new(store.clone());
        let recipe = context.recipe.clone();
        let migrating = context
            .start(Lane::Foreground, move |progress| Ok(migration::migrate(&store, &recipe.workspace, progress)));
        Self {
            budget: budget(context.host.platform()),
            writer,
            boards: Boards::default(),
            retrieval: Retrieval::default(),
            arrivals: Arrivals::default(),
            due: None,
            wants_the_present: false,
            migrating: Some(migrating),
            is_page_open: false,
        }
    }

    pub fn view(&self, now: Duration) -> WorkView {
        let folder = Some(self.writer.store.folder().display().to_string());
        WorkView {
            items: self.writer.items.clone(),
            folder,
            budget: self.budget,
            dropped: self.writer.dropped.len(),
            now,
        }
    }

    fn item(&self, id: &WorkId) -> Option<&WorkItem> {
        self.writer.items.iter().find(|item| item.id == *id)
    }

    pub fn carry_out(&mut self, command: WorkCommand, context: &mut Context) {
        if command.item().is_some_and(|id| self.item(id).is_none()) {
            return context.editor.notices.tell("That is no longer in My work");
        }
        self.boards.keep(&mut self.writer, context);
        self.keep_soon();
        match command {
            WorkCommand::Restore => self.retrieval.wanted = Some(Wanted::EarlierBoard),
            WorkCommand::Open(id) => self.retrieval.wanted = Some(Wanted::Item(id, None)),
            WorkCommand::OpenDrawing(id, name) => self.retrieval.wanted = Some(Wanted::Item(id, Some(name))),
            WorkCommand::Rename(id, name) => {
                if !name.trim().is_empty() {
                    self.boards.release(&id);
                }
                self.writer.add(id, Content::Name(name.trim().into()), context);
            }
            WorkCommand::Delete(id) => {
                if self.boards.open_item(&context.editor) == Some(&id) {
                    context.editor.set_edited(false);
                }
                self.writer.add(id, Content::Nothing, context);
            }
        }
    }

    /// Nothing else could bring back a soup, or a rule that was made up.
    pub fn claim_the_last_board(&self, drafts: &Drafts, editor: &mut Editor) {
        if has_a_made_up_rule(drafts) || editor.scene().provenance.handmade {
            self.boards.claim(editor);
        }
    }

    pub fn is_behind(&self) -> bool {
        self.due.is_some() || !self.writer.is_settled()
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
        let due = self.due.or(self.boards.due(&context.editor)).filter(|_| !context.editor.holds_lifted_cells());
        let waits = due.into_iter().chain(self.arrivals.interest).map(|due| due.saturating_sub(context.host.now()));
        waits.chain(self.writer.wait(context)).min()
    }

    pub fn tend(&mut self, drafts: &mut Drafts, finds: &mut Finds, context: &mut Context) {
        let is_page_open = context.editor.options().shows(Tab::Work);
        if is_page_open && !self.is_page_open {
            self.keep_soon();
            self.writer.list_again();
        }
        self.is_page_open = is_page_open;
        if context.finished(&mut self.migrating) == Some(Ok(true)) {
            self.writer.list_again();
        }
        if self.arrivals.take_interest(drafts, context) {
            self.boards.claim(&mut context.editor);
        }
        self.keep_what_is_due(drafts, finds, context);
        if self.writer.tend(context) {
            self.hold_to_the_budget(drafts, context);
        }
        if self.writer.is_settled() && self.migrating.is_none() {
            self.arrivals.greet(&self.writer.listed, drafts, context);
            self.retrieval.read_what_is_wanted(&self.writer, self.boards.open_item(&context.editor), context);
        }
    }

    fn keep_what_is_due(&mut self, drafts: &mut Drafts, finds: &mut Finds, context: &mut Context) {
        let now = context.host.now();
        let has_edits = self.boards.have_edits(&context.editor);
        if has_edits || !drafts.unkept.is_empty() || !finds.unkept.is_empty() {
            self.due.get_or_insert(now + AFTER_EDIT);
        }
        let is_past = |due: Option<Duration>| due.is_some_and(|due| due <= now);
        let has_run_long = !has_edits && is_past(self.boards.due(&context.editor));
        if context.editor.holds_lifted_cells() || !(has_run_long || is_past(self.due)) {
            return;
        }
        if has_edits || has_run_long || self.wants_the_present {
            self.boards.keep(&mut self.writer, context);
        }
        self.due = None;
        self.wants_the_present = false;
        for (id, record) in std::mem::take(&mut drafts.unkept) {
            let scene = Some(context.editor.scene()).filter(|_| id == drafts.current().item);
            let look = || scene.and_then(|scene| Some((scene.ruleset.title(), thumbnail(scene).ok()?)));
            self.writer.add(id, record.map_or(Content::NoDraft, |record| Content::Draft(record, look())), context);
        }
        for (id, (record, plane)) in std::mem::take(&mut finds.unkept) {
            self.writer.add(id, Content::Finds(record, plane), context);
        }
    }

    /// What has a name stays, and so do the newest item and those that are open.
    fn hold_to_the_budget(&mut self, drafts: &Drafts, context: &Context) {
        let items = self.writer.items.clone();
        let open = [self.boards.open_item(&context.editor), Some(&drafts.current().item)];
        let mut count = items.len();
        let mut bytes: u64 = items.iter().map(|item| item.bytes).sum();
        for oldest in items.iter().skip(1).rev().filter(|item| item.name.is_none() && !open.contains(&Some(&item.id))) {
            if count <= self.budget.items && bytes <= self.budget.bytes {
                return;
            }
            count -= 1;
            bytes -= oldest.bytes;
            self.writer.drop_item(oldest.id.clone(), context);
        }
    }

    pub fn open_what_is_read(&mut self, drafts: &mut Drafts, finds: &mut Finds, context: &mut Context) {
        let Some((id, opened, notes)) = self.retrieval.take_what_is_read(context) else { return };
        context.editor.notices.accept(&WorkCommand::Restore.into());
        match opened {
            Opened::Board(scene, start) => {
                context.editor.open_work(*scene, start.map(|start| *start));
                // What has a name stays as it is.
                let is_named = self.item(&id).is_some_and(|item| item.name.is_some());
                self.boards.opened((!is_named).then_some(id), context);
            }
            Opened::Draft(record, runnable) => {
                self.writer.known_texts.insert(id.clone(), record.text.clone());
                drafts.open(id, &record, runnable, context);
                context.editor.apply(Command::Tab(Tab::Script));
            }
            Opened::Finds(record, gallery) => {
                context.editor.open(*gallery);
                context.editor.pause();
                finds.resume(id, &record, &mut context.editor);
                context.editor.apply(Command::Tab(Tab::Finds));
            }
        }
        context.editor.notices.tell_all(notes);
    }
}
