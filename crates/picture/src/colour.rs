//! Colours, and the colour of each state.

use cellweave_core::internal::Result;
use cellweave_core::{Error, World};
use serde::{Deserialize, Serialize};
use std::sync::OnceLock;

pub type Rgb = [u8; 3];

const DEAD: Rgb = [0x14, 0x18, 0x24];
const ALIVE: Rgb = [0xff, 0xd1, 0x66];

/// The user's choice of colours. This is stored in saved files.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Style {
    pub dead: Option<Rgb>,
    pub alive: Option<Rgb>,
    pub background: Rgb,
    /// Pixels of background between cells.
    pub gap: u32,
}

impl Default for Style {
    fn default() -> Self {
        Self { dead: None, alive: None, background: [0x0b, 0x0d, 0x14], gap: 1 }
    }
}

/// All that is needed to colour one world.
pub struct Look {
    pub style: Style,
    pub states: Vec<Rgb>,
    /// What shows where a cell is dead, for each cell, in a world with a map or zones.
    backdrop: OnceLock<Option<Vec<Rgb>>>,
}

impl Look {
    /// `stops` are the ruleset's own colours, which give way if the style sets either end.
    pub fn new(style: Style, stops: &[Rgb], world: &World) -> Self {
        let ends = [style.dead.unwrap_or(DEAD), style.alive.unwrap_or(ALIVE)];
        let stops = if stops.len() < 2 || style.dead.or(style.alive).is_some() { &ends } else { stops };
        let max_state = usize::from(world.rule().max_state);
        let spans = stops.len() - 1;
        // In whole numbers, so that a half always rounds up.
        let colour = |state: usize| {
            let span = (state * spans / max_state).min(spans - 1);
            let along = state * spans - span * max_state;
            [0, 1, 2].map(|i| {
                let sum = usize::from(stops[span][i]) * (max_state - along) + usize::from(stops[span + 1][i]) * along;
                ((2 * sum + max_state) / (2 * max_state)) as u8
            })
        };
        let states: Vec<Rgb> = (0..=max_state).map(colour).collect();
        Self { style, backdrop: OnceLock::new(), states }
    }

    /// It is painted when it is first needed, since most runs draw nothing.
    pub(crate) fn backdrop(&self, world: &World) -> Option<&[Rgb]> {
        self.backdrop.get_or_init(|| crate::backdrop::paint(world, self.states[0])).as_deref()
    }
}

pub fn parse_colour(text: &str) -> Result<Rgb> {
    let error = |_| Error::new(format!("`{text}` is not a colour")).cure("write \"#rrggbb\", a CSS name, or [r, g, b]");
    let [r, g, b, _] = csscolorparser::parse(text).map_err(error)?.to_rgba8();
    Ok([r, g, b])
}

pub fn hex([r, g, b]: Rgb) -> String {
    format!("#{r:02x}{g:02x}{b:02x}")
}

/// The colour that lies `share` of the way from one to another.
#[inline]
pub fn mix(from: Rgb, to: Rgb, share: f32) -> Rgb {
    std::array::from_fn(|i| (f32::from(from[i]) + (f32::from(to[i]) - f32::from(from[i])) * share + 0.5) as u8)
}

/// A bright colour, some turns around the colour wheel.
pub fn wheel(turns: f32) -> Rgb {
    let [r, g, b, _] = csscolorparser::Color::from_hsla(turns.rem_euclid(1.0) * 360.0, 0.9, 0.68, 1.0).to_rgba8();
    [r, g, b]
}
