//! What lives in the present rule: the pattern that was identified, and the objects that a search has found.

mod export;
mod tally;

pub use export::lay_out;
pub use tally::FindsRecord;

use crate::context::Context;
use crate::finds::export::Shared;
use crate::finds::tally::Tally;
use crate::host::Lane;
use crate::task::Task;
use cellweave_census::Census;
use cellweave_census::{Object, Search, Soups};
use cellweave_diagnostic::Result;
use cellweave_editor::{Editor, Topic};
use cellweave_protocol::{Command, FindsView, IdentityView, Platform, Prompt, Tab, WorkId};
use cellweave_scene::{Counted, Identity, LoadedRuleset, Scene};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;
use tally::object_view;

/// A search that is forgotten ends after so many.
const SOUPS: u64 = 200_000;
/// It also ends once its finds have so many cells, as under a rule where no two soups leave the same.
const MAX_CELLS_FOUND: usize = 1 << 21;
/// The searches of so many rules are at hand, for when the user comes back to one. Older ones are in My work.
const MAX_TALLIES: usize = 8;
/// Soups are run in batches. The first has so many, and each has twice as many until one takes this long.
const FIRST_BATCH: u64 = 8;
const BATCH_TIME: Duration = Duration::from_millis(250);
/// In a browser the world and the brush wait for each.
const BATCH_TIME_IN_A_BROWSER: Duration = Duration::from_millis(30);

pub struct Finds {
    pub view: FindsView,
    /// What My work has yet to take, each with an empty plane under its rule.
    pub unkept: BTreeMap<WorkId, (FindsRecord, Arc<Scene>)>,
    ruleset: Arc<LoadedRuleset>,
    tallies: Vec<Tally>,
    /// It gives a batch's census, and the size of the next.
    searching: Option<Task<(Census, u64)>>,
    identifying: Option<Task<Identity>>,
    sharing: Vec<Task<Shared>>,
}

impl Finds {
    pub fn new(editor: &Editor) -> Self {
        Self {
            view: FindsView::default(),
            unkept: BTreeMap::new(),
            ruleset: editor.scene().ruleset.clone(),
            tallies: Vec::new(),
            searching: None,
            identifying: None,
            sharing: Vec::new(),
        }
    }

    fn tally(&mut self) -> Option<&mut Tally> {
        self.tallies.iter_mut().find(|tally| tally.ruleset.rule == self.ruleset.rule)
    }

    fn add_tally(&mut self, tally: Tally) {
        self.tallies.retain(|other| other.ruleset.rule != tally.ruleset.rule);
        self.tallies.truncate(MAX_TALLIES - 1);
        self.tallies.insert(0, tally);
    }

    /// Takes up finds that have been kept, of the rule that now runs.
    pub fn resume(&mut self, item: WorkId, record: &FindsRecord, editor: &mut Editor) {
        self.follow_the_rule(editor);
        self.searching = None;
        self.add_tally(Tally::resumed(self.ruleset.clone(), item, record));
        self.refresh(editor);
    }

    pub fn stop(&mut self) {
        self.searching = None;
    }

    /// Stops the search, or else goes on with this rule's.
    pub fn toggle_search(&mut self, context: &mut Context) {
        if self.searching.take().is_none() {
            if self.tally().is_none() {
                let seed = context.editor.scene().world.seed();
                self.add_tally(Tally::new(self.ruleset.clone(), context.new_id(), seed));
            }
            self.search(FIRST_BATCH, context);
            context.editor.apply(Command::Tab(Tab::Finds));
        }
        self.refresh(&mut context.editor);
    }

    fn search(&mut self, batch: u64, context: &mut Context) {
        let Some(tally) = self.tally().filter(|tally| tally.soups < SOUPS && !tally.is_hopeless()) else { return };
        if tally.cells() > MAX_CELLS_FOUND {
            let text = format!("The search ends with {} kinds of object, all that it keeps", tally.kinds());
            return context.editor.notices.tell(text);
        }
        let soups = Soups { first: tally.soups, ..Soups::all(SOUPS.min(tally.soups + batch), tally.seed) };
        let ruleset = tally.ruleset.clone();
        let host = context.host.clone();
        let batch_time = if host.platform() == Platform::Browser { BATCH_TIME_IN_A_BROWSER } else { BATCH_TIME };
        self.searching = Some(context.start(Lane::Background, move |progress| {
            let started = host.now();
            let search = Search::new(&ruleset.rule, soups)?;
            search.run_every_soup(progress)?;
            Ok((search.census(), if host.now() - started < batch_time { 2 * batch } else { batch }))
        }));
    }

    pub fn identify(&mut self, context: &Context) {
        let scene = context.editor.scene().clone();
        let selection = context.editor.selection();
        self.view.is_identifying = true;
        self.identifying =
            Some(context.start(Lane::Foreground, move |progress| {
                Identity::of(&scene, selection, &|_| progress.check().is_err())
            }));
    }

    pub fn share(&mut self, object: Object, context: &Context) {
        let scene = context.editor.scene().clone();
        let storage = context.library().storage().clone();
        self.sharing.push(context.write(move || export::share(&storage, &object, &scene)));
    }

    pub fn tend(&mut self, context: &mut Context) {
        self.follow_the_rule(&mut context.editor);
        if let Some(batch) = context.finished(&mut self.searching) {
            if let Err(error) = batch.and_then(|(census, next)| self.take_batch(census, next, context)) {
                context.editor.notices.refuse(error);
            }
            self.refresh(&mut context.editor);
        }
        if let Some(identity) = context.finished(&mut self.identifying) {
            self.view.is_identifying = false;
            match identity {
                Ok(identity) => self.show_identity(identity, &mut context.editor),
                Err(error) => context.editor.notices.refuse(error),
            }
        }
        while let Some(shared) = self.sharing.first().and_then(Task::take_result) {
            self.sharing.remove(0);
            match shared {
                Ok(Shared { rle, message }) => {
                    context.host.prompt(Prompt::Offered(rle));
                    context.editor.notices.confirm(message);
                }
                Err(error) => context.alarm(error),
            }
        }
    }

    /// Finds belong to a rule, so they outlast an edit that leaves that as it is.
    fn follow_the_rule(&mut self, editor: &mut Editor) {
        let old = std::mem::replace(&mut self.ruleset, editor.scene().ruleset.clone());
        if !Arc::ptr_eq(&old, &self.ruleset) && old.rule != self.ruleset.rule {
            self.searching = None;
            self.identifying = None;
            self.view = FindsView::default();
            self.refresh(editor);
        }
    }

    fn take_batch(&mut self, census: Census, next_batch: u64, context: &mut Context) -> Result<()> {
        let scene = context.editor.scene();
        let plane = Scene::empty_plane(scene.ruleset.clone(), scene.size, scene.look.style.clone())?;
        let tally = self.tally().expect("a search has one");
        tally.add(census);
        if tally.kinds() > 0 {
            let (item, record) = (tally.item.clone(), tally.record());
            self.unkept.insert(item, (record, plane.into()));
        }
        self.search(next_batch, context);
        Ok(())
    }

    fn refresh(&mut self, editor: &mut Editor) {
        self.view.is_searching = self.searching.is_some();
        if let Some((is_hopeless, record)) = self.tally().map(|tally| (tally.is_hopeless(), tally.record())) {
            let FindsRecord { soups, unsettled, shelf, .. } = record;
            self.view = FindsView { soups, unsettled, is_hopeless, shelf, ..self.view.clone() };
        }
        editor.set_shelf(self.view.shelf.iter().map(|find| find.object.cells.clone()).collect());
        editor.mark_stale();
    }

    fn show_identity(&mut self, Identity { words, whole, parts }: Identity, editor: &mut Editor) {
        if !editor.options().shows(Tab::Finds) {
            if whole.is_none() && parts.is_empty() {
                editor.notices.stress(Topic::Passing, &words);
            } else {
                editor.notices.offer(Topic::Passing, &words, "More", Command::Tab(Tab::Finds));
            }
        }
        let rule = &self.ruleset.rule;
        let parts = parts.iter().map(|Counted { object, count }| object_view(object, *count, rule)).collect();
        let whole = whole.map(|object| object_view(&object, 1, rule));
        self.view.identity = Some(IdentityView { words, whole, parts }.into());
    }
}
