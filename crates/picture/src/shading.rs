//! The colours of a layer's values.

use crate::colour::{Pixel, Rgb, pixel, spread};
use cellweave_engine::{Field, Figures, Rect};
use serde::{Deserialize, Serialize};

/// Of a block of cells that share a pixel, at most this many along each side are looked at.
const SAMPLES_A_SIDE: i64 = 4;

/// A colour for each shade. Shade 0 is for a missing value, and the others run from low to high.
#[derive(Clone, Serialize, Deserialize)]
pub struct Ramp(pub Vec<Rgb>);

impl Ramp {
    /// With fewer than two stops it is viridis, whose lightness rises evenly.
    pub fn new(stops: &[Rgb], missing: Rgb) -> Self {
        let viridis = || (0..255).map(|step| colorous::VIRIDIS.eval_rational(step, 255).into_array()).collect();
        let shades: Vec<Rgb> = if stops.len() < 2 { viridis() } else { spread(stops, 254) };
        Self([missing].into_iter().chain(shades).collect())
    }
}

/// The values at the two ends of a ramp.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shading {
    pub low: f64,
    pub high: f64,
}

impl Shading {
    /// The ends of a field's range; or where that has none, of its values.
    pub fn of(field: &Field) -> Self {
        let [mut low, mut high] = field.range().ends();
        if low.is_infinite() || high.is_infinite() {
            let Figures { min, max, .. } = field.figures();
            let first_finite = |ends: [f64; 3]| ends.into_iter().find(|end| end.is_finite()).unwrap_or_default();
            low = first_finite([low, min, 0.0]);
            high = first_finite([high, max, low]);
        }
        Self { low, high: if high > low { high } else { low + low.abs().max(1.0) } }
    }

    #[inline]
    pub fn shade(self, value: f64) -> u8 {
        // The cast makes 0 of NaN.
        self.exact_shade(value) as u8
    }

    /// Before it is rounded down.
    #[inline]
    pub(crate) fn exact_shade(self, value: f64) -> f64 {
        1.5 + 254.0 * ((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// Colours some blocks of a field, which are 2^`shift` cells a side, by their means.
    pub(crate) fn paint(self, field: &Field, ramp: &Ramp, blocks: Rect, shift: u32, colours: &mut [Pixel]) {
        let colour = |value| pixel(ramp.0[usize::from(self.shade(value))]);
        if shift == 0 {
            return colours.iter_mut().zip(field.read(blocks).cells).for_each(|(out, value)| *out = colour(value));
        }
        let side = 1 << shift;
        let step = (side / SAMPLES_A_SIDE).max(1) as usize;
        let Rect { width, height, .. } = field.size().at(0, 0);
        for (out, (x, y)) in colours.iter_mut().zip(blocks.cells()) {
            let along = |block: i64, end: i64| (block * side..end.min((block + 1) * side)).step_by(step);
            let values = along(y, height).flat_map(|y| along(x, width).map(move |x| field.get(x, y)));
            let (total, count) = values
                .filter(|value| !value.is_nan())
                .fold((0.0, 0.0), |(total, count), value| (total + value, count + 1.0));
            *out = colour(total / count);
        }
    }
}

#[test]
fn a_block_has_the_shade_of_its_mean_and_a_missing_value_has_its_own() {
    let mut field = Field::blank(cellweave_engine::Range::ANY, cellweave_engine::Size::new(5, 1));
    field.write_row(0, 0, &[-2.0, 6.0, f64::NAN, 6.0, f64::NAN]);
    let mut colours = [[0; 4]; 3];
    let ramp = Ramp::new(&[[0; 3], [254, 0, 0]], [9; 3]);
    Shading::of(&field).paint(&field, &ramp, Rect::new(0, 0, 3, 1), 1, &mut colours);
    assert_eq!(colours.map(|[red, ..]| red), [127, 254, 9]);
}
