//! Prepares revisions one at a time. Only the latest waits, since it includes those before it.

use crate::jobs::Job;
use cellweave_diagnostic::{Note, Result};
use cellweave_engine::{Branch, Inputs, Progress};
use cellweave_recipe::{Library, Revised, Revision};
use cellweave_scene::LoadedRuleset;
use std::sync::Arc;

#[derive(Default)]
pub struct Reviser {
    running: Option<ReviseJob>,
    waiting: Option<Revision>,
}

#[derive(Clone)]
pub struct ReviseJob {
    revision: Revision,
    library: Library,
    progress: Arc<Progress>,
}

pub struct Prepared {
    pub revised: Revised,
    pub notes: Vec<Note>,
}

pub struct Finished {
    pub revision: Revision,
    /// What a script printed that no loaded ruleset holds, as before a mistake.
    pub printed: Vec<String>,
}

impl Job for ReviseJob {
    type Output = Prepared;

    fn run(self) -> Result<Prepared> {
        let mut notes = Vec::new();
        let revised = self.revision.prepare(&self.library, &self.progress, &mut notes)?;
        Ok(Prepared { revised, notes })
    }
}

impl Reviser {
    pub fn ask(&mut self, revision: Revision) {
        // While a slider is dragged each compile is let finish, or a slow one would never take effect.
        if let Some(running) = &self.running
            && (revision.ruleset.is_some() || revision.fresh.is_some() || running.revision.ruleset.is_some())
        {
            running.progress.cancel();
        }
        self.waiting = Some(revision);
    }

    pub fn withdraw(&mut self) {
        if let Some(running) = &self.running {
            running.progress.cancel();
        }
        self.waiting = None;
    }

    pub fn next_job(&mut self, library: &Library) -> Option<ReviseJob> {
        if self.running.is_some() {
            return None;
        }
        let job = ReviseJob { revision: self.waiting.take()?, library: library.clone(), progress: Arc::default() };
        self.running = Some(job.clone());
        Some(job)
    }

    /// Notes that the job has ended. Gives nothing if its revision is no longer wanted.
    pub fn finish(&mut self) -> Option<Finished> {
        let job = self.running.take()?;
        job.progress.check().is_ok().then(|| Finished { printed: job.progress.take_printed(), revision: job.revision })
    }

    pub fn has_waiting(&self) -> bool {
        self.waiting.is_some()
    }
}

pub struct TraceJob {
    pub ruleset: Arc<LoadedRuleset>,
    pub inputs: Inputs,
}

pub struct Trace {
    pub ruleset: Arc<LoadedRuleset>,
    pub branches: Vec<Branch>,
}

impl Job for TraceJob {
    type Output = Trace;

    fn run(self) -> Result<Trace> {
        // Without branches the inspector still shows the inputs and the next state.
        let branches = self.ruleset.trace(self.inputs, &Progress::default()).unwrap_or_default();
        Ok(Trace { ruleset: self.ruleset, branches })
    }
}
