//! Internal to cellweave: the rulesets, the examples, the config and the map that are built into every host.

mod excitable;

use cellweave_recipe::Assets;
use cellweave_scene::RustRuleset;
use include_dir::{Dir, include_dir};
use std::sync::Arc;

/// The ruleset that runs when nothing names one.
pub const FIRST_RULESET: &str = "lava";

static SCRIPTS: Dir = include_dir!("$BUILT_IN_FILES/rulesets");
static EXAMPLES: Dir = include_dir!("$BUILT_IN_FILES/examples");

pub fn built_in() -> Assets {
    Assets {
        scripts: &SCRIPTS,
        examples: &EXAMPLES,
        config: include_str!(concat!(env!("BUILT_IN_FILES"), "/config.toml")),
        earth: include_bytes!(concat!(env!("BUILT_IN_FILES"), "/data/earth.tif")),
        rust: [("excitable".into(), RustRuleset(Arc::new(excitable::ruleset)))].into(),
        ruleset: FIRST_RULESET.into(),
        ..Assets::default()
    }
}
