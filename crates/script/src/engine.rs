//! A Rhai engine with the rule language's functions, and without those that reach outside.

use crate::context::{Context, Fallible};
use crate::script::Script;
use crate::{board, comparisons, maths, questions, writes};
use cellweave_engine::MapQuestion;
use rhai::{Dynamic, Engine, FnPtr, NativeCallContext};
use std::rc::Rc;

/// Whether Rhai or the rule language has a function of this name, for some arguments.
pub fn has_function(name: &str) -> bool {
    let engine = new(&Rc::new(Context::new(&Script::default(), true)));
    !engine.collect_fn_metadata(None, |function| (function.metadata.name == name).then_some(()), true).is_empty()
}

/// A function with a share of the context of its own.
macro_rules! with {
    ($context:ident, $function:expr) => {{
        let $context = $context.clone();
        $function
    }};
}

macro_rules! function {
    ($engine:ident, $context:ident, $name:expr, $function:expr) => {
        $engine.register_fn($name, with!($context, $function))
    };
}

pub fn new(context: &Rc<Context>) -> Engine {
    let mut engine = Engine::new();
    confine(&mut engine, context);
    comparisons::register(&mut engine);
    maths::register(&mut engine);
    register(&mut engine, context);
    questions::register(&mut engine, context);
    board::register(&mut engine, context);
    writes::register(&mut engine, context);
    engine
}

fn confine(engine: &mut Engine, context: &Rc<Context>) {
    engine.set_module_resolver(rhai::module_resolvers::DummyModuleResolver::new());
    for symbol in ["import", "export", "eval"] {
        engine.disable_symbol(symbol);
    }
    // Rhai's defaults differ between debug and release builds.
    engine.set_max_expr_depths(600, 600).set_max_call_levels(100);
    // Counted here, because Rhai's own count starts afresh in the callbacks of `map` and the like.
    engine.on_progress(with!(context, move |_| context.burn_fuel()));
    engine.on_print(with!(context, move |line: &str| context.print(line)));
    engine.on_debug(with!(context, move |line: &str, _: Option<&str>, _| context.print(line)));
    let no_clock = || -> Fallible<()> { Err("a script cannot sleep or read the clock; take this call out".into()) };
    engine.register_fn("sleep", move |_: i64| no_clock());
    engine.register_fn("sleep", move |_: f64| no_clock());
    engine.register_fn("timestamp", no_clock);
}

/// The rule language's own functions, but for the `questions`, the `writes` and those of the `board`. Each is in the `vocabulary` too.
fn register(engine: &mut Engine, context: &Rc<Context>) {
    function!(engine, context, "param", move |name: &str, default: Dynamic, low: Dynamic, high: Dynamic| {
        context.param(name, [default, low, high])
    });
    function!(engine, context, "generation", move || context.generation());
    function!(engine, context, "matrix", move |caller: NativeCallContext, radius: i64, entry: FnPtr| {
        context.matrix(&caller, radius, &entry)
    });
    function!(engine, context, "chance", move |p: f64| context.chance(p));
    function!(engine, context, "chance", move |p: i64| context.chance(p as f64));
    function!(engine, context, "random", move |low: i64, high: i64| context.random(low, high));
    function!(engine, context, "random", move |low: f64, high: f64| context.uniform(low, high));
    function!(engine, context, "random", move |low: i64, high: f64| context.uniform(low as f64, high));
    function!(engine, context, "random", move |low: f64, high: i64| context.uniform(low, high as f64));
    function!(engine, context, "normal", move |mean: Dynamic, sd: Dynamic| context.normal(&mean, &sd));

    function!(engine, context, "cell_width", move || context.cell_size.map_or(f64::NAN, |size| size.width));
    function!(engine, context, "cell_height", move || context.cell_size.map_or(f64::NAN, |size| size.height));
    function!(engine, context, "map_value", move |x: i64, y: i64| context
        .on_site("map_value", |site| site.map_value(x, y)));
    function!(engine, context, "map_within", move |low: Dynamic, high: Dynamic| context.map_within(&low, &high));
    function!(engine, context, "is_water", move |x: i64, y: i64| context
        .on_site("is_water", |site| site.is_water(x, y)));
    function!(engine, context, "is_coast", move |x: i64, y: i64| context
        .on_site("is_coast", |site| site.is_coast(x, y)));
    function!(engine, context, "is_water", move || context.on_site("is_water", |site| MapQuestion::Water.ask(site)));
    function!(engine, context, "is_coast", move || context.on_site("is_coast", |site| MapQuestion::Coast.ask(site)));
}
