//! Formulas, on every kernel and target, against Rhai itself called for each cell.

use super::random_script::RandomScript;
use super::{compiled, definition};
use cellweave_engine::{
    Edges, Grid, Ground, KernelName, PASSES, Random, Rule, Size, Stream, Target, Variant, World, uncompiled,
};
use std::sync::Arc;

/// `CELLWEAVE_SCRIPTS` asks for another number, for a long hunt.
const SCRIPTS: u64 = 250;
/// Wider than a group of lanes.
const SIZE: Size = Size::new(70, 4);
/// For some seeds, so that a row has several chunks, of which the last is not whole.
const WIDE: Size = Size::new(4200, 2);
const GENERATIONS: u64 = 2;
/// No script here looks further.
const REACH: u32 = 9;

fn soup(rule: Rule, seed: u64) -> World {
    let mut random = Random::new(seed, Stream::Tools, 1, 0);
    let edges = [Edges::Torus, Edges::Dead, Edges::Mirror, Edges::Klein][random.index(4)];
    let size = if seed % 16 == 15 { WIDE } else { SIZE };
    let mut up_to = |most: u8| Grid::from_fn(size.width, size.height, |_, _| random.between(0, most.into()) as u8);
    let ground = Ground { zones: Some(Arc::new(up_to(rule.max_zone()))), ..Ground::default() };
    let cells = up_to(rule.max_state());
    let mut world = World::empty(rule, size, edges, ground).unwrap();
    world.write(0, 0, &cells);
    world.resume(seed, seed % 1000);
    world
}

/// With some painting on the way.
fn stepped(mut world: World) -> Grid {
    world.step(1).unwrap();
    world.write(1, 1, &Grid::from_fn(3, 2, |x, y| (x + y) as u8));
    world.step(GENERATIONS - 1).unwrap();
    world.read(world.rect().unwrap())
}

/// `meaning` is the same rule, written so that Rhai meets no fault in it. It gives the ways that were tried.
fn assert_agrees_with_rhai(rule: Rule, meaning: &str, seed: u64) -> Vec<Variant> {
    let mut definition = definition(meaning);
    definition.reach = REACH;
    let expected = stepped(soup(uncompiled(&definition).unwrap(), seed));
    let world = soup(rule, seed);
    let mut reference = world.clone();
    reference.use_kernel(KernelName::Reference).unwrap();
    assert!(stepped(reference) == expected, "the reference differs from Rhai, with seed {seed}:\n{meaning}");
    let mut tried = Vec::new();
    for (variant, world) in world.on_every_kernel() {
        assert!(stepped(world) == expected, "{variant} differs from Rhai, with seed {seed}:\n{meaning}");
        tried.push(variant);
    }
    tried
}

#[test]
fn every_pass_is_reached_on_every_target() {
    let mut tried = Vec::new();
    for (max_state, body) in [
        (1, "n == 3 || (n == 2 && s == 1)"),
        (9, "if s > 4 { count(s + 1) } else { n % 10 }"),
        (9, "if generation() % 2 == 0 { at(s % 3 - 1, 1) } else { random(0, at(1, 0)) }"),
        (9, "if s == 1 { 2 } else if at(1, 0) > 3 { s } else { random(0, 5) }"),
        (255, "(max(at(1, 0), at(0, 1)) - min(at(0, 1), at(-1, 0))) / 3"),
        (255, "(at(1, 0) * 200 - at(0, 1) * 199 - s) / 7 % 100 + 100"),
        (255, "(sin(at(1, 0) * 0.1) * 99).to_int() + ((at(0, 1) + 0.37 * n) / 3.1).round().to_int() % 50"),
    ] {
        let text = format!("#{{ max_state: {max_state}, conditions: [|n, s| {body}] }}");
        tried.extend(assert_agrees_with_rhai(compiled(&text).unwrap().rule, &text, 1));
    }
    for (pass, target) in
        PASSES.iter().flat_map(|pass| Target::available().into_iter().map(move |target| (pass, target)))
    {
        let is_reached = |variant: &Variant| variant.target == target && variant.passes.contains(pass);
        assert!(tried.iter().any(is_reached), "`{pass}` is never reached on {target}");
    }
}

#[test]
fn random_scripts_step_as_rhai_does() {
    let scripts = std::env::var("CELLWEAVE_SCRIPTS").map_or(SCRIPTS, |number| number.parse().unwrap());
    let mut formulas = 0;
    for seed in 0..scripts {
        let RandomScript { careless, careful } = RandomScript::new(seed);
        // Where its inputs are few, a division by zero is a fault at load, as it should be.
        let loaded = compiled(&careless).or_else(|error| {
            assert!(["zero", "index"].iter().any(|word| error.cause().contains(word)), "{error}\n{careless}");
            compiled(&careful)
        });
        let rule = loaded.unwrap_or_else(|error| panic!("{error}\n{careful}")).rule;
        formulas += u64::from(rule.form().contains("formula"));
        assert_agrees_with_rhai(rule, &careful, seed);
    }
    assert!(formulas > scripts / 2);
}

/// What the random scripts have no words for.
#[test]
fn idioms_step_as_rhai_does() {
    for body in [
        "neighbours().reduce(|most, state| max(most, state), 0)",
        "neighbours().filter(|state| state > s).len()",
        "neighbours().map(|state| state % 3).index_of(2) + 1",
        "{ let hi = max(at(-1, 0), at(0, 1)); let lo = min(at(-1, 0), at(0, 1)); ([3, 1, 4, 1, 5, 2, 6, 0, 8, 7][hi - lo] * hi + lo) % 7 }",
        "neighbours().contains(s)",
        "if s > 3 { normal(s, 1.5).round().to_int() } else { random(0.0, n).to_int() % 5 + random(0, 2) }",
        "{ let live = neighbours().filter(|state| state > 6); if live.len() > 0 { live[0] } else { s } }",
        "neighbours().some(|state| state == 3) || neighbours().all(|state| state > 1)",
        "{ let around = neighbours(); around.sort(); around[4] }",
        "{ let around = neighbours(); around.reverse(); around[-2] }",
        "{ let votes = []; votes.pad(10, 0); for state in neighbours() { votes[state] += 1; } votes[s] }",
        "{ let total = 0; for (state, i) in neighbours() { total += i * state; } total % 10 }",
        "{ let k = 0; while k < 5 && at(k, 0) > 2 { k += 1; } k }",
        "{ let here = #{ x: at(1, 0), y: at(0, 1) }; here.x -= 1; here.x + here[\"y\"] }",
        "{ let step = [[0, -1], [1, 0], [0, 1], [-1, 0]][s % 4]; at(step[0], step[1]) }",
        "switch [s % 2, at(1, 0) % 2] { [0, 0] => 4, [1, 0] => 7, _ => 2 }",
        "switch at(1, 0) > 4 { true => 3, false => 8 }",
        "switch [\"sea\", \"land\"][at(1, 0) % 2] { \"sea\" => 1, _ => 2 }",
        "switch at(1, 0) * 0.5 { 0.5 => 1, 2.0 => 2, _ => 3 }",
        "switch at(1, 0) * 51 + 1000 * s { 0XFF => 1, 1_000 => 2, 0B110011 => 3, 0O146 => 4, _ => 5 }",
        "switch at(1, 0) * 1e-3 { 2e-3 => 1, 4.0E-3 => 2, 1_0.0e-4 => 4, _ => 3 }",
        "switch (at(1, 0) % 3 - 1) * 0.0 { -0.0 => 1, 0.0 => 2, _ => 3 }",
        "switch at(1, 0) { 1.0 => 1, true => 2, 1 => 3, _ => 4 }",
        "switch [if s > 4 { 1.0 } else { 1 }, #{ k: at(1, 0) % 2 }] { [1, #{ k: 0 }] => 1, [1.0, #{ k: 1 }] => 2, _ => 3 }",
        "{ let t = 0; do { t += 1; if t == at(1, 0) { continue; } } while t < 2; t }",
        "{ let t = 0; do { t += 1; if t == at(1, 0) { continue; } } until t > 2; t }",
        "{ let t = s; max(t, { t = at(1, 0); 2 }) }",
        "{ let t = s; t - { t = at(1, 0); 2 } }",
        "{ let t = s; t < { t = at(1, 0); 5 } }",
        "{ let around = neighbours().map(|state| 0.5 * state); around.sort(); (2 * around[5]).to_int() }",
        "{ let around = neighbours(); around.sort_desc(); around[1] }",
        "{ let around = neighbours().map(|state| state > 4); around.sort(); around[3] }",
        "(1.0 / at(1, 0)).is_finite().to_int() + 2 * is_infinite(-1.0 / s).to_int() + 4 * (0.0 / at(0, 1)).is_nan.to_int()",
        "(at(1, 0) * 0.5).is_zero() && s.is_finite() && !s.is_infinite",
        "((at(1, 0) - 4.5) ** 3.0 / 20 + 5).to_int()",
        "get_bit(110, at(-1, 0) % 2 * 4 + s % 2 * 2 + at(1, 0) % 2)",
        "at(1, 0).is_odd() ^ at(0, 1).is_even()",
    ] {
        let text = format!("#{{ max_state: 9, conditions: [|n, s| {body}] }}");
        let loaded = compiled(&text).unwrap_or_else(|error| panic!("{error}\n{body}"));
        assert_agrees_with_rhai(loaded.rule, &text, 1);
    }
}

#[test]
fn an_array_is_indexed_by_a_sum_that_is_never_near_0() {
    for keys in ["weight: |s| s + 1", "weight: |s| 2 - s", "neighbourhood: [[-1, 0, -1]], weight: |s| s - 5"] {
        let list = "const NEXT = [0, 0, 0, 1, 0, 1, 0, 0, 0];";
        let text = format!("{list} #{{ {keys}, conditions: [|n, s| NEXT[n - 8]] }}");
        assert_agrees_with_rhai(compiled(&text).unwrap().rule, &text, 1);
    }
}

#[test]
fn a_constant_as_a_case_is_refused_by_its_name() {
    let error = compiled("const HEAD = 1; #{ conditions: [|n, s| switch s { HEAD => 0, _ => 1 }] }").unwrap_err();
    assert!(error.cause().contains("constant") && error.cause().contains("`HEAD`"), "{error}");
}

/// Each way leads to another evaluator: a formula's table, Rhai's table, a formula in 32 bits, and Rhai's top level.
#[test]
fn infinity_compares_as_in_ieee_754() {
    let values = [("1.0 / zero", f64::INFINITY), ("-1.0 / zero", f64::NEG_INFINITY), ("2.5", 2.5), ("zero", 0.0)];
    type Holds = fn(&f64, &f64) -> bool;
    let operators: [(&str, Holds); 6] =
        [("==", f64::eq), ("!=", f64::ne), ("<", f64::lt), ("<=", f64::le), (">", f64::gt), (">=", f64::ge)];
    for (operator, holds) in operators {
        let pairs = values.iter().flat_map(|a| values.iter().map(move |b| (a, b)));
        let tests: Vec<String> =
            pairs.map(|((a, x), (b, y))| format!("({a} {operator} {b}) == {}", holds(x, y))).collect();
        let all = format!("[{}].all(|is_right| is_right)", tests.join(", "));
        for text in [
            format!("#{{ conditions: [|n, s| {{ let zero = s; {all} }}] }}"),
            format!("#{{ conditions: [|n, s| {{ let zero = s; try {{ return {all}; }} catch {{}} }}] }}"),
            format!("#{{ layers: #{{ a: #{{}} }}, conditions: [|n, s| {{ let zero = s; {all} }}] }}"),
            format!("let zero = 0; const ALL = {all}; #{{ conditions: [|n, s| ALL] }}"),
        ] {
            let world = World::empty(compiled(&text).unwrap().rule, SIZE, Edges::Dead, Ground::default()).unwrap();
            assert_eq!(world.next_state(1, 1), 1, "{text}");
        }
    }
}

#[test]
fn all_that_is_no_number_compares_as_in_plain_rhai() {
    let values = ["1", "2.5", "true", "false", "()", "'a'", "\"a\"", "\"b\"", "[1, \"a\"]", "#{ k: () }", "(1..3)"];
    let plain = rhai::Engine::new();
    let mut ours = rhai::Engine::new();
    crate::comparisons::register(&mut ours);
    for operator in ["==", "!=", "<", "<=", ">", ">="] {
        for (a, b) in values.iter().flat_map(|a| values.map(|b| (a, b))) {
            let code = format!("let a = {a}; let b = {b}; a {operator} b");
            assert_eq!(ours.eval::<bool>(&code).ok(), plain.eval::<bool>(&code).ok(), "{code}");
        }
    }
    assert!(ours.eval::<bool>("1 < -2 == 3 - 1 >= 2 + 1 && 2 in [1, 2] != false").unwrap());
}

#[test]
fn what_is_printed_is_drawn_and_assigned_all_the_same() {
    let with = |statement: &str| {
        format!("#{{ max_state: 9, conditions: [|n, s| {{ let t = 0; {statement}; at(1, 0) + t + random(0, 3) }}] }}")
    };
    for (printed, meaning) in [
        ("random(0, 3)", "random(0, 3)"),
        ("`${n * 0.1} and ${chance(0.5)}`", "chance(0.5)"),
        ("\"drew \" + random(0, 9999).to_string() + [s * 0.3, chance(0.1)]", "random(0, 9999); chance(0.1)"),
        ("{ t = 2; s }", "t = 2"),
        ("to_debug(n * 0.1)", ""),
    ] {
        let rule = compiled(&with(&format!("print({printed})"))).unwrap_or_else(|error| panic!("{error}")).rule;
        assert_agrees_with_rhai(rule, &with(meaning), 1);
    }
}

#[test]
fn an_account_gives_true_readings_even_of_what_makes_no_difference() {
    let rule = compiled("#{ max_state: 9, conditions: [|n, s| 0 * n + 0 * at(3, 0) + at(1, 0)] }").unwrap().rule;
    let mut world = World::empty(rule, SIZE, Edges::Dead, Ground::default()).unwrap();
    world.write_row(0, 0, &[4, 0, 2, 0, 7]);
    let readings = world.accounts(1, 0).remove(0).readings;
    let values: Vec<&str> = readings.iter().map(|reading| &reading.value[..]).collect();
    assert_eq!(values, ["6", "7", "2"]);
}
