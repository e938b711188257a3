//! MCell's Cyclic CA: a cell takes the next state once enough neighbours have it.

use super::mcell_fields::{parts, states, stray, total};
use super::notation::number;
use cellweave_diagnostic::{Result, clip};
use cellweave_engine::{MAX_RADIUS, Neighbourhood, Ruleset};

/// Ends the rule of a board without wrap. MCell counts no cell past its border, where ours are in state 0.
const BORDER: &str = "/BORDER";
const WHEEL: [&str; 6] = ["#141824", "#3b5bdb", "#22b8cf", "#94d82d", "#ffd43b", "#f03e3e"];

struct Cyclic {
    neighbourhood: Neighbourhood,
    radius: u32,
    threshold: i64,
    states: u32,
    /// With `GH`, only a cell in state 0 waits for its neighbours.
    is_excitable: bool,
}

impl Cyclic {
    fn parse(text: &str) -> Result<Self> {
        let mut rule =
            Self { neighbourhood: Neighbourhood::Moore, radius: 1, threshold: 3, states: 3, is_excitable: false };
        for part in parts(&text.to_ascii_uppercase(), '/') {
            match (part, part.split_at_checked(1)) {
                ("NM", _) => rule.neighbourhood = Neighbourhood::Moore,
                ("NN", _) => rule.neighbourhood = Neighbourhood::VonNeumann,
                ("GH", _) => rule.is_excitable = true,
                (_, Some(("R", radius))) => rule.radius = number(radius, "the radius", 1..=MAX_RADIUS)?,
                (_, Some(("T", value))) => rule.threshold = total(value)?.max(1),
                (_, Some(("C", value))) => rule.states = states(value)?,
                _ => return Err(stray(part, "R1/T3/C3/NM")),
            }
        }
        Ok(rule)
    }
}

pub fn ruleset(text: &str) -> Result<Ruleset> {
    let Cyclic { neighbourhood, radius, threshold, states, is_excitable } = Cyclic::parse(text)?;
    let ruleset = Ruleset::new().neighbourhood(neighbourhood).radius(radius).max_state((states - 1) as u8);
    Ok(ruleset.brush(1).colours(WHEEL).condition_with(move |cell| {
        let s = cell.s();
        let next = (s + 1) % i64::from(states);
        if (is_excitable && s > 0) || cell.count(next) >= threshold { next } else { s }
    }))
}

/// Any rule of MCell's, as it runs on a board without wrap.
pub fn within_a_border(rule: String) -> String {
    let counts_state_0 =
        rule.to_ascii_uppercase().contains("/T") && Cyclic::parse(&rule).is_ok_and(|rule| !rule.is_excitable);
    if counts_state_0 { rule + BORDER } else { rule }
}

/// For a rule that ends in `BORDER`. It counts in a derived layer, which reads 0 past a dead border and is no state there.
pub fn script(text: &str) -> Option<Result<String>> {
    let of_rule = |Cyclic { neighbourhood, radius, threshold, states, is_excitable }| {
        let neighbourhood = if neighbourhood == Neighbourhood::Moore { "moore" } else { "von_neumann" };
        format!(
            "#{{
                name: {name:?}, max_state: {states} - 1, neighbourhood: {neighbourhood:?}, radius: {radius},
                brush: 1, colours: {WHEEL:?},
                layers: #{{ resting: #{{ range: [0, 1], derive: |n, s| s == 0 }} }},
                conditions: [|n, s| {{
                    let next = (s + 1) % {states};
                    let ready = if next == 0 {{ sum(\"resting\") }} else {{ count(next) }};
                    if ({is_excitable} && s > 0) || ready >= {threshold} {{ next }} else {{ s }}
                }}],
            }}",
            name = clip(text),
        )
    };
    Some(Cyclic::parse(text.to_ascii_uppercase().strip_suffix(BORDER)?).map(of_rule))
}
