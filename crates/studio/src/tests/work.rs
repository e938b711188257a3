//! What is drawn can be had back.

use super::{Desk, FADING, FULL, SMALL};
use crate::Host;
use crate::work::budget;
use cellweave_protocol::Platform;
use cellweave_protocol::{
    Command, FileChoice, Frame, ScriptId, ScriptView, StudioCommand, WorkCommand, WorkItem, WorkKind,
};
use proptest::prelude::*;
use std::time::Duration;

#[test]
fn a_restored_board_is_as_it_stood_and_goes_back_to_its_drawing() {
    let mut desk = Desk::under("fading");
    desk.paint(0).paint(2).keys("/").wait(500).quit_and_return();
    let offer = desk.is_told("Your last board").offer.unwrap();
    assert_eq!(desk.ask(offer.request).board(), "1010");
    assert_eq!(desk.keys("r").board(), "3030");
    desk.keys("space").quit_and_return();
    assert_eq!(desk.work(WorkKind::Board).len(), 1, "it is still the same piece of work");
}

#[test]
fn steps_by_hand_outlast_a_crash() {
    let mut desk = Desk::under("fading");
    desk.paint(0).wait(3000).keys("space space").wait(2000);
    assert_eq!(desk.another().keys("ctrl+shift+o").board(), "1000");
}

#[test]
fn a_drawing_is_not_overwritten_by_what_comes_after_it() {
    for after in ["d", "c", "ctrl+a delete", "i", "n", "ctrl+z", "space", "space r", "space backspace"] {
        let mut desk = Desk::under("ramp");
        desk.paint(0).wait(1500).keys(after).keys(", ,").paint(3).wait(1500).quit_and_return();
        assert!(desk.drawings().contains(&"3123".into()), "{after}");
    }
}

#[test]
fn a_param_that_clamps_a_drawing_leaves_it_in_my_work() {
    let mut desk = Desk::under("ramp");
    desk.write("ramp.rhai", "#{ max_state: param(\"top\", 3, 1, 3), conditions: [|n, s| s] }").paint(0);
    desk.ask(Command::Param("top".into(), 1.0)).paint(1).quit_and_return();
    assert_eq!(desk.drawings(), ["1111", "3123"]);
}

#[test]
fn the_last_thing_that_is_opened_wins() {
    let mut desk = Desk::under("ramp");
    desk.paint(0).write("slow.rle", "x = 1, y = 1\no!").quit_and_return();
    desk.send(StudioCommand::OpenPath("slow.rle".into()));
    let slow = desk.host.take_job(|_| true).unwrap();
    desk.keys("ctrl+shift+o");
    slow.run();
    desk.studio.tick();
    assert_eq!(desk.board(), "3123");
}

#[test]
fn restore_goes_back_through_all_boards() {
    let mut desk = Desk::under("ramp");
    desk.paint(0).choose("full.rhai").paint(1).choose("fading.rhai").paint(2).quit_and_return();
    let boards: Vec<String> = (0..4).map(|_| desk.keys("ctrl+shift+o").board()).collect();
    assert_eq!(boards, ["0030", "1311", "3123", "0030"]);
    desk.wait(5000).keys("ctrl+shift+o").quit_and_return();
    assert_eq!(desk.keys("ctrl+shift+o").board(), "0030", "looking at a board does not make it the latest");
}

#[test]
fn a_board_opens_on_the_layer_that_was_shown() {
    let mut desk = Desk::under("ramp");
    desk.write("ramp.rhai", "#{ max_state: 3, layers: #{ heat: #{ range: [0, 9] } } }")
        .keys("j")
        .paint(0)
        .quit_and_return();
    assert_eq!(desk.keys("ctrl+shift+o").status().shown, Some(0));
}

#[test]
fn what_is_only_looked_at_takes_no_place() {
    let mut desk = Desk::under("ramp");
    desk.keys("space n d d").choose("full.rhai").keys("/").wait(100_000).quit_and_return();
    assert!(desk.frame().work.items.is_empty());
}

#[test]
fn work_is_renamed_and_deleted() {
    let mut desk = Desk::under("ramp");
    let WorkItem { id, ruleset, thumbnail, .. } = desk.paint(0).wait(2000).work(WorkKind::Board).remove(0);
    assert!(ruleset == "ramp" && thumbnail.unwrap().starts_with(b"\x89PNG"));
    desk.ask(WorkCommand::Rename(id.clone(), " ../<b>\"Mine\" ".into())).paint(1).wait(2000);
    assert_eq!(desk.another().work(WorkKind::Board)[1].name.as_deref(), Some("../<b>\"Mine\""));
    assert_eq!(desk.ask(WorkCommand::Open(id.clone())).board(), "3123", "what has a name stays as it is");
    let other = desk.keys("space").wait(100_000).work(WorkKind::Board).remove(0).id;
    assert_eq!(desk.ask(WorkCommand::Open(id.clone())).board(), "3123");
    desk.ask(WorkCommand::Open(other));
    for item in desk.work(WorkKind::Board) {
        desk.ask(WorkCommand::Delete(item.id));
    }
    desk.keys("/").wait(100_000).quit_and_return();
    assert!(desk.storage().list("data/work".as_ref()).is_empty());
}

#[test]
fn past_the_budget_the_oldest_work_goes_unless_it_has_a_name() {
    let mut desk = Desk::under("ramp");
    for number in 1..=budget(Platform::Desktop).items {
        let name = if number == 1 { "\"precious\"" } else { "null" };
        desk.write(&format!("data/work/{number}/script.rhai"), FULL);
        desk.write(
            &format!("data/work/{number}/card.json"),
            format!("{{\"name\": {name}, \"milliseconds\": {number}}}"),
        );
    }
    let work = desk.another().paint(0).wait(2000).frame().work;
    assert_eq!((work.items.len(), work.dropped), (budget(Platform::Desktop).items, 1));
    assert_eq!([1, 2, 3].map(|number| desk.has(&format!("data/work/{number}"))), [true, false, true]);
}

#[test]
fn the_autosaves_and_drafts_of_the_first_releases_are_moved_in() {
    let mut desk = Desk::under("fading");
    let released = include_bytes!("../../../../tests/fixtures/format-2.weave");
    let original = desk.write("old.weave", released).ask(StudioCommand::OpenPath("old.weave".into())).scene().clone();
    desk.write("data/autosave-1-2-3.weave", released);
    desk.write("data/autosave-4-5-6.weave", "damaged").write("data/drafts/my-rule-0a1b2c3d.rhai", "#{ half");
    let mut desk = desk.another();
    assert_eq!(desk.storage().list("data".as_ref()).len(), 1);
    assert_eq!(desk.work(WorkKind::Draft)[0].ruleset, "my-rule");
    let boards = desk.work(WorkKind::Board);
    let whole = boards.iter().find(|board| board.thumbnail.is_some()).unwrap();
    assert!(
        desk.ask(WorkCommand::Open(whole.id.clone())).scene().is_like(&original) && original.world.generation() > 0
    );
    assert_eq!(boards.len(), 2);
    assert_eq!(desk.drafts(), ["#{ half"]);
}

#[test]
fn an_item_opens_without_its_card() {
    let mut desk = Desk::under("ramp");
    for item in desk.paint(0).type_in(FADING).wait(2000).frame().work.items.iter() {
        desk.write(&format!("data/work/{}/card.json", item.id.0), "{\"name\": 3");
    }
    let mut desk = desk.another();
    assert_eq!([desk.drawings(), desk.drafts()], [["3123"], [FADING]]);
}

#[test]
fn work_that_cannot_be_kept_is_warned_of_and_tried_again() {
    let mut desk = Desk::under("ramp");
    desk.write("data", "a file in the way").paint(0).keys("space").wait(60_000).is_told("your work was not kept");
    assert_eq!(desk.remove("data").wait(20_000).another().drawings(), ["3123"]);

    let mut desk = Desk::under("ramp");
    let errors = desk.write("data", "a file in the way").paint(0).close();
    assert!(errors.iter().any(|error| error.cause().contains("your work was not kept")), "{errors:?}");
}

#[derive(Clone, Debug)]
enum Deed {
    /// A text that runs, or one with a mistake.
    Type(bool),
    Paint(i64),
    Key(&'static str),
    Rewind(u64),
    Swap(&'static str),
    Save,
    Wait(u64),
    Crash,
}

fn any_deed() -> impl Strategy<Value = Deed> {
    let keys = vec![
        "space",
        "/",
        "backspace",
        "ctrl+z",
        "ctrl+y",
        "r",
        "c",
        "d",
        "n",
        "ctrl+n",
        "ctrl+shift+o",
        "f2",
        "shift+k",
    ];
    prop_oneof![
        5 => any::<bool>().prop_map(Deed::Type),
        6 => (0..4i64).prop_map(Deed::Paint),
        7 => prop::sample::select(keys).prop_map(Deed::Key),
        1 => (0..9u64).prop_map(Deed::Rewind),
        2 => prop::sample::select(vec!["ramp.rhai", "fading.rhai", "full.rhai"]).prop_map(Deed::Swap),
        1 => Just(Deed::Save),
        6 => (0..2500u64).prop_map(Deed::Wait),
        1 => Just(Deed::Crash),
    ]
}

/// Something that was typed or drawn. It is had back if it is found, or if one of its heirs is: a later text of the
/// same script, or the board after a later stroke that adds to the same drawing.
struct Promise {
    made: Duration,
    /// What its heirs have in common with it.
    line: Line,
    with_heirs: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Line {
    Script(ScriptId),
    /// It lasts for as long as nothing but strokes, or the clock of a running world, changes the board.
    Drawing(usize),
    Ended,
}

#[derive(PartialEq)]
struct Situation {
    board: String,
    generation: u64,
    is_playing: bool,
    script: ScriptId,
}

impl Situation {
    fn of(desk: &mut Desk) -> Self {
        let Frame { status, script, .. } = desk.frame();
        Self { board: desk.board(), generation: status.now.generation, is_playing: status.playing, script: script.id }
    }

    fn follows_by_itself_from(&self, before: &Self) -> bool {
        let has_run_on = self.is_playing && before.is_playing && self.generation > before.generation;
        self == before || (has_run_on && self.script == before.script)
    }
}

/// What the user has been promised, by an account that knows nothing of how work is kept.
#[derive(Default)]
struct Promises {
    open: Vec<Promise>,
    drawings: usize,
}

impl Promises {
    /// What changes the very text or cells of a promise is its heir too, whatever has been done in between.
    fn make(&mut self, line: Line, old: &str, content: String, now: Duration) {
        let is_passed_on =
            |promise: &&mut Promise| promise.line == line || promise.with_heirs.iter().any(|content| content == old);
        for promise in self.open.iter_mut().filter(is_passed_on) {
            promise.line = line;
            promise.with_heirs.push(content.clone());
        }
        self.open.push(Promise { made: now, line, with_heirs: vec![content] });
    }

    fn check_after_a_crash(&mut self, crashed: &Desk) -> Result<(), TestCaseError> {
        self.open.retain(|promise| promise.made + Duration::from_secs(2) < crashed.host.now());
        self.open.iter_mut().for_each(|promise| promise.line = Line::Ended);
        let mut desk = crashed.another();
        let mut found = desk.drawings();
        let scripts = ["", "rulesets"].iter().flat_map(|folder| desk.storage().list(folder.as_ref()));
        found.extend(scripts.flat_map(|path| desk.storage().text(&path)));
        found.extend(desk.drafts());
        for promise in &self.open {
            let is_found = promise.with_heirs.iter().any(|content| found.contains(content));
            prop_assert!(is_found, "none of {:?} is in {found:?}", promise.with_heirs);
        }
        Ok(())
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn whatever_is_two_seconds_old_can_be_had_back(deeds in prop::collection::vec(any_deed(), 1..50)) {
        // A script that is saved with a mistake would keep the next window from opening under it.
        let mut desk = Desk::new(SMALL);
        let mut promises = Promises::default();
        for (number, deed) in [Deed::Swap("fading.rhai")].into_iter().chain(deeds).chain([Deed::Crash]).enumerate() {
            let before = Situation::of(&mut desk);
            match deed {
                Deed::Type(runs) => {
                    let text = format!("// {number}\n{FADING}{}", if runs { "" } else { " #{" });
                    let ScriptView { id, text: Some(old), .. } = desk.frame().script else { continue };
                    desk.type_in(&text);
                    promises.make(Line::Script(id), &old, text, desk.host.now());
                }
                Deed::Paint(x) => {
                    let old = desk.board();
                    let board = desk.paint(x).board();
                    promises.make(Line::Drawing(promises.drawings), &old, board, desk.host.now());
                }
                Deed::Key(key) => _ = desk.keys(key),
                Deed::Rewind(generation) => _ = desk.ask(Command::Scrub(generation)),
                Deed::Swap(ruleset) => _ = desk.choose(ruleset),
                Deed::Save => _ = desk.ask(FileChoice::Save.request("run.weave".into(), true)),
                Deed::Wait(milliseconds) => _ = desk.wait(milliseconds),
                Deed::Crash => {
                    promises.check_after_a_crash(&desk)?;

                    desk = desk.another();
                }
            }
            if matches!(deed, Deed::Key(_) | Deed::Rewind(_) | Deed::Swap(_)) && !Situation::of(&mut desk).follows_by_itself_from(&before) {
                promises.drawings += 1;
            }
        }
    }
}
