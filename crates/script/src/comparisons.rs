//! The comparison operators, which are Rhai's but for one thing: infinity is larger than any other number.
//!
//! Rhai's own divide by the larger side, and so find infinity neither above, below nor equal to anything. They cannot be
//! overloaded, so they are switched off, and custom operators take their symbols.

use crate::context::Fallible;
use cellweave_engine::Binary;
use rhai::{Dynamic, Engine, Scope};
use std::cell::LazyCell;

pub struct Comparison {
    pub symbol: &'static str,
    precedence: u8,
    of_integers: fn(&i64, &i64) -> bool,
    of_floats: Binary,
    /// `of_floats` takes the right side first.
    is_reversed: bool,
}

const fn comparison(
    symbol: &'static str,
    precedence: u8,
    of_integers: fn(&i64, &i64) -> bool,
    of_floats: Binary,
    is_reversed: bool,
) -> Comparison {
    Comparison { symbol, precedence, of_integers, of_floats, is_reversed }
}

static COMPARISONS: [Comparison; 6] = [
    comparison("==", 90, i64::eq, Binary::FloatEqual, false),
    comparison("!=", 90, i64::ne, Binary::FloatUnequal, false),
    comparison("<", 130, i64::lt, Binary::FloatLess, false),
    comparison(">", 130, i64::gt, Binary::FloatLess, true),
    comparison("<=", 130, i64::le, Binary::FloatAtMost, false),
    comparison(">=", 130, i64::ge, Binary::FloatAtMost, true),
];

impl Comparison {
    pub fn of(symbol: &str) -> Option<&'static Self> {
        COMPARISONS.iter().find(|comparison| comparison.symbol == symbol)
    }

    /// The operation on two floats, and its operands.
    pub fn on_floats<T>(&self, left: T, right: T) -> (Binary, [T; 2]) {
        (self.of_floats, if self.is_reversed { [right, left] } else { [left, right] })
    }

    fn holds(&self, left: f64, right: f64) -> bool {
        let (binary, [x, y]) = self.on_floats(left, right);
        binary.holds(x, y)
    }
}

pub fn register(engine: &mut Engine) {
    for comparison @ &Comparison { symbol, precedence, of_integers, .. } in &COMPARISONS {
        engine.disable_symbol(symbol);
        engine.register_custom_operator(symbol, precedence).expect("its symbol is free");
        engine.register_fn(symbol, move |a: i64, b: i64| of_integers(&a, &b));
        engine.register_fn(symbol, |a: f64, b: f64| comparison.holds(a, b));
        engine.register_fn(symbol, |a: i64, b: f64| comparison.holds(a as f64, b));
        engine.register_fn(symbol, |a: f64, b: i64| comparison.holds(a, b as f64));
        engine.register_fn(symbol, as_in_rhai(symbol));
    }
}

/// For all that is no number.
fn as_in_rhai(symbol: &'static str) -> impl Fn(Dynamic, Dynamic) -> Fallible<bool> {
    let reference = LazyCell::new(move || {
        let engine = Engine::new_raw();
        let code = engine.compile_expression(format!("a {symbol} b")).expect("it is an operator");
        (engine, code)
    });
    move |a, b| {
        let (engine, code) = &*reference;
        let mut scope = Scope::new();
        scope.push_dynamic("a", a).push_dynamic("b", b);
        engine.eval_ast_with_scope(&mut scope, code).map_err(|mut error| {
            error.clear_position();
            error
        })
    }
}
