//! A scene's figures, as they are reported.

use cellweave_engine::{Figures, LayerInfo};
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
pub fn layer_figures(scene: &Scene) -> Vec<(String, LayerFigures)> {
    let infos = scene.ruleset.rule.layers().iter().enumerate();
    let figures = |(layer, info): (usize, &LayerInfo)| {
        let Figures { min, mean, max } = scene.world.figures(layer);
        // By way of its shortest digits, so that a float of 32 bits gets no more than it has.
        let held = |value: f64| serde_json::from_str(&info.range.number(value).to_string()).unwrap_or_default();
        (info.name.clone(), LayerFigures { min: held(min), mean: mean.into(), max: held(max) })
    };
    infos.map(figures).collect()
}

/// Each with its name. It is null where it is not finite, and has no decimal point where it is whole.
pub fn measures(scene: &Scene) -> Vec<(String, Value)> {
    let as_json = |value: f64| {
        if value as i64 as f64 == value && value.abs() < 1e15 { (value as i64).into() } else { value.into() }
    };
    let names = scene.world.rule().measures().iter().enumerate();
    names.map(|(measure, name)| (name.clone(), as_json(scene.world.measure(measure)))).collect()
}

/// One row of `--stats`, as columns with their numbers in text: the generation, the counts of at least `states` states,
/// the figures of the layers, the measures and the organisms, and how many cells are water. A missing number is empty.
pub fn stats(scene: &Scene, states: usize) -> Vec<(String, String)> {
    let mut census = scene.world.census();
    census.resize(states.max(census.len()), 0);
    let mut row = vec![
        ("generation".into(), scene.world.generation().to_string()),
        ("population".into(), census[1..].iter().sum::<u128>().to_string()),
    ];
    row.extend(census.iter().enumerate().map(|(state, count)| (format!("state_{state}"), count.to_string())));
    for (name, LayerFigures { min, mean, max }) in layer_figures(scene) {
        for (figure, value) in [("min", min), ("mean", mean), ("max", max)] {
            row.push((format!("layers.{name}.{figure}"), text_of(&value)));
        }
    }
    row.extend(measures(scene).into_iter().map(|(name, value)| (format!("measures.{name}"), text_of(&value))));
    row.extend(scene.colony.iter().flat_map(|colony| columns_of("organisms", &colony.summary())));
    row.extend(scene.map.iter().map(|map| ("water".into(), map.water.to_string())));
    row
}

fn text_of(value: &Value) -> String {
    value.as_number().map(ToString::to_string).unwrap_or_default()
}

/// A column for each field of a struct of numbers, in alphabetical order.
pub fn columns_of(prefix: &str, value: &impl Serialize) -> Vec<(String, String)> {
    let Ok(Value::Object(fields)) = serde_json::to_value(value) else { return Vec::new() };
    fields.into_iter().map(|(name, value)| (format!("{prefix}.{name}"), value.to_string())).collect()
}
