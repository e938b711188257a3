//! Drafts, variants and finds.

use super::{Desk, FULL, RAMP, SMALL, files_in, wait_for};
use cellweave_protocol::{
    Command, FindCommand, Frame, ScriptCommand, ScriptView, StampSource, Standing, StudioCommand, WanderCommand,
};
use std::fs;

impl Desk {
    #[track_caller]
    fn shows<T>(&mut self, what: &str, part: impl Fn(&Frame) -> Option<T>) -> T {
        wait_for(what, || {
            self.studio.update_frame(&mut self.frame);
            part(self.frame.as_ref()?)
        })
    }

    #[track_caller]
    fn script_is(&mut self, standing: Standing, text: &str) -> ScriptView {
        let is_so = |script: &ScriptView| script.standing == standing && script.text.as_deref() == Some(text);
        self.shows(&format!("{standing:?} {text}"), |frame| Some(frame.script.clone()).filter(is_so))
    }

    #[track_caller]
    fn runs_text(&mut self, text: &str) {
        let is_shown = |frame: &Frame| frame.script.text.as_deref() == Some(text) && frame.edits > 0;
        self.shows(text, |frame| (is_shown(frame) && !frame.status.compiling).then_some(()));
    }

    fn script(&self, command: ScriptCommand) {
        self.studio.ask(StudioCommand::Script(command));
    }

    fn type_in(&self, text: &str) {
        self.script(ScriptCommand::Type { edition: self.frame.as_ref().unwrap().script.edition, text: text.into() });
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }
}

fn on_the_ramp() -> String {
    format!("{SMALL}ruleset = 'ramp.rhai'")
}

#[test]
fn a_draft_runs_on_the_cells_and_a_mistake_leaves_the_old_rule() {
    let mut desk = Desk::new(&on_the_ramp());
    desk.type_in(FULL);
    desk.runs_text(FULL);
    assert_eq!(desk.runs("ramp").now.census, [1, 1, 1, 1]);
    desk.type_in("#{\n  conditions: [|n, s| nope] }");
    let mistake = desk.shows("the mistake", |frame| frame.script.mistake.clone());
    assert_eq!((mistake.place().line(), mistake.place().column()), (Some(2), Some(23)));
    assert_eq!(desk.read("ramp.rhai"), RAMP);

    desk.studio.edit(Command::Undo);
    desk.script_is(Standing::Unchanged, RAMP);
    desk.type_in(FULL);
    desk.script(ScriptCommand::Save);
    desk.script_is(Standing::Unchanged, FULL);
    assert_eq!(desk.read("ramp.rhai"), FULL);
}

#[test]
fn a_change_on_the_disk_never_replaces_a_draft_nor_a_draft_that() {
    for (draft, runs) in [(FULL, true), ("#{ broken", false)] {
        let outside = format!("// from outside\n{RAMP}");
        let mut desk = Desk::new(&on_the_ramp());
        desk.type_in(draft);
        desk.shows("its end", |frame| (frame.script.mistake.is_some() || (runs && frame.edits > 0)).then_some(()));
        desk.write("ramp.rhai", &outside);
        desk.script_is(Standing::InConflict, draft);
        desk.script(ScriptCommand::Save);
        desk.is_told("so it is not saved");
        assert_eq!(desk.read("ramp.rhai"), outside);
        desk.script_is(Standing::InConflict, draft);

        desk.script(if runs { ScriptCommand::Overwrite } else { ScriptCommand::Revert });
        let kept = if runs { draft } else { &outside };
        desk.script_is(Standing::Unchanged, kept);
        desk.runs_text(kept);
        assert_eq!(desk.read("ramp.rhai"), kept);

        desk.write("ramp.rhai", RAMP);
        desk.script_is(Standing::Unchanged, RAMP);
        desk.runs_text(RAMP);
    }
}

#[test]
fn a_draft_is_kept_through_another_ruleset_and_through_closing() {
    let autosaves = tempfile::tempdir().unwrap();
    let drafts = || files_in(&autosaves.path().join("drafts"));
    let mut desk = Desk::with_autosaves(&on_the_ramp(), Some(autosaves.path()));
    let choose = |desk: &Desk, name| desk.studio.edit(Command::Ruleset(desk.path(name).to_str().unwrap().into()));
    desk.type_in("#{ half");
    choose(&desk, "full.rhai");
    desk.script_is(Standing::Unchanged, FULL);
    wait_for("the autosave", || drafts().iter().find(|path| path.extension().is_some()).cloned());
    choose(&desk, "ramp.rhai");
    desk.script_is(Standing::Recovered, "#{ half");
    desk.type_in("#{ half way");
    assert_eq!(desk.studio.close(), []);
    assert_eq!(Vec::from_iter(drafts().iter().flat_map(fs::read_to_string)), ["#{ half way"]);
}

#[test]
fn a_half_typed_number_does_not_take_painted_cells_but_a_saved_one_does() {
    let mut desk = Desk::new(&on_the_ramp());
    desk.paint();
    let fewer_states = "#{ max_state: 1, conditions: [|n, s| s] }";
    desk.type_in(fewer_states);
    let mistake = desk.shows("the refusal", |frame| frame.script.mistake.clone());
    assert!(mistake.cause().contains("above 1"));
    assert_eq!(desk.runs("ramp").now.census, [0, 1, 1, 2]);
    desk.script(ScriptCommand::Save);
    desk.runs_text(fewer_states);
}

#[test]
fn a_conflict_ends_when_the_file_is_as_it_was() {
    let mut desk = Desk::new(&on_the_ramp());
    desk.type_in(FULL);
    desk.runs_text(FULL);
    desk.write("ramp.rhai", format!("// from outside\n{RAMP}"));
    desk.script_is(Standing::InConflict, FULL);
    desk.write("ramp.rhai", RAMP);
    desk.script_is(Standing::Edited, FULL);
}

#[test]
fn a_draft_that_is_undone_outlasts_a_change_to_its_file() {
    let autosaves = tempfile::tempdir().unwrap();
    let mut desk = Desk::with_autosaves(&on_the_ramp(), Some(autosaves.path()));
    desk.type_in(FULL);
    desk.runs_text(FULL);
    desk.studio.edit(Command::Undo);
    desk.script_is(Standing::Unchanged, RAMP);
    let outside = format!("// from outside\n{RAMP}");
    desk.write("ramp.rhai", &outside);
    desk.script_is(Standing::Unchanged, &outside);
    assert_eq!(desk.studio.close(), []);
    assert_eq!(Vec::from_iter(files_in(&autosaves.path().join("drafts")).iter().flat_map(fs::read_to_string)), [FULL]);
}

#[test]
fn a_surprise_that_runs_at_the_end_is_offered_at_the_next_start() {
    let autosaves = tempfile::tempdir().unwrap();
    let mut desk = Desk::with_autosaves("paused = true", Some(autosaves.path()));
    desk.studio.ask(StudioCommand::Wander(WanderCommand::Surprise));
    let text = desk.shows("a script", |frame| frame.script.text.clone());
    assert_eq!(desk.studio.close(), []);
    let mut desk = Desk::with_autosaves("paused = true", Some(autosaves.path()));
    desk.studio.ask(StudioCommand::Restore);
    desk.runs_text(&text);
}

#[test]
fn a_variant_is_taken_and_undone() {
    let script = "#{ max_state: 3, start_rule: |x, y| random(0, 3), conditions: [|n, s| (n + 2 * s + 1) % 4] }";
    for ruleset in ["B3/S23", "R2,C0,M1,S7..12,B7..9,NM", "ramp.rhai", "plain.rhai"] {
        let mut desk = Desk::new("paused = true");
        desk.write("plain.rhai", script);
        let name =
            if ruleset.ends_with(".rhai") { desk.path(ruleset).to_str().unwrap().into() } else { ruleset.to_string() };
        desk.studio.edit(Command::Ruleset(name));
        let before = desk.runs(ruleset.trim_end_matches(".rhai")).ruleset;
        let text = desk.frame.as_ref().unwrap().script.text.clone();
        let is_the_old_rule = |frame: &Frame| frame.status.ruleset == before && frame.script.text == text;
        desk.studio.ask(StudioCommand::Wander(WanderCommand::Mutate));
        desk.shows("a variant", |frame| (frame.variants.len() > 1).then_some(()));
        desk.studio.ask(StudioCommand::Wander(WanderCommand::Take(1)));
        desk.shows("another rule", |frame| (!is_the_old_rule(frame)).then_some(()));
        desk.studio.edit(Command::Undo);
        desk.shows("the old rule", |frame| is_the_old_rule(frame).then_some(()));
    }
}

#[test]
fn a_surprise_is_a_script_that_can_be_saved_under_a_name() {
    let mut desk = Desk::new("paused = true");
    desk.studio.ask(StudioCommand::Wander(WanderCommand::Surprise));
    let text = desk.shows("a script", |frame| frame.script.text.clone());
    desk.script(ScriptCommand::SaveAs("mine".into()));
    desk.runs("mine");
    assert_eq!(desk.read("rulesets/mine.rhai"), *text);
}

#[test]
fn a_search_fills_the_shelf_of_its_own_rule() {
    let mut desk = Desk::new("paused = true");
    desk.studio.ask(StudioCommand::Finds(FindCommand::Search));
    let has_a_ship =
        |frame: &Frame| frame.finds.shelf.first().cloned().filter(|first| first.object.displacement != (0, 0));
    let glider = desk.shows("a ship", has_a_ship).object;
    assert_eq!(glider.apgcode.as_deref(), Some("xq4_153"));
    desk.studio.edit(Command::NextStamp);
    desk.until("its stamp", |status| status.stamp == Some(StampSource::Shelf(glider.cells.clone())));
    desk.studio.edit(Command::Ruleset("B2/S".into()));
    desk.shows("an empty shelf", |frame| (frame.finds.shelf.is_empty() && !frame.finds.is_searching).then_some(()));
    desk.studio.edit(Command::Undo);
    desk.shows("the shelf again", has_a_ship);
}
