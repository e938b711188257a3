//! What the user is told for a while.

use crate::command::Request;
use cellweave_diagnostic::{Error, Kind, Note};
use std::time::Duration;

const MAX_NOTICES: usize = 3;
/// Of a script's warnings. The others come up as these are mended.
const MAX_WARNINGS: usize = 2;
const BRIEFLY: Duration = Duration::from_secs(6);
/// For a notice that asks something of the user.
const AT_LENGTH: Duration = Duration::from_secs(20);

#[derive(Clone)]
pub struct Notice {
    pub message: Message,
    pub offer: Option<Offer>,
    topic: Topic,
    left: Duration,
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

#[derive(Clone, PartialEq)]
pub enum Message {
    Note(Note),
    Warning(Error),
    Error(Error),
}

/// A button on a notice.
#[derive(Clone)]
pub struct Offer {
    pub label: &'static str,
    pub request: Request,
}

#[derive(Default)]
pub struct Notices {
    shown: Vec<Notice>,
    /// A mistake in a script or the config, which is shown until it is mended.
    fault: Option<Error>,
    /// What looks like a mistake in the script that runs, until it is mended.
    warnings: Vec<Error>,
    has_changed: bool,
}

impl Notice {
    fn new(topic: Topic, message: Message, left: Duration) -> Self {
        Self { message, offer: None, topic, left }
    }

    fn of_text(topic: Topic, text: impl Into<String>, left: Duration) -> Self {
        Self::new(topic, Message::Note(Note::new(text)), left)
    }
}

impl Notices {
    pub fn tell(&mut self, text: impl Into<String>) {
        self.add(Notice::of_text(Topic::Passing, text, BRIEFLY));
    }

    pub fn tell_all(&mut self, notes: Vec<Note>) {
        for note in notes {
            self.add(Notice::new(Topic::Passing, Message::Note(note), BRIEFLY));
        }
    }

    /// For what the user must not miss.
    pub fn stress(&mut self, topic: Topic, text: impl Into<String>) {
        self.add(Notice::of_text(topic, text, AT_LENGTH));
    }

    pub fn offer(&mut self, topic: Topic, text: impl Into<String>, label: &'static str, request: impl Into<Request>) {
        let offer = Some(Offer { label, request: request.into() });
        self.add(Notice { offer, ..Notice::of_text(topic, text, AT_LENGTH) });
    }

    /// Says why something could not be done. A failure of the disk may come at any time, so it is not passed over.
    pub fn refuse(&mut self, error: Error) {
        let topic = if error.kind() == Kind::Io { Topic::Lasting } else { Topic::Passing };
        self.add(Notice::new(topic, Message::Error(error), AT_LENGTH));
    }

    pub fn forget(&mut self, topic: Topic) {
        self.keep(|notice| notice.topic != topic);
    }

    fn add(&mut self, notice: Notice) {
        self.shown.retain(|shown| shown.message != notice.message);
        if self.shown.len() == MAX_NOTICES {
            self.shown.remove(0);
        }
        self.shown.push(notice);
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
        self.keep(|notice| notice.offer.as_ref().is_none_or(|offer| offer.request != *request));
    }

    pub(crate) fn dismiss_all(&mut self) {
        self.clear();
        self.set_fault(None);
        self.set_warnings(&[]);
    }

    /// Leaves only the fault and the warnings.
    pub(crate) fn clear(&mut self) {
        self.keep(|_| false);
    }

    pub(crate) fn pass(&mut self, elapsed: Duration) {
        for notice in &mut self.shown {
            notice.left = notice.left.saturating_sub(elapsed);
        }
        self.keep(|notice| !notice.left.is_zero());
    }

    fn keep(&mut self, stays: impl Fn(&Notice) -> bool) {
        let before = self.shown.len();
        self.shown.retain(stays);
        self.has_changed |= self.shown.len() != before;
    }

    /// How long until one goes.
    pub(crate) fn wait(&self) -> Option<Duration> {
        self.shown.iter().map(|notice| notice.left).min()
    }

    pub(crate) fn shown(&self) -> &[Notice] {
        &self.shown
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
