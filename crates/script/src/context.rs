//! What a script's functions and the code that calls them share.

use crate::script::{self, PRINTED, Script};
use crate::{maths, matrices};
use cellweave_diagnostic::Error;
use cellweave_engine::{Cell, CellSize, Declarations, MapQuestion, Param, Site, SiteContext, spare_cell};
use rhai::{Array, Dynamic, EvalAltResult, FnPtr, NativeCallContext, Position};
use std::cell::{Cell as Value, RefCell};
use std::sync::atomic::Ordering::Relaxed;

const MAX_PRINTS: usize = 1000;

pub type Fallible<T> = Result<T, Box<EvalAltResult>>;

/// The part of a script that is running, which decides what it may ask.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    TopLevel,
    Weight,
    Condition,
    Block,
    Measure,
    Site,
}

pub struct Context {
    pub role: Value<Role>,
    /// Operations left before the running part is taken for an endless loop.
    pub fuel: Value<u32>,
    pub muted: Value<bool>,
    /// The cell or the site that has been lent to the running function.
    pub cell: RefCell<Cell>,
    pub site: RefCell<Site>,
    pub params: RefCell<Declarations>,
    pub cell_size: Option<CellSize>,
}

impl Context {
    pub fn new(script: &Script, muted: bool) -> Self {
        Self {
            role: Role::TopLevel.into(),
            fuel: 0.into(),
            muted: muted.into(),
            cell: spare_cell().into(),
            site: SiteContext::default().site().into(),
            params: Declarations::new(script.params.clone(), script.cell_size).into(),
            cell_size: script.cell_size,
        }
    }

    pub fn on_cell<T>(&self, function: &str, ask: impl FnOnce(&mut Cell) -> T) -> Fallible<T> {
        match self.role.get() {
            Role::Condition => Ok(ask(&mut self.cell.borrow_mut())),
            Role::Measure => Err(format!(
                "{function}() is about one cell, and a measure has none: take the total() or average() of a layer, which may be derived"
            )
            .into()),
            Role::Block => Err(format!("{function}() is about one cell, and a block_rule sees only its four states").into()),
            _ => Err(format!("{function}() works only inside conditions").into()),
        }
    }

    pub fn on_site<T>(&self, function: &str, ask: impl FnOnce(&mut Site) -> T) -> Fallible<T> {
        match self.role.get() {
            Role::Site => Ok(ask(&mut self.site.borrow_mut())),
            Role::Condition => Err(format!(
                "{function}() works only inside start_rule and zone_rule: have a zone_rule or a layer's start_rule ask, and read its answer here"
            )
            .into()),
            _ => Err(format!("{function}() works only inside start_rule and zone_rule").into()),
        }
    }

    fn draw<T>(
        &self,
        function: &str,
        cell: impl FnOnce(&mut Cell) -> T,
        site: impl FnOnce(&mut Site) -> T,
    ) -> Fallible<T> {
        match self.role.get() {
            Role::Condition | Role::Block | Role::Measure => Ok(cell(&mut self.cell.borrow_mut())),
            Role::Site => Ok(site(&mut self.site.borrow_mut())),
            _ => Err(format!("{function}() works only inside conditions, measures, block_rule and start_rule").into()),
        }
    }

    pub fn generation(&self) -> Fallible<i64> {
        match self.role.get() {
            Role::Condition | Role::Block | Role::Measure => Ok(self.cell.borrow_mut().generation()),
            _ => Err("generation() works only inside conditions, measures and block_rule".into()),
        }
    }

    pub fn matrix(&self, caller: &NativeCallContext, radius: i64, entry: &FnPtr) -> Fallible<Array> {
        if self.role.get() != Role::TopLevel {
            return Err("matrix() works only at the top level: keep its value in a const, and use that here".into());
        }
        matrices::square(radius, |dx, dy| entry.call_within_context(caller, (dx, dy)))
    }

    pub fn chance(&self, p: f64) -> Fallible<bool> {
        self.draw("chance", |cell| cell.chance(p), |site| site.chance(p))
    }

    pub fn random(&self, low: i64, high: i64) -> Fallible<i64> {
        self.draw("random", |cell| cell.random(low, high), |site| site.random(low, high))
    }

    pub fn uniform(&self, low: f64, high: f64) -> Fallible<f64> {
        self.draw("random", |cell| cell.uniform(low, high), |site| site.uniform(low, high))
    }

    pub fn normal(&self, mean: &Dynamic, sd: &Dynamic) -> Fallible<f64> {
        let (mean, sd) = maths::number(mean).zip(maths::number(sd)).ok_or("normal(mean, sd) takes two numbers")?;
        self.draw("normal", |cell| cell.normal(mean, sd), |site| site.normal(mean, sd))
    }

    pub fn map_within(&self, low: &Dynamic, high: &Dynamic) -> Fallible<bool> {
        let (low, high) =
            maths::number(low).zip(maths::number(high)).ok_or("map_within(low, high) takes two numbers")?;
        self.on_site("map_within", |site| MapQuestion::Within { low, high }.ask(site))
    }

    pub fn param(&self, name: &str, numbers: [Dynamic; 3]) -> Fallible<Dynamic> {
        if self.role.get() != Role::TopLevel {
            return Err("param() works only at the top level: keep its value in a const, and use that here".into());
        }
        let [Some(default), Some(low), Some(high)] = numbers.each_ref().map(maths::number) else {
            return Err("param(name, default, low, high) takes a name and three numbers".into());
        };
        let integer = numbers[0].is_int();
        let declared = self.params.borrow_mut().try_declare(Param::new(name, default, low, high, integer));
        let value = declared.map_err(thrown)?;
        Ok(if integer { (value as i64).into() } else { value.into() })
    }

    /// Takes one operation's fuel. What it returns ends the script.
    pub fn burn_fuel(&self) -> Option<Dynamic> {
        let Some(left) = self.fuel.get().checked_sub(1) else { return Some(Dynamic::UNIT) };
        self.fuel.set(left);
        None
    }

    pub fn print(&self, line: &str) {
        if self.muted.get() {
            return;
        }
        match PRINTED.fetch_add(1, Relaxed) {
            ..MAX_PRINTS => script::print(line),
            MAX_PRINTS => script::print("(the rest of what the script prints is left out)"),
            _ => {}
        }
    }
}

/// One of our errors, on its way through Rhai.
pub fn thrown(error: Error) -> Box<EvalAltResult> {
    EvalAltResult::ErrorRuntime(Dynamic::from(error), Position::NONE).into()
}
