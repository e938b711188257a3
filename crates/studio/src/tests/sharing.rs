//! Links, and frames on their way to a page.

use super::Desk;
use crate::Lane;
use cellweave_protocol::{Command, Prompt, StudioCommand, wire};
use std::sync::Arc;

impl Desk {
    fn shared(&mut self) -> String {
        let Prompt::Offered(link) = self.keys("shift+l").prompt() else { panic!("no link was copied") };
        link
    }
}

#[test]
fn a_link_is_a_recipe_until_the_board_is_painted_and_opening_it_keeps_the_board_before() {
    let mut desk = Desk::new("paused = true\nruleset = 'lava'\nsite = 'https://example.org/'");
    assert_eq!(desk.keys("space space").shared(), "https://example.org/#ruleset=lava&generation=2&paused");
    let link = desk.keys("i").shared();
    assert!(link.starts_with("https://example.org/#paused&run=1."));

    let mut friend = Desk::under("ramp");
    friend.paint(0).keys("/").ask(Command::Paste(link));
    assert!(friend.scene().is_like(desk.scene()) && !friend.status().playing);
    assert_eq!(friend.wait(3000).drawings(), ["3123"]);
}

#[test]
fn without_a_site_the_user_is_told_how_to_get_one() {
    let mut desk = Desk::under("ramp");
    assert!(desk.shared().starts_with("index.html#"));
    desk.is_told("set `site`");
}

#[test]
fn a_run_that_is_too_large_for_a_link_offers_a_file() {
    let mut desk = Desk::new("paused = true\nruleset = 'lava'\nenv_width = 600\nenv_height = 600");
    let answers = desk.keys("d shift+l").frame().question.unwrap().answers;
    let requests = Vec::from_iter(answers.into_iter().map(|answer| answer.request));
    assert_eq!(requests, [StudioCommand::SaveAs.into(), StudioCommand::ShareStart.into()]);
}

#[test]
fn a_void_attempt_at_a_job_changes_nothing() {
    let mut desk = Desk::under("ramp");
    desk.send(Command::Ruleset("full.rhai".into()));
    let mut job = desk.host.take_job(|lane| lane == Lane::Foreground).unwrap();
    assert!(!job.attempt(&|| true));
    desk.studio.tick();
    assert_eq!(desk.board(), "0123");
    assert!(job.attempt(&|| false));
    desk.studio.tick();
    assert_eq!(desk.board(), "1111");
}

#[test]
fn what_two_frames_share_goes_over_the_wire_once() {
    let mut desk = Desk::under("ramp");
    desk.keys("shift+m").wait(100);
    let [first, second] = [(); 2].map(|()| wire::encode(&desk.studio.frame(Vec::new())));
    assert!(second.len() * 20 < first.len(), "{} and {}", first.len(), second.len());
    let [first, second] = [first, second].map(|bytes| wire::decode(&bytes).unwrap());
    assert!(Arc::ptr_eq(&first.variants[1].picture.0, &second.variants[1].picture.0));
}

#[test]
fn a_soup_that_came_as_a_recipe_leaves_as_one() {
    let link = "index.html#ruleset=life&size=600x600&random=0.5&paused";
    let mut desk = Desk::under("ramp");
    desk.paint(0).ask(Command::Paste(link.into()));
    desk.is_told("Your last board has been kept");
    assert_eq!(desk.shared(), link);
}
