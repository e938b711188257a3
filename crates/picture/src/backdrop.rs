//! What is drawn under the cells: terrain, water and zones.

use crate::colour::{Rgb, mix, wheel};
use cellweave_engine::{Map, World};
use rayon::prelude::*;

/// From the lowest land to the highest. Muted, so that live cells stand out.
const LAND: [Rgb; 6] = [[46, 84, 58], [72, 102, 60], [112, 114, 68], [124, 100, 70], [128, 112, 102], [178, 176, 178]];
const SHALLOW: Rgb = [30, 66, 104];
const DEEP: Rgb = [12, 26, 54];

/// How far a zone's colour goes towards its tint. A map's own colours would hide a faint one.
const FAINT_TINT: f32 = 0.14;
const STRONG_TINT: f32 = 0.45;

pub(crate) fn paint(world: &World, dead: Rgb, tints_zones: bool) -> Option<Vec<Rgb>> {
    let ground = world.ground();
    let rect = world.rect()?;
    let has_tints = tints_zones && ground.zones.is_some();
    if ground.map.is_none() && !has_tints {
        return None;
    }
    let relief = ground.map.as_deref().map(Relief::new);
    let is_strong = relief.is_some();
    let strength = if is_strong { STRONG_TINT } else { FAINT_TINT };
    // Large steps around the wheel keep zones with neighbouring numbers apart. A strong blue would be taken for water.
    let step = if is_strong { 0.79 } else { 0.53 };
    let tints: Vec<Rgb> =
        (0..=255u8).map(|zone| wheel(0.03 + step * (f32::from(zone) - 1.0) - 0.07 * f32::from(zone / 3))).collect();
    let colour = |i: i64| {
        let (x, y) = (i % rect.width, i / rect.width);
        let colour = relief.as_ref().map_or(dead, |relief| relief.colour(x, y));
        match ground.zone(x, y) {
            zone if zone == 0 || !has_tints || ground.is_water(x, y) => colour,
            zone => mix(colour, tints[usize::from(zone)], strength),
        }
    };
    Some((0..rect.area() as i64).into_par_iter().map(colour).collect())
}

struct Relief<'a> {
    map: &'a Map,
    lowest: f64,
    highest: f64,
    deepest: f64,
    /// The mean step in height from a cell of land to the next.
    roughness: f64,
}

impl<'a> Relief<'a> {
    fn new(map: &'a Map) -> Self {
        let finite = || map.values.iter().copied().filter(|value| value.is_finite());
        let deepest = finite().fold(f64::MAX, f64::min);
        let highest = finite().fold(f64::MIN, f64::max);
        let lowest = map.sea_level.map_or(deepest, |level| level.max(deepest));
        let steps = map
            .values
            .windows(2)
            .filter(|pair| pair[0] >= lowest && pair[1] >= lowest)
            .map(|pair| (pair[0] - pair[1]).abs());
        let (sum, count) =
            steps.filter(|step| step.is_finite()).fold((0.0, 1.0), |(sum, count), step| (sum + step, count + 1.0));
        Self { map, lowest, highest, deepest, roughness: sum / count }
    }

    fn colour(&self, x: i64, y: i64) -> Rgb {
        // Most land is low, so the scale is stretched there.
        let share =
            |part: f64, whole: f64| if part > 0.0 && whole > 0.0 { (part / whole).min(1.0).sqrt() as f32 } else { 0.0 };
        let value = self.map.value(x, y);
        if self.map.is_water(x, y) {
            let depth = if value.is_nan() { 0.5 } else { share(self.lowest - value, self.lowest - self.deepest) };
            return mix(SHALLOW, DEEP, depth);
        }
        let along = share(value - self.lowest, self.highest - self.lowest) * (LAND.len() - 1) as f32;
        let stop = (along as usize).min(LAND.len() - 2);
        // Lit from the north-west.
        let slope = (value - self.map.value(x - 1, y - 1).max(self.lowest)) / (12.0 * self.roughness);
        let light = if slope.is_finite() && x > 0 && y > 0 { slope.clamp(-0.3, 0.3) as f32 } else { 0.0 };
        let flat = mix(LAND[stop], LAND[stop + 1], along - stop as f32);
        if light > 0.0 { mix(flat, [255; 3], light / 2.0) } else { mix(flat, [0; 3], -light) }
    }
}
