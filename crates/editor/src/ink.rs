//! Painting in whatever a scene shows. An *ink* is a state, or a value of the layer that is shown.

use crate::notices::{Notices, Topic};
use cellweave_engine::{Point, Rect, Role};
use cellweave_picture::Rgb;
use cellweave_protocol::Command;
use cellweave_scene::Scene;

/// Floats that differ by no more than this share of their range look alike.
const TOLERANCE: f64 = 1.0 / 64.0;

/// Whether what it shows can be painted. If not, the user is told why.
pub fn can_paint(scene: &Scene, notices: &mut Notices) -> bool {
    let derived = scene.shown_layer().filter(|info| info.role == Role::Derived);
    if let Some(info) = derived {
        let text = format!("The layer {} is derived from the others, so it cannot be painted", info.name);
        notices.offer(Topic::Passing, text, "Show the cells", Command::Show(None));
    }
    derived.is_none()
}

/// What erasing leaves.
pub fn blank(scene: &Scene) -> f64 {
    scene.shown_range().blank()
}

pub fn at(scene: &Scene, (x, y): Point) -> f64 {
    scene.read_shown(Rect::new(x, y, 1, 1)).cells[0]
}

/// Tells whether another ink is like this one.
pub fn likeness(scene: &Scene, ink: f64) -> impl Fn(f64) -> bool + use<> {
    let shading = scene.shading();
    let tolerance = if scene.shown_range().is_float() { TOLERANCE * (shading.high - shading.low) } else { 0.0 };
    move |other| (other - ink).abs() <= tolerance || (other.is_nan() && ink.is_nan())
}

/// Gives the colour of any ink.
pub fn colours(scene: &Scene) -> impl Fn(f64) -> Rgb {
    let shading = scene.shading();
    move |ink| match scene.shown() {
        Some(layer) => scene.look.ramps[layer].0[usize::from(shading.shade(ink))],
        None => scene.look.states[ink.min(shading.high) as usize],
    }
}

/// Replaces each ink in a rectangle by what a function makes of its place and of it.
pub fn rewrite(scene: &mut Scene, rect: Rect, mut new_ink: impl FnMut(Point, f64) -> f64) {
    for y in rect.y..rect.bottom() {
        let old = scene.read_shown(rect.row(y)).cells;
        scene.write_shown(rect.x, y, &Vec::from_iter((rect.x..).zip(old).map(|(x, ink)| new_ink((x, y), ink))));
    }
}
