//! What reading and writing rule strings have in common.
//!
//! A *block* is 3 x 3 cells as nine bits, read row by row from the highest bit down.

use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use cellweave_diagnostic::{Error, Result, clip};
use cellweave_engine::{Neighbourhood, Ruleset};
use std::ops::RangeInclusive;

/// The cell itself, in a block.
pub const CENTRE: usize = 0b000_010_000;

/// A neighbourhood of radius 1.
pub struct Shape {
    /// What its rule strings end in.
    pub letter: &'static str,
    pub neighbourhood: Neighbourhood,
    /// Its cells in a block.
    pub cells: usize,
}

pub static SHAPES: [Shape; 3] = [
    Shape { letter: "", neighbourhood: Neighbourhood::Moore, cells: 0b111_101_111 },
    Shape { letter: "V", neighbourhood: Neighbourhood::VonNeumann, cells: 0b010_101_010 },
    Shape { letter: "H", neighbourhood: Neighbourhood::Hex, cells: 0b110_101_011 },
];

/// The letters that follow `N` in a rule of any radius.
pub const WIDE_SHAPES: [(&str, Neighbourhood); 4] = [
    ("M", Neighbourhood::Moore),
    ("N", Neighbourhood::VonNeumann),
    ("C", Neighbourhood::Circle),
    ("H", Neighbourhood::Hex),
];

pub const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_encode_padding(false)
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// For each value of `n` from 0 up, whether a dead cell is born, and whether a live one survives. At any other value
/// neither happens.
pub struct Transitions {
    pub birth: Vec<bool>,
    pub survival: Vec<bool>,
}

/// Only state 1 counts as a neighbour, and a cell that does not survive goes through all the higher states.
pub fn generations(states: u32, Transitions { birth, survival }: Transitions) -> Ruleset {
    let has = |list: &[bool], n: i64| usize::try_from(n).is_ok_and(|n| list.get(n) == Some(&true));
    generations_by(states, move |s, n| has(if s == 0 { &birth } else { &survival }, n))
}

/// The same, where `lives(s, n)` says whether a cell in state 0 or 1 is in state 1 next.
pub fn generations_by(states: u32, lives: impl Fn(i64, i64) -> bool + Send + Sync + 'static) -> Ruleset {
    let ruleset = Ruleset::new().max_state((states - 1) as u8).weight(|state| state == 1).brush(1);
    let ruleset = if states > 2 { ruleset.colours(fading_colours(states)) } else { ruleset };
    ruleset.condition_with(move |cell| match cell.s() {
        0 => lives(0, cell.n()).into(),
        1 if lives(1, cell.n()) => 1,
        s => (s + 1) % i64::from(states),
    })
}

/// A colour for each state: the live one is the brightest, and the dying ones darken from there.
fn fading_colours(states: u32) -> Vec<String> {
    const FIRST_DYING: [u32; 3] = [0xe0, 0x6c, 0x3c];
    const LAST_DYING: [u32; 3] = [0x4a, 0x24, 0x52];
    let steps = (states - 3).max(1);
    let dying = (0..states - 2).map(|step| {
        let [r, g, b] = [0, 1, 2].map(|i| (FIRST_DYING[i] * (steps - step) + LAST_DYING[i] * step) / steps);
        format!("#{r:02x}{g:02x}{b:02x}")
    });
    ["#141824".into(), "#ffe9a8".into()].into_iter().chain(dying).collect()
}

/// A rule for which it matters where the neighbours lie. Powers of two make `n` their pattern.
pub fn by_block(states: u32, alive: impl Fn(usize) -> bool) -> Ruleset {
    // The four neighbours before the centre are the high half of n, and the four after it the low half.
    let table = |centre: usize| (0..256).map(|n| alive((n & 0xf0) << 1 | centre | n & 0x0f)).collect();
    let matrix = vec![vec![128, 64, 32], vec![16, 0, 8], vec![4, 2, 1]];
    generations(states, Transitions { birth: table(0), survival: table(CENTRE) })
        .neighbourhood(Neighbourhood::Matrix(matrix))
}

pub fn number(text: &str, what: &str, range: RangeInclusive<u32>) -> Result<u32> {
    text.parse().ok().filter(|number| range.contains(number)).ok_or_else(|| {
        let cure = format!("choose from {} to {}", range.start(), range.end());
        Error::new(format!("{what} cannot be `{}`", clip(text))).cure(cure)
    })
}
