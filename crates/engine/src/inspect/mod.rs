//! What people are shown of a rule or a world. Nothing here is needed for stepping.

pub mod cases;
pub mod chart;
pub mod draw_detector;
pub mod explanation;
