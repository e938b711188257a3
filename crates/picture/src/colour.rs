//! Colours.

use cellweave_diagnostic::{Error, Result};

pub type Rgb = [u8; 3];

/// Red, green, blue, and 255.
pub type Pixel = [u8; 4];

#[inline]
pub(crate) fn pixel([r, g, b]: Rgb) -> Pixel {
    [r, g, b, 255]
}

pub fn parse_colour(text: &str) -> Result<Rgb> {
    let error = |_| Error::new(format!("`{text}` is not a colour")).cure("write \"#rrggbb\", a CSS name, or [r, g, b]");
    let [r, g, b, _] = csscolorparser::parse(text).map_err(error)?.to_rgba8();
    Ok([r, g, b])
}

pub fn hex([r, g, b]: Rgb) -> String {
    format!("#{r:02x}{g:02x}{b:02x}")
}

/// The colour that lies `share` of the way from one to another.
#[inline]
pub fn mix(from: Rgb, to: Rgb, share: f32) -> Rgb {
    std::array::from_fn(|i| (f32::from(from[i]) + (f32::from(to[i]) - f32::from(from[i])) * share + 0.5) as u8)
}

/// A bright colour, some turns around the colour wheel.
pub fn wheel(turns: f32) -> Rgb {
    let [r, g, b, _] = csscolorparser::Color::from_hsla(turns.rem_euclid(1.0) * 360.0, 0.9, 0.68, 1.0).to_rgba8();
    [r, g, b]
}

/// The colours from 0 to `last`, with two or more stops evenly among them.
pub(crate) fn spread(stops: &[Rgb], last: usize) -> Vec<Rgb> {
    let spans = stops.len() - 1;
    // In whole numbers, so that a half always rounds up.
    let colour = |number: usize| {
        let span = (number * spans / last).min(spans - 1);
        let along = number * spans - span * last;
        [0, 1, 2].map(|i| {
            let sum = usize::from(stops[span][i]) * (last - along) + usize::from(stops[span + 1][i]) * along;
            ((2 * sum + last) / (2 * last)) as u8
        })
    };
    (0..=last).map(colour).collect()
}
