//! Internal to cellweave: palettes, viewports, and the one rasteriser behind the window, exports and picking.

mod backdrop;
mod blocks;
mod colour;
mod export;
mod look;
mod palettes;
mod raster;
mod shading;
mod smoothing;
mod trail;
mod view;

pub use blocks::{Mark, Subject};
pub use colour::{Pixel, Rgb, hex, mix, parse_colour, wheel};
pub use export::{Animation, Framing, Medium, write_png, write_rows_as_png};
pub use look::{Look, Style};
pub use palettes::Palette;
pub use raster::{draw, draw_over};
pub use shading::{Ramp, Shading};
pub use trail::Trail;
pub use view::{Ball, Tiling, View};
