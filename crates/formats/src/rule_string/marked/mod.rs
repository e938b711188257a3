//! `…History`, `…Super` and `…Investigator`: a two-state rule with further states that mark cells.
//!
//! Each is a script, with the two-state rule as a table in front of it.

use super::map::HexOrder;
use super::near::Near;
use super::notation::CENTRE;
use cellweave_diagnostic::{Error, Result, clip};
use cellweave_engine::Neighbourhood;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Marking {
    History,
    Super,
    Investigator,
}

impl Marking {
    /// The two-state rule that a rule string begins with, and how it is marked.
    pub fn split(text: &str) -> Option<(&str, Self)> {
        [Self::History, Self::Super, Self::Investigator].into_iter().find_map(|marking| {
            let (base, ending) = text.split_at_checked(text.len().checked_sub(marking.ending().len())?)?;
            (ending.eq_ignore_ascii_case(marking.ending()) && !base.is_empty()).then_some((base, marking))
        })
    }

    fn ending(self) -> &'static str {
        match self {
            Self::History => "History",
            Self::Super => "Super",
            Self::Investigator => "Investigator",
        }
    }

    /// Whether a cell in this state is a live one of the two-state rule.
    pub fn is_alive(self, state: u8) -> bool {
        if self == Self::Investigator { state == 1 } else { state % 2 == 1 }
    }

    pub(super) fn script(self, base: &str) -> Result<String> {
        let near = super::near(if base.eq_ignore_ascii_case("life") { "B3/S23" } else { base }, HexOrder::Reading)?;
        let ending = self.ending();
        if near.states > 2 || near.alive[0] {
            let error = Error::new(format!("{ending} takes only a rule of two states, with no birth in empty space"));
            return Err(error.cure(format!("write it like B36/S23{ending}")));
        }
        let neighbourhood = match near.shape.neighbourhood {
            Neighbourhood::VonNeumann => "von_neumann",
            Neighbourhood::Hex => "hex",
            _ => "moore",
        };
        let own = match self {
            Self::History => include_str!("history.rhai"),
            Self::Super => include_str!("super.rhai"),
            Self::Investigator => include_str!("investigator.rhai"),
        };
        Ok(format!(
            "const NAME = {:?};\nconst NEIGHBOURHOOD = {neighbourhood:?};\nconst LIVES = {:?};\n{}\n{own}",
            clip(&format!("{base}{ending}")),
            table(&near),
            include_str!("shared.rhai"),
        ))
    }
}

/// By the cell and then its neighbours in reading order, from the highest bit down.
fn table(near: &Near) -> Vec<u8> {
    let with_centre = |centre: usize| {
        let arrangements = (0..512).filter(|block| block & !near.shape.cells == 0);
        arrangements.map(move |block| u8::from(near.alive[block | centre]))
    };
    with_centre(0).chain(with_centre(CENTRE)).collect()
}
