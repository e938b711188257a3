//! How many pixels a picture has.

use crate::view::{Tiling, View};
use cellweave_diagnostic::{Error, Result, Setting};
use cellweave_engine::{Rect, Size};

/// Without a scale, small cells are enlarged to about this many pixels in all.
const ENLARGED: i64 = 800;
/// Cells that are too many for a pixel each are shrunk to at most this many.
const OVERVIEW: f64 = 2048.0;

/// A kind of picture, which has its limits.
#[derive(Clone, Copy, PartialEq)]
pub enum Medium {
    Still,
    Gif,
    Video,
}

/// What the user has chosen of a picture's size.
#[derive(Clone, Copy, Default)]
pub struct Framing {
    /// Pixels for each cell.
    pub scale: Option<f64>,
    /// Pixels in all. The cells lie in its middle, and without a scale they are made to fit.
    pub size: Option<Size>,
}

impl Framing {
    pub fn at_scale(scale: Option<f64>) -> Self {
        Self { scale, size: None }
    }
}

pub(super) fn roomy_scale(rect: Rect) -> f64 {
    (ENLARGED / rect.width.max(rect.height).max(1)).clamp(1, 32) as f64
}

impl Medium {
    /// A view of `rect`. What the framing leaves open is made to suit the medium.
    pub fn view_of(self, rect: Rect, Framing { scale, size }: Framing, tiling: Tiling) -> View {
        let Some(Size { width, height }) = size else { return self.padded(self.exact_view(rect, scale, tiling)) };
        let mut view = View::new(width, height, tiling);
        view.fit(rect);
        view.scale = scale.unwrap_or(view.scale);
        self.padded(view.on_whole_pixels(rect))
    }

    fn exact_view(self, rect: Rect, scale: Option<f64>, tiling: Tiling) -> View {
        let view = View::of(rect, scale.unwrap_or(roomy_scale(rect)), tiling);
        if scale.is_some() || self.check(&view).is_ok() {
            return view;
        }
        // A power of two, so that each pixel is one block of cells.
        let halvings = (view.width.max(view.height) as f64 / OVERVIEW).log2().ceil();
        View::of(rect, 0.5f64.powf(halvings), tiling)
    }

    /// The sides of a video are even, so an odd one gets a further pixel at its end.
    pub fn padded(self, view: View) -> View {
        let even = |side: usize| side.saturating_add(side % 2);
        if self == Self::Video { view.extended_to(even(view.width), even(view.height)) } else { view }
    }

    /// Refuses a picture that would be absurdly large.
    pub fn check(self, view: &View) -> Result<()> {
        let (max_side, max_pixels) = match self {
            Self::Still => (1 << 20, 1 << 28),
            Self::Gif => (u16::MAX.into(), 1 << 26),
            Self::Video => (1 << 12, 1 << 24),
        };
        let View { width, height, .. } = *view;
        if width.max(height) > max_side || width as u64 * height as u64 > max_pixels {
            let cause = format!(
                "the picture would be too large: {width} x {height} pixels, past the limit of {max_side} a side and {max_pixels} in all"
            );
            let fitting = view.scale * OVERVIEW / width.max(height) as f64;
            let cure = format!("take an overview at {fitting:.1e} pixels a cell");
            return Err(Error::limit(cause).adjust(Setting::Scale, cure));
        }
        Ok(())
    }
}
