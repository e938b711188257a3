//! What the user asks for: the flags, and the tables of the config that say the same things.

use crate::suggestion;
use cellweave_core::internal::Result;
use cellweave_core::{Edges, Error};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// The world flags. Whatever is left out comes from the pattern file, and then from the config.
#[derive(Clone, Debug, Default)]
pub struct Request {
    pub config: Option<PathBuf>,
    /// A built-in example, in place of a config.
    pub example: Option<String>,
    pub ruleset: Option<String>,
    pub size: Option<(usize, usize)>,
    pub edges: Option<Edges>,
    pub seed: Option<u64>,
    /// Params, and the organisms' settings as `organisms.NAME`. Booleans are 0 and 1.
    pub set: BTreeMap<String, f64>,
    pub start: Start,
    pub map: MapSource,
}

/// The first cells: `[start]`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Start {
    pub file: Option<PathBuf>,
    #[serde(deserialize_with = "crate::config::probability")]
    pub random: Option<f64>,
    /// Each as `PATTERN@X,Y`.
    #[serde(deserialize_with = "crate::config::one_or_more")]
    pub place: Vec<String>,
    pub scatter: Option<u32>,
    /// Each as `[x, y]` or `[x, y, state]`.
    pub cells: Vec<Vec<i64>>,
    pub fill: bool,
    pub diagonal: bool,
    pub invert: bool,
}

impl Start {
    /// Whether it takes the place of the ruleset's own start.
    pub fn replaces_own(&self) -> bool {
        *self != Self { invert: self.invert, ..Self::default() }
    }
}

/// The map: `[map]`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MapSource {
    pub file: Option<PathBuf>,
    /// West, south, east and north.
    pub crop: Option<[f64; 4]>,
    pub sea_level: Option<f64>,
}

pub fn parse_edges(name: &str) -> Result<Edges> {
    let named = Edges::NAMED.into_iter().find(|named| named.0.eq_ignore_ascii_case(name));
    let cure = || suggestion(name, Edges::NAMED.map(|named| named.0));
    named.map(|named| named.1).ok_or_else(|| Error::new(format!("there are no edges called `{name}`")).cure(cure()))
}
