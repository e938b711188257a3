//! The built-in ruleset that is written in Rust.

use cellweave_engine::{Params, Ruleset};

pub fn ruleset(params: &mut Params) -> Ruleset {
    let top = params.integer("recovery", 7, 2, 30);
    let threshold = params.integer("threshold", 1, 1, 3);
    Ruleset::new()
        .name("Excitable medium")
        .about("Spiral waves, as in heart muscle: rest, fire, recover. By James Greenberg and Stuart Hastings, 1978.")
        .max_state(top as u8)
        .colours(["#0d1021", "#2b2d6e", "#2a7ab0", "#4fd6c8", "#f4ffd9"])
        .weight(move |state| state == top)
        .start_rule_with(move |site| {
            // A wave with a loose end curls up into a spiral.
            let x = site.x() % 80;
            let y = site.y() % 100;
            let width = 20 + site.x() / 80 % 3 * 9;
            let behind = y - 30 - site.x() / 80 % 2 * 33;
            if (20..20 + width).contains(&x) && (0..top).contains(&behind) { top - behind } else { 0 }
        })
        .condition(move |n, s| if s == 0 && n >= threshold { top } else { (s - 1).max(0) })
}
