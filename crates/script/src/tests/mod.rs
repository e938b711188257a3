//! Scripts against the rulesets that they mean, and their mistakes against the lines that they are on.

mod board;
mod formulas;
#[cfg(not(target_family = "wasm"))]
mod gpu;
mod layers;
mod random_script;
mod traps;
mod turns;

use crate::*;
use cellweave_diagnostic::Result;
use cellweave_engine::Progress;
use cellweave_engine::{Definition, Rows, Rule, Ruleset, SiteContext, SiteRule, Size};

fn script(text: &str) -> Script {
    Script { file: "test.rhai".into(), text: text.into(), ..Script::default() }
}

fn compiled(text: &str) -> Result<Compiled> {
    match Scripts::in_process().run(&script(text), Task::Compile, &Progress::default(), &mut |_| {})? {
        Answer::Compiled(compiled) => Ok(*compiled),
        other => panic!("{other:?}"),
    }
}

fn definition(text: &str) -> Definition {
    let instance = instance::Instance::of(&script(text).into(), false).unwrap();
    keys::read(&instance).unwrap().0
}

fn rule(text: &str) -> Rule {
    compiled(text).unwrap_or_else(|error| panic!("{error}")).rule
}

fn rust(ruleset: Ruleset) -> Rule {
    cellweave_engine::compile(&Definition::of(ruleset), &Progress::default()).unwrap().0
}

/// A function that is thought not to mention `n` is always given 0 for it, so each kind of node must be searched.
#[test]
fn n_is_found_wherever_it_is_mentioned() {
    let life = rust(Ruleset::new().condition(|n, s| n == 3 || (n == 2 && s == 1)));
    for sum in [
        "n",
        "if n > 0 { 1 * n } else { 0 }",
        "if s > 5 { 0 } else { n }",
        "switch n { 2 => 2, 3 => 3, _ => 0 }",
        "switch s { 7 => 0, _ => n }",
        "switch 0 * s { 0 if n == 2 => 2, 0 if n == 3 => 3, _ => 0 }",
        "{ let k = 0; while k < n { k += 1 } k }",
        "{ let k = -1; do { k += 1 } while k < n; k }",
        "{ let k = 0; for i in 0..n { k += 1 } k }",
        "{ let k = 0; for i in 0..1 { k = n } k }",
        "loop { break n }",
        "{ let k = 0; try { throw 1 } catch { k = n } k }",
        "{ const K = n; K }",
        "[n][0]",
        "[0, 1, 2, 3, 4, 5, 6, 7, 8][n]",
        "#{ k: n }.k",
        "parse_int(`${n}`)",
        "9.min(n)",
        "[1].map(|k| k * n)[0]",
        "() ?? n",
        "if s < 5 && n == 2 { 2 } else if s > 5 || n == 3 { 3 } else { 0 }",
        "same(n)",
        "peek!()",
    ] {
        let functions = "fn same(k) { k } fn peek() { n }";
        let text = format!("{functions} #{{ conditions: [|n, s| {{ let sum = {sum}; sum == 3 || sum + s == 3 }}] }}");
        assert_eq!(rule(&text), life, "{sum}");
    }
    assert_eq!(rule("fn f(n, s) { if s < 5 { return n == 3 || n + s == 3 } 0 } #{ conditions: [f] }"), life);
}

#[test]
fn a_word_that_only_looks_like_n_costs_nothing() {
    // With `n` as an input, this table would be past the limit.
    let text = "#{ max_state: 255, radius: 50, conditions: [|n, s| #{ n: s }.n + \"n\".len()] }";
    assert_eq!(rule(text), rust(Ruleset::new().max_state(255).radius(50).condition_with(|cell| cell.s() + 1)));
}

#[test]
fn maths_has_no_traps() {
    let facts = "sqrt(4) == 2 && modulo(-7, 3) == 2 && clamp(9, 0, 5) == 5 && pow(2, 10) == 1024 && sin(0) == 0 && floor(3) == 3";
    assert_eq!(rule(&format!("#{{ conditions: [|n, s| {facts}] }}")), rule("#{ conditions: [|n, s| 1] }"));
}

#[test]
fn a_mistake_is_shown_at_its_line_with_its_cure() {
    for (line, parts) in [
        ("conditions: [|n, s| 5 / (7 - n)]", &["condition 1", "n = 7", "zero"][..]),
        ("conditions: [|n, s| if n == 3 { 1 }]", &["nothing", "`else`"]),
        ("conditions: [|n, s| n / 2.0]", &["float", "round"]),
        ("conditions: [|n, s| cont(1)]", &["`count`?"]),
        ("conditions: [|n, s| count(1.5)]", &["float", "to_int"]),
        ("conditions: [|n, s| { total += 1; s }]", &["changes `total`"]),
        ("conditions: [|n, s| { list.push(1); s }]", &["changes `list`"]),
        ("conditions: [|n, s| { list[0] = n; s }]", &["changes `list`"]),
        ("conditions: [|n, s| is_water()]", &["only inside start_rule"]),
        ("conditions: [|n, s| { let new = 1; new }]", &["keeps that word"]),
        ("conditions: [|n, s| throw \"mine\"]", &[": mine\n"]),
        ("conditions: [|n| n]", &["takes 1 parameter", "(n, s)"]),
        ("conditions: [|n, s| s], colors: [\"red\"]", &["two or more"]),
        ("conditions: [|n, s| s], max_stat: 3", &["`max_state`?"]),
        ("conditions: [|n, s| s], max_state: 3, brush: 4", &["`brush` is 4", "from 1 to 3"]),
    ] {
        let error = compiled(&format!("let total = 0; let list = [0];\n#{{\n    {line}\n}}")).unwrap_err();
        let message = error.to_string();
        assert!(message.starts_with("test.rhai, line 3: "), "{message}");
        assert!(parts.iter().all(|part| message.contains(part)), "{message}");
    }
}

#[test]
fn a_large_start_is_handed_over_in_bands() {
    let script = script("#{ max_state: 9, start_rule: |x, y| y % 10, conditions: [|n, s| s] }");
    let context = SiteContext { size: Size::new(3000, 3000), ..SiteContext::default() };
    let mut rows = Vec::new();
    let mut take = |band| {
        let Rows::States(states) = band else { panic!("the cells have states") };
        assert!(states.len() < 1500 * 3000);
        rows.extend(states.chunks(3000).map(|row| row[2999]));
    };
    Scripts::in_process().run(&script, Task::Lay(SiteRule::Start, context), &Progress::default(), &mut take).unwrap();
    assert!(rows.into_iter().eq((0..3000).map(|y| (y % 10) as u8)));
}
