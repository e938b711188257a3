//! A ruleset as it is written: functions, not yet data.

use crate::cell::Cell;
use crate::neighbourhood::Neighbourhood;
use crate::site::Site;
use cellweave_diagnostic::{Error, Result};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// One of a ruleset's functions. It can fail, as a script's can.
pub type Function<T> = Arc<dyn Fn(&mut T) -> Result<i64> + Send + Sync>;

/// What a ruleset consists of. A script fills this in, and Rust code builds it through [`Ruleset`].
#[derive(Clone)]
pub struct Definition {
    pub max_state: u8,
    pub max_zone: u8,
    pub neighbourhood: Neighbourhood,
    pub radius: u32,
    pub conditions: Vec<Function<Cell>>,
    pub weight: Option<Function<i64>>,
    pub start_rule: Option<Function<Site>>,
    pub zone_rule: Option<Function<Site>>,
    pub info: Info,
}

/// One of a ruleset's two functions of a [`Site`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum SiteRule {
    Start,
    Zone,
}

/// The parts of a ruleset that the engine only carries.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Info {
    pub name: Option<String>,
    pub about: String,
    pub state_names: Vec<String>,
    pub colours: Vec<String>,
    pub pattern: Option<String>,
    pub brush: Option<u8>,
}

impl Default for Definition {
    fn default() -> Self {
        Self {
            max_state: 1,
            max_zone: 0,
            neighbourhood: Neighbourhood::Moore,
            radius: 1,
            conditions: Vec::new(),
            weight: None,
            start_rule: None,
            zone_rule: None,
            info: Info::default(),
        }
    }
}

impl Definition {
    pub fn of(ruleset: Ruleset) -> Self {
        ruleset.0
    }

    pub fn site_rule(&self, which: SiteRule) -> Option<&Function<Site>> {
        match which {
            SiteRule::Start => self.start_rule.as_ref(),
            SiteRule::Zone => self.zone_rule.as_ref(),
        }
    }
}

/// Conditions that take a cell to its next state, with the neighbourhood they look at and a way to start.
///
/// Each function may return an integer or a `bool`. Results are clamped to `0..=max_state`. Functions must be pure:
/// they are called in no fixed order, on several threads, and not at all while the world steps.
///
/// ```
/// use cellweave_core::{Edges, Neighbourhood, Ruleset, World};
///
/// let fire = Ruleset::new()
///     .max_state(2)
///     .state_names(["ash", "tree", "fire"])
///     .neighbourhood(Neighbourhood::VonNeumann)
///     .start_rule_with(|site| if site.x() == 0 { 2 } else { site.chance(0.7).into() })
///     .condition_with(|cell| match cell.s() {
///         1 if cell.count(2) > 0 => 2,
///         1 => 1,
///         _ => cell.chance(0.01).into(),
///     });
/// World::new(&fire, 100, 100, Edges::Dead, 7)?.step(50)?;
/// # Ok::<(), cellweave_core::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Ruleset(Definition);

impl Ruleset {
    /// Two states, the Moore neighbourhood of radius 1, an empty start, and no conditions yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a condition of `(n, s)`. It gets the `s` that the condition before it returned.
    pub fn condition<R: Into<i64>>(self, f: impl Fn(i64, i64) -> R + Send + Sync + 'static) -> Self {
        self.condition_with(move |cell| f(cell.n(), cell.s()))
    }

    /// Adds a condition that can also count states, know its zone and take chances.
    pub fn condition_with<R: Into<i64>>(mut self, f: impl Fn(&mut Cell) -> R + Send + Sync + 'static) -> Self {
        self.0.conditions.push(guarded(f));
        self
    }

    /// Sets the highest state, from 1 to 255.
    pub fn max_state(self, max_state: u8) -> Self {
        Self(Definition { max_state, ..self.0 })
    }

    /// Sets which cells are neighbours.
    pub fn neighbourhood(self, neighbourhood: Neighbourhood) -> Self {
        Self(Definition { neighbourhood, ..self.0 })
    }

    /// Sets the radius of a named neighbourhood, from 1 to 500.
    pub fn radius(self, radius: u32) -> Self {
        Self(Definition { radius, ..self.0 })
    }

    /// Sets what a neighbour in each state adds to `n`, in place of the state itself.
    pub fn weight<R: Into<i64>>(self, f: impl Fn(i64) -> R + Send + Sync + 'static) -> Self {
        Self(Definition { weight: Some(guarded(move |state: &mut i64| f(*state))), ..self.0 })
    }

    /// Sets each cell's first state from its `(x, y)`.
    pub fn start_rule<R: Into<i64>>(self, f: impl Fn(i64, i64) -> R + Send + Sync + 'static) -> Self {
        self.start_rule_with(move |site| f(site.x(), site.y()))
    }

    /// Sets each cell's first state from its place, the world's size, the map and chance.
    pub fn start_rule_with<R: Into<i64>>(self, f: impl Fn(&mut Site) -> R + Send + Sync + 'static) -> Self {
        Self(Definition { start_rule: Some(guarded(f)), ..self.0 })
    }

    /// Puts each cell, once, in a zone from 0 to `max_zone`, which conditions read with [`Cell::zone`].
    pub fn zone_rule<R: Into<i64>>(self, max_zone: u8, f: impl Fn(&mut Site) -> R + Send + Sync + 'static) -> Self {
        Self(Definition { max_zone, zone_rule: Some(guarded(f)), ..self.0 })
    }

    /// Sets the name that the program shows.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.0.info.name = Some(name.into());
        self
    }

    /// Sets the description that the program shows.
    pub fn about(mut self, about: impl Into<String>) -> Self {
        self.0.info.about = about.into();
        self
    }

    /// Names the states for the program, from state 0 up.
    pub fn state_names(mut self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        self.0.info.state_names = names.into_iter().map(Into::into).collect();
        self
    }

    /// Gives the program two or more CSS colours, to spread evenly from state 0 to `max_state`.
    pub fn colours(mut self, stops: impl IntoIterator<Item: Into<String>>) -> Self {
        self.0.info.colours = stops.into_iter().map(Into::into).collect();
        self
    }

    /// Sets the state that the program's brush starts at, in place of `max_state`.
    pub fn brush(mut self, state: u8) -> Self {
        self.0.info.brush = Some(state);
        self
    }

    /// Gives the program RLE text to centre on the world after the start rule. This crate reads no formats, so
    /// `World::new` does not lay it.
    pub fn pattern(mut self, rle: impl Into<String>) -> Self {
        self.0.info.pattern = Some(rle.into());
        self
    }
}

/// Turns a closure's panic into an error, so that it is reported with the inputs that caused it.
fn guarded<T, R: Into<i64>>(f: impl Fn(&mut T) -> R + Send + Sync + 'static) -> Function<T> {
    Arc::new(move |input| Error::from_panic(|| f(input).into()))
}
