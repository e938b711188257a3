//! The order in which `top` takes cells. It is the processor's: by value, and then by a draw that no two cells share.

use super::template::filled;
use crate::plane::{Layout, Plane};
use cellweave_engine::{Range, Source};
use cellweave_space::chance::{HASH_ROUNDS, LAST_SHIFT, RowDraws};

pub const DIGIT_BITS: u32 = 8;

/// What cells are ranked by. Without a source, that is the draw alone.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Ranking(pub Option<Source>);

/// Which cells a call of `top` chooses in one generation.
#[derive(Clone, Copy)]
pub struct Cut {
    pub ties: RowDraws,
    /// The lowest rank that is chosen, if any is.
    pub lowest: Option<u64>,
}

/// Asks how many ranks have each digit at `shift`, among those whose higher digits are the ones in `prefix`.
pub struct Probe {
    pub ties: RowDraws,
    pub prefix: u64,
    pub shift: u32,
}

fn halves(number: u64) -> [u32; 2] {
    [number as u32, (number >> 32) as u32]
}

impl Cut {
    pub const WORDS: usize = 5;

    pub fn words(self) -> Vec<u32> {
        [&self.ties.words()[..], &halves(self.lowest.unwrap_or(0)), &[self.lowest.is_some().into()]].concat()
    }
}

impl Probe {
    pub fn words(&self) -> Vec<u32> {
        let settled = u64::MAX.unbounded_shl(self.shift + DIGIT_BITS);
        [&self.ties.words()[..], &halves(self.prefix), &halves(settled), &[self.shift]].concat()
    }
}

impl Ranking {
    /// It ends the names of its functions.
    pub fn name(self) -> String {
        self.0.map_or("draws".into(), |source| Plane::Values(source).to_string())
    }

    /// A rank's higher ones are all 0.
    pub fn digits(self, layout: &Layout) -> u32 {
        let key_bits = match self.0.map(|source| layout.frame.range_of(source).with_zero()) {
            None => 0,
            Some(Range::Integer(span)) => i64::BITS - (span.high - span.low).leading_zeros(),
            Some(Range::Float { .. }) => u32::BITS,
        };
        (key_bits + u32::BITS).div_ceil(DIGIT_BITS)
    }

    pub fn functions(self, layout: &Layout) -> String {
        let name = self.name();
        let word = format!("load_{name}(place)");
        let (key, is_missing) = match self.0.map(|source| layout.frame.range_of(source).with_zero()) {
            None => ("0u".into(), "false".into()),
            Some(Range::Integer(span)) => (format!("{word} - {}u", span.low as u32), "false".into()),
            Some(Range::Float { .. }) => (format!("key_of_a_float({word})"), format!("is_missing({word})")),
        };
        let [first, second, third] =
            HASH_ROUNDS.map(|(shift, factor)| format!("draw = (draw ^ (draw >> {shift}u)) * {factor}u;"));
        let hash = format!("    {first} draw ^= ties.y; {second} {third} draw ^= draw >> {LAST_SHIFT}u;");
        let blanks: [(&str, &dyn std::fmt::Display); 4] =
            [("NAME", &name), ("HASH", &hash), ("KEY", &key), ("IS_MISSING", &is_missing)];
        filled(include_str!("ranks.wgsl"), &blanks)
    }
}
