//! What chance and time may make of given surroundings.

use super::form::Form;
use crate::cell::{Cell, Moment};
use crate::dice::Dice;
use crate::outcome::Outcome;
use crate::surroundings::Surroundings;

/// With more branches than this, a result is taken to be left to chance.
const MAX_BRANCHES: usize = 1 << 12;

impl Form {
    pub(super) fn gives_birth_in_empty_space(&self) -> bool {
        if let Self::Formula(linked) = self {
            return linked.gives_birth_in_empty_space();
        }
        (0..=self.frame().max_zone).any(|zone| match self {
            Self::Table(table) => table.outcome(zone, &|_, _| 0) != Outcome::Certain(0),
            _ => self.certain_result(Moment { zone, ..Moment::default() }, Surroundings::Empty) != Some([0; 4]),
        })
    }

    /// Whether the draws matter to a cell whose surroundings `at(dx, dy)` gives. For closures, which have no known
    /// period, so does a look at the generation.
    pub(crate) fn is_left_to_chance(&self, moment: Moment, reach: usize, at: &impl Fn(i32, i32) -> u8) -> bool {
        match self {
            _ if !self.has_chance() => false,
            Self::Table(table) => matches!(table.outcome(moment.zone, at), Outcome::Lottery(_)),
            _ => self.certain_result(moment, Surroundings::copy(reach, self.cells(), at)).is_none(),
        }
    }

    /// The result that every branch of chance gives, if they agree.
    fn certain_result(&self, moment: Moment, surroundings: Surroundings) -> Option<[u8; 4]> {
        let mut cell = Cell::new(self.frame().clone());
        cell.surroundings = surroundings;
        cell.arrive(moment);
        cell.dice = Dice::branching();
        let own_state = cell.inputs.s;
        let mut first = None;
        for _ in 0..MAX_BRANCHES {
            cell.inputs.s = own_state;
            let states = self.call(&mut cell, |_| {});
            let hangs_on_time = cell.asked_time && matches!(self, Self::Closures(_));
            if hangs_on_time || cell.dice.has_overflowed() || *first.get_or_insert(states) != states {
                return None;
            }
            if !cell.dice.next_branch() {
                return first;
            }
        }
        None
    }
}
