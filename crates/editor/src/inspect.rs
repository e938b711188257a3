//! Why cells change: all about the one under the pointer, and the rule as a picture.

use crate::brush::Place;
use crate::{Editor, Effect, Tab};
use cellweave_core::World;
use cellweave_core::internal::{Branch, Digit, Grid, Inputs, Outcome, Rect, Rule};
use cellweave_organisms::Organism;
use cellweave_scene::Entry;
use std::collections::HashMap;
use std::sync::Arc;

/// The most neighbours that are shown to each side of a cell.
const SHOWN_RADIUS: usize = 7;
const MAX_COLUMNS: usize = 256;
/// Neighbours that may be read to learn which entries are in use. A larger board is sampled.
const READING_BUDGET: usize = 300_000;
const MAX_TRACES: usize = 4096;

/// The cell under the pointer.
#[derive(Clone)]
pub struct Probe {
    pub place: (i64, i64),
    pub state: u8,
    /// The map's value there, and the coordinates of the cell's centre.
    pub on_map: Option<(f64, (f64, f64))>,
    pub habitable: bool,
    /// The organism on it, and the cells that it sees.
    pub organism: Option<(Organism, Vec<(i64, i64)>)>,
    /// Only while the Why page is open.
    pub why: Option<Why>,
}

#[derive(Clone)]
pub struct Why {
    /// The cells around it, as the rule sees them across the edges.
    pub around: Grid,
    pub inputs: Inputs,
    /// What each condition makes of it, once that has been traced.
    pub branches: Option<Vec<Branch>>,
    pub next: u8,
}

/// What is known of the conditions, which only a script's own process can tell.
#[derive(Default)]
pub(crate) struct Traces {
    known: HashMap<Inputs, Vec<Branch>>,
    asked: Option<(Place, Why)>,
    last: Option<(Place, Why)>,
}

impl Traces {
    pub fn forget(&mut self) {
        (self.known, self.last) = Default::default();
    }
}

/// The next state for each `s` and each value of the sum that it looks at.
#[derive(Clone)]
pub struct RuleMap {
    pub zone: u8,
    /// The sum that each row looks at. Any others are as they are at the pointer, or else at their lowest.
    pub digits: Vec<Digit>,
    pub columns: usize,
    /// Row by row.
    pub entries: Vec<Spot>,
    /// The entry of the cell under the pointer.
    pub pointed: Option<usize>,
}

#[derive(Clone)]
pub struct Spot {
    pub value: i64,
    pub next: u8,
    /// Whether `next` is only the likeliest state.
    pub by_chance: bool,
    pub in_use: bool,
}

impl Editor {
    pub(crate) fn shows(&self, tab: Tab) -> bool {
        self.controls.panel && self.controls.tab == tab
    }

    /// On the Why page the last cell stays when the pointer goes over to the panel.
    pub(crate) fn probe(&mut self) -> Option<Probe> {
        let here = self.pointed().filter(|&(x, y)| self.within_world(Rect::new(x, y, 1, 1)).is_some());
        self.inspected = here.or(self.inspected.filter(|_| self.shows(Tab::Why)));
        let (x, y) = self.inspected?;
        let why = self.shows(Tab::Why).then(|| self.why(x, y));
        let world = &self.scene.world;
        let colony = self.scene.colony.as_ref();
        Some(Probe {
            place: (x, y),
            state: world.get(x, y),
            on_map: world.ground().map.as_ref().map(|map| (map.value(x, y), map.place.centre(x, y))),
            habitable: world.is_habitable(x, y),
            organism: colony.and_then(|colony| Some((colony.at(x, y)?.clone(), colony.in_sight_from(world, x, y)))),
            why,
        })
    }

    fn why(&mut self, x: i64, y: i64) -> Why {
        let world = &self.scene.world;
        let rule = &self.scene.entry.rule;
        let at = world.around(x, y);
        let radius = rule.stencil.radius.min(SHOWN_RADIUS);
        let offset = |i: usize| i as i32 - radius as i32;
        let around = Grid::from_fn(2 * radius + 1, 2 * radius + 1, |x, y| at(offset(x), offset(y)));
        let inputs = rule.inputs(world.ground().zone(x, y), &at);
        let why =
            Why { around, branches: self.traces.known.get(&inputs).cloned(), inputs, next: world.next_state(x, y) };
        if why.branches.is_some() {
            self.traces.last = Some(((x, y), why.clone()));
            return why;
        }
        if self.traces.asked.is_none() {
            self.effects.push(Effect::Trace(self.scene.entry.clone(), why.inputs.clone()));
            self.traces.asked = Some(((x, y), why.clone()));
        }
        // A running cell has changed again before its trace comes, so its last whole story is told meanwhile.
        self.traces.last.clone().filter(|last| last.0 == (x, y)).map_or(why, |last| last.1)
    }

    /// The answer to an `Effect::Trace`.
    pub fn traced(&mut self, entry: &Arc<Entry>, branches: Vec<Branch>) {
        let traces = &mut self.traces;
        if traces.known.len() >= MAX_TRACES {
            traces.known.clear();
        }
        if let Some((place, why)) = traces.asked.take().filter(|_| Arc::ptr_eq(entry, &self.scene.entry)) {
            traces.known.insert(why.inputs.clone(), branches.clone());
            traces.last = Some((place, Why { branches: Some(branches), ..why }));
        }
        self.stale = true;
    }
}

impl RuleMap {
    pub(crate) fn of(world: &World, extent: Rect, pointed: Option<&Inputs>) -> Self {
        let (rule, zone): (&Rule, _) = (world.rule(), pointed.map_or(0, |inputs| inputs.zone));
        let usual = rule.all_digits().first().copied().unwrap_or(Digit::N);
        let digits: Vec<Digit> =
            (0..=rule.max_state).map(|s| rule.digits(s).first().copied().unwrap_or(usual)).collect();
        let columns = digits.iter().map(|&digit| rule.values(digit).len()).max().unwrap_or(1).min(MAX_COLUMNS);
        // A sum's lowest value, the step to the next, and how many there are.
        let scale = |digit: Digit| {
            let mut values = rule.values(digit);
            let len = values.len();
            let low = values.next().unwrap_or(0);
            (low, values.next().map_or(1, |second| second - low), len)
        };
        let other = |digit: Digit| {
            let at_pointer = pointed.and_then(|inputs| inputs.sums.iter().find(|sum| sum.0 == digit));
            at_pointer.map_or(scale(digit).0, |sum| sum.1)
        };
        let spot = |(s, column): (u8, usize)| {
            let digit = digits[usize::from(s)];
            let (low, step, len) = scale(digits[usize::from(s)]);
            let value = low + step * (column * len / columns) as i64;
            let outcome = rule.look_up(zone, s, |asked| if asked == digit { value } else { other(asked) });
            let likeliest = || outcome.odds().into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |odds| odds.0);
            let next = if let Outcome::Certain(state) = outcome { state } else { likeliest() };
            Spot { value, next, by_chance: outcome != Outcome::Certain(next), in_use: false }
        };
        let places = (0..=rule.max_state).flat_map(|s| (0..columns).map(move |column| (s, column)));
        let mut entries: Vec<Spot> = places.map(spot).collect();
        let index = |s: u8, value: i64| {
            let (low, step, len) = scale(digits[usize::from(s)]);
            usize::from(s) * columns + (((value - low) / step) as usize * columns).div_ceil(len).min(columns - 1)
        };
        // Cells of the plane cost more to find.
        let budget = READING_BUDGET / rule.stencil.terms.len().max(1) / if world.rect().is_some() { 1 } else { 8 };
        let stride = (extent.area() as f64 / budget.max(1) as f64).sqrt().ceil().max(1.0) as usize;
        for y in (extent.y..extent.bottom()).step_by(stride).take(budget) {
            for x in (extent.x..extent.right()).step_by(stride).filter(|&x| world.ground().zone(x, y) == zone) {
                let s = world.get(x, y);
                entries[index(s, rule.sum(digits[usize::from(s)], &world.around(x, y)))].in_use = true;
            }
        }
        let pointed = pointed.map(|inputs| index(inputs.s, other(digits[usize::from(inputs.s)])));
        Self { zone, digits, columns, entries, pointed }
    }
}
