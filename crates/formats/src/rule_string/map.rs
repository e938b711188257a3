//! `MAP`: a truth table in base 64, whose length tells its neighbourhood, and perhaps a number of states after a slash.

use super::near::Near;
use super::notation::{BASE64, CENTRE, SHAPES, number};
use base64::Engine;
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::Neighbourhood;

/// Golly's algorithms do not agree on which cell each bit of a hexagonal table's index stands for.
#[derive(Clone, Copy, PartialEq)]
pub enum HexOrder {
    /// With two states: south, south-east, the middle row, north-west, north. With more, reading order.
    OfTwoStates,
    Reading,
}

pub fn parse(code: &str, order: HexOrder) -> Result<Near> {
    let decode = |code: &str| {
        let bytes = BASE64.decode(code).ok()?;
        let shape = SHAPES.iter().find(|shape| 2 << shape.cells.count_ones() == bytes.len() * 8)?;
        Some((shape, bytes))
    };
    // A slash is a digit of base 64 too.
    let (code, states) = match code.rsplit_once('/') {
        Some((table, states)) if decode(code).is_none() && decode(table).is_some() => (table, Some(states)),
        _ => (code, None),
    };
    let Some((shape, bytes)) = decode(code) else {
        return Err(Error::new("its table is damaged").cure("MAP takes 86, 22 or 6 characters of base64"));
    };
    let is_flipped = shape.neighbourhood == Neighbourhood::Hex && states.is_none() && order == HexOrder::OfTwoStates;
    let in_reading_order = (0..9).rev().filter(|bit| (shape.cells | CENTRE) >> bit & 1 == 1);
    let bits: Vec<usize> = if is_flipped { vec![1, 0, 5, 4, 3, 8, 7] } else { in_reading_order.collect() };
    let alive = std::array::from_fn(|block| {
        let index = bits.iter().fold(0, |index, bit| index << 1 | block >> bit & 1);
        bytes[index / 8] << (index % 8) & 0x80 != 0
    });
    Ok(Near { states: number(states.unwrap_or("2"), "the number of states", 2..=256)?, shape, alive })
}
