//! What is saved and copied, and what it gives when it is opened again.

use super::*;
use cellweave_engine::Rect;

#[test]
fn a_patterns_comments_outlive_any_number_of_saves() {
    let original = "#N Dot\n#O Ada\n#C cellweave is mentioned here\nx = 1, y = 1, rule = B3/S23\no!\nAn afterword";
    let mut text = original.to_string();
    for name in ["a.rle", "b.mc", "c.rle", "d.cells"] {
        (text, _) = written(&build("", &text, "").unwrap(), name);
        for part in ["Dot", "Ada", "cellweave is mentioned here", "An afterword"] {
            assert_eq!(text.matches(part).count(), 1, "{text}");
        }
    }
}

#[test]
fn what_is_copied_runs_the_same_when_it_is_opened() {
    let future = |mut scene: Scene| {
        scene.step(3, &|_| false).unwrap();
        scene.world.read(scene.world.bounds().unwrap())
    };
    let start = "start.cells = [[20, 20], [21, 20], [20, 21]]";
    let part = Rect::new(19, 19, 4, 4);
    for (flags, rect) in [
        ("ruleset=b p=1 q=2", part),
        ("ruleset=B2/S", part),
        ("ruleset=B02/S", part),
        ("ruleset=B1/S size=22x22 edges=globe", Rect::new(0, 0, 22, 22)),
    ] {
        let scene = build(flags, "", start).unwrap();
        let text = copy_text(&scene, rect).unwrap();
        assert_eq!(future(build("", &text, "").unwrap()), future(scene), "{text}");
    }
    let ordinary = copy_text(&build("ruleset=B2/S", "", start).unwrap(), part).unwrap();
    assert_eq!(ordinary, "x = 4, y = 4, rule = B2/S\n$b2o$bo!\n");
}

#[test]
fn a_pasted_pattern_knows_when_the_params_differ() {
    let scene = |flags: &str| build(flags, "", "start.fill = true").unwrap();
    let pasted = PastedPattern::parse(&copy_text(&scene("ruleset=b p=1"), Rect::new(0, 0, 2, 2)).unwrap()).unwrap();
    let meant_for = ["ruleset=b p=1", "ruleset=b", "ruleset=a p=1"].map(|flags| pasted.other_rule(&scene(flags)));
    assert_eq!(meant_for, [None, Some("b with other params".into()), Some("b".into())]);
}

#[test]
fn saving_says_what_golly_will_not_open() {
    for (flags, name, note) in [
        ("ruleset=R2,C0,M1,S3..9,B4..8,NM", "x.mc", "no macrocell file"),
        ("ruleset=b", "x.rle", "only if it has b.rule"),
        ("ruleset=B3/S23 edges=globe", "x.rle", "no globe edges"),
    ] {
        let (_, notes) = written(&build(flags, "", "").unwrap(), name);
        assert!(notes.contains(note), "{notes}");
    }
    assert_eq!(written(&build("ruleset=R2,C0,M1,S3..9,B4..8,NM", "", "").unwrap(), "x.rle").1, "");
}

#[test]
fn a_rust_ruleset_that_has_changed_is_noticed() {
    let (text, _) = written(&build("ruleset=b", "", "").unwrap(), "x.rle");
    let changed = text.replace("\"p\":3.0", "\"p\":4.0");
    assert!(build("", &text, "").is_ok());
    assert!(build("", &changed, "").err().unwrap().cause().contains("has changed"));
}
