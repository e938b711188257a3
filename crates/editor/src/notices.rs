//! What the user is told for a while.

use cellweave_diagnostic::{Error, Note};
use cellweave_protocol::{Message, Notice, Offer, Request};
use std::time::Duration;

/// Of those that fade, and again of those that stay.
const MAX_NOTICES: usize = 3;
/// Of a script's warnings. The others come up as these are mended.
const MAX_WARNINGS: usize = 2;
const BRIEFLY: Option<Duration> = Some(Duration::from_secs(6));
/// For a notice that asks something of the user.
const AT_LENGTH: Option<Duration> = Some(Duration::from_secs(20));
const UNTIL_DISMISSED: Option<Duration> = None;

struct Entry {
    notice: Notice,
    topic: Topic,
    /// With none, it stays until it is dismissed.
    left: Option<Duration>,
}

/// What a notice is about, and so what ends it before its time is up.
#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    /// What has just happened. It goes with the next thing that the user does.
    Passing,
    /// It goes when the stamp is laid or put away.
    Stamp,
    /// It goes when another ruleset or board comes.
    Ruleset,
    /// It stays true, whatever is done.
    Lasting,
}

#[derive(Default)]
pub struct Notices {
    shown: Vec<Entry>,
    /// A mistake in a script or the config, which is shown until it is mended.
    fault: Option<Error>,
    /// What looks like a mistake in the script that runs, until it is mended.
    warnings: Vec<Error>,
    has_changed: bool,
}

impl Notices {
    pub fn tell(&mut self, text: impl Into<String>) {
        self.tell_all(vec![Note::new(text)]);
    }

    pub fn tell_all(&mut self, notes: Vec<Note>) {
        for note in notes {
            let (topic, left) =
                if note.is_a_loss() { (Topic::Lasting, UNTIL_DISMISSED) } else { (Topic::Passing, BRIEFLY) };
            self.add(topic, Message::Note(note), None, left);
        }
    }

    pub fn confirm(&mut self, text: impl Into<String>) {
        self.add(Topic::Passing, Message::Success(text.into()), None, BRIEFLY);
    }

    /// Says that work has not been saved.
    pub fn alarm(&mut self, error: Error) {
        self.add(Topic::Lasting, Message::Error(error), None, UNTIL_DISMISSED);
    }

    /// For what the user must not miss.
    pub fn stress(&mut self, topic: Topic, text: impl Into<String>) {
        self.add(topic, Message::Note(Note::new(text)), None, AT_LENGTH);
    }

    pub fn offer(&mut self, topic: Topic, text: impl Into<String>, label: &str, request: impl Into<Request>) {
        self.add(topic, Message::Note(Note::new(text)), Some(Offer::new(label, request)), AT_LENGTH);
    }

    /// Says why something could not be done.
    pub fn refuse(&mut self, error: Error) {
        self.add(Topic::Passing, Message::Error(error), None, AT_LENGTH);
    }

    pub fn forget(&mut self, topic: Topic) {
        self.keep(|entry| entry.topic != topic);
    }

    fn add(&mut self, topic: Topic, message: Message, offer: Option<Offer>, left: Option<Duration>) {
        self.shown.retain(|entry| entry.notice.message != message);
        let is_alike = |at: &usize| self.shown[*at].left.is_some() == left.is_some();
        let alike: Vec<usize> = (0..self.shown.len()).filter(is_alike).collect();
        if alike.len() == MAX_NOTICES {
            self.shown.remove(alike[0]);
        }
        self.shown.push(Entry { notice: Notice { message, offer }, topic, left });
        self.has_changed = true;
    }

    pub fn set_fault(&mut self, fault: Option<Error>) {
        self.fault = fault;
        self.has_changed = true;
    }

    pub(crate) fn set_warnings(&mut self, warnings: &[Error]) {
        self.warnings = warnings.iter().take(MAX_WARNINGS).cloned().collect();
        self.has_changed = true;
    }

    /// Drops the notices that offer what has just been asked for.
    pub fn accept(&mut self, request: &Request) {
        self.keep(|entry| entry.notice.offer.as_ref().is_none_or(|offer| offer.request != *request));
    }

    pub(crate) fn dismiss_all(&mut self) {
        self.keep(|_| false);
        self.set_fault(None);
        self.set_warnings(&[]);
    }

    /// Drops those that would fade anyway.
    pub(crate) fn clear(&mut self) {
        self.keep(|entry| entry.left.is_none());
    }

    pub(crate) fn pass(&mut self, elapsed: Duration) {
        for entry in &mut self.shown {
            entry.left = entry.left.map(|left| left.saturating_sub(elapsed));
        }
        self.keep(|entry| entry.left != Some(Duration::ZERO));
    }

    fn keep(&mut self, stays: impl Fn(&Entry) -> bool) {
        let before = self.shown.len();
        self.shown.retain(stays);
        self.has_changed |= self.shown.len() != before;
    }

    /// How long until one goes.
    pub(crate) fn wait(&self) -> Option<Duration> {
        self.shown.iter().filter_map(|entry| entry.left).min()
    }

    pub(crate) fn shown(&self) -> Vec<Notice> {
        self.shown.iter().map(|entry| entry.notice.clone()).collect()
    }

    pub(crate) fn fault(&self) -> Option<&Error> {
        self.fault.as_ref()
    }

    pub(crate) fn warnings(&self) -> &[Error] {
        &self.warnings
    }

    pub(crate) fn has_changed(&self) -> bool {
        self.has_changed
    }

    pub(crate) fn mark_shown(&mut self) {
        self.has_changed = false;
    }
}
