//! The fields that the rule strings of MCell's families have in common.

use super::notation::number;
use cellweave_diagnostic::{Error, Result, clip};

pub fn stray(part: &str, example: &str) -> Error {
    Error::new(format!("`{}` does not belong in it", clip(part))).cure(format!("write it like {example}"))
}

pub fn parts(text: &str, separator: char) -> impl Iterator<Item = &str> {
    text.split(separator).filter(|part| !part.is_empty())
}

/// 0 and 1 mean two as well.
pub fn states(text: &str) -> Result<u32> {
    Ok(number(text, "the number of states", 0..=256)?.max(2))
}

pub fn total(text: &str) -> Result<i64> {
    text.parse().map_err(|_| Error::new(format!("a sum cannot be `{}`", clip(text))).cure("write a whole number"))
}
