//! Rule strings, as Golly and MCell define them, to ordinary rulesets.
//!
//! Most come down to who is born, who survives, and how many states a cell takes to die.

mod catagolue;
mod cyclic;
mod describe;
mod hensel;
mod larger_than_life;
mod life_like;
mod map;
mod marked;
mod mcell;
mod mcell_fields;
mod near;
mod notation;
mod totalistic;
mod wide_shapes;

pub use cyclic::within_a_border;
pub use describe::describe;
pub use marked::Marking;
pub use totalistic::Totalistic;

use cellweave_diagnostic::{Result, clip};
use cellweave_engine::{Definition, Neighbourhood, Ruleset, Site};
use map::HexOrder;
use near::Near;
use notation::{CENTRE, by_block, number};

/// What a rule string stands for.
pub enum Meaning {
    Definition(Box<Definition>),
    /// Rhai, for a rule that needs a formula.
    Script(String),
}

/// Whether this is meant as a rule string, well formed or not, rather than as a name.
pub fn looks_like(text: &str) -> bool {
    let text = text.trim();
    if let Some((base, _)) = Marking::split(text) {
        return base.eq_ignore_ascii_case("life") || looks_unmarked(base);
    }
    looks_unmarked(text)
}

fn looks_unmarked(text: &str) -> bool {
    match text.to_ascii_lowercase().as_bytes() {
        [b'0'..=b'9' | b'/', ..] | [b'b' | b's' | b'r' | b'w' | b'g', b'0'..=b'9' | b'/', ..] => true,
        [b'b', b's', rest @ ..] => rest.first().is_none_or(u8::is_ascii_digit),
        _ => text.starts_with("MAP") || mcell::family_of(text).is_some(),
    }
}

/// Whether Golly takes this one as it is written, where [`describe`] finds no standard string for its rule.
pub fn is_gollys(text: &str) -> bool {
    Marking::split(text).is_some()
        || (text.starts_with(['R', 'r'])
            && mcell::family_of(text).is_none()
            && catagolue::in_gollys_spelling(text).is_none())
}

/// Whether Golly has no such rule string, and so looks for a table of this name.
pub fn may_name_a_table(text: &str) -> bool {
    let has_hexagonal_letters =
        text.to_ascii_lowercase().contains(['o', 'm', 'p']) && text.ends_with(['h', 'H']) && !text.starts_with("MAP");
    mcell::family_of(text).is_some() || catagolue::in_gollys_spelling(text).is_some() || has_hexagonal_letters
}

/// The radius of a rule in one of the notations of Larger than Life.
pub fn larger_than_life_radius(text: &str) -> Option<usize> {
    let (first, _) = text.split_once(',').filter(|_| mcell::family_of(text).is_none())?;
    let radius: u32 = first.trim_start_matches(['R', 'r']).trim().parse().ok()?;
    Some(radius as usize)
}

/// What it means in a world one cell high, if that is something else: there Wolfram's rules have no rows to grow into.
pub fn parse_for_one_row(text: &str) -> Option<Definition> {
    let rule: u8 = text.strip_prefix(['W', 'w'])?.parse().ok()?;
    let ruleset = Ruleset::new().name(text).neighbourhood(Neighbourhood::Matrix(vec![vec![4, 2, 1]]));
    let ruleset = ruleset.start_rule_with(is_at_the_top_middle).condition(move |n, _| rule >> n & 1);
    Some(Definition { is_deterministic: true, ..Definition::of(ruleset) })
}

pub fn parse(text: &str) -> Result<Meaning> {
    let tight: String = text.split_whitespace().collect();
    let meaning = match Marking::split(&tight) {
        Some((base, marking)) => marking.script(base).map(Meaning::Script),
        None if let Some(script) = cyclic::script(&tight) => script.map(Meaning::Script),
        None => unmarked(&tight).map(|mut definition| {
            definition.info.name = Some(clip(&tight));
            definition.is_deterministic = true;
            Meaning::Definition(definition.into())
        }),
    };
    meaning.map_err(|error| error.during(format!("the rule string `{}`", clip(text))))
}

fn unmarked(text: &str) -> Result<Definition> {
    if let Some(read) = mcell::family_of(text) {
        read(text).map(Definition::of)
    } else if let Some(spelt) = catagolue::in_gollys_spelling(text) {
        larger_than_life::parse(&spelt)
    } else if let Some(number) = text.strip_prefix(['W', 'w']) {
        wolfram(number)
    } else if text.contains(',') {
        larger_than_life::parse(&text.to_uppercase())
    } else {
        near(text, HexOrder::OfTwoStates).map(Near::definition)
    }
}

fn near(text: &str, order: HexOrder) -> Result<Near> {
    match text.strip_prefix("MAP") {
        Some(code) => map::parse(code, order),
        None => life_like::parse(text),
    }
}

/// Each row is born from the one above it and then stays, so time runs down the screen.
fn wolfram(text: &str) -> Result<Definition> {
    let rule = number(text, "the rule number", 0..=255)?;
    let ruleset = by_block(2, |block| block & CENTRE != 0 || rule >> (block >> 6) & 1 == 1);
    Ok(Definition::of(ruleset.start_rule_with(is_at_the_top_middle)))
}

fn is_at_the_top_middle(site: &mut Site) -> bool {
    site.y() == 0 && site.x() == site.width() / 2
}
