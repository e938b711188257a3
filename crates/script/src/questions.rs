//! The functions by which a script asks about cells and layers, as Rhai calls them.

use crate::context::{Context, Fallible, thrown};
use crate::matrices;
use cellweave_diagnostic::Result;
use cellweave_engine::{Matrix, Number, Reader, layer_at_site};
use rhai::{Array, Dynamic, Engine};
use std::rc::Rc;

pub fn dynamic(number: Number) -> Dynamic {
    match number {
        Number::Integer(integer) => integer.into(),
        Number::Float(float) => float.into(),
    }
}

impl Context {
    /// Asks about the layer of a name, or with none about the running function's own.
    fn ask<T>(&self, function: &str, name: Option<&str>, ask: impl FnOnce(&mut Reader) -> Result<T>) -> Fallible<T> {
        self.on_cell(function, |cell| ask(&mut Reader::named(cell, name)?))?.map_err(thrown)
    }

    fn layer(&self, name: &str) -> Fallible<Dynamic> {
        match self.on_site("layer", |site| layer_at_site(site, name)) {
            Ok(at_site) => at_site.map(dynamic).map_err(thrown),
            Err(_) => self.ask("layer", Some(name), |reader| Ok(dynamic(reader.at(0, 0)))),
        }
    }

    fn at(&self, name: Option<&str>, dx: i64, dy: i64) -> Fallible<Dynamic> {
        self.ask("at", name, |reader| Ok(dynamic(reader.at(dx, dy))))
    }

    fn count(&self, name: Option<&str>, value: Number) -> Fallible<i64> {
        self.ask("count", name, |reader| reader.count(value))
    }

    fn neighbours(&self, name: Option<&str>) -> Fallible<Array> {
        self.ask("neighbours", name, |reader| Ok(reader.neighbours().into_iter().map(dynamic).collect()))
    }

    fn sum(&self, name: Option<&str>, rows: Option<Array>) -> Fallible<Dynamic> {
        self.ask("sum", name, |reader| Ok(dynamic(reader.sum(&matrix(reader, rows)?))))
    }

    fn mean(&self, name: Option<&str>, rows: Option<Array>) -> Fallible<f64> {
        self.ask("mean", name, |reader| match matrix(reader, rows)? {
            matrix if matrix.total() == 0.0 => Err(matrices::no_mean()),
            matrix => Ok(reader.sum(&matrix).as_float() / matrix.total()),
        })
    }
}

/// Without rows, it is the running function's neighbourhood.
fn matrix(reader: &Reader, rows: Option<Array>) -> Result<Matrix> {
    rows.map_or_else(|| Ok(reader.neighbourhood()), |rows| matrices::read(&rows.into()))
}

/// Each may have a layer's name first.
pub fn register(engine: &mut Engine, context: &Rc<Context>) {
    function!(engine, context, "layer", move |name: &str| context.layer(name));
    function!(engine, context, "at", move |dx: i64, dy: i64| context.at(None, dx, dy));
    function!(engine, context, "at", move |name: &str, dx: i64, dy: i64| context.at(Some(name), dx, dy));
    function!(engine, context, "count", move |state: i64| context.count(None, Number::Integer(state)));
    function!(engine, context, "count", move |value: f64| context.count(None, Number::Float(value)));
    function!(engine, context, "count", move |name: &str, value: i64| context
        .count(Some(name), Number::Integer(value)));
    function!(engine, context, "count", move |name: &str, value: f64| context.count(Some(name), Number::Float(value)));
    for spelling in ["neighbours", "neighbors"] {
        function!(engine, context, spelling, move || context.neighbours(None));
        function!(engine, context, spelling, move |name: &str| context.neighbours(Some(name)));
    }
    function!(engine, context, "sum", move |rows: Array| context.sum(None, Some(rows)));
    function!(engine, context, "sum", move |name: &str| context.sum(Some(name), None));
    function!(engine, context, "sum", move |name: &str, rows: Array| context.sum(Some(name), Some(rows)));
    function!(engine, context, "mean", move |rows: Array| context.mean(None, Some(rows)));
    function!(engine, context, "mean", move |name: &str| context.mean(Some(name), None));
    function!(engine, context, "mean", move |name: &str, rows: Array| context.mean(Some(name), Some(rows)));
}
