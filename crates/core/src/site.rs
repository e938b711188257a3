//! Runs a start rule or a zone rule over a whole world.

use crate::Ruleset;
use crate::cell::{bad_chance, bad_range};
use crate::chance::{Random, Stream};
use crate::compile::Progress;
use crate::error::{Error, Result};
use crate::grid::Grid;
use crate::map::Map;
use crate::ruleset::Function;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A place in the world, as a start rule or a zone rule sees it.
///
/// ```
/// use cellweave_core::Ruleset;
///
/// let halves = Ruleset::new()
///     .zone_rule(1, |site| site.x() < site.width() / 2)
///     .start_rule_with(|site| site.chance(0.3));
/// ```
#[derive(Debug)]
pub struct Site {
    sheet: Sheet,
    x: i64,
    y: i64,
    asked_x: std::cell::Cell<bool>,
    random: Random,
    /// The draws of this call, with their answers.
    draws: Vec<(Draw, i64)>,
    fault: Option<Error>,
}

/// The world that is being laid out.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[doc(hidden)]
pub struct Sheet {
    pub width: usize,
    pub height: usize,
    pub seed: u64,
    pub map: Option<Arc<Map>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[doc(hidden)]
pub enum Layer {
    Start,
    Zones,
}

#[derive(Clone, Copy, Debug)]
enum Draw {
    Chance(f64),
    Between(i64, i64),
    Map(Question),
}

/// What can be asked about the map at a site's own cell, with no need of its x.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub enum Question {
    Water,
    Coast,
    Within(f64, f64),
}

impl Draw {
    fn answer(self, site: &Site, random: &mut Random) -> i64 {
        match self {
            Self::Map(Question::Water) => site.is_water(site.x, site.y).into(),
            Self::Map(Question::Coast) => site.is_coast(site.x, site.y).into(),
            Self::Map(Question::Within(low, high)) => (low..=high).contains(&site.map_value(site.x, site.y)).into(),
            Self::Chance(p) => random.chance(p).into(),
            Self::Between(low, high) => random.between(low, high),
        }
    }
}

impl Site {
    /// The column, from 0 at the left.
    pub fn x(&self) -> i64 {
        self.asked_x.set(true);
        self.x
    }

    /// The row, from 0 at the top.
    pub fn y(&self) -> i64 {
        self.y
    }

    /// The world's width.
    pub fn width(&self) -> i64 {
        self.sheet.width as i64
    }

    /// The world's height.
    pub fn height(&self) -> i64 {
        self.sheet.height as i64
    }

    /// The map's value at a cell: NaN where it is missing, and 0 without a map.
    pub fn map_value(&self, x: i64, y: i64) -> f64 {
        self.sheet.map.as_ref().map_or(0.0, |map| map.value(x, y))
    }

    /// Whether the map's value at a cell is missing or below sea level.
    pub fn is_water(&self, x: i64, y: i64) -> bool {
        self.sheet.map.as_ref().is_some_and(|map| map.is_water(x, y))
    }

    /// Whether a cell is land with water among the eight cells around it.
    pub fn is_coast(&self, x: i64, y: i64) -> bool {
        self.sheet.map.as_ref().is_some_and(|map| map.is_coast(x, y))
    }

    /// True with probability `p`. Each call is a fresh draw. A zone rule may not draw.
    pub fn chance(&mut self, p: f64) -> bool {
        self.draw(Draw::Chance(p), bad_chance(p)) == 1
    }

    /// An integer in `low..=high`. Each call is a fresh draw. A zone rule may not draw.
    pub fn random(&mut self, low: i64, high: i64) -> i64 {
        self.draw(Draw::Between(low, high), bad_range(low, high))
    }

    fn draw(&mut self, draw: Draw, fault: Option<Error>) -> i64 {
        self.fault = self.fault.take().or(fault);
        let mut random = self.random.clone();
        let answer = draw.answer(self, &mut random);
        self.random = random;
        self.draws.push((draw, answer));
        answer
    }

    #[doc(hidden)]
    pub fn ask(&mut self, question: Question) -> bool {
        self.draw(Draw::Map(question), None) == 1
    }

    #[doc(hidden)]
    pub fn on(sheet: Sheet) -> Self {
        let asked_x = false.into();
        Self { sheet, x: 0, y: 0, asked_x, random: Random::default(), draws: Vec::new(), fault: None }
    }
}

/// What a function did along a row in the calls where it did not look at x. A soup, or zones from a map, are then
/// laid by replaying its draws and questions, many times faster than by calling a script, and with the same result.
#[derive(Default)]
enum Replay {
    #[default]
    Unknown,
    Result(u8),
    Draw(Draw, Vec<(i64, Replay)>),
}

impl Replay {
    const MAX_DEPTH: usize = 8;
    const MAX_ANSWERS: usize = 256;

    fn follow(&self, site: &Site) -> Option<u8> {
        let mut node = self;
        let mut random = site.random.clone();
        loop {
            match node {
                Self::Unknown => return None,
                Self::Result(value) => return Some(*value),
                Self::Draw(draw, answers) => {
                    let answer = draw.answer(site, &mut random);
                    node = &answers[answers.binary_search_by_key(&answer, |known| known.0).ok()?].1;
                }
            }
        }
    }

    fn learn(&mut self, draws: &[(Draw, i64)], value: u8) {
        let Some((&(draw, answer), rest)) = draws.split_first() else {
            *self = Self::Result(value);
            return;
        };
        if let Self::Unknown = self {
            *self = Self::Draw(draw, Vec::new());
        }
        if let Self::Draw(_, answers) = self
            && answers.len() < Self::MAX_ANSWERS
        {
            let at = answers.binary_search_by_key(&answer, |known| known.0).unwrap_or_else(|at| {
                answers.insert(at, (answer, Self::Unknown));
                at
            });
            answers[at].1.learn(rest, value);
        }
    }
}

/// Each cell's first state or zone; all 0 where the ruleset has no such function.
#[doc(hidden)]
pub fn lay(ruleset: &Ruleset, layer: Layer, sheet: &Sheet, progress: &Progress) -> Result<Grid> {
    let mut grid = Grid::new(sheet.width, sheet.height);
    let function = if layer == Layer::Start { &ruleset.start_rule } else { &ruleset.zone_rule };
    let Some(function) = function else { return Ok(grid) };
    progress.expect(grid.cells.len() as u64);
    let fill = |(y, row): (usize, &mut [u8])| {
        let mut site = Site { y: y as i64, ..Site::on(sheet.clone()) };
        lay_row(ruleset, layer, function, &mut site, row, progress).err().map(|error| {
            let name = if layer == Layer::Start { "start_rule" } else { "zone_rule" };
            error.during(format!("{name} fails at x = {}, y = {y}", site.x))
        })
    };
    let fault = if grid.cells.len() < 4096 {
        grid.cells.chunks_mut(sheet.width).enumerate().find_map(fill)
    } else {
        grid.cells.par_chunks_mut(sheet.width).enumerate().find_map_first(fill)
    };
    fault.map_or(Ok(grid), Err)
}

fn lay_row(
    ruleset: &Ruleset,
    layer: Layer,
    function: &Function<Site>,
    site: &mut Site,
    row: &mut [u8],
    progress: &Progress,
) -> Result<()> {
    let mut replay = Replay::default();
    for piece in row.chunks_mut(256) {
        for cell in piece.iter_mut() {
            site.random = Random::new(site.sheet.seed, Stream::Start, site.x as u64, site.y as u64);
            *cell = match replay.follow(site) {
                Some(value) => value,
                None => {
                    site.draws.clear();
                    site.asked_x.set(false);
                    let result = function(site);
                    let value = checked(ruleset, layer, site.fault.take().map_or(result, Err)?, site)?;
                    if !site.asked_x.get() && site.draws.len() <= Replay::MAX_DEPTH {
                        replay.learn(&site.draws, value);
                    }
                    value
                }
            };
            site.x += 1;
        }
        progress.advance(piece.len() as u64)?;
    }
    Ok(())
}

fn checked(ruleset: &Ruleset, layer: Layer, value: i64, site: &Site) -> Result<u8> {
    let max_zone = ruleset.max_zone;
    match layer {
        Layer::Start => Ok(value.clamp(0, ruleset.max_state.into()) as u8),
        Layer::Zones if site.draws.iter().any(|draw| !matches!(draw.0, Draw::Map(_))) => {
            Err(Error::new("zones cannot be random").cure("use chance() and random() in start_rule or a condition"))
        }
        Layer::Zones if (0..=max_zone.into()).contains(&value) => Ok(value as u8),
        Layer::Zones => Err(Error::new(format!("it gives zone {value}, but max_zone is {max_zone}"))
            .cure("return a zone from 0 to max_zone, or raise max_zone")),
    }
}
