//! The rule language: its traps, its errors, and scripts that mean harm.

use crate::support::{Folder, PROGRAM, assert_has, text, wait_for};
use cellweave_engine::{Definition, Progress, Rule, Ruleset, compile};
use cellweave_scene::{Code, LoadedRuleset, ScriptOrigin, Source};

fn table(name: &str, code: Code) -> Rule {
    let loaded = LoadedRuleset::load(
        &cellweave_scene::Scripts::in_process(),
        Source { name: name.into(), code },
        Default::default(),
        &Progress::default(),
    );
    loaded.unwrap_or_else(|error| panic!("{error}")).rule.clone()
}

fn script(text: &str) -> Rule {
    table("test", Code::Script { text: text.into(), origin: ScriptOrigin::Saved })
}

#[test]
fn life_is_one_table_however_it_is_written() {
    let life = Ruleset::new().condition(|n, s| n == 3 || (n == 2 && s == 1));
    let (rust, _) = compile(&Definition::of(life), &Progress::default()).unwrap();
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
fn a_mistake_is_shown_at_its_line() {
    let folder = Folder::new();
    for (line, parts) in [
        ("conditions: [|n, s| 5 / (7 - n)]", &["condition 1", "n = 7", "zero"][..]),
        ("conditions: [|n, s| s], colours: [\"red\", \"blu\"]", &["blu"]),
    ] {
        folder.write("rule.rhai", format!("let total = 0; let list = [0];\n#{{\n    {line}\n}}"));
        let message = folder.refused("check rule.rhai");
        assert_has(&message, &["rule.rhai, line 3", line, "^"]);
        assert_has(&message, parts);
    }
}

#[test]
fn a_strangers_script_can_do_no_harm() {
    // On a slow machine, a script that eats memory may pass the time limit first.
    let harms = [
        ("import \"other\" as other;", "`import` is not allowed"),
        ("eval(\"1\");", "`eval` is not allowed"),
        ("sleep(100);", "cannot sleep"),
        ("timestamp();", "read the clock"),
        ("loop {}", "the limit on operations"),
        (
            "fn row() { let a = []; a.pad(3000, 0); a } row().map(|x| row().map(|y| row().map(|z| 0).len()).len());",
            "limit",
        ),
        ("let text = \"x\"; text.pad(5, \"\");", "the time limit"),
        ("let text = \"x\"; loop { text += text }", "passed the"),
        ("let f = |x| x; loop { f = f.curry(f).curry(f) }", "passed the"),
        ("let all = []; loop { let big = blob(20000000, 1); all.push(|| big) }", "passed the"),
        ("fn deep(x) { deep(x + 1) } deep(0);", "its calls nest past the limit"),
    ];
    for (harm, refusal) in harms {
        let folder = Folder::new();
        folder.write("other.rhai", "1").write("rule.rhai", format!("{harm}\n#{{ conditions: [|n, s| s] }}"));
        assert_has(&folder.refused("check rule.rhai"), &["rule.rhai", refusal]);
    }
}

#[test]
fn a_script_that_overflows_the_stack_is_refused() {
    let chain = "let f = || 0; for i in 0..2000000 { let g = f; f = || g.call() } f.call();";
    let folder = Folder::new();
    folder.write("rule.rhai", format!("{chain}\n#{{ conditions: [|n, s| s] }}"));
    assert_has(&folder.refused("check rule.rhai"), &["rule.rhai", "passed the"]);
}

#[test]
fn translating_a_strangers_script_is_bounded() {
    for (body, refusal) in [
        ("let total = 0; for i in 0..1000000000 { total += at(i % 3, 1) * i } total", "too long"),
        (
            "let total = at(1, 0); loop { total = total * 3 % 1000003 + at(0, 1); if total == 7 { break } } total",
            "help:",
        ),
        ("deep(at(1, 0))", "help:"),
        ("wide(at(1, 0), 60)", "too long"),
    ] {
        let functions = "fn deep(x) { if x == 99 { 0 } else { deep(x * 3 + at(0, 1)) } }
            fn wide(x, k) { if k == 0 { x } else { wide(x + 1, k - 1) % 7 + wide(x * 2, k - 1) % 5 } }";
        let folder = Folder::new();
        folder.write("rule.rhai", format!("{functions}\n#{{ max_state: 255, conditions: [|n, s| {{ {body} }}] }}"));
        assert_has(&folder.refused("check rule.rhai"), &["rule.rhai", refusal]);
    }
}

#[test]
fn no_rule_is_refused_for_the_size_of_its_table() {
    let folder = Folder::new();
    folder.write("large.rhai", "#{ max_state: 255, radius: 50, conditions: [|n, s| (n + s) / 10201] }");
    assert_has(&folder.ok("check large.rhai"), &["formula", "a table would be too large"]);
    assert_eq!(folder.json("-r large.rhai --edges torus --fill -n 3")["states"][255], 160 * 100);
}

#[test]
fn every_command_warns_of_a_trap() {
    let folder = Folder::new();
    folder.write("r.rhai", "#{\n conditions: [|n, s| n == 3 || (s == 1 && n + 1 / 2 == 2)] }");
    for words in ["check r.rhai", "run -r r.rhai", "sweep -r r.rhai -n 1", "search -r r.rhai --soups 1"] {
        assert_has(&folder.notes(words), &["warning", "r.rhai, line 2", "1.0 / 2"]);
    }
}

/// Runs `check` on a script that takes a while, and does something to the script's process meanwhile.
fn check_while(meddle: impl Fn(&Folder, &str)) -> std::process::Output {
    let folder = Folder::new();
    folder.write("r.rhai", "let total = 0; for i in 0..4000000 { total += i } #{ conditions: [|n, s| n == 3] }");
    let mut command = folder.command(PROGRAM, "check r.rhai");
    let parent = command.stdout(std::process::Stdio::null()).stderr(std::process::Stdio::piped()).spawn().unwrap();
    let child = wait_for("the script's process", || {
        let found = text(&folder.command("pgrep", &format!("-P {}", parent.id())).output().unwrap().stdout);
        Some(found).filter(|found| !found.is_empty())
    });
    meddle(&folder, &child);
    parent.wait_with_output().unwrap()
}

#[test]
#[ignore = "needs pgrep and kill"]
fn time_in_which_a_script_has_no_processor_is_not_counted() {
    let output = check_while(|folder, child| {
        folder.tool("kill", &format!("-STOP {child}"));
        std::thread::sleep(std::time::Duration::from_secs(7));
        folder.tool("kill", &format!("-CONT {child}"));
    });
    assert!(output.status.success(), "{}", text(&output.stderr));
}

#[test]
#[ignore = "needs pgrep and kill"]
fn a_script_is_not_blamed_for_being_killed() {
    let output = check_while(|folder, child| _ = folder.tool("kill", &format!("-KILL {child}")));
    assert_has(&text(&output.stderr), &["ended from outside"]);
}
