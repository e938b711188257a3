//! Numbers that a ruleset lets its user change.

use crate::error::{Error, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Hands a ruleset the numbers that `[params]`, `--set` or a slider has chosen, and learns which ones it has.
///
/// ```
/// use cellweave_core::{Params, Ruleset};
///
/// fn growth(params: &mut Params) -> Ruleset {
///     let birth = params.integer("birth", 3, 1, 8);
///     Ruleset::new().condition(move |n, s| s == 1 || n == birth)
/// }
/// growth(&mut Params::default());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Params {
    chosen: BTreeMap<String, f64>,
    declared: Vec<Param>,
    fault: Option<Error>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[doc(hidden)]
pub struct Param {
    pub name: String,
    pub value: f64,
    pub default: f64,
    pub low: f64,
    pub high: f64,
    pub integer: bool,
}

impl Params {
    /// Declares a whole number in `low..=high`, and returns its value.
    pub fn integer(&mut self, name: &str, default: i64, low: i64, high: i64) -> i64 {
        self.declare(name, [default, low, high].map(|number| number as f64), true) as i64
    }

    /// Declares a number in `low..=high`, and returns its value.
    pub fn float(&mut self, name: &str, default: f64, low: f64, high: f64) -> f64 {
        self.declare(name, [default, low, high], false)
    }

    #[doc(hidden)]
    pub fn declare(&mut self, name: &str, [default, low, high]: [f64; 3], integer: bool) -> f64 {
        let value = self.chosen.get(name).copied().unwrap_or(default);
        let param = Param { name: name.into(), value, default, low, high, integer };
        let known = self.declared.iter().find(|known| known.name == name);
        let fault = if !(low.is_finite() && high.is_finite() && (low..=high).contains(&default)) {
            Error::new(format!("param `{name}` has the default {default}, outside {low} to {high}"))
                .cure("write param(name, default, low, high), with the default between the other two")
        } else if known.is_some_and(|known| *known != param) {
            Error::new(format!("param `{name}` is declared twice, differently")).cure("give each param its own name")
        } else if !(low..=high).contains(&value) {
            Error::new(format!("param `{name}` cannot be {value}")).cure(format!("choose from {low} to {high}"))
        } else if integer && value.fract() != 0.0 {
            Error::new(format!("param `{name}` is an integer, so it cannot be {value}"))
                .cure("choose a whole number, or write its default with a decimal point")
        } else {
            if known.is_none() {
                self.declared.push(param);
            }
            return value;
        };
        self.fault.get_or_insert(fault);
        default
    }

    #[doc(hidden)]
    pub fn with(chosen: BTreeMap<String, f64>) -> Self {
        Self { chosen, ..Self::default() }
    }

    /// The params declared so far, or the first fault among them.
    #[doc(hidden)]
    pub fn declared(&self) -> Result<&[Param]> {
        self.fault.clone().map_or(Ok(&self.declared), Err)
    }
}
