//! Configs and scripts that change under the window.

use super::{Desk, FULL, RAMP, SMALL};
use cellweave_protocol::{Command, StudioCommand};
use cellweave_recipe::{Flags, RulesetChoice};
use std::time::Duration;

#[test]
fn a_swapped_ruleset_gets_its_start_unless_the_board_is_the_users() {
    let mut desk = Desk::under("ramp");
    desk.keys("space").configure("ruleset = 'full.rhai'");
    assert_eq!((desk.status().now.generation, &*desk.board()), (0, "1111"));

    desk.write("full.rhai", format!("// edited\n{RAMP}")).is_told("Reloaded");
    assert_eq!(desk.board(), "1111", "an edit keeps the cells");

    desk.paint(0).configure("ruleset = 'ramp.rhai'").is_told("has taken over the cells");
    assert_eq!(desk.board(), "3111");
}

#[test]
fn a_change_that_a_flag_overrides_says_so() {
    let flags = Flags { ruleset: Some(RulesetChoice::Named("ramp.rhai".into())), ..Flags::default() };
    let mut desk = Desk::open_with(flags, Desk::under("ramp").environment, Duration::ZERO, None);
    desk.configure("ruleset = 'full.rhai'").is_told("since --ruleset overrides it");
    assert_eq!(desk.running_text(), RAMP);
}

#[test]
fn cells_that_a_swapped_ruleset_would_clamp_go_to_my_work() {
    let mut desk = Desk::under("ramp");
    desk.write("two.rhai", "#{ start_rule: |x, y| x % 2, conditions: [|n, s| s] }");
    desk.paint(0).configure("ruleset = 'two.rhai'").is_told("My work");
    assert_eq!(desk.board(), "0101");
    assert_eq!(desk.wait(3000).drawings(), ["3123"]);
}

#[test]
fn a_config_is_taken_up_whole_once_all_mistakes_are_mended() {
    let base = "paused = true\nenv_height = 1\n";
    let mut desk = Desk::new(&format!("{base}ruleset = 'ramp.rhai'\nenv_width = 4"));
    desk.paint(0).write("other.rhai", "#{ max_state: 2, conditions: [|n, s| P");
    desk.write("config.toml", format!("{base}ruleset = 'other.rhai'\nenv_width = 6\n[params]\nq = 2"));
    assert!(desk.fault().contains("other.rhai, line 1"));
    assert_eq!(desk.board(), "3123");

    desk.write("other.rhai", RAMP);
    assert_eq!(desk.board(), "031230");
    assert!(desk.fault().contains("config.toml, line 6") && desk.fault().contains("`q`"), "{}", desk.fault());

    desk.write("other.rhai", RAMP.replace("\"p\"", "\"q\""));
    assert_eq!((&*desk.fault(), desk.status().ruleset.params[0].value), ("", 2.0));
}

#[test]
fn a_config_that_fails_stays_on_show_but_holds_up_no_other_script() {
    for mistake in ["ruleset = 'broken.rhai'", "ruleset = 'ramp.rhai'\n[start]\nplace = 'nothing@0,0'"] {
        let mut desk = Desk::under("ramp");
        desk.write("broken.rhai", "#{").configure(mistake).ask(Command::Param("p".into(), 2.0));
        assert_eq!(desk.status().ruleset.params[0].value, 2.0);
        assert_ne!(desk.fault(), "");
        desk.write("ramp.rhai", FULL).is_told("Reloaded");
        assert_ne!(desk.fault(), "");
    }
}

#[test]
fn a_mistake_in_a_file_is_shown_until_it_is_mended() {
    let mut desk = Desk::under("ramp");
    assert!(desk.write("ramp.rhai", "#{").write("unrelated.rhai", "").fault().contains("ramp.rhai, line 1"));
    assert_eq!(desk.running_text(), RAMP);
    assert_eq!(desk.write("ramp.rhai", RAMP).fault(), "");

    assert!(desk.write("new.rhai", "#{").choose("new.rhai").fault().contains("new.rhai, line 1"));
    assert_eq!(desk.write("new.rhai", FULL).fault(), "");
    assert_eq!(desk.board(), "1111");
}

#[test]
fn writing_a_deleted_config_anew_keeps_the_drawing() {
    let mut desk = Desk::new(&format!("{SMALL}ruleset = 'ramp.rhai'\n[start]\ncells = [[1, 0]]"));
    desk.paint(0).remove("config.toml").keys("ctrl+k").is_told("Wrote");
    desk.write("ramp.rhai", FULL).is_told("Reloaded");
    assert_eq!(desk.board(), "3100");
}

#[test]
fn the_configs_params_go_only_to_its_own_ruleset() {
    let mut desk = Desk::under("ramp");
    desk.ask(StudioCommand::OpenPath("full.rhai".into()));
    let status = desk.configure("ruleset = 'ramp.rhai'\ncell_gap = 5\n[params]\np = 2").status();
    assert_eq!((status.look.style.gap, &*status.ruleset.name, status.ruleset.params[0].value), (5, "full", 1.0));
}

#[test]
fn a_config_that_is_deleted_or_emptied_stays_in_force() {
    for is_deleted in [true, false] {
        let mut desk = Desk::under("ramp");
        desk.paint(0);
        if is_deleted { desk.remove("config.toml") } else { desk.write("config.toml", "\n") }.is_told("stay in force");
        desk.write("ramp.rhai", FULL).is_told("Reloaded");
        assert!(!desk.status().playing && desk.board() == "3123");
        assert_eq!(desk.configure("ruleset = 'ramp.rhai'\ncell_gap = 5").status().look.style.gap, 5);
    }
}

#[test]
fn a_plugin_that_panics_is_a_fault_like_any_other() {
    let mut desk = Desk::new(&format!("{SMALL}ruleset = 'touchy'"));
    assert!(desk.ask(Command::Param("p".into(), 1.0)).fault().contains("p is too much"));
    assert!(!desk.status().compiling);
}
