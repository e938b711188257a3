//! A Rhai engine with the rule language's functions, and without those that reach outside.

use crate::maths;
use cellweave_core::internal::{Question, Sheet};
use cellweave_core::{Cell, Params, Site};
use rhai::{Dynamic, Engine, EvalAltResult};
use std::cell::{Cell as Value, RefCell};
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const MAX_PRINTS: usize = 1000;

type Fallible<T> = Result<T, Box<EvalAltResult>>;

/// The part of a script that is running, which decides what it may ask.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    TopLevel,
    Weight,
    Condition,
    Site,
}

/// What the script's functions and the code that calls them share.
pub struct Context {
    pub role: Value<Role>,
    /// Operations left before the running part is taken for an endless loop.
    pub fuel: Value<u32>,
    pub muted: Value<bool>,
    pub cell: RefCell<Cell>,
    pub site: RefCell<Site>,
    pub params: RefCell<Params>,
}

impl Context {
    pub fn new(params: Params, muted: bool) -> Self {
        let cell = Cell::blank().into();
        let site = Site::on(Sheet::default()).into();
        Self { role: Role::TopLevel.into(), fuel: 0.into(), muted: muted.into(), cell, site, params: params.into() }
    }

    fn on_site<T>(&self, function: &str, ask: impl FnOnce(&mut Site) -> T) -> Fallible<T> {
        match self.role.get() {
            Role::Site => Ok(ask(&mut self.site.borrow_mut())),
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
            Role::Condition => Ok(cell(&mut self.cell.borrow_mut())),
            Role::Site => Ok(site(&mut self.site.borrow_mut())),
            _ => Err(format!("{function}() works only inside conditions and start_rule").into()),
        }
    }

    fn chance(&self, p: f64) -> Fallible<bool> {
        self.draw("chance", |cell| cell.chance(p), |site| site.chance(p))
    }

    fn param(&self, name: &str, numbers: [Dynamic; 3]) -> Fallible<Dynamic> {
        if self.role.get() != Role::TopLevel {
            return Err("param() works only at the top level: keep its value in a const, and use that here".into());
        }
        let [Some(default), Some(low), Some(high)] = numbers.each_ref().map(maths::number) else {
            return Err("param(name, default, low, high) takes a name and three numbers".into());
        };
        let mut params = self.params.borrow_mut();
        let integer = numbers[0].is_int();
        let value = params.declare(name, [default, low, high], integer);
        params.declared().map_err(|error| EvalAltResult::ErrorRuntime(Dynamic::from(error), rhai::Position::NONE))?;
        Ok(if integer { (value as i64).into() } else { value.into() })
    }

    fn print(&self, line: &str) {
        static PRINTED: AtomicUsize = AtomicUsize::new(0);
        match (!self.muted.get()).then(|| PRINTED.fetch_add(1, Relaxed)) {
            Some(..MAX_PRINTS) => crate::sandbox::print(line),
            Some(MAX_PRINTS) => crate::sandbox::print("(the rest of what the script prints is left out)"),
            _ => {}
        }
    }
}

pub fn new(context: &Rc<Context>) -> Engine {
    let mut engine = Engine::new();
    engine.set_module_resolver(rhai::module_resolvers::DummyModuleResolver::new());
    for symbol in ["import", "export", "eval"] {
        engine.disable_symbol(symbol);
    }
    // Rhai's defaults differ between debug and release builds.
    engine.set_max_expr_depths(600, 600).set_max_call_levels(100);
    // These make large arrays slow, so they stand in only where the system does not cap the child's memory.
    if !cfg!(target_os = "linux") {
        engine.set_max_string_size(1 << 24).set_max_array_size(1 << 22).set_max_map_size(1 << 16);
    }
    maths::register(&mut engine);
    // Registers a function that can reach the context.
    macro_rules! with {
        (|$context:ident| $function:expr) => {{
            let $context = context.clone();
            $function
        }};
    }
    // Counted here, because Rhai's own count starts afresh in the callbacks of `map` and the like.
    engine.on_progress(with!(|c| move |_| match c.fuel.get().checked_sub(1) {
        Some(left) => (c.fuel.set(left), None).1,
        None => Some(Dynamic::UNIT),
    }));
    engine.on_print(with!(|c| move |line: &str| c.print(line)));
    engine.on_debug(with!(|c| move |line: &str, _: Option<&str>, _| c.print(line)));
    let no_clock = || -> Fallible<()> { Err("a script cannot sleep or read the clock; take this call out".into()) };
    engine.register_fn("sleep", move |_: i64| no_clock()).register_fn("sleep", move |_: f64| no_clock());
    engine.register_fn("timestamp", no_clock);
    engine.register_fn(
        "param",
        with!(|c| move |name: &str, a: Dynamic, b: Dynamic, d: Dynamic| c.param(name, [a, b, d])),
    );
    engine.register_fn(
        "count",
        with!(|c| move |state: i64| -> Fallible<i64> {
            match c.role.get() {
                Role::Condition => Ok(c.cell.borrow_mut().count(state)),
                _ => Err("count() works only inside conditions".into()),
            }
        }),
    );
    engine.register_fn("chance", with!(|c| move |p: f64| c.chance(p)));
    engine.register_fn("chance", with!(|c| move |p: i64| c.chance(p as f64)));
    engine.register_fn(
        "random",
        with!(|c| move |low: i64, high: i64| c.draw(
            "random",
            |cell| cell.random(low, high),
            |site| site.random(low, high)
        )),
    );
    engine.register_fn("width", with!(|c| move || c.on_site("width", |site| site.width())));
    engine.register_fn("height", with!(|c| move || c.on_site("height", |site| site.height())));
    engine
        .register_fn("map_value", with!(|c| move |x: i64, y: i64| c.on_site("map_value", |site| site.map_value(x, y))));
    engine.register_fn("is_water", with!(|c| move |x: i64, y: i64| c.on_site("is_water", |site| site.is_water(x, y))));
    engine.register_fn("is_coast", with!(|c| move |x: i64, y: i64| c.on_site("is_coast", |site| site.is_coast(x, y))));
    for (name, question) in [("is_water", Question::Water), ("is_coast", Question::Coast)] {
        engine.register_fn(name, with!(|c| move || c.on_site(name, |site| site.ask(question))));
    }
    engine.register_fn(
        "map_within",
        with!(|c| move |low: Dynamic, high: Dynamic| {
            let (low, high) =
                maths::number(&low).zip(maths::number(&high)).ok_or("map_within(low, high) takes two numbers")?;
            c.on_site("map_within", |site| site.ask(Question::Within(low, high)))
        }),
    );
    engine
}
