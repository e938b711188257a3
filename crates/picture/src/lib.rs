//! Internal to cellweave: palettes, viewports, and the one rasteriser behind the window, exports and picking.

mod backdrop;
mod colour;
mod export;
mod raster;
mod view;

pub use colour::{Look, Rgb, Style, hex, mix, parse_colour, wheel};
pub use export::{Animation, write_png};
pub use raster::{Pixel, Subject};
pub use view::{Lattice, View};
