//! Writing a rule, taking a variant, and learning what lives in it.

use super::{CONFIG, Desk, FADING, SCREEN};
use crate::support::{assert_has, text, wait_for};

const ACCENT: [u8; 3] = [0xff, 0xc8, 0x57];
const ALARM: [u8; 3] = [0xff, 0x8a, 0x80];

impl Desk {
    /// Whether the gutter of the Script page has the bar of a mistake.
    fn marks_a_line(&self) -> bool {
        let pixels = self.screenshot();
        let is_a_bar = |top: usize| (0..10).all(|down| pixels[top + down * SCREEN.0..][..3] == [ALARM; 3]);
        (0..pixels.len() - 10 * SCREEN.0).any(is_a_bar)
    }

    /// Types over all of the script, and gives the keys back.
    fn type_script(&self, script: &str) {
        self.xdotool("key ctrl+e sleep 1 key ctrl+a");
        self.command("xdotool", "type").arg(script).output().unwrap();
        self.xdotool("sleep 0.5 key Escape sleep 1");
    }

    fn title(&self) -> String {
        self.xdotool(&format!("getwindowname {}", self.id))
    }

    #[track_caller]
    fn expect_title(&self, holds: impl Fn(&str) -> bool) {
        wait_for("the title", || holds(self.title().trim()).then_some(()));
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn a_rule_is_typed_broken_mended_and_saved() {
    let mut desk = Desk::new(FADING);
    desk.open("1");
    desk.drag(1, (0, 1), (1, 1));
    let shifting = "#{ name: \"East\", max_state: 3, conditions: [|n, s| at(-1, 0)] }";
    desk.type_script(shifting);
    desk.expect_title(|title| title.ends_with("East"));
    desk.keys("1 space");
    desk.expect_row(1, [0, 3, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0]);

    desk.type_script(&shifting.replace("at(", "att("));
    wait_for("the mark", || desk.marks_a_line().then_some(()));
    desk.keys("1 space");
    desk.expect_row(1, [0, 0, 3, 3, 0, 0, 0, 0, 0, 0, 0, 0]);
    assert_eq!(desk.folder.read("rule.rhai"), FADING);

    let mended = shifting.replace("-1, 0)", "1, 0) - 1").replace("East", "West");
    desk.type_script(&mended);
    desk.expect_title(|title| title.ends_with("West"));
    wait_for("the mark to go", || (!desk.marks_a_line()).then_some(()));
    desk.keys("F2");
    wait_for("the script's file", || (desk.folder.read("rule.rhai") == mended).then_some(()));
    desk.keys("1 space");
    desk.expect_row(1, [0, 2, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0]);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_variant_is_clicked_and_undone() {
    let mut desk = Desk::new(FADING);
    desk.open_with("-r B3/S23 -o out.rle", "1");
    desk.keys("Tab shift+m");
    // The top left of the grid has an outline under the pointer once its variant has come.
    wait_for("a variant", || {
        desk.xdotool("mousemove 205 125 sleep 0.2 mousemove 207 125");
        desk.screenshot().windows(80).any(|line| line == [ACCENT; 80]).then_some(())
    });
    desk.xdotool("click 1");
    desk.expect_title(|title| !title.ends_with("B3/S23"));
    desk.keys("ctrl+z");
    desk.expect_title(|title| title.ends_with("B3/S23"));
}

#[test]
#[ignore = "needs Xvfb and Golly"]
fn a_glider_is_identified_and_shared() {
    let mut desk = Desk::new(FADING);
    desk.folder.write("config.toml", CONFIG.replace("440", "600"));
    desk.open_with("-r life --place glider@4,3", "1");
    desk.keys("7 shift+i");
    // It is the only thing on the page whose click writes a file.
    let gif = desk.folder.path("life-spaceship-p4-1.gif");
    wait_for("its button", || {
        (190..260).step_by(10).find(|y| {
            desk.xdotool(&format!("mousemove 500 {y} sleep 0.2 click 1 sleep 0.3"));
            gif.exists()
        })
    });
    let rle = wait_for("the RLE", || Some(desk.folder.read("life-spaceship-p4-1.rle")).filter(|rle| !rle.is_empty()));
    assert_has(&rle, &["#C glider: c/4 diagonal spaceship, period 4 (xq4_153)\n", "rule = B3/S23\n"]);
    let clipboard = || text(&desk.command("xclip", "-o -selection clipboard").output().unwrap().stdout);
    wait_for("the clipboard", || (clipboard() == rle).then_some(()));
    let decoder = gif::Decoder::new(std::fs::File::open(gif).unwrap()).unwrap();
    assert_eq!(decoder.into_iter().count(), 4);
    assert_has(&desk.folder.tool("bgolly", "-m 8 life-spaceship-p4-1.rle"), &["8: 5"]);
}
