//! Rule strings, as Golly's help defines them, to ordinary rulesets.
//!
//! All of them come down to who is born, who survives, and how many states a cell takes to die.

mod describe;
mod hensel;
mod larger_than_life;
mod life_like;
mod notation;

pub use describe::describe;

use base64::Engine;
use cellweave_diagnostic::{Error, Result, clip};
use cellweave_engine::Ruleset;
use notation::{BASE64, CENTRE, SHAPES, by_block, number};

/// Whether this is meant as a rule string, well formed or not, rather than as a name.
pub fn looks_like(text: &str) -> bool {
    let text = text.trim();
    match text.to_ascii_lowercase().as_bytes() {
        [b'0'..=b'9' | b'/', ..] | [b'b' | b's' | b'r' | b'w' | b'g', b'0'..=b'9' | b'/', ..] => true,
        [b'b', b's', rest @ ..] => rest.first().is_none_or(u8::is_ascii_digit),
        _ => text.starts_with("MAP"),
    }
}

pub fn parse(text: &str) -> Result<Ruleset> {
    let tight: String = text.split_whitespace().collect();
    let ruleset = if let Some(code) = tight.strip_prefix("MAP") {
        map(code)
    } else if let Some(number) = tight.strip_prefix(['W', 'w']) {
        wolfram(number)
    } else if tight.contains(',') {
        larger_than_life::parse(&tight.to_uppercase())
    } else {
        life_like::parse(&tight)
    };
    let ruleset = ruleset.map_err(|error| error.during(format!("the rule string `{}`", clip(text))))?;
    Ok(ruleset.name(clip(&tight)))
}

/// A truth table in base 64, whose length tells its neighbourhood, and perhaps a number of states after a slash.
fn map(code: &str) -> Result<Ruleset> {
    let decode = |code: &str| {
        let bytes = BASE64.decode(code).ok()?;
        let shape = SHAPES.iter().find(|shape| 2 << shape.cells.count_ones() == bytes.len() * 8)?;
        Some((shape.cells | CENTRE, bytes))
    };
    // A slash is a digit of base 64 too.
    let (code, states) = match code.rsplit_once('/') {
        Some((table, states)) if decode(code).is_none() && decode(table).is_some() => (table, states),
        _ => (code, "2"),
    };
    let Some((cells, bytes)) = decode(code) else {
        return Err(Error::new("its table is damaged").cure("MAP takes 86, 22 or 6 characters of base64"));
    };
    Ok(by_block(number(states, "the number of states", 2..=256)?, |block| {
        let bits_used = (0..9).rev().filter(|bit| cells >> bit & 1 == 1);
        let index = bits_used.fold(0, |index, bit| index << 1 | block >> bit & 1);
        bytes[index / 8] << (index % 8) & 0x80 != 0
    }))
}

/// Each row is born from the one above it and then stays, so time runs down the screen.
fn wolfram(text: &str) -> Result<Ruleset> {
    let rule = number(text, "the rule number", 0..=255)?;
    let ruleset = by_block(2, |block| block & CENTRE != 0 || rule >> (block >> 6) & 1 == 1);
    Ok(ruleset.start_rule_with(|site| site.y() == 0 && site.x() == site.width() / 2))
}
