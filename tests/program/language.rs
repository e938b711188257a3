//! The rule language: its traps, its errors, and scripts that mean harm.

use crate::support::{Folder, assert_has};
use cellweave_core::Ruleset;
use cellweave_core::internal::{Progress, compile};
use cellweave_scene::{Code, Entry, Source};

fn table(name: &str, code: Code) -> cellweave_core::internal::Rule {
    let entry = Entry::load(Source { name: name.into(), code }, Default::default(), &Progress::default());
    (*entry.unwrap_or_else(|error| panic!("{error}")).rule).clone()
}

fn script(text: &str) -> cellweave_core::internal::Rule {
    table("test", Code::Script { text: text.into(), path: None })
}

#[test]
fn life_is_one_table_however_it_is_written() {
    let rust = compile(&Ruleset::new().condition(|n, s| n == 3 || (n == 2 && s == 1)), &Progress::default()).unwrap().0;
    assert_eq!(script(include_str!("../../rulesets/life.rhai")), rust);
    assert_eq!(table("B3/S23", Code::RuleString), rust);
    for condition in [
        "|n, s| switch n { 3 => 1, 2 => s, _ => 0 }",
        "|n, s| `${n}${s}` in [\"30\", \"31\", \"21\"]",
        "|n, s| [2 + 1 - s, 3].contains(n)",
        "|n, s| [3, 3 - s].some(|k| k == n)",
        "|sum, s| 3.min(sum) + s > 2 && sum < 4",
        "named",
        "|n, s| named(n, s)",
    ] {
        let text = format!("const B = 3; fn named(n, s) {{ n == B || n + s == B }} #{{ conditions: [{condition}] }}");
        assert_eq!(script(&text), rust, "{condition}");
    }
}

#[test]
fn maths_has_no_traps() {
    let facts = "sqrt(4) == 2 && modulo(-7, 3) == 2 && clamp(9, 0, 5) == 5 && pow(2, 10) == 1024 && sin(0) == 0 && floor(3) == 3";
    assert_eq!(script(&format!("#{{ conditions: [|n, s| {facts}] }}")), script("#{ conditions: [|n, s| 1] }"));
}

#[test]
fn a_mistake_is_shown_at_its_line() {
    let folder = Folder::new();
    for (line, parts) in [
        ("conditions: [|n, s| 5 / (7 - n)]", &["condition 1", "n = 7", "zero"][..]),
        ("conditions: [|n, s| if n == 3 { 1 }]", &["else"]),
        ("conditions: [|n, s| n / 2.0]", &["float", "round"]),
        ("conditions: [|n, s| cont(1)]", &["`count`"]),
        ("conditions: [|n, s| { total += 1; s }]", &["changes"]),
        ("conditions: [|n, s| { list.push(1); s }]", &["changes"]),
        ("conditions: [|n, s| { list[0] = n; s }]", &["changes"]),
        ("conditions: [|n, s| width()]", &["start_rule"]),
        ("conditions: [|n, s| s], colours: [\"red\", \"blu\"]", &["blu"]),
    ] {
        folder.write("rule.rhai", format!("let total = 0; let list = [0];\n#{{\n    {line}\n}}"));
        let message = folder.refused("check rule.rhai");
        assert_has(&message, &["rule.rhai, line 3", line, "^"]);
        assert_has(&message, parts);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_strangers_script_can_do_no_harm() {
    let harms = [
        "import \"other\" as other;",
        "eval(\"1\");",
        "sleep(100);",
        "timestamp();",
        "loop {}",
        "let a = []; a.pad(3000, 0); a.map(|x| a.map(|y| a.map(|z| 0).len()).len());",
        "let text = \"x\"; text.pad(5, \"\");",
        "let text = \"x\"; loop { text += text }",
        "let f = |x| x; loop { f = f.curry(f).curry(f) }",
        "let all = []; loop { let big = blob(20000000, 1); all.push(|| big) }",
        "let f = || 0; for i in 0..2000000 { let g = f; f = || g.call() } f.call();",
        "fn deep(x) { deep(x + 1) } deep(0);",
    ];
    for harm in harms {
        let folder = Folder::new();
        folder.write("other.rhai", "1").write("rule.rhai", format!("{harm}\n#{{ conditions: [|n, s| s] }}"));
        assert_has(&folder.refused("check rule.rhai"), &["rule.rhai"]);
    }
    let folder = Folder::new();
    folder.write("large.rhai", "#{ max_state: 255, radius: 50, conditions: [|n, s| n + s] }");
    assert_has(&folder.refused("check large.rhai"), &["limit", "help:"]);
}
