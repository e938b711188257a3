//! Rule strings, as Golly's help defines them, to ordinary rulesets.
//!
//! All of them come down to who is born, who survives, and how many states a cell takes to die.

mod describe;
mod hensel;

pub use describe::describe;

use crate::text::clip;
use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use cellweave_core::internal::{Result, Stencil};
use cellweave_core::{Error, Neighbourhood, Ruleset};
use hensel::CENTRE;

/// The neighbourhoods of radius 1: the letter that ends their rule strings, and their cells in a block.
const SHAPES: [(&str, Neighbourhood, usize); 3] = [
    ("", Neighbourhood::Moore, 0b111_101_111),
    ("V", Neighbourhood::VonNeumann, 0b010_101_010),
    ("H", Neighbourhood::Hex, 0b110_101_011),
];
const WIDE_SHAPES: [(&str, Neighbourhood); 4] = [
    ("M", Neighbourhood::Moore),
    ("N", Neighbourhood::VonNeumann),
    ("C", Neighbourhood::Circle),
    ("H", Neighbourhood::Hex),
];

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_encode_padding(false)
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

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
        larger_than_life(&tight.to_uppercase())
    } else {
        life_like(&tight)
    };
    ruleset
        .map(|ruleset| ruleset.name(clip(&tight)))
        .map_err(|error| error.during(format!("the rule string `{}`", clip(text))))
}

/// Only state 1 counts as a neighbour. `alive[s][n]` says whether a cell in state 0 or 1 is in state 1 next.
fn generations(states: u32, alive: [Vec<bool>; 2]) -> Ruleset {
    let ruleset = Ruleset::new().max_state((states - 1) as u8).weight(|state| state == 1);
    ruleset.condition_with(move |cell| match cell.s() {
        s @ (0 | 1) if alive[s as usize][cell.n() as usize] => 1,
        0 => 0,
        s => (s + 1) % i64::from(states),
    })
}

/// A rule for which it matters where the neighbours lie. Powers of two make `n` their pattern.
fn by_block(states: u32, alive: impl Fn(usize) -> bool) -> Ruleset {
    let table = |s: usize| (0..256).map(|n| alive((n & 0xf0) << 1 | (s * CENTRE) | n & 0x0f)).collect();
    let matrix = vec![vec![128, 64, 32], vec![16, 0, 8], vec![4, 2, 1]];
    generations(states, [0, 1].map(table)).neighbourhood(Neighbourhood::Matrix(matrix))
}

fn number(text: &str, what: &str, range: std::ops::RangeInclusive<u32>) -> Result<u32> {
    text.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
        Error::new(format!("{what} cannot be `{}`", clip(text))).cure(format!(
            "choose from {} to {}",
            range.start(),
            range.end()
        ))
    })
}

/// B/S and S/B, with Generations, Hensel's letters, and V or H.
fn life_like(text: &str) -> Result<Ruleset> {
    let ending = |shape: &&(&str, Neighbourhood, usize)| text.to_ascii_uppercase().ends_with(shape.0);
    let (letter, shape, cells) = SHAPES.iter().rfind(ending).unwrap_or(&SHAPES[0]);
    let text = &text[..text.len() - letter.len()];
    let mut parts = Vec::new();
    for piece in text.split(['/', '_']) {
        let starts = piece.match_indices(['B', 'b', 'S', 's', 'G', 'g', 'C']).map(|found| found.0).filter(|&at| at > 0);
        let ends: Vec<usize> = [0].into_iter().chain(starts).chain([piece.len()]).collect();
        parts.extend(ends.windows(2).map(|ends| &piece[ends[0]..ends[1]]));
    }
    let malformed =
        || Error::new("it is in no notation that is known").cure("write it like B3/S23, 23/3 or B2/S345/C4");
    let mut fields: [Option<&str>; 3] = [None; 3];
    for (place, part) in parts.iter().enumerate() {
        let (field, value) = match part.chars().next().map(|first| first.to_ascii_uppercase()) {
            Some('B') => (0, &part[1..]),
            Some('S') => (1, &part[1..]),
            Some('C' | 'G') => (2, &part[1..]),
            _ if place == 0 => (usize::from(!parts.iter().any(|part| part.starts_with(['S', 's']))), *part),
            _ => (fields.iter().position(Option::is_none).ok_or_else(malformed)?, *part),
        };
        if fields[field].replace(value).is_some() || (parts.len() == 1 && value.len() == part.len()) {
            return Err(malformed());
        }
    }
    let states = fields[2].map_or(Ok(2), |states| number(states, "the number of states", 2..=256))?;
    let most = cells.count_ones() as usize;
    let [birth, survival] = [0, 1].map(|field| counts(fields[field].unwrap_or_default(), most));
    let lists = [birth?, survival?];
    if lists.iter().all(|list| {
        list.iter().enumerate().all(|(n, some)| some.as_ref().is_none_or(|some| *some == hensel::letters(n)))
    }) {
        return Ok(generations(states, lists.map(|list| list.iter().map(Option::is_some).collect()))
            .neighbourhood(shape.clone()));
    }
    Ok(by_block(states, |block| {
        let (count, letter) = hensel::classify(block);
        lists[usize::from(block & CENTRE != 0)][count]
            .as_ref()
            .is_some_and(|some| letter.is_none_or(|letter| some.contains(letter)))
    }))
}

/// For each number of neighbours that a list such as `2-a34q` has, the letters that it has of it.
fn counts(mut list: &str, most: usize) -> Result<Vec<Option<String>>> {
    let mut counts: Vec<Option<String>> = vec![None; most + 1];
    while let Some(first) = list.chars().next() {
        let count = number(&list[..first.len_utf8()], "a number of neighbours", 0..=most as u32)? as usize;
        let (given, rest) = list[1..].split_at(list[1..].find(|c: char| c.is_ascii_digit()).unwrap_or(list.len() - 1));
        let all = hensel::letters(count);
        let named = given.strip_prefix('-').unwrap_or(given);
        if let Some(wrong) = named.chars().find(|&letter| most < 8 || !all.contains(letter)) {
            let cure = if most < 8 || all.is_empty() {
                "it takes no letters".into()
            } else {
                format!("its letters are {all}")
            };
            return Err(Error::new(format!("`{wrong}` cannot follow {count}")).cure(cure));
        }
        let before = counts[count].take().unwrap_or_default();
        let wanted =
            |&letter: &char| named.is_empty() || named.contains(letter) == (named == given) || before.contains(letter);
        counts[count] = Some(all.chars().filter(wanted).collect());
        list = rest;
    }
    Ok(counts)
}

fn map(code: &str) -> Result<Ruleset> {
    let shape_of = |code: &str| {
        let bytes = BASE64.decode(code).ok()?;
        Some((SHAPES.iter().find(|shape| 2 << shape.2.count_ones() == bytes.len() * 8)?.2 | CENTRE, bytes))
    };
    let (code, states) = match code.rsplit_once('/') {
        Some((table, states)) if shape_of(code).is_none() && shape_of(table).is_some() => (table, states),
        _ => (code, "2"),
    };
    let Some((cells, bytes)) = shape_of(code) else {
        return Err(Error::new("its table is damaged").cure("MAP takes 86, 22 or 6 characters of base64"));
    };
    Ok(by_block(number(states, "the number of states", 2..=256)?, |block| {
        let index =
            (0..9).rev().filter(|bit| cells >> bit & 1 == 1).fold(0, |index, bit| index << 1 | block >> bit & 1);
        bytes[index / 8] << (index % 8) & 0x80 != 0
    }))
}

/// Each row is born from the one above it and then stays, so time runs down the screen.
fn wolfram(text: &str) -> Result<Ruleset> {
    let rule = number(text, "the rule number", 0..=255)?;
    let ruleset = by_block(2, |block| block & CENTRE != 0 || rule >> (block >> 6) & 1 == 1);
    Ok(ruleset.start_rule_with(|site| site.y() == 0 && site.x() == site.width() / 2))
}

/// Larger than Life in both of its notations, and HROT.
fn larger_than_life(text: &str) -> Result<Ruleset> {
    if let [r, b0, b1, s0, s1] = text.split(',').collect::<Vec<_>>()[..]
        && text.chars().all(|c| c == ',' || c.is_ascii_digit())
    {
        return larger_than_life(&format!("R{r},M1,S{s0}..{s1},B{b0}..{b1}"));
    }
    let malformed = |part: &str| {
        Error::new(format!("`{}` does not belong in it", clip(part)))
            .cure("write it like R5,C0,M1,S34..58,B34..45,NM or R5,C2,S33-57,B34-45, with NM, NN, NC or NH")
    };
    let mut radius = 1;
    let mut states = 2;
    let mut middle = 0;
    let mut shape = Neighbourhood::Moore;
    let mut lists = [Vec::new(), Vec::new()];
    let mut list = None;
    for part in text.split(',').filter(|part| !part.is_empty()) {
        let (key, value) = part.split_at(usize::from(part.starts_with(|c: char| c.is_ascii_alphabetic())));
        list = if key.is_empty() { list } else { ["B", "S"].iter().position(|&name| name == key) };
        match (key, list) {
            (_, Some(list)) => lists[list].extend((!value.is_empty()).then_some(value)),
            ("R", _) => radius = number(value, "the radius", 1..=cellweave_core::internal::MAX_RADIUS)?,
            ("C", _) => states = number(value, "the number of states", 0..=256)?.max(2),
            ("M", _) => middle = number(value, "M", 0..=1)? as usize,
            ("N", _) => {
                shape = WIDE_SHAPES.into_iter().find(|shape| shape.0 == value).ok_or_else(|| malformed(part))?.1
            }
            _ => return Err(malformed(part)),
        }
    }
    let most = Stencil::new(&shape, radius)?.terms.len();
    let mut alive = [vec![false; most + 2], vec![false; most + 2]];
    for (alive, ranges) in alive.iter_mut().zip(lists) {
        for range in ranges {
            let (low, high) = range.split_once("..").or(range.split_once('-')).unwrap_or((range, range));
            let low = number(low, "a number of neighbours", 0..=most as u32 + 1)?;
            alive[low as usize..=number(high, "the end of a range", low..=most as u32 + 1)? as usize].fill(true);
        }
    }
    // With M1, a live cell has counted itself.
    alive[1].drain(..middle);
    Ok(generations(states, alive).neighbourhood(shape).radius(radius))
}
