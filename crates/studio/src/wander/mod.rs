//! Getting to rules that nobody has written: a new one, or a near relative of the present one.

mod activity;
mod invention;
mod mutation;

pub use invention::{SurpriseJob, recounted, script_of_counts};
pub use mutation::{MutateJob, Variant};

use crate::jobs::Report;
use cellweave_diagnostic::{Error, Result};
use cellweave_editor::{Editor, Topic};
use cellweave_engine::{Progress, Random, Stream};
use cellweave_protocol::{Command, Dialog, VariantView};
use cellweave_recipe::{Environment, RulesetChoice};
use cellweave_scene::{Scripts, Source};
use std::sync::Arc;
use std::time::{Duration, Instant, SystemTime};

/// From one generation of the variants to the next, at the least.
const BEAT: Duration = Duration::from_millis(60);

pub struct Wanderer {
    /// The present rule, and then its variants.
    variants: Vec<Variant>,
    pub tiles: Vec<VariantView>,
    next_beat: Instant,
    /// Those of the latest jobs. Each cancels its own when it ends.
    mutating: Arc<Progress>,
    inventing: Arc<Progress>,
    random: Random,
}

fn ended() -> Arc<Progress> {
    let progress = Progress::default();
    progress.cancel();
    progress.into()
}

/// Gives the progress of a job that takes the place of the latest.
fn restart(latest: &mut Arc<Progress>) -> Arc<Progress> {
    latest.cancel();
    *latest = Arc::default();
    latest.clone()
}

impl Wanderer {
    pub fn new() -> Self {
        // A surprise must not be the same on each day.
        let seed = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as u64;
        Self {
            variants: Vec::new(),
            tiles: Vec::new(),
            next_beat: Instant::now(),
            mutating: ended(),
            inventing: ended(),
            random: Random::new(seed, Stream::Tools, 0, 0),
        }
    }

    pub fn is_inventing(&self) -> bool {
        self.inventing.check().is_ok()
    }

    pub fn is_mutating(&self) -> bool {
        self.mutating.check().is_ok()
    }

    pub fn stop(&mut self) {
        self.inventing.cancel();
        self.mutating.cancel();
    }

    fn fork(&mut self) -> Random {
        Random::new(self.random.word(), Stream::Tools, 0, 0)
    }

    pub fn surprise(&mut self, scripts: Scripts) -> SurpriseJob {
        SurpriseJob { scripts, random: self.fork(), progress: restart(&mut self.inventing) }
    }

    pub fn invented(source: Source, editor: &mut Editor) {
        editor.choose_ruleset(RulesetChoice::Source(source));
        editor.play();
    }

    pub fn mutate(
        &mut self,
        editor: &mut Editor,
        environment: Environment,
        report: Report<Variant>,
    ) -> Result<MutateJob> {
        let scene = editor.scene();
        let ruleset = scene.ruleset.clone();
        let style = scene.look.style.clone();
        if !mutation::is_possible(&ruleset) {
            let error = Error::new(format!("{} has no params, counts or numbers to change", ruleset.title()));
            return Err(error.cure("choose a script or a rule string"));
        }
        if editor.options().dialog != Some(Dialog::Variants) {
            editor.apply(Command::Dialog(Dialog::Variants));
        }
        self.variants.clear();
        self.tiles.clear();
        Ok(MutateJob {
            ruleset,
            style,
            environment,
            random: self.fork(),
            progress: restart(&mut self.mutating),
            report,
        })
    }

    pub fn add(&mut self, variant: Variant) {
        if Arc::ptr_eq(&variant.round, &self.mutating) {
            self.variants.push(variant);
        }
    }

    pub fn take(&mut self, number: usize, editor: &mut Editor) {
        let Some(Variant { label, miniature, .. }) = self.variants.get(number) else { return };
        let ruleset = &miniature.0.ruleset;
        editor.choose_variant(ruleset.source.clone(), ruleset.chosen.clone());
        editor.notices.offer(Topic::Passing, format!("Took {label}"), "Undo", Command::Undo);
    }

    pub fn wait(&self) -> Option<Duration> {
        (!self.variants.is_empty()).then(|| self.next_beat.saturating_duration_since(Instant::now()))
    }

    /// Steps the variants while their grid is open.
    pub fn tend(&mut self, editor: &mut Editor) {
        if editor.options().dialog != Some(Dialog::Variants) {
            self.mutating.cancel();
            self.variants.clear();
            self.tiles.clear();
        }
        if self.wait() != Some(Duration::ZERO) {
            return;
        }
        let started = Instant::now();
        self.tiles.clear();
        for Variant { label, miniature, .. } in &mut self.variants {
            // A bounded world fails only at the last of all generations.
            miniature.run(1).ok();
            self.tiles.push(VariantView { label: label.clone(), picture: miniature.picture() });
        }
        // Slow ones leave at least as much time to all else as they take.
        self.next_beat = started + BEAT.max(2 * started.elapsed());
        editor.mark_stale();
    }
}
