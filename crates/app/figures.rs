//! The figures of a scene's layers, as they are reported.

use cellweave_engine::Figures;
use cellweave_scene::Scene;
use serde::Serialize;
use serde_json::Value;

/// Users' programs read these fields, so none may change. Each is null where the layer has no finite value for it.
#[derive(Serialize)]
pub struct LayerFigures {
    pub min: Value,
    pub mean: Value,
    pub max: Value,
}

/// Each with its layer's name.
pub fn of_layers(scene: &Scene) -> Vec<(String, LayerFigures)> {
    let infos = scene.ruleset.rule.layers().iter().enumerate();
    let figures = |(layer, info): (usize, &cellweave_engine::LayerInfo)| {
        let Figures { min, mean, max } = scene.world.field(layer).figures();
        // By way of its shortest digits, so that a float of 32 bits gets no more than it has.
        let held = |value: f64| serde_json::from_str(&info.range.number(value).to_string()).unwrap_or_default();
        (info.name.clone(), LayerFigures { min: held(min), mean: mean.into(), max: held(max) })
    };
    infos.map(figures).collect()
}
