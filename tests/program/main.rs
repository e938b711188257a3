//! Tests of the built program, as a user meets it.

mod architecture;
mod commands;
mod defaults;
mod docs;
mod gollys_rules;
#[cfg(feature = "gpu")]
mod gpu;
mod language;
mod layers;
mod library;
mod links;
mod mcell;
mod patterns;
mod peers;
mod pictures;
mod presets;
mod published;
mod rasters;
mod released;
mod released_api;
mod safety;
mod search;
mod studies;
mod support;
mod turns;
#[cfg(all(feature = "window", target_os = "linux"))]
mod window;
