//! Counts what many soups leave behind.

use crate::object::Object;
use crate::observer::{Observer, STAGE};
use crate::settle::Fate;
use cellweave_diagnostic::Result;
use cellweave_engine::{Progress, Random, Rule, Size, Sparse, Stream, World, lay_soup};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub const SOUP: Size = Size::new(16, 16);
/// If none of the first so many soups settles, the rule is given up.
pub const PROBES: u64 = 64;

/// Which soups there are. They are numbered from 0.
#[derive(Clone, Copy)]
pub struct Soups {
    pub seed: u64,
    /// The share of live cells.
    pub density: f64,
    /// In all parts of the search together.
    pub total: u64,
    /// This part has every `stride`th, from `first` on.
    pub first: u64,
    pub stride: u64,
}

impl Soups {
    pub const USUAL_DENSITY: f64 = 0.5;

    pub fn all(total: u64, seed: u64) -> Self {
        Self { seed, density: Self::USUAL_DENSITY, total, first: 0, stride: 1 }
    }

    fn in_this_part(self) -> u64 {
        self.total.saturating_sub(self.first).div_ceil(self.stride)
    }

    /// It has 53 bits, which any reader of JSON keeps.
    fn seed_of(self, soup: u64) -> u64 {
        Random::new(self.seed, Stream::Search, soup, 0).word() >> 11
    }
}

#[derive(Clone)]
pub struct Find {
    pub object: Arc<Object>,
    pub count: u64,
    /// The seed of the first soup that left it, and that soup's number.
    pub seed: u64,
    soup: u64,
}

#[derive(Clone, Default)]
pub struct Census {
    /// Those that are done, settled or not.
    pub soups: u64,
    pub unsettled: u64,
    /// No soup was seen to settle, so most were given up without being run.
    pub is_hopeless: bool,
    /// The commonest first.
    pub finds: Vec<Find>,
}

/// It can be asked for its census while other threads run it.
pub struct Search {
    observer: Observer,
    soups: Soups,
    /// How many of this part's have been begun.
    begun: AtomicU64,
    tally: Mutex<Tally>,
}

#[derive(Default)]
struct Tally {
    soups: u64,
    unsettled: u64,
    is_hopeless: bool,
    finds: FxHashMap<Arc<Object>, Find>,
}

impl Search {
    pub fn new(rule: &Rule, soups: Soups) -> Result<Self> {
        let search = Self { observer: Observer::new(rule)?, soups, begun: AtomicU64::new(0), tally: Mutex::default() };
        Observer::check_for_draws(&search.soup(0))?;
        Ok(search)
    }

    /// On all threads of the present pool. Once it is cancelled it ends with the soups that are done. It
    /// may then be run on, without those that it had only begun.
    pub fn run(&self, progress: &Progress) -> Result<()> {
        let count = self.soups.in_this_part();
        progress.set(0, count);
        let outcome = self.is_hopeless(progress).and_then(|is_hopeless| {
            if is_hopeless {
                *self.tally() = Tally { soups: count, unsettled: count, is_hopeless, ..Tally::default() };
                return Ok(());
            }
            self.run_every_soup(progress)
        });
        if progress.check().is_err() { Ok(()) } else { outcome }
    }

    /// The same without first trying whether any soup settles, for one batch of a longer search.
    pub fn run_every_soup(&self, progress: &Progress) -> Result<()> {
        rayon::broadcast(|_| self.work(progress)).into_iter().collect()
    }

    /// Each part of a search looks at the same soups for this, so that the parts add up to the whole.
    fn is_hopeless(&self, progress: &Progress) -> Result<bool> {
        if self.soups.total <= PROBES {
            return Ok(false);
        }
        let ashes = (0..PROBES).into_par_iter().map(|soup| self.ash(soup, &mut self.observer.clone(), progress));
        let settled_or_failed = ashes.find_any(|ash| !matches!(ash, Ok(None)));
        Ok(settled_or_failed.transpose()?.is_none())
    }

    fn work(&self, progress: &Progress) -> Result<()> {
        let mut observer = self.observer.clone();
        let count = self.soups.in_this_part();
        loop {
            let index = self.begun.fetch_add(1, Relaxed);
            if index >= count {
                return Ok(());
            }
            let soup = self.soups.first + index * self.soups.stride;
            let ash = self.ash(soup, &mut observer, progress)?;
            let mut tally = self.tally();
            tally.add(ash, soup, self.soups.seed_of(soup));
            progress.set(tally.soups, count);
        }
    }

    fn soup(&self, number: u64) -> World {
        let mut world = self.observer.world_of(&Sparse::default());
        let (x, y) = STAGE;
        lay_soup(&mut world, SOUP.at(x, y), self.soups.density, self.soups.seed_of(number));
        world
    }

    /// What a soup leaves, if it settles.
    fn ash(&self, soup: u64, observer: &mut Observer, progress: &Progress) -> Result<Option<Vec<Object>>> {
        let fate = observer.settle(self.soup(soup), &|_| progress.check().is_err())?;
        Ok(if let Fate::Settles { objects, .. } = fate { Some(objects) } else { None })
    }

    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn census(&self) -> Census {
        let tally = self.tally();
        let mut finds: Vec<Find> = tally.finds.values().cloned().collect();
        let rank = |find: &Find| (Reverse(find.count), find.object.cells.population());
        finds.sort_by(|one, other| rank(one).cmp(&rank(other)).then_with(|| one.object.cells.cmp(&other.object.cells)));
        Census { soups: tally.soups, unsettled: tally.unsettled, is_hopeless: tally.is_hopeless, finds }
    }
}

impl Tally {
    fn add(&mut self, ash: Option<Vec<Object>>, soup: u64, seed: u64) {
        self.soups += 1;
        self.unsettled += u64::from(ash.is_none());
        for object in ash.into_iter().flatten().map(Arc::new) {
            let find = self.finds.entry(object.clone()).or_insert(Find { object, count: 0, seed, soup });
            find.count += 1;
            if soup < find.soup {
                find.soup = soup;
                find.seed = seed;
            }
        }
    }
}
