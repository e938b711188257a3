//! Rulesets as they are written, and what their functions can ask.

pub mod cell;
pub mod definition;
pub mod dice;
mod distributions;
pub mod fault;
mod framing;
pub mod layer;
pub mod params;
pub mod ruleset;
pub mod running;
pub mod site;
pub mod surroundings;
