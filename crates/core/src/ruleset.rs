//! A ruleset as it is written: functions, not yet tables.

use crate::error::{Error, Result};
use crate::{Cell, Neighbourhood, Site};
use serde::{Deserialize, Serialize};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

pub(crate) type Function<T> = Arc<dyn Fn(&mut T) -> Result<i64> + Send + Sync>;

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
#[derive(Clone)]
#[must_use]
pub struct Ruleset {
    pub(crate) max_state: u8,
    pub(crate) max_zone: u8,
    pub(crate) neighbourhood: Neighbourhood,
    pub(crate) radius: u32,
    pub(crate) conditions: Vec<Function<Cell>>,
    pub(crate) weight: Option<Function<i64>>,
    pub(crate) start_rule: Option<Function<Site>>,
    pub(crate) zone_rule: Option<Function<Site>>,
    info: Info,
}

/// The parts of a ruleset that the engine only carries.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[doc(hidden)]
pub struct Info {
    pub name: Option<String>,
    pub about: String,
    pub state_names: Vec<String>,
    pub colours: Vec<String>,
    pub pattern: Option<String>,
    pub has_start_rule: bool,
    pub has_zone_rule: bool,
}

impl Default for Ruleset {
    fn default() -> Self {
        Self::new()
    }
}

impl Ruleset {
    /// Two states, the Moore neighbourhood of radius 1, an empty start, and no conditions yet.
    pub fn new() -> Self {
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

    /// Adds a condition of `(n, s)`. It gets the `s` that the condition before it returned.
    pub fn condition<R: Into<i64>>(self, f: impl Fn(i64, i64) -> R + Send + Sync + 'static) -> Self {
        self.condition_with(move |cell| f(cell.n(), cell.s()))
    }

    /// Adds a condition that can also count states, know its zone and take chances.
    pub fn condition_with<R: Into<i64>>(self, f: impl Fn(&mut Cell) -> R + Send + Sync + 'static) -> Self {
        self.try_condition(guarded(f))
    }

    /// Sets the highest state, from 1 to 255.
    pub fn max_state(self, max_state: u8) -> Self {
        Self { max_state, ..self }
    }

    /// Sets which cells are neighbours.
    pub fn neighbourhood(self, neighbourhood: Neighbourhood) -> Self {
        Self { neighbourhood, ..self }
    }

    /// Sets the radius of a named neighbourhood, from 1 to 500.
    pub fn radius(self, radius: u32) -> Self {
        Self { radius, ..self }
    }

    /// Sets what a neighbour in each state adds to `n`, in place of the state itself.
    pub fn weight<R: Into<i64>>(self, f: impl Fn(i64) -> R + Send + Sync + 'static) -> Self {
        self.try_weight(guarded(move |state: &mut i64| f(*state)))
    }

    /// Sets each cell's first state from its `(x, y)`.
    pub fn start_rule<R: Into<i64>>(self, f: impl Fn(i64, i64) -> R + Send + Sync + 'static) -> Self {
        self.start_rule_with(move |site| f(site.x(), site.y()))
    }

    /// Sets each cell's first state from its place, the world's size, the map and chance.
    pub fn start_rule_with<R: Into<i64>>(self, f: impl Fn(&mut Site) -> R + Send + Sync + 'static) -> Self {
        self.try_start_rule(guarded(f))
    }

    /// Puts each cell, once, in a zone from 0 to `max_zone`, which conditions read with [`Cell::zone`].
    pub fn zone_rule<R: Into<i64>>(self, max_zone: u8, f: impl Fn(&mut Site) -> R + Send + Sync + 'static) -> Self {
        self.try_zone_rule(max_zone, guarded(f))
    }

    /// Sets the name that the program shows.
    pub fn name(mut self, name: impl Into<String>) -> Self {
        self.info.name = Some(name.into());
        self
    }

    /// Sets the description that the program shows.
    pub fn about(mut self, about: impl Into<String>) -> Self {
        self.info.about = about.into();
        self
    }

    /// Names the states for the program, from state 0 up.
    pub fn state_names(mut self, names: impl IntoIterator<Item: Into<String>>) -> Self {
        self.info.state_names = names.into_iter().map(Into::into).collect();
        self
    }

    /// Gives the program two or more CSS colours, to spread evenly from state 0 to `max_state`.
    pub fn colours(mut self, stops: impl IntoIterator<Item: Into<String>>) -> Self {
        self.info.colours = stops.into_iter().map(Into::into).collect();
        self
    }

    /// Gives the program RLE text to centre on the world after the start rule. This crate reads no formats, so
    /// [`World::new`](crate::World::new) does not lay it.
    pub fn pattern(mut self, rle: impl Into<String>) -> Self {
        self.info.pattern = Some(rle.into());
        self
    }
}

/// The same builders for functions that can fail, as a script's can.
#[doc(hidden)]
impl Ruleset {
    pub fn try_condition(mut self, f: Function<Cell>) -> Self {
        self.conditions.push(f);
        self
    }

    pub fn try_weight(self, f: Function<i64>) -> Self {
        Self { weight: Some(f), ..self }
    }

    pub fn try_start_rule(mut self, f: Function<Site>) -> Self {
        self.info.has_start_rule = true;
        Self { start_rule: Some(f), ..self }
    }

    pub fn try_zone_rule(mut self, max_zone: u8, f: Function<Site>) -> Self {
        self.info.has_zone_rule = true;
        Self { zone_rule: Some(f), max_zone, ..self }
    }

    pub fn info(&self) -> &Info {
        &self.info
    }
}

/// Turns a closure's panic into an error, so that it is reported with the inputs that caused it.
fn guarded<T, R: Into<i64>>(f: impl Fn(&mut T) -> R + Send + Sync + 'static) -> Function<T> {
    Arc::new(move |input| {
        catch_unwind(AssertUnwindSafe(|| f(input).into())).map_err(|panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Error::new(text.unwrap_or("the function panicked"))
        })
    })
}
