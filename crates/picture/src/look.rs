//! The colour of each state, from the user's choices and the ruleset's.

use crate::backdrop;
use crate::colour::{Rgb, spread};
use crate::shading::Ramp;
use cellweave_engine::World;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::OnceLock;

pub(crate) const DEAD: Rgb = [0x14, 0x18, 0x24];
const ALIVE: Rgb = [0xff, 0xd1, 0x66];

/// The user's choice of colours. This is stored in saved files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Style {
    /// The ends of a blend for all rulesets.
    pub dead: Option<Rgb>,
    pub alive: Option<Rgb>,
    pub background: Rgb,
    /// Pixels of background between cells.
    pub gap: u32,
    /// Whether a layer of floats is drawn as a smooth field, and not as squares.
    #[serde(default)]
    pub smooth: bool,
    /// Stops for single rulesets, by their names.
    #[serde(default)]
    pub palettes: BTreeMap<String, Vec<Rgb>>,
}

impl Default for Style {
    fn default() -> Self {
        let background = [0x0b, 0x0d, 0x14];
        Self { dead: None, alive: None, background, gap: 1, smooth: false, palettes: BTreeMap::new() }
    }
}

impl Style {
    /// The stops for a ruleset: the user's for it, else the user's blend, else its `own`, else the usual blend.
    pub fn stops(&self, ruleset: &str, own: &[Rgb]) -> Vec<Rgb> {
        let blend = [self.dead.unwrap_or(DEAD), self.alive.unwrap_or(ALIVE)];
        match self.palettes.get(ruleset) {
            Some(palette) if palette.len() >= 2 => palette.clone(),
            _ if self.dead.or(self.alive).is_some() || own.len() < 2 => blend.into(),
            _ => own.into(),
        }
    }
}

/// All that is needed to colour one world.
#[derive(Serialize, Deserialize)]
pub struct Look {
    pub style: Style,
    /// Spread evenly over the states.
    pub stops: Vec<Rgb>,
    pub states: Vec<Rgb>,
    /// One for each layer.
    pub ramps: Vec<Ramp>,
    pub tints_zones: bool,
    /// What shows where a cell is dead, for each cell, in a world with a map or zones.
    #[serde(skip)]
    backdrop: OnceLock<Option<Vec<Rgb>>>,
}

impl Look {
    /// There must be two or more `stops`.
    pub fn new(style: Style, stops: Vec<Rgb>, max_state: u8) -> Self {
        let states = spread(&stops, max_state.into());
        Self { states, style, stops, ramps: Vec::new(), tints_zones: true, backdrop: OnceLock::new() }
    }

    /// It is painted when it is first needed, since most runs draw nothing.
    pub(crate) fn backdrop(&self, world: &World) -> Option<&[Rgb]> {
        self.backdrop.get_or_init(|| backdrop::paint(world, self.states[0], self.tints_zones)).as_deref()
    }
}
