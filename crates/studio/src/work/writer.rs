//! Takes changes to the store, a batch at a time, and knows what the store then holds.

use crate::context::Context;
use crate::task::Task;
use crate::work::change::{Content, StoreChange};
use crate::work::store::{Listed, Store};
use cellweave_diagnostic::Result;
use cellweave_protocol::{WorkId, WorkItem};
use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

/// After a batch, it rests this many times as long as that took, so that a large world does not take all the time.
const REST: u32 = 2;
const RETRY: Duration = Duration::from_secs(10);

pub struct Writer {
    pub store: Store,
    /// The newest first.
    pub listed: Vec<Listed>,
    pub items: Arc<[WorkItem]>,
    /// What this window last read or wrote in each draft.
    pub known_texts: HashMap<WorkId, Arc<str>>,
    /// The items that have gone for the budget.
    pub dropped: BTreeSet<WorkId>,
    waiting: Vec<StoreChange>,
    must_list: bool,
    writing: Option<Task<Batch>>,
    not_before: Duration,
    /// Failures in a row are told only once.
    has_failed: bool,
}

struct Batch {
    results: Vec<(StoreChange, Result<()>)>,
    /// The items that it has changed, as they are now; or with `is_whole`, all.
    listed: Vec<Listed>,
    is_whole: bool,
    took: Duration,
}

impl Writer {
    pub fn new(store: Store) -> Self {
        Self {
            store,
            listed: Vec::new(),
            items: Arc::default(),
            known_texts: HashMap::new(),
            dropped: BTreeSet::new(),
            waiting: Vec::new(),
            must_list: true,
            writing: None,
            not_before: Duration::ZERO,
            has_failed: false,
        }
    }

    pub fn add(&mut self, id: WorkId, content: Content, context: &Context) {
        let change = StoreChange { id, content, date: context.host.date() };
        self.waiting.retain(|earlier| !change.replaces(earlier));
        self.waiting.push(change);
    }

    /// Deletes an item for the budget. Each is tried only once.
    pub fn drop_item(&mut self, id: WorkId, context: &Context) {
        if self.dropped.insert(id.clone()) {
            self.add(id, Content::Nothing, context);
        }
    }

    /// For what other windows have done.
    pub fn list_again(&mut self) {
        self.must_list = true;
    }

    /// Starts on what waits without a rest, even if that has failed before.
    pub fn hurry(&mut self) {
        self.not_before = Duration::ZERO;
    }

    /// Whether the store holds all that it will, for now.
    pub fn is_settled(&self) -> bool {
        self.writing.is_none() && !self.must_list && (self.waiting.is_empty() || self.has_failed)
    }

    pub fn wait(&self, context: &Context) -> Option<Duration> {
        let has_work = self.writing.is_none() && (self.must_list || !self.waiting.is_empty());
        has_work.then(|| self.not_before.saturating_sub(context.host.now()))
    }

    /// Says whether a batch has ended.
    pub fn tend(&mut self, context: &mut Context) -> bool {
        let ended = context.finished(&mut self.writing);
        let has_ended = ended.is_some();
        match ended {
            Some(Ok(batch)) => self.take_up(batch, context),
            Some(Err(error)) => context.alarm(error.during("your work was not kept")),
            None => {}
        }
        if self.wait(context) == Some(Duration::ZERO) {
            self.start(context);
        }
        has_ended
    }

    fn start(&mut self, context: &Context) {
        let changes = std::mem::take(&mut self.waiting);
        let is_whole = std::mem::take(&mut self.must_list);
        let known_texts = self.known_texts.clone();
        let store = self.store.clone();
        let host = context.host.clone();
        self.writing = Some(context.write(move || {
            let started = host.now();
            let ids: BTreeSet<WorkId> = changes.iter().map(|change| change.id.clone()).collect();
            let make = |change: StoreChange| {
                let result = change.make(&store, known_texts.get(&change.id).map(|text| &**text));
                (change, result)
            };
            let results = changes.into_iter().map(make).collect();
            let took = host.now() - started;
            let listed = if is_whole { store.list() } else { ids.iter().filter_map(|id| store.describe(id)).collect() };
            Ok(Batch { results, listed, is_whole, took })
        }));
    }

    fn take_up(&mut self, Batch { results, mut listed, is_whole, took }: Batch, context: &mut Context) {
        let is_unchanged = |old: &Listed| !is_whole && results.iter().all(|(change, _)| change.id != old.item.id);
        listed.extend(self.listed.drain(..).filter(is_unchanged));
        listed.sort_by_key(|listed| Reverse((listed.item.time, listed.item.id.clone())));
        self.items = listed.iter().map(|listed| listed.item.clone()).collect();
        self.listed = listed;

        let mut failed = Vec::new();
        let mut failure = None;
        for (change, result) in results {
            match (result, &change.content) {
                (Ok(()), Content::Draft(record, _)) => _ = self.known_texts.insert(change.id, record.text.clone()),
                (Ok(()), _) => {}
                (Err(error), Content::Name(_) | Content::Nothing | Content::NoDraft) => {
                    context.editor.notices.refuse(error)
                }
                (Err(error), _) => {
                    failure = Some(error.during("your work was not kept"));
                    failed.push(change);
                }
            }
        }
        let is_closing = context.is_closing();
        let has_news = !self.waiting.is_empty();
        failed.retain(|change| !is_closing && self.waiting.iter().all(|later| !later.replaces(change)));
        self.waiting.splice(..0, failed);
        let rest = if failure.is_some() && !has_news { RETRY } else { REST * took };
        self.not_before = if is_closing { Duration::ZERO } else { context.host.now() + rest };
        let had_failed = std::mem::replace(&mut self.has_failed, failure.is_some());
        if let Some(error) = failure.filter(|_| !had_failed || is_closing) {
            context.alarm(error);
        }
    }
}
