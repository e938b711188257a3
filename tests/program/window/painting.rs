//! Painting, saving, keys, and files that change under the window.

use super::{COLOURS, CONFIG, Desk, FADING, Process, SCREEN};
use crate::support::{PROGRAM, assert_has, text, wait_for};
use std::io::Write;
use std::process::Stdio;
use std::time::Duration;

#[test]
#[ignore = "needs Xvfb"]
fn a_rule_table_is_taken_up_as_it_is_saved() {
    let table =
        |next: u8| format!("@RULE T\n@TABLE\nn_states:4\nneighborhood:oneDimensional\nsymmetries:none\n1,0,0,{next}\n");
    let mut desk = Desk::new(FADING);
    desk.folder.write("T.rule", table(2));
    desk.open_with("-r T.rule -o out.rle", "1");
    desk.drag(1, (2, 5), (2, 5));
    desk.expect_row(5, [0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    desk.folder.write("T.rule", table(3));
    desk.expect_saved("1,0,0,3");
    desk.keys("space");
    desk.expect_row(5, [0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
}

#[test]
#[ignore = "needs Xvfb"]
fn it_paints_in_a_real_layer_undoes_and_saves() {
    let script =
        "#{ conditions: [|n, s| s], layers: #{ heat: #{ range: [0.0, 2.0], colours: [[0, 0, 90], [240, 120, 0]] } } }";
    let mut desk = Desk::new(script);
    desk.open_with("-o out.weave", "1");
    desk.keys("j");
    let expect_heat = |rows: [[f64; 4]; 2]| {
        wait_for(&format!("{rows:?} in the file"), || {
            desk.keys("ctrl+s");
            let saved = desk.folder.path("out.weave").exists().then(|| desk.folder.values("out.weave --show heat"))?;
            [&saved[5][..4], &saved[6][..4]].eq(&rows).then_some(())
        });
    };
    desk.drag(1, (1, 5), (2, 5));
    desk.keys("comma comma comma comma comma");
    desk.drag(1, (0, 6), (3, 6));
    expect_heat([[0.0, 2.0, 2.0, 0.0], [1.5; 4]]);
    desk.keys("ctrl+z");
    expect_heat([[0.0, 2.0, 2.0, 0.0], [0.0; 4]]);
    let [painted, undone] = [5, 6].map(|y| desk.centre(1, y)).map(|(x, y)| y * SCREEN.0 + x);
    wait_for("it on the screen", || {
        let pixels = desk.screenshot();
        ([pixels[painted], pixels[undone]] == [COLOURS[3], COLOURS[0]]).then_some(())
    });
}

#[test]
#[ignore = "needs Xvfb"]
fn it_paints_steps_plays_and_survives_resizing() {
    let mut desk = Desk::new(FADING);
    desk.open("1");
    desk.drag(1, (1, 1), (10, 1));
    desk.keys("comma");
    desk.drag(1, (8, 1), (11, 1));
    desk.drag(3, (3, 1), (4, 1));
    desk.expect_row(1, [0, 3, 3, 0, 0, 3, 3, 3, 2, 2, 2, 2]);
    desk.keys("Tab space Tab");
    desk.expect_row(1, [0, 2, 2, 0, 0, 2, 2, 2, 1, 1, 1, 1]);
    desk.keys("slash");
    desk.expect_row(1, [0; 12]);
    let resize = |i: usize| format!("windowsize {} {} {} sleep 0.008 ", desk.id, 1 + i * 37 % 1200, 1 + i * 91 % 800);
    desk.xdotool(&(0..300).map(resize).collect::<String>());
    desk.xdotool(&format!("windowsize --sync {} 1111 555 key slash period", desk.id));
    wait_for("the new size", || {
        desk.find_board();
        (desk.board.2 > 55 && desk.board.2 < 65).then_some(())
    });
    desk.drag(1, (11, 2), (11, 2));
    desk.expect_row(2, [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3]);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_script_is_edited_broken_and_mended_during_a_recording() {
    let mut desk = Desk::new(FADING);
    desk.open("1");
    desk.drag(1, (0, 6), (1, 6));
    desk.keys("F9 space");
    desk.expect_saved("Gen=1");
    desk.folder.write("rule.rhai", "#{ max_state: 3, conditions: [|n, s| if s > 0 { 5 - s } else { 0 }] }");
    desk.expect_saved("5 - s");
    desk.folder.write("rule.rhai", "#{ max_state: 3, conditions: [|n, s| s +] }");
    wait_for("the error", || desk.shows_an_error().then_some(()));
    desk.keys("space");
    desk.expect_row(6, [3, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    desk.folder.write("rule.rhai", "#{ max_state: 3, conditions: [|n, s| s / 3] }");
    wait_for("the error to go", || (!desk.shows_an_error()).then_some(()));
    desk.keys("space F9 p");
    desk.expect_row(6, [1, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    assert!(desk.folder.read("rule-1.gif").starts_with("GIF89a") && desk.folder.read("rule-1.png").contains("PNG"));

    desk.folder.write("config.toml", CONFIG.replace("rule.rhai", "life").replace("= 12", "= 14"));
    desk.expect_saved("B3/S23:P14,8\n6$b2o!");
    desk.keys("ctrl+shift+e");
    wait_for("the editor", || desk.folder.path("edited").exists().then_some(()));
    desk.folder.write("rulesets/life.rhai", desk.folder.read("rulesets/life.rhai").replace("n == 3", "n in [3, 6]"));
    desk.expect_saved("B36/S23");
    desk.keys("Next");
    desk.expect_saved("lockdown");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_slider_takes_effect_while_it_is_dragged_and_is_written_back() {
    let mut desk = Desk::new("const P = param(\"level\", 2, 0, 3); #{ max_state: 3, conditions: [|n, s| P] }");
    desk.folder.write("config.toml", format!("# mine\n{CONFIG}[params]\nlevel = 2 # for now\n"));
    desk.open("1");
    desk.keys("2");
    // Longer than any chosen button, which has the same colour.
    let filled = |pixels: &[[u8; 3]], i: usize| pixels[i..i + 110] == [[0x5c, 0x4a, 0x22]; 110];
    let rail = wait_for("the slider", || {
        Some(desk.screenshot()).and_then(|pixels| (90 * SCREEN.0..400 * SCREEN.0).find(|&i| filled(&pixels, i)))
    });
    let (x, y) = (rail % SCREEN.0, rail / SCREEN.0 + 3);
    desk.xdotool(&format!("mousemove {} {y} sleep 0.3 mousedown 1 sleep 0.3 mousemove {} {y}", x + 80, x + 190));
    desk.expect_saved("{\"level\":3.0}");
    desk.xdotool("mouseup 1 key space ctrl+k");
    desk.expect_row(0, [3; 12]);
    assert_has(&desk.folder.read("config.toml"), &["# mine\n", "level = 3 # for now\n"]);
}

#[test]
#[ignore = "needs Xvfb"]
fn patterns_go_through_the_clipboard_at_scale_factor_2() {
    let mut desk = Desk::new(FADING);
    desk.open("2");
    assert_has(&desk.xdotool(&format!("getwindowgeometry {}", desk.id)), &["1272x880"]);
    let mut owner = Process(
        desk.command("xclip", "-quiet -selection clipboard")
            .stdin(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    owner.0.stdin.take().unwrap().write_all(b"  x = 3, y = 1\r\n  ABC!\r\n").unwrap();
    let clipboard = || text(&desk.command("xclip", "-o -selection clipboard").output().unwrap().stdout);
    wait_for("the clipboard", || clipboard().contains("ABC").then_some(()));
    let (x, y) = desk.centre(9, 1);
    desk.xdotool(&format!("mousemove {x} {y} key ctrl+v"));
    wait_for("the preview", || (desk.screenshot()[y * SCREEN.0 + x] == COLOURS[2]).then_some(()));
    desk.xdotool("click 1");
    desk.expect_row(1, [0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 3, 0]);
    desk.keys("ctrl+a x ctrl+c");
    wait_for("our pattern on the clipboard", || clipboard().contains("$.CBA!").then_some(()));
}

#[test]
#[ignore = "needs Xvfb"]
fn keys_go_by_the_character_on_a_german_keyboard() {
    let mut desk = Desk::new(FADING);
    desk.folder.write("config.toml", format!("{CONFIG}update_ms = 3600000"));
    desk.open("1");
    desk.keys("shift");
    assert!(desk.command("setxkbmap", "de").status().unwrap().success());
    desk.drag(1, (0, 1), (0, 1));
    desk.drag(1, (1, 1), (1, 1));
    // By key code: Ctrl with the key that is Y in America, Shift with 7, and AltGr with 8.
    desk.xdotool("keydown ctrl key 29 keyup ctrl");
    desk.expect_row(1, [3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    desk.xdotool(&format!("keydown shift key 16 keyup shift keydown 108 key {} keyup 108", "17 ".repeat(17)));
    desk.expect_row(1, [0; 12]);
}

#[test]
#[ignore = "needs Xvfb"]
fn ctrl_keys_go_by_their_place_on_a_russian_keyboard() {
    let mut desk = Desk::new(FADING);
    desk.open("1");
    desk.keys("shift");
    assert!(desk.command("setxkbmap", "ru").status().unwrap().success());
    desk.drag(1, (0, 1), (2, 1));
    // By key code: the key that is S in America.
    desk.xdotool("keydown ctrl key 39 keyup ctrl");
    wait_for("the saved file", || desk.folder.read("out.rle").contains("$3C!").then_some(()));
}

#[test]
#[ignore = "needs Xvfb"]
fn a_ruleset_swapped_in_the_config_shows_its_start_and_a_deleted_config_keeps_the_drawing() {
    let mut desk = Desk::new(FADING);
    desk.open("1");
    let stripes =
        "#{ max_state: 3, brush: 1, start_rule: |x, y| if y == 1 { x % 4 } else { 0 }, conditions: [|n, s| 0] }";
    desk.folder.write("stripes.rhai", stripes).write("config.toml", CONFIG.replace("rule.rhai", "stripes.rhai"));
    desk.expect_row(1, [0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3]);

    desk.drag(1, (0, 2), (3, 2));
    std::fs::remove_file(desk.folder.path("config.toml")).unwrap();
    desk.folder.write("stripes.rhai", format!("// seen\n{stripes}"));
    desk.expect_saved("// seen");
    desk.expect_row(2, [1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0]);
}

#[test]
#[ignore = "needs Xvfb"]
fn sigterm_autosaves_the_last_stroke_and_finishes_a_recording() {
    let mut desk = Desk::new(FADING);
    desk.open("1");
    desk.keys("F9");
    desk.drag(1, (2, 1), (5, 1));
    wait_for("the first autosave", || desk.autosaves().pop());
    desk.drag(1, (0, 2), (1, 2));
    desk.expect_row(2, [3, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
    desk.folder.tool("kill", &format!("-TERM {}", desk.pid()));
    assert_eq!(desk.exit_status(), Some(143));
    assert_eq!(desk.folder.json(&desk.autosaves()[0])["population"], 6);
    assert!(desk.folder.read("rule-1.gif").ends_with(';'), "a whole GIF ends so");
}

#[test]
#[ignore = "needs Xvfb"]
fn work_is_restored_after_a_kill_and_idling_costs_nothing() {
    let mut desk = Desk::new(FADING);
    desk.open("1");
    desk.drag(1, (2, 1), (5, 1));
    wait_for("an autosave of the stroke", || {
        (desk.folder.json(&desk.autosaves().pop()?)["population"] == 4).then_some(())
    });
    let times = || std::fs::read_to_string(format!("/proc/{}/stat", desk.pid())).unwrap();
    let ticks = || times().split(' ').skip(13).take(2).collect::<Vec<_>>().join(" ");
    wait_for("a second with no CPU time", || {
        let before = ticks();
        std::thread::sleep(Duration::from_secs(1));
        (ticks() == before).then_some(())
    });
    desk.program = None;
    desk.open("1");
    desk.keys("ctrl+shift+o");
    desk.expect_row(1, [0, 0, 3, 3, 3, 3, 0, 0, 0, 0, 0, 0]);
    desk.keys("ctrl+q");
    assert_eq!(desk.exit_status(), Some(0));
}

#[test]
#[ignore = "needs Xvfb"]
fn alt_is_the_desktops_and_a_typed_path_is_taken_as_it_is() {
    let mut desk = Desk::new(FADING);
    // With no programs to be found, the system has no dialog.
    let mut program = desk.command(PROGRAM, "");
    desk.open_as(program.env("PATH", "").env("WINIT_X11_SCALE_FACTOR", "1"));
    desk.drag(1, (0, 1), (1, 1));
    std::fs::create_dir_all(desk.folder.path("home/my runs")).unwrap();
    desk.xdotool("key alt+c ctrl+s sleep 1.5");
    desk.command("xdotool", "type").arg("~/my runs/a.rle").output().unwrap();
    desk.keys("Return");
    wait_for("the saved file", || desk.folder.read("home/my runs/a.rle").contains("$2C!").then_some(()));
}
