//! What a ruleset brings along: presets and stamps.

use crate::support::{Folder, assert_has};

const DIGITS: &str = r#"const A = param("a", 1, 0, 9);
const B = param("b", 2, 0, 9);
#{
    max_state: 99,
    size: [1, 1],
    presets: #{
        high: #{ a: 7 },
    },
    conditions: [|n, s| 10 * A + B],
}"#;

#[test]
fn a_preset_beats_the_config_and_a_saved_run_but_not_a_set() {
    let folder = Folder::new();
    folder.write("r.rhai", DIGITS).write("config.toml", "ruleset = 'r.rhai'\n[params]\nb = 5");
    assert_eq!(folder.board("-n 1"), [[15]]);
    assert_eq!(folder.board("-n 1 --preset high"), [[72]]);
    assert_eq!(folder.board("-n 1 --preset high --set b=3"), [[73]]);
    folder.ok("run -n 1 -o plain.rle");
    assert_eq!(folder.board("plain.rle -n 1 --preset high"), [[72]]);
    folder.ok("run -n 1 --preset high -o high.rle");
    assert_eq!(folder.board("high.rle -n 1"), [[72]]);
}

#[test]
fn a_mistake_in_a_preset_gets_its_line_and_a_cure() {
    let folder = Folder::new();
    assert_has(&folder.write("r.rhai", DIGITS).refused("run -r r.rhai --preset hihg"), &["no preset `hihg`", "`high`"]);
    for (written, cause) in [("c: 7", "no param `c`"), ("a: 70", "cannot be 70"), ("a: \"x\"", "a number")] {
        let refusal = folder.write("r.rhai", DIGITS.replace("a: 7", written)).refused("check r.rhai");
        assert_has(&refusal, &["r.rhai, line 7", cause]);
    }
}

#[test]
fn wireworlds_gates_have_their_truth_tables() {
    let folder = Folder::new();
    // A head over an input's end is an electron that comes in there.
    let gives_one = |gate: &str, rows: &[usize], (x, y): (usize, usize), generations: usize| {
        let heads: String = rows.iter().map(|row| format!(" --place head.rle@0,{row}")).collect();
        folder.write("head.rle", "A!").board(&format!("-r wireworld --place {gate}@0,0{heads} -n {generations}"))[y][x]
            == 1
    };
    assert_eq!([&[][..], &[0], &[4], &[0, 4]].map(|rows| gives_one("or", rows, (8, 2), 8)), [false, true, true, true]);
    assert_eq!(
        [&[][..], &[0], &[6], &[0, 6]].map(|rows| gives_one("xor", rows, (9, 3), 9)),
        [false, true, true, false]
    );
    assert!(gives_one("diode", &[1], (7, 1), 7));
    let clock = |generations: usize| folder.board(&format!("-r wireworld --place clock@0,0 -n {generations}"));
    assert!(clock(24) == clock(36) && clock(24) != clock(30));
}

#[test]
fn lenias_creatures_live_alone_under_their_presets() {
    let folder = Folder::new();
    for name in ["orbium", "gyrorbium", "synorbium"] {
        let mass = |generations: usize| {
            let json =
                folder.json(&format!("-r lenia --size 64x64 --preset {name} --place {name}@9,9 -n {generations}"));
            json["layers"]["life"]["mean"].as_f64().unwrap()
        };
        assert!((mass(300) / mass(0) - 1.0).abs() < 0.15, "{name}");
    }
}

#[test]
fn a_file_of_shades_takes_the_place_of_the_layers_start() {
    let folder = Folder::new();
    let values = folder.write("two.rle", "yO.yO!").values("two.rle -r lenia --size 5x1 -n 0");
    assert_eq!(values, [[0.0, 1.0, 0.0, 1.0, 0.0]]);
    assert_has(&folder.refused("run two.rle -r life"), &["state 255"]);
}

#[test]
fn a_mistake_in_a_stamp_names_it() {
    let folder = Folder::new();
    for (rle, cause) in [("3C!", "state 3"), ("3b!", "no live cell"), ("o9999bo!", "limit")] {
        folder.write("r.rhai", format!("#{{ stamps: #{{ odd: \"{rle}\" }}, conditions: [|n, s| s] }}"));
        assert_has(&folder.refused("check r.rhai"), &["r.rhai, line 1", "the stamp `odd`", cause]);
    }
}
