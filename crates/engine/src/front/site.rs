//! What a start rule or a zone rule can ask.

use crate::front::distributions;
use crate::front::fault::{FirstFault, bad_chance, bad_range};
use crate::ground::{Field, Map};
use cellweave_diagnostic::{Error, Result};
use cellweave_ir::layer::{LayerInfo, read_at_a_site};
use cellweave_ir::number::Number;
use cellweave_space::chance::{FRACTION_BITS, FRACTION_STEP, Random, Stream};
use cellweave_space::geometry::Size;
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
    context: SiteContext,
    x: i64,
    y: i64,
    pub(crate) random: Random,
    /// Whether this call has looked at x.
    pub(crate) asked_x: std::cell::Cell<bool>,
    /// What else it has asked that may differ along a row, with the answers.
    pub(crate) asked: Vec<(Question, i64)>,
    pub(crate) fault: FirstFault,
}

/// What all the sites of one world share.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SiteContext {
    pub size: Size,
    pub seed: u64,
    pub map: Option<Arc<Map>>,
    pub layers: Vec<LayerInfo>,
    /// The first values of those layers. They are not there yet while layers are being laid.
    pub fields: Vec<Option<Arc<Field>>>,
}

/// A site's value in the layer of a name, as the layer holds it.
pub fn layer_at_site(site: &mut Site, name: &str) -> Result<Number> {
    match read_at_a_site(&site.context.layers, name)? {
        None => Ok(Number::Float(site.map_value(site.x(), site.y()))),
        Some(_) if site.context.fields.is_empty() => {
            let error = Error::new("a layer's start_rule cannot read other layers, since they are all laid at once");
            Err(error.cure("derive this layer, or read the map with layer(\"map\")"))
        }
        Some(layer) => Ok(site.value_in(layer)),
    }
}

impl SiteContext {
    /// Its top left site.
    pub fn site(&self) -> Site {
        let context = self.clone();
        Site {
            context,
            x: 0,
            y: 0,
            random: Random::default(),
            asked_x: false.into(),
            asked: Vec::new(),
            fault: FirstFault::default(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Question {
    Chance(f64),
    Between { low: i64, high: i64 },
    Map(MapQuestion),
}

/// What can be asked about the map at a site's own cell, with no need of its x.
#[derive(Clone, Copy, Debug)]
pub enum MapQuestion {
    Water,
    Coast,
    Within { low: f64, high: f64 },
}

impl MapQuestion {
    pub fn ask(self, site: &mut Site) -> bool {
        site.ask(Question::Map(self), None) == 1
    }
}

impl Question {
    pub fn answer(self, site: &Site, random: &mut Random) -> i64 {
        let Site { x, y, .. } = *site;
        match self {
            Self::Map(MapQuestion::Water) => site.is_water(x, y).into(),
            Self::Map(MapQuestion::Coast) => site.is_coast(x, y).into(),
            Self::Map(MapQuestion::Within { low, high }) => (low..=high).contains(&site.map_value(x, y)).into(),
            Self::Chance(p) => random.chance(p).into(),
            Self::Between { low, high } => random.between(low, high),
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
        self.context.size.width as i64
    }

    /// The world's height.
    pub fn height(&self) -> i64 {
        self.context.size.height as i64
    }

    /// The map's value at a cell: NaN where it is missing, and 0 without a map.
    pub fn map_value(&self, x: i64, y: i64) -> f64 {
        self.context.map.as_ref().map_or(0.0, |map| map.value(x, y))
    }

    /// Whether the map's value at a cell is missing or below sea level.
    pub fn is_water(&self, x: i64, y: i64) -> bool {
        self.context.map.as_ref().is_some_and(|map| map.is_water(x, y))
    }

    /// Whether a cell is land with water among the eight cells around it.
    pub fn is_coast(&self, x: i64, y: i64) -> bool {
        self.context.map.as_ref().is_some_and(|map| map.is_coast(x, y))
    }

    /// This cell's first value in a layer that is not derived. A layer's own start rule may read only `"map"`.
    pub fn layer(&mut self, name: &str) -> f64 {
        layer_at_site(self, name).map(Number::as_float).unwrap_or_else(|fault| {
            self.fault.note(Some(fault));
            0.0
        })
    }

    pub(crate) fn value_in(&self, layer: usize) -> Number {
        let range = self.context.layers[layer].range;
        let field = self.context.fields.get(layer).and_then(Option::as_ref);
        range.number(field.map_or(range.blank(), |field| field.get(self.x(), self.y)))
    }

    /// True with probability `p`. Each call is a fresh draw. A zone rule may not draw.
    pub fn chance(&mut self, p: f64) -> bool {
        self.ask(Question::Chance(p), bad_chance(p)) == 1
    }

    /// An integer in `low..=high`. Each call is a fresh draw. A zone rule may not draw.
    pub fn random(&mut self, low: i64, high: i64) -> i64 {
        self.ask(Question::Between { low, high }, bad_range(low, high))
    }

    /// A float from `low` up to `high`. Each call is a fresh draw. A zone rule may not draw.
    pub fn uniform(&mut self, low: f64, high: f64) -> f64 {
        distributions::uniform(self.fraction(), low, high)
    }

    /// A float from the normal distribution. Each call is a fresh draw. A zone rule may not draw.
    pub fn normal(&mut self, mean: f64, sd: f64) -> f64 {
        let first = self.fraction();
        let second = self.fraction();
        distributions::normal([first, second], mean, sd)
    }

    pub(crate) fn fraction(&mut self) -> f64 {
        self.random(0, (1 << FRACTION_BITS) - 1) as f64 * FRACTION_STEP
    }

    fn ask(&mut self, question: Question, fault: Option<Error>) -> i64 {
        self.fault.note(fault);
        let mut random = self.random.clone();
        let answer = question.answer(self, &mut random);
        self.random = random;
        self.asked.push((question, answer));
        answer
    }

    /// Becomes another cell, with that cell's own random numbers.
    #[inline]
    pub(crate) fn move_to(&mut self, x: usize, y: usize) {
        self.x = x as i64;
        self.y = y as i64;
        self.random = Random::new(self.context.seed, Stream::Start, x as u64, y as u64);
    }
}
