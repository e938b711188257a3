//! How values are written on the command line, and in links.

use cellweave_diagnostic::printable;
use cellweave_engine::{Edges, Size};
use cellweave_engine::{Update, update_named};
use cellweave_formats::raster::Crop;

use std::path::PathBuf;

pub type Parsed<T> = Result<T, String>;

pub fn number(text: &str) -> Parsed<f64> {
    let number = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    number.ok_or_else(|| format!("`{}` is not a number; write it as 3 or 0.25", printable(text)))
}

/// A number, or true or false.
pub fn value(text: &str) -> Parsed<f64> {
    text.trim().parse::<bool>().map(f64::from).or_else(|_| number(text))
}

pub fn probability(text: &str) -> Parsed<f64> {
    Some(number(text)?).filter(|p| (0.0..=1.0).contains(p)).ok_or("a probability is from 0 to 1; 35% is 0.35".into())
}

pub fn setting(text: &str) -> Parsed<(String, f64)> {
    let (name, text) = text.split_once('=').ok_or("write NAME=VALUE, as in density=0.6")?;
    Ok((name.trim().into(), value(text)?))
}

pub fn layer(text: &str) -> Parsed<(String, PathBuf)> {
    let (name, path) =
        text.split_once('=').filter(|(_, path)| !path.is_empty()).ok_or("write NAME=FILE, as in fuel=fuel.tif")?;
    Ok((name.into(), path.into()))
}

pub fn size(text: &str) -> Parsed<Size> {
    let side = |text: &str| text.trim().parse().ok().filter(|&side| side > 0);
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some(Size::new(side(width)?, side(height)?)));
    size.ok_or("write the size as WIDTHxHEIGHT, each at least 1, as in 160x100".into())
}

pub fn edges(text: &str) -> Parsed<Edges> {
    Edges::parse(text).map_err(|error| error.to_string())
}

pub fn update(text: &str) -> Parsed<Update> {
    update_named(text).map_err(|error| error.to_string())
}

pub fn crop(text: &str) -> Parsed<Crop> {
    let numbers = text.split(',').map(number).collect::<Parsed<Vec<f64>>>()?;
    let sides = <[f64; 4]>::try_from(numbers).map_err(|_| "write four numbers, as in -20,0,40,60")?;
    Ok(sides.into())
}

pub fn count(text: &str) -> Parsed<u64> {
    cellweave_formats::text::count(text).ok_or("write a whole number from 0 to 1.8e19, as in 1000, 1e12 or 2^40".into())
}
