//! What is typed is never changed by anything but typing.

use super::{Desk, FADING, FULL, RAMP};
use cellweave_protocol::{Command, ScriptCommand, ScriptView, Standing, StudioCommand, WorkKind};
use cellweave_recipe::FIRST_SCRIPT;

#[test]
fn a_draft_runs_on_the_cells_and_a_mistake_leaves_the_old_rule() {
    let mut desk = Desk::under("ramp");
    assert_eq!(desk.type_in(FULL).wait(400).running_text(), RAMP);
    assert_eq!(desk.wait(100).running_text(), FULL);
    assert_eq!(desk.board(), "0123");

    let mistake = desk
        .type_in("#{\n  conditions: [|n, s| nope] } // and so on, for as long as the text before it")
        .wait(500)
        .frame()
        .script
        .mistake
        .unwrap();
    assert_eq!((mistake.place().line(), mistake.place().column()), (Some(2), Some(23)));
    assert_eq!([desk.running_text(), &desk.read("ramp.rhai")], [FULL, RAMP]);

    desk.type_in(FULL).keys("f2");
    assert_eq!(desk.page(), (Standing::Unchanged, FULL.into()));
    assert_eq!(desk.read("ramp.rhai"), FULL);
    assert!(desk.wait(2000).drafts().is_empty(), "it is safe in its file");
}

#[test]
fn going_back_in_time_keeps_the_text_and_the_present_rule() {
    let second = FADING.replace("s - 1", "0");
    for back in [Command::StepBack, Command::Scrub(0), Command::Restart, Command::Undo] {
        let mut desk = Desk::under("ramp");
        desk.paint(0).type_in(FADING).wait(500).keys("/").wait(300).keys("/").type_in(&second).wait(500);
        let generation = desk.status().now.generation;
        assert!(desk.ask(back).status().now.generation < generation);
        assert_eq!(desk.page(), (Standing::Edited, second.clone()));
        assert_eq!(desk.running_text(), second);
        desk.quit_and_return();
        assert_eq!(desk.drafts(), [&*second]);
    }
}

#[test]
fn an_undo_under_a_broken_text_keeps_the_last_rule_that_worked_and_can_be_redone() {
    let mut desk = Desk::under("ramp");
    desk.paint(0).type_in(FADING).wait(500).type_in("#{ half").wait(500).keys("ctrl+z");
    assert_eq!([desk.running_text(), &desk.board()], [FADING, "0123"]);
    assert_eq!(desk.keys("ctrl+y").board(), "3123");
    assert_eq!(desk.page().1, "#{ half");
}

#[test]
fn scripts_of_one_name_have_a_draft_each() {
    let mut friend = Desk::under("ramp");
    friend.keys("ctrl+n").type_in(FULL).wait(500).save_to("theirs.weave");
    let theirs = friend.storage().stored_bytes("theirs.weave".as_ref()).unwrap();

    let mut desk = Desk::under("ramp");
    desk.keys("ctrl+n").type_in("#{ first").wait(1500).keys("ctrl+n");
    assert_eq!(desk.page(), (Standing::Unchanged, FIRST_SCRIPT.into()));
    desk.type_in("#{ second")
        .wait(1500)
        .write("theirs.weave", theirs)
        .ask(StudioCommand::OpenPath("theirs.weave".into()));
    assert_eq!((desk.page().1, &*desk.status().ruleset.name), (FULL.into(), "my-rule"));
    desk.type_in("#{ third").wait(1500).keys("ctrl+z");
    assert_eq!(desk.page().1, "#{ second");
    desk.quit_and_return();
    assert_eq!(desk.drafts(), ["#{ third", "#{ second", "#{ first"]);
}

#[test]
fn keys_that_arrive_after_a_swap_are_still_the_old_scripts() {
    let mut desk = Desk::under("ramp");
    let ScriptView { id, edition, .. } = desk.frame().script;
    desk.choose("full.rhai").ask(ScriptCommand::Type { script: id, edition, text: "#{ late".into() });
    assert_eq!(desk.page(), (Standing::Unchanged, FULL.into()));
    assert_eq!(desk.wait(2000).drafts(), ["#{ late"]);
}

#[test]
fn a_draft_is_offered_with_its_script_and_goes_on_as_an_edit_of_it() {
    let mut desk = Desk::under("ramp");
    desk.type_in(FADING).quit_and_return();
    assert_eq!(desk.page(), (Standing::Unchanged, RAMP.into()));
    let offer = desk.is_told("has a draft").offer.unwrap();
    assert_eq!(desk.ask(offer.request).running_text(), FADING);
    assert_eq!(desk.keys("f2").read("ramp.rhai"), FADING);
}

#[test]
fn a_change_on_the_disk_never_replaces_a_draft_nor_a_draft_that() {
    for (draft, runs) in [(FULL, true), ("#{ broken", false)] {
        let outside = format!("// from outside\n{RAMP}");
        let mut desk = Desk::under("ramp");
        desk.type_in(draft).wait(500).write("ramp.rhai", &outside).keys("f2").is_told("so it is not saved");
        assert_eq!(desk.read("ramp.rhai"), outside);
        assert_eq!(desk.page(), (Standing::InConflict, draft.into()));

        desk.ask(if runs { ScriptCommand::Overwrite } else { ScriptCommand::Revert });
        let kept = if runs { draft } else { &outside };
        assert_eq!(desk.page(), (Standing::Unchanged, kept.into()));
        assert_eq!([desk.running_text(), &desk.read("ramp.rhai")], [kept; 2]);
        assert_eq!(desk.write("ramp.rhai", RAMP).running_text(), RAMP);
        assert_eq!(desk.wait(2000).drafts().len(), usize::from(!runs), "a text that was given up can be had back");
    }
}

#[test]
fn a_change_that_nobody_has_noticed_is_not_written_over() {
    let mut desk = Desk::under("ramp");
    desk.type_in(FADING).storage().write("ramp.rhai".as_ref(), FULL.as_bytes()).unwrap();
    assert_eq!(desk.keys("f2").page().0, Standing::InConflict);
    assert_eq!(desk.read("ramp.rhai"), FULL);
    assert_eq!(desk.write("ramp.rhai", RAMP).page().0, Standing::Edited, "a change that is taken back is no conflict");
}

#[test]
fn a_half_typed_number_does_not_take_painted_cells_until_it_is_insisted_on() {
    let fewer_states = "#{ max_state: 1, conditions: [|n, s| s] }";
    for insist in [ScriptCommand::Run, ScriptCommand::Save] {
        let mut desk = Desk::under("ramp");
        let script = desk.paint(0).type_in(fewer_states).wait(500).frame().script;
        assert!(script.would_lose_cells && script.mistake.unwrap().cause().contains("above 1"));
        assert_eq!(desk.board(), "3123");
        assert_eq!(desk.ask(insist).board(), "1111");
        assert_eq!(desk.keys("ctrl+z").board(), "3123");
        assert_eq!(desk.page().1, fewer_states);
    }
}

#[test]
fn two_windows_on_one_draft_keep_both_texts() {
    let mut desk = Desk::under("ramp");
    let mut other = desk.type_in("#{ one").wait(2000).another();
    assert_eq!(other.drafts(), ["#{ one"]);
    other.type_in("#{ theirs").wait(2000);
    desk.wait(5000).type_in("#{ ours").wait(5000);
    assert_eq!(desk.another().drafts(), ["#{ ours", "#{ theirs"]);
}

#[test]
fn a_built_in_script_is_hidden_only_by_one_that_is_edited_outside() {
    let mut desk = Desk::new("paused = true\nruleset = 'life'");
    desk.keys("f2");
    assert!(desk.has("rulesets/my-life.rhai") && !desk.has("rulesets/life.rhai"));
    desk.choose("seeds").keys("ctrl+shift+e");
    assert_eq!(*desk.host.launched.lock().unwrap(), ["/rulesets/seeds.rhai"].map(std::path::PathBuf::from));
}

#[test]
fn a_draft_that_is_opened_again_is_not_written_over_by_its_earlier_opening() {
    let mut desk = Desk::under("ramp");
    desk.type_in("#{ one").wait(2000).drafts();
    desk.type_in("#{ two").wait(2000).keys("ctrl+z").type_in("#{ three").quit_and_return();
    assert_eq!(desk.drafts(), ["#{ three", "#{ two"]);
}

#[test]
fn a_key_that_wipes_the_text_leaves_it_in_my_work() {
    let mut desk = Desk::under("ramp");
    desk.type_in(FADING).type_in("x").type_in("xy").quit_and_return();
    assert_eq!(desk.work(WorkKind::Draft)[0].excerpt.as_deref(), Some("xy"));
    assert_eq!(desk.drafts(), ["xy", FADING]);
}
