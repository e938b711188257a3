//! A share of some work, for one of several machines.

use cellweave_recipe::values::Parsed;

#[derive(Clone, Copy)]
pub struct Part {
    /// From 0.
    pub offset: u64,
    pub stride: u64,
}

impl Part {
    /// Whether the two have anything in common, given enough work.
    pub fn meets(self, other: Self) -> bool {
        let common = num_integer::gcd(self.stride, other.stride);
        self.offset % common == other.offset % common
    }
}

pub fn part(text: &str) -> Parsed<Part> {
    match text.split_once('/').map(|(k, n)| (k.parse::<u64>(), n.parse())) {
        Some((Ok(k), Ok(n))) if (1..=n).contains(&k) => Ok(Part { offset: k - 1, stride: n }),
        _ => Err("write K/N with K from 1 to N, as in 2/8".into()),
    }
}
