//! What each of a rule's functions read at one cell, and what it made of that.

use super::form::Form;
use crate::cell::Cell;
use crate::geometry::Offset;
use std::collections::BTreeSet;

/// More readings than this of one function are of no use to a reader.
const MAX_READINGS: usize = 64;

/// Something that a rule reads of a cell's surroundings, such as `count(2)`, and its value.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub name: String,
    pub value: String,
}

/// One call of a condition, with the cell's own draws.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Account {
    /// The first of them, if they are many.
    pub readings: Vec<Reading>,
    pub cells: BTreeSet<Offset>,
    /// The state that it left, or the layer's value.
    pub result: f64,
}

impl Account {
    pub(crate) fn note(&mut self, cells: impl IntoIterator<Item = Offset>, name: String, value: String) {
        self.cells.extend(cells);
        let reading = Reading { name, value };
        if self.readings.len() < MAX_READINGS && !self.readings.contains(&reading) {
            self.readings.push(reading);
        }
    }

    /// The readings as a message gives them, as in `s = 0, at(1, 0) = 2`.
    pub(crate) fn in_words(&self) -> Vec<String> {
        self.readings.iter().map(|Reading { name, value }| format!("{name} = {value}")).collect()
    }
}

impl Form {
    pub(crate) fn accounts(&self, mut cell: Cell) -> Vec<Account> {
        cell.account = Some(Account::default());
        let mut accounts = Vec::new();
        self.call(&mut cell, |cell| {
            let result = cell.frame.value_of(cell.result());
            accounts.extend(cell.account.replace(Account::default()).map(|account| Account { result, ..account }));
        });
        accounts
    }
}
