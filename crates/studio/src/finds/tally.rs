//! What the soups of one rule have left so far.

use cellweave_census::{Census, Kind, Object, PROBES};
use cellweave_engine::Rule;
use cellweave_protocol::{ObjectView, WorkId};
use cellweave_scene::{LoadedRuleset, object_name};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::Arc;

/// Of each kind of object, the shelf has at most so many.
const MAX_OF_A_KIND: usize = 100;

pub struct Tally {
    pub ruleset: Arc<LoadedRuleset>,
    /// Where in My work it is kept.
    pub item: WorkId,
    pub seed: u64,
    pub soups: u64,
    pub unsettled: u64,
    counts: HashMap<Object, u64>,
}

/// A tally as My work keeps it, with only the objects on its shelf. Files of every released version must go on opening.
#[derive(Clone, Serialize, Deserialize)]
pub struct FindsRecord {
    pub seed: u64,
    pub soups: u64,
    pub unsettled: u64,
    pub shelf: Arc<[ObjectView]>,
}

impl Tally {
    pub fn new(ruleset: Arc<LoadedRuleset>, item: WorkId, seed: u64) -> Self {
        Self { ruleset, item, seed, soups: 0, unsettled: 0, counts: HashMap::new() }
    }

    pub fn resumed(ruleset: Arc<LoadedRuleset>, item: WorkId, record: &FindsRecord) -> Self {
        let counts = record.shelf.iter().map(|find| (find.object.clone(), find.count)).collect();
        Self { soups: record.soups, unsettled: record.unsettled, counts, ..Self::new(ruleset, item, record.seed) }
    }

    pub fn add(&mut self, census: Census) {
        self.soups += census.soups;
        self.unsettled += census.unsettled;
        for find in census.finds {
            *self.counts.entry(Arc::unwrap_or_clone(find.object)).or_default() += find.count;
        }
    }

    pub fn is_hopeless(&self) -> bool {
        self.soups >= PROBES && self.unsettled == self.soups
    }

    pub fn kinds(&self) -> usize {
        self.counts.len()
    }

    pub fn cells(&self) -> usize {
        self.counts.keys().map(|object| object.cells.population()).sum()
    }

    pub fn record(&self) -> FindsRecord {
        FindsRecord { seed: self.seed, soups: self.soups, unsettled: self.unsettled, shelf: self.shelf() }
    }

    /// Spaceships, oscillators and then still lifes. The commonest of each speed and period come before all the second
    /// commonest, so that a crowd of one sort hides no other.
    fn shelf(&self) -> Arc<[ObjectView]> {
        let mut finds = Vec::from_iter(&self.counts);
        finds.sort_by_key(|&(object, &count)| (Reverse(count), object.cells.population(), &object.cells));
        let of_kind = |kind: Kind| {
            let mut seen: HashMap<String, usize> = HashMap::new();
            let mut ranked = Vec::new();
            for &(object, &count) in finds.iter().filter(|(object, _)| object.kind() == kind) {
                let rank = seen.entry(object.in_words()).or_default();
                *rank += 1;
                ranked.push((*rank, object, count));
            }
            ranked.sort_by_key(|&(rank, ..)| rank);
            ranked.truncate(MAX_OF_A_KIND);
            ranked.into_iter().map(|(_, object, count)| object_view(object, count, &self.ruleset.rule))
        };
        [Kind::Spaceship, Kind::Oscillator, Kind::StillLife].into_iter().flat_map(of_kind).collect()
    }
}

pub fn object_view(object: &Object, count: u64, rule: &Rule) -> ObjectView {
    ObjectView { object: object.clone(), name: object_name(object, rule).map(String::from), count }
}
