//! Saving keeps the whole run, and an export says beforehand what it leaves out.

use super::{Desk, FADING, RAMP};
use crate::Host;
use cellweave_protocol::{Clip, ClipFormat, Size};
use cellweave_protocol::{Command, FileChoice, Message, Prompt, StudioCommand};
use std::path::Path;
use std::time::Duration;

const GRAY_SCOTT: &str = "paused = true\nruleset = 'gray-scott'\nenv_width = 32\nenv_height = 32";

impl Desk {
    fn answer(&mut self, label: &str) -> &mut Self {
        let answers = self.frame().question.unwrap().answers;
        self.ask(answers.into_iter().find(|answer| answer.label.starts_with(label)).unwrap().request)
    }
}

#[test]
fn save_keeps_the_run_on_the_script_page_too() {
    let mut desk = Desk::new("paused = true\nruleset = 'life'\nenv_width = 4\nenv_height = 1\nstart.cells = [[3, 0]]");
    let Prompt::ChooseFile(choice, path) = desk.keys("6").paint(1).keys("ctrl+s").prompt() else { panic!() };
    assert_eq!(path, Path::new("/life-1.rle"));
    assert!(matches!(desk.ask(choice.request(path, false)).is_told("Saved").message, Message::Success(_)));
    assert!(desk.read("life-1.rle").contains("bobo!") && !desk.has("rulesets"));
    assert!(desk.paint(0).keys("ctrl+s").read("life-1.rle").contains("2obo!"));
}

#[test]
fn a_saved_run_has_what_was_just_typed_or_says_that_it_has_not() {
    let mut desk = Desk::under("ramp");
    desk.save_to("run.rle").type_in(FADING).keys("ctrl+s");
    assert!(desk.read("run.rle").contains("s - 1") && desk.read("ramp.rhai") == RAMP);
    let broken = format!("{FADING} #{{");
    desk.type_in(&broken).keys("ctrl+s").wait(60_000).is_told("the last text that did");
    assert_eq!(desk.another().drafts(), [broken]);
}

#[test]
fn a_format_that_holds_less_is_asked_about_first() {
    let mut desk = Desk::new(GRAY_SCOTT);
    let question = desk.save_to("spots.rle").frame().question.unwrap();
    assert_eq!(question.text, "spots.rle is an export, which leaves out the layer `u` and the layer `v`.");
    assert!(desk.ask(StudioCommand::Decline).frame().question.is_none() && !desk.has("spots.rle"));

    desk.save_to("spots.rle").answer("Export").is_told("Exported /spots.rle");
    let proposal = desk.keys("ctrl+s").prompt();
    assert!(matches!(proposal, Prompt::ChooseFile(FileChoice::Save, path) if path == Path::new("/gray-scott-1.weave")));
}

#[test]
fn a_file_that_has_held_the_run_is_not_written_once_it_cannot() {
    let mut desk = Desk::under("ramp");
    let before = desk.save_to("run.rle").read("run.rle");
    desk.type_in("#{ max_state: 3, layers: #{ heat: #{ range: [0, 9] } } }").keys("ctrl+s");
    assert!(desk.frame().question.unwrap().text.contains("`heat`"));
    assert_eq!(desk.read("run.rle"), before);
}

#[test]
fn an_export_that_the_command_line_names_is_warned_of_and_the_run_is_kept() {
    let first = Desk::new(GRAY_SCOTT);
    let mut desk = Desk::open(first.environment.clone(), first.host.date(), Some("out.rle".into()));
    desk.wait(60_000).is_told("leaves out the layer `u`");
    desk.keys("space ctrl+s");
    assert!(desk.has("out.rle"));
    assert!(desk.another().keys("ctrl+shift+o").scene().is_like(desk.scene()));
}

#[test]
fn no_file_is_replaced_unasked() {
    let mut desk = Desk::under("ramp");
    desk.write("old.rle", "precious").ask(FileChoice::Save.request("old".into(), true));
    assert_eq!(desk.read("old.rle"), "precious");
    assert!(desk.answer("Replace").read("old.rle").contains(".ABC!"));
}

#[test]
fn a_failed_save_or_load_changes_nothing_and_a_load_is_undone() {
    let mut desk = Desk::under("ramp");
    desk.write("bad.rle", "x = 1, y = 1\n?!").write("good.rle", "#O Someone\nx = 3, y = 1, rule = B3/S23\n3o!");
    desk.save_to("missing/out.rle").keys("b").wait(60_000).is_told("its folder does not exist");
    desk.ask(StudioCommand::OpenPath("bad.rle".into())).is_told("bad.rle, line 2");
    desk.ask(StudioCommand::OpenText("x = 1, y = 1\n?!".into())).is_told("the clipboard, line 2");
    assert_eq!(desk.board(), "0123");

    assert_eq!(desk.ask(StudioCommand::OpenPath("good.rle".into())).board(), "111");
    assert!(matches!(desk.keys("ctrl+s").prompt(), Prompt::ChooseFile(_, path) if path == Path::new("/good.rle")));
    assert_eq!(desk.keys("ctrl+z").board(), "0123");
}

#[test]
fn closing_finishes_a_recording() {
    let mut desk = Desk::under("ramp");
    desk.keys("f9").wait(100).keys("space").wait(100);
    assert_eq!(desk.frame().recorded, Some(2));
    assert!(!desk.has("ramp-1.gif"));
    assert_eq!(desk.close(), []);
    let gif = desk.storage().stored_bytes("ramp-1.gif".as_ref()).unwrap();
    assert!(gif.starts_with(b"GIF89a") && gif.ends_with(b";"));
}

#[test]
fn a_clip_has_the_chosen_size_and_the_world_waits_for_its_encoder() {
    let mut desk = Desk::under("ramp");
    desk.send(StudioCommand::RecordAs(Clip { format: ClipFormat::Gif, size: Some(Size::new(2048, 1200)) }));
    desk.send(Command::Play);
    for _ in 0..20 {
        desk.host.pass(Duration::from_millis(100));
        desk.studio.tick();
    }
    let frame = desk.frame();
    assert!(frame.recorded == Some(4) && frame.status.now.generation < 10, "{:?}", frame.recorded);
    assert_eq!(desk.close(), []);
    assert!(desk.storage().stored_bytes("ramp-1.gif".as_ref()).unwrap().starts_with(b"GIF89a\x00\x08\xb0\x04"));
}

#[test]
fn a_clip_that_is_begun_while_another_is_written_gets_its_own_name() {
    let mut desk = Desk::under("ramp");
    (0..4).for_each(|_| desk.send(StudioCommand::Record));
    assert_eq!(desk.close(), []);
    assert!(desk.has("ramp-1.gif") && desk.has("ramp-2.gif"));
}

#[test]
fn a_video_that_cannot_be_made_says_so_at_once() {
    let mut desk = Desk::under("ramp");
    desk.ask(StudioCommand::RecordAs(Clip::default())).is_told("needs ffmpeg");
    assert_eq!(desk.frame().recorded, None);
}

#[test]
fn a_save_that_waits_for_a_compile_is_of_the_board_that_was_there() {
    let mut desk = Desk::under("ramp");
    desk.save_to("run.rle").paint(0).send(Command::Param("p".into(), 2.0));
    desk.send(StudioCommand::Save);
    assert!(desk.keys("c").read("run.rle").contains("CABC!"));
}

#[test]
fn a_chosen_update_outlives_a_slider_and_a_save_and_can_be_undone() {
    use cellweave_protocol::Update;
    let mut desk = Desk::under("ramp");
    let update = |desk: &mut Desk| desk.frame().status.ruleset.update;
    desk.paint(0).ask(Command::Update(Update::Shuffled)).ask(Command::Param("p".into(), 2.0));
    assert_eq!(update(&mut desk), Update::Shuffled);
    desk.save_to("run.rle").ask(StudioCommand::Save).keys("ctrl+z");
    assert_eq!(update(&mut desk), Update::All);
    desk.ask(StudioCommand::OpenPath("run.rle".into()));
    assert_eq!(update(&mut desk), Update::Shuffled);
}
