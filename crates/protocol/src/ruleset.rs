//! What the pages show of the ruleset that runs.

use cellweave_diagnostic::Error;
use cellweave_engine::{Lattice, LayerInfo, Param, ParamValues, Update};
use cellweave_formats::rule_string::Totalistic;
use cellweave_scene::LoadedRuleset;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(PartialEq, Serialize, Deserialize)]
pub struct RulesetView {
    /// What the library and the config call it.
    pub name: String,
    pub title: String,
    pub about: String,
    pub max_state: u8,
    pub max_zone: u8,
    pub state_names: Vec<String>,
    pub lattice: Lattice,
    pub layers: Vec<LayerInfo>,
    pub measures: Vec<String>,
    /// The name of each, with what it is.
    pub stamps: Vec<(String, String)>,
    pub params: Vec<Param>,
    pub presets: BTreeMap<String, ParamValues>,
    pub update: Update,
    /// Its conditions do what only a turn allows.
    pub needs_turns: bool,
    /// For each layer, whether a turn may change it.
    pub written: Vec<bool>,
    /// If it is a B/S or Generations rule.
    pub counts: Option<Totalistic>,
    pub has_weights: bool,
    pub has_start: bool,
    pub has_blocks: bool,
    pub moves_cells: bool,
    /// What looks like a mistake in its script, and what that has printed.
    pub traps: Vec<Error>,
    pub printed: Vec<String>,
}

impl RulesetView {
    pub fn of(ruleset: &LoadedRuleset) -> Self {
        let rule = &ruleset.rule;
        Self {
            name: ruleset.source.name.clone(),
            title: ruleset.title(),
            about: ruleset.info.about.clone(),
            max_state: rule.max_state(),
            max_zone: rule.max_zone(),
            state_names: ruleset.info.state_names.clone(),
            lattice: rule.lattice(),
            layers: rule.layers().to_vec(),
            stamps: ruleset.stamps.offered(),
            params: ruleset.params.clone(),
            presets: ruleset.info.presets.clone(),
            measures: rule.measures().to_vec(),
            update: rule.update(),
            needs_turns: rule.needs_turns(),
            written: (0..rule.layers().len()).map(|layer| rule.may_write(layer)).collect(),
            counts: Totalistic::of(&ruleset.own_rule),
            has_weights: rule.has_weights(),
            has_start: ruleset.has_start(),
            has_blocks: rule.has_blocks(),
            moves_cells: rule.moves_cells(),
            traps: ruleset.report.traps.clone(),
            printed: ruleset.printed.clone(),
        }
    }

    pub fn state_name(&self, state: u8) -> Option<&str> {
        self.state_names.get(usize::from(state)).map(String::as_str).filter(|name| !name.is_empty())
    }
}
