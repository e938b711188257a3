//! Variants, surprises, finds, and runs that are too long for one slice.

use super::Desk;
use crate::{Host, Lane};
use cellweave_protocol::{
    Command, FindCommand, FindsView, ObjectView, ScriptCommand, StampSource, StudioCommand, WanderCommand, WorkCommand,
    WorkKind,
};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

impl Desk {
    fn search_for_a_glider(&mut self) -> ObjectView {
        self.keys("ctrl+f");
        while self.frame().finds.shelf.first().is_none_or(|first| first.object.displacement == (0, 0)) {
            assert!(self.run_a_job(|lane| lane == Lane::Background));
        }
        self.frame().finds.shelf[0].clone()
    }
}

#[test]
fn a_variant_is_taken_and_undone() {
    let script = "#{ max_state: 3, start_rule: |x, y| random(0, 3), conditions: [|n, s| (n + 2 * s + 1) % 4] }";
    for ruleset in ["B3/S23", "R2,C0,M1,S7..12,B7..9,NM", "ramp.rhai", "plain.rhai"] {
        let mut desk = Desk::new("paused = true");
        let before = desk.write("plain.rhai", script).choose(ruleset).scene().ruleset.clone();
        assert!(desk.keys("shift+m").wait(100).frame().variants.len() > 1, "{ruleset}");
        assert!(desk.ask(WanderCommand::Take(1)).scene().ruleset.rule != before.rule, "{ruleset}");
        let after = desk.keys("ctrl+z").wait(1000).scene().ruleset.clone();
        assert!(after.source == before.source && after.rule == before.rule, "{ruleset}");
        assert_eq!(desk.frame().script.text.as_deref(), before.source.text());
    }
}

#[test]
fn a_surprise_is_kept_if_it_runs_at_the_end_and_can_be_given_a_name() {
    let mut desk = Desk::new("paused = true");
    let (_, text) = desk.keys("shift+n").page();
    desk.quit_and_return();
    assert_eq!(desk.keys("ctrl+shift+o").running_text(), text);
    assert_eq!(desk.ask(ScriptCommand::SaveAs("mine".into())).status().ruleset.name, "mine");
    assert_eq!(desk.read("rulesets/mine.rhai"), text);
}

#[test]
fn keys_go_through_the_rulesets_however_quickly_they_come() {
    let mut desk = Desk::new("paused = true\nruleset = 'latitudes'\nenv_width = 8\nenv_height = 8");
    desk.write("rulesets/lavb.rhai", "#{").send(StudioCommand::Cycle(1));
    assert!(desk.keys("pagedown").fault().contains("lavb.rhai"));
    assert_eq!(desk.keys("pagedown").status().ruleset.name, "lenia");
}

#[test]
fn a_search_fills_the_shelf_of_its_own_rule() {
    let mut desk = Desk::new("paused = true");
    let glider = desk.search_for_a_glider();
    assert_eq!([glider.object.apgcode.as_deref(), glider.name.as_deref()], [Some("xq4_153"), Some("glider")]);
    assert!(desk.keys("a").status().stamp == Some(StampSource::Shelf(glider.object.cells)));
    let finds = desk.choose("B2/S").frame().finds;
    assert!(finds.shelf.is_empty() && !finds.is_searching);
    assert!(!desk.keys("ctrl+z").frame().finds.shelf.is_empty());
}

#[test]
fn a_shared_ship_opens_with_its_script_and_is_followed() {
    let script = "// Life, with a state that is never used
        #{ max_state: 2, conditions: [|n, s| count(1) == 3 || (s == 1 && count(1) == 2)] }";
    let mut desk = Desk::new("paused = true");
    let ship = desk.write("odd-life.rhai", script).choose("odd-life.rhai").search_for_a_glider();
    desk.keys("ctrl+f").ask(FindCommand::Share(ship.object.into()));
    let shared = desk.read("odd-life-spaceship-p4-1.rle");
    assert!(shared.contains("@RULE odd-life"), "{shared}");

    let mut friend = Desk::new("paused = true");
    assert_eq!(friend.ask(StudioCommand::OpenText(shared)).running_text(), script);
    let status = friend.ask(Command::GoTo(4000)).wait(100).status();
    let cells = friend.scene().world.bounds().unwrap();
    assert!(cells.x.abs() > 900 && status.view.visible().encloses(cells));
}

#[test]
fn finds_outlast_a_crash_and_the_search_goes_on_from_them() {
    let mut desk = Desk::new("paused = true");
    desk.search_for_a_glider();
    let before = desk.wait(2000).frame().finds;
    let mut desk = desk.another();
    let item = desk.choose("B2/S").work(WorkKind::Finds).remove(0);
    let after = desk.ask(WorkCommand::Open(item.id)).frame().finds;
    let counts = |finds: &FindsView| Vec::from_iter(finds.shelf.iter().map(|find| (find.object.clone(), find.count)));
    assert_eq!((after.soups, counts(&after)), (before.soups, counts(&before)));
    let cells: usize = after.shelf.iter().map(|find| find.object.cells.population()).sum();
    assert_eq!(desk.scene().world.population(), cells as u128, "each lies by itself on the board");

    assert!(desk.keys("ctrl+f").run_a_job(|lane| lane == Lane::Background));
    assert!(desk.wait(2000).frame().finds.soups > before.soups);
    assert_eq!(desk.work(WorkKind::Finds).len(), 1);
}

#[test]
fn speed_doubles_past_a_trillion_on_the_plane_and_an_endless_jump_yields() {
    let mut desk = Desk::new("ruleset = 'B3/S23'\nedges = 'infinite'\n[start]\nplace = 'gosper-gun@0,0'");
    let status = desk.keys("shift+f").keys(&"[ ".repeat(45)).wait(100).status();
    assert!(status.now.generation > 10u64.pow(12) && status.view.scale < 1e-8);

    // Chaos that fills its light cone is beyond HashLife, so this jump would never end.
    desk.keys("/ c").choose("B34/S34").keys("d /");
    desk.host.drift.store(1000, Relaxed);
    for _ in 0..3 {
        let before = desk.host.now();
        desk.studio.tick();
        assert!(desk.host.now() - before < Duration::from_secs(1));
    }
    assert!(!desk.keys("/").status().playing);
}

#[test]
fn a_generation_that_is_longer_than_a_slice_yields_and_is_still_done() {
    let mut desk = Desk::new("paused = true\nenv_width = 512\nenv_height = 512\nstart.random = 0.5");
    desk.host.drift.store(1_000_000, Relaxed);
    desk.send(Command::Step);
    assert_eq!(desk.status().now.generation, 0);
    (0..8).for_each(|_| desk.studio.tick());
    assert_eq!(desk.status().now.generation, 1);
}

#[test]
fn a_surprise_that_is_watched_outlasts_a_crash() {
    let mut desk = Desk::new("paused = true");
    let (_, text) = desk.keys("shift+n /").wait(3000).keys("shift+n /").wait(12_000).page();
    let mut desk = desk.another();
    assert_eq!(desk.frame().work.items.len(), 1);
    assert_eq!(desk.keys("ctrl+shift+o").running_text(), text);
}
