//! The whole program, with one more ruleset: `cargo run --release --example plugin -- -r maze`.

use cellweave::{App, Params, Ruleset};

fn maze(params: &mut Params) -> Ruleset {
    let most = params.integer("most", 5, 4, 6);
    Ruleset::new()
        .about("Corridors that grow out of a spark.")
        .colours(["#101820", "#7ee0c3"])
        .start_rule_with(|site| site.chance(0.04))
        .condition(move |n, s| n == 3 || (s == 1 && (1..=most).contains(&n)))
}

fn main() -> std::process::ExitCode {
    App::new().ruleset("maze", maze).run()
}
