//! The brush while time runs, and what a ruleset brings to paint with.

use super::Rig;
use cellweave_engine::Edges;
use cellweave_protocol::Command;

#[test]
fn a_held_brush_paints_in_each_generation_and_is_undone_at_once() {
    let mut rig = Rig::new("#{ conditions: [|n, s| at(-1, 0)] }", (8, 1), Edges::Dead);
    rig.replay("/ 0,0 down").run_for(350);
    assert_eq!(rig.board(), "1111....");
    rig.replay("up").run_for(200);
    assert_eq!(rig.board(), "..1111..");
    assert_eq!(rig.replay("ctrl+z").board(), "........");
}

#[test]
fn two_fingers_pan_the_view_even_during_a_stroke() {
    let mut rig = Rig::new("B3/S23", (8, 8), Edges::Dead);
    let (x, y) = rig.replay("1,1 down").status().view.place_of(0, 0).unwrap();
    rig.apply(Command::Pan(30.0, -10.0));
    let (new_x, new_y) = rig.status().view.place_of(0, 0).unwrap();
    assert_eq!(((new_x - x).round(), (new_y - y).round()), (30.0, -10.0));
    assert!(rig.editor.is_dragging());
}

#[test]
fn a_pinch_zooms_as_far_as_the_fingers_part() {
    let mut rig = Rig::new("B3/S23", (100, 100), Edges::Dead);
    assert_eq!(rig.status().view.scale, 6.0);
    (0..70).for_each(|_| rig.apply(Command::Zoom(1.01)));
    assert!((11.0..=12.0).contains(&rig.status().view.scale));
}

#[test]
fn a_brush_of_state_0_erases() {
    let mut rig = Rig::new("B3/S23", (3, 1), Edges::Dead);
    rig.replay("c i").apply(Command::State(0));
    assert_eq!(rig.replay("1,0 click").board(), "1.1");
}

#[test]
fn a_ruleset_says_how_wide_the_brush_is() {
    let mut rig = Rig::new("#{ brush_size: 3, conditions: [|n, s| s] }", (5, 1), Edges::Dead);
    assert_eq!(rig.replay("2,0 click").board(), ".111.");
    rig.choose_script("plain", "#{ conditions: [|n, s| s] }");
    assert_eq!(rig.status().brush.size, 1);
    rig.replay("w").choose_script("other", "#{ conditions: [|n, s| n] }");
    assert_eq!(rig.status().brush.size, 2);
}

const PRESETS: &str = r#"const A = param("a", 1, 0, 9); const B = param("b", 2, 0, 9);
#{ max_state: 99, presets: #{ high: #{ a: 7 }, low: #{ b: 0 } }, conditions: [|n, s| 10 * A + B] }"#;

#[test]
fn a_preset_sets_every_param_and_is_undone() {
    let mut rig = Rig::new(PRESETS, (1, 1), Edges::Dead);
    let values = |rig: &Rig| Vec::from_iter(rig.editor.scene().ruleset.values().into_values());
    rig.apply(Command::Preset("high".into()));
    assert_eq!(values(&rig), [7.0, 2.0]);
    rig.replay("space").apply(Command::Preset("low".into()));
    assert_eq!(values(&rig), [1.0, 0.0]);
    assert_eq!(values(rig.replay("ctrl+z")), [7.0, 2.0]);
}

#[test]
fn a_rulesets_stamps_keep_their_states_and_bring_their_preset() {
    let script = PRESETS.replace("presets", r#"stamps: #{ high: "AC!", pair: "B.B!" }, presets"#);
    let mut rig = Rig::new(&script, (6, 1), Edges::Dead);
    assert_eq!(rig.replay("a 1,0 click a 4,0 click").board(), "13.2.2");
    assert_eq!(rig.editor.scene().ruleset.values()["a"], 7.0);
    rig.apply(Command::Ruleset("B3/S23".into()));
    assert!(rig.status().stamp.is_none());
}

#[test]
fn lenias_rle_is_pasted_as_shades_of_the_layer() {
    let script = r#"#{ show: "life", layers: #{ life: #{ range: [0.0, 2.0], conditions: [|n, s| s] } } }"#;
    let mut rig = Rig::new(script, (3, 2), Edges::Dead);
    rig.apply(Command::Paste("yO.qC$A!".into()));
    let world = &rig.replay("1,1 click").editor.scene().world;
    assert_eq!(world.field(0).row(0), [2.0, 0.0, f64::from(0.4f32)]);
    assert_eq!(world.population(), 0);
}

#[test]
fn a_click_on_the_rim_is_answered() {
    let mut rig = Rig::new("B3/S23", (4, 4), Edges::Rim);
    assert_eq!(rig.replay("0,1 click").status().notices.len(), 1);
    assert_eq!(rig.replay("1,1 click").status().notices.len(), 0);
}
