//! Fits the brush to a scene.

use cellweave_protocol::{Brush, PasteMode, Shape, Symmetry, Tool};
use cellweave_scene::{LoadedRuleset, Scene};

/// A key moves its value by this share of the layer's range.
const VALUE_STEP: f64 = 0.05;

pub fn for_scene(scene: &Scene) -> Brush {
    Brush {
        tool: Tool::Brush,
        shape: Shape::Round,
        symmetry: Symmetry::None,
        state: scene.ruleset.brush(),
        value: scene.shading().high,
        size: size_of_brush(&scene.ruleset),
        density: 0.35,
        paste_mode: PasteMode::default(),
    }
}

fn size_of_brush(ruleset: &LoadedRuleset) -> u32 {
    ruleset.info.brush_size.unwrap_or(1).clamp(1, Brush::MAX_SIZE)
}

/// What it paints in whatever a scene shows.
pub fn ink(brush: &Brush, scene: &Scene) -> f64 {
    if scene.shown().is_some() { brush.value } else { brush.state.into() }
}

pub fn set_ink(brush: &mut Brush, ink: f64, scene: &Scene) {
    match scene.shown_layer() {
        Some(info) => brush.value = info.range.saturate(ink),
        None => brush.set_state(ink as i32, scene.ruleset.rule.max_state()),
    }
}

pub fn step_ink(brush: &mut Brush, steps: i32, scene: &Scene) {
    let shading = scene.shading();
    let share = VALUE_STEP * (shading.high - shading.low);
    let step = match scene.shown_layer() {
        Some(info) if info.range.is_float() => share,
        Some(_) => share.round().max(1.0),
        None => 1.0,
    };
    // From the nearest whole step, so that rounding does not pile up over many presses.
    let steps_so_far = (ink(brush, scene) / step).round();
    set_ink(brush, (steps_so_far + f64::from(steps)) * step, scene);
}

/// A state that the user has chosen stays through edits of a ruleset, but means nothing in another. A size
/// stays until a ruleset asks for another.
pub fn suit(brush: &mut Brush, old: &LoadedRuleset, new: &LoadedRuleset) {
    let is_only_renamed = || new.brush() == old.brush() && new.rule.fingerprint() == old.rule.fingerprint();
    let is_chosen = brush.state != old.brush() && (new.source.is_same_ruleset(&old.source) || is_only_renamed());
    if !is_chosen || brush.state > new.rule.max_state() {
        brush.state = new.brush();
    }
    if new.info.brush_size != old.info.brush_size {
        brush.size = size_of_brush(new);
    }
}
