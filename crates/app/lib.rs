//! The whole cellweave program as a library, for rulesets and organism policies that are written in Rust.
//!
//! A `main` of a few lines gets the window, `run`, `sweep` and config.toml, with its own ruleset beside the built-in
//! ones:
//!
//! ```no_run
//! use cellweave::{App, Ruleset};
//!
//! fn main() -> std::process::ExitCode {
//!     App::new()
//!         .ruleset("maze", |params| {
//!             let most = params.integer("most", 5, 4, 6);
//!             Ruleset::new()
//!                 .start_rule_with(|site| site.chance(0.05))
//!                 .condition(move |n, s| n == 3 || (s == 1 && (1..=most).contains(&n)))
//!         })
//!         .run()
//! }
//! ```
//!
//! To step worlds from a program of your own, with no command line, use [`cellweave_core`] alone.
#![warn(missing_docs)]

mod advance;
mod bench;
mod check;
mod cli;
mod console;
mod flags;
mod list;
mod new;
mod part;
mod probability;
mod run;
mod search;
mod signals;
mod sweep;
mod table;
mod window;

#[doc(hidden)]
pub use bench::stopwatch;
pub use cellweave_core::{Block, Cell, Layer, Neighbourhood, Params, Ruleset, Site};
pub use cellweave_organisms::{Line, Memory, Move, Policy, Senses};

use cellweave_assets::{FIRST_RULESET, built_in};
use cellweave_diagnostic::Error;
use cellweave_organisms::NamedPolicy;
use cellweave_recipe::Assets;
use cellweave_scene::RustRuleset;
use clap::Parser;
use std::process::ExitCode;
use std::sync::Arc;

/// The manual's Rust is compiled and run with the examples here.
#[cfg(doctest)]
#[doc = include_str!("../../docs/rust.md")]
struct Manual;

const STATUS_OF_A_PANIC: u8 = 101;

/// The program.
#[must_use]
pub struct App(Assets);

impl Default for App {
    fn default() -> Self {
        Self::new()
    }
}

impl App {
    /// The program with its built-in rulesets.
    pub fn new() -> Self {
        Self(built_in())
    }

    /// Adds a ruleset under a name. `make` is called again whenever a param changes. The first ruleset that is added
    /// runs when neither a flag nor the config names one.
    pub fn ruleset(mut self, name: &str, make: impl Fn(&mut Params) -> Ruleset + Send + Sync + 'static) -> Self {
        if self.0.ruleset == FIRST_RULESET {
            self.0.ruleset = name.into();
        }
        self.0.rust.insert(name.into(), RustRuleset(Arc::new(make)));
        self
    }

    /// Sets how organisms choose their moves, in place of the built-in learner.
    ///
    /// ```no_run
    /// use cellweave::{App, Memory, Move, Policy, Senses};
    ///
    /// struct Greedy;
    ///
    /// impl Policy for Greedy {
    ///     fn choose(&self, senses: &Senses, _: &mut Memory) -> Move {
    ///         let richest = (0..senses.lines.len()).max_by_key(|&line| senses.lines[line].food[0]);
    ///         Move { line: richest.unwrap_or(0), steps: 1 }
    ///     }
    /// }
    ///
    /// App::new().policy(Greedy).run();
    /// ```
    pub fn policy(mut self, policy: impl Policy + 'static) -> Self {
        self.0.policy = NamedPolicy::of(policy);
        self
    }

    /// Reads the command line and does what it says.
    ///
    /// Call this from `main`, before any slow or visible work: to run a script safely the program starts itself
    /// again, and that copy runs `main` as far as this call.
    pub fn run(self) -> ExitCode {
        cellweave_script::serve_if_asked();
        match Error::from_panic(|| cli::Cli::parse().dispatch(Arc::new(self.0))) {
            Ok(done) => done.unwrap_or_else(console::report),
            Err(panic) => {
                console::report(Error::internal(panic.cause()));
                return ExitCode::from(STATUS_OF_A_PANIC);
            }
        }
        console::exit_code()
    }
}
