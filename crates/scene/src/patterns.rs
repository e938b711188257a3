//! The classic patterns of Conway's Life.

use crate::source::plain_name;
use cellweave_diagnostic::{Cure, Error, Result};
use cellweave_engine::Grid;
use cellweave_formats::{Content, rle};

pub struct Classic {
    pub name: &'static str,
    pub about: &'static str,
    pub discoverer: &'static str,
    rle: &'static str,
}

const fn classic(name: &'static str, about: &'static str, discoverer: &'static str, rle: &'static str) -> Classic {
    Classic { name, about, discoverer, rle }
}

/// `--scatter` draws from this many of the first patterns. A seed's board depends on them, so add others after them.
pub const SCATTERED: usize = 16;

#[rustfmt::skip]
pub static ALL: [Classic; 16] = [
    classic("block", "The commonest still life", "John Conway, 1969", "2o$2o!"),
    classic("beehive", "A still life of six cells", "John Conway's group, 1970", "b2o$o2bo$b2o!"),
    classic("loaf", "A still life of seven cells", "John Conway's group, 1970", "b2o$o2bo$bobo$2bo!"),
    classic("blinker", "The smallest oscillator, of period 2", "John Conway, 1969", "3o!"),
    classic("toad", "An oscillator of period 2", "Simon Norton, 1970", "b3o$3o!"),
    classic("beacon", "An oscillator of period 2", "John Conway, 1970", "2o$2o$2b2o$2b2o!"),
    classic("pulsar", "An oscillator of period 3", "John Conway, 1970",
        "2b3o3b3o2$o4bobo4bo$o4bobo4bo$o4bobo4bo$2b3o3b3o2$2b3o3b3o$o4bobo4bo$o4bobo4bo$o4bobo4bo2$2b3o3b3o!"),
    classic("pentadecathlon", "An oscillator of period 15", "John Conway, 1970", "2bo4bo$2ob4ob2o$2bo4bo!"),
    classic("glider", "Moves one cell diagonally in 4 generations", "Richard Guy, 1969", "bo$2bo$3o!"),
    classic("lightweight-spaceship", "Moves two cells sideways in 4 generations", "John Conway, 1970", "o2bo$4bo$o3bo$b4o!"),
    classic("r-pentomino", "Five cells that take 1103 generations to settle", "John Conway, 1969", "b2o$2o$bo!"),
    classic("b-heptomino", "Settles after 148 generations", "John Conway, 1970", "ob2o$3o$bo!"),
    classic("pi-heptomino", "Settles after 173 generations", "John Conway, 1970", "3o$obo$obo!"),
    classic("acorn", "Seven cells that take 5206 generations to settle", "Charles Corderman, 1971", "bo$3bo$2o2b3o!"),
    classic("diehard", "Vanishes after 130 generations", "discoverer unknown", "6bo$2o$bo3b3o!"),
    classic("gosper-gun", "Fires a glider every 30 generations", "Bill Gosper, 1970",
        "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$11bo3bo$12b2o!"),
];

pub fn find(name: &str) -> Result<&'static Classic> {
    let wanted = match plain_name(name).as_str() {
        "lwss" => plain_name("lightweight-spaceship"),
        "gun" | "gospersgun" | "gosperglidergun" => plain_name("gosper-gun"),
        other => other.into(),
    };
    ALL.iter().find(|classic| plain_name(classic.name) == wanted).ok_or_else(|| {
        Error::new(format!("there is no pattern `{name}`"))
            .cure(Cure::for_name(name, ALL.iter().map(|classic| classic.name)))
    })
}

impl Classic {
    pub fn grid(&self) -> Grid {
        match rle::read(self.rle).map(|file| file.content) {
            Ok(Content::Loose(pattern)) => pattern.to_grid(pattern.bounds().unwrap_or_default()),
            _ => unreachable!("the built-in patterns are RLE"),
        }
    }
}
