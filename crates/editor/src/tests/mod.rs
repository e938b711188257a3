//! Recorded input, replayed against the editor with no window.

mod building;
mod combinations;
mod explaining;
mod painting;

use crate::figures::images;
use crate::{Editor, Effect, Stage};
use cellweave_engine::{Edges, Progress, Rect, Size};
use cellweave_protocol::{Button, Chord, Command, DesktopCommand, Platform, Request, Status, Symmetry, Tab, actions};
use cellweave_recipe::{Assets, Config, Environment, Flags, Workspace};
use cellweave_scene::Scene;
use std::time::Duration;

const BLANK: &str = "#{ max_state: 3, conditions: [|n, s| s] }";
const NOISY: &str = "const P = param(\"p\", 0.1, 0.0, 1.0);
    #{ max_state: 2, start_rule: |x, y| random(0, 2), conditions: [|n, s| (n + s) % 3, |n, s| if chance(P) { 1 } else { s }] }";

/// All that a future depends on.
fn state_of(scene: &Scene) -> String {
    format!("{} {:x}", contents_of(scene), scene.world.rule().fingerprint())
}

/// The same but for the rule.
fn contents_of(scene: &Scene) -> String {
    let world = &scene.world;
    let organisms = scene.colony.as_ref().map(|colony| colony.record());
    let read = |layer| world.field(layer).read(scene.home()).cells;
    let layers: Vec<Vec<f64>> = (0..world.rule().layers().len()).map(read).collect();
    let settings = (world.generation(), world.seed(), world.edges(), scene.extent());
    format!("{:x} {settings:?} {organisms:?} {layers:?} {:?}", world.digest(), world.ground().zones)
}

/// An editor, and an owner that does at once whatever it is asked.
struct Rig {
    editor: Editor,
    workspace: Workspace,
    clipboard: String,
}

impl Rig {
    fn new(ruleset: &str, (width, height): (usize, usize), edges: Edges) -> Self {
        Self::with(ruleset, Flags { size: Some(Size::new(width, height)), edges: Some(edges), ..Flags::default() })
    }

    /// The ruleset is a script, a rule file or a rule string.
    fn with(ruleset: &str, flags: Flags) -> Self {
        let environment = Environment::in_memory(Assets::default());
        environment.storage.write("rule.rhai".as_ref(), ruleset.as_bytes()).unwrap();
        let name = if ruleset.contains(['#', '@']) { "rule.rhai" } else { ruleset };
        let config = format!("ruleset = '{name}'\npaused = true\nupdate_ms = 100");
        environment.storage.write("config.toml".as_ref(), config.as_bytes()).unwrap();

        let workspace = Workspace::find(environment, &flags, &mut Vec::new()).unwrap();
        let description = workspace.describe(&flags, &mut Vec::new()).unwrap();
        let scene = workspace.build(&description, &Progress::default(), &mut Vec::new()).unwrap();
        let editor = Editor::new(scene, &workspace.config.window, Default::default(), Platform::Desktop).unwrap();
        let mut rig = Self { editor, workspace, clipboard: String::new() };
        rig.apply(Command::Resize(Size::new(803, 601)));
        rig
    }

    fn apply(&mut self, request: impl Into<Request>) {
        match request.into() {
            Request::Editor(command) => self.editor.apply(command),
            Request::Desktop(DesktopCommand::Paste) => self.editor.apply(Command::Paste(self.clipboard.clone())),
            Request::Desktop(_) | Request::Studio(_) => {}
        }
        while self.editor.owes_steps() {
            self.editor.work(&|_| false);
        }
        self.editor.refresh();
        let progress = Progress::default();
        if let Some(pending) = self.editor.pending().cloned() {
            let prepared = pending.revision.prepare(&self.workspace.library, &progress, &mut Vec::new());
            let fault = self.editor.revised(&pending, prepared).err();
            self.editor.notices.set_fault(fault);
        }
        for effect in self.editor.take_effects() {
            match effect {
                Effect::Trace(ruleset, inputs) => {
                    self.editor.traced(&ruleset, ruleset.trace(inputs, &progress).unwrap())
                }
                Effect::Copied(text) => self.clipboard = text.unwrap_or_default(),
            }
        }
    }

    fn choose_script(&mut self, name: &str, script: &str) {
        let path = format!("{name}.rhai");
        self.workspace.library.storage().write(path.as_ref(), script.as_bytes()).unwrap();
        self.apply(Command::Ruleset(path));
    }

    fn status(&mut self) -> Status {
        self.editor.refresh();
        self.editor.status()
    }

    /// Words: `X,Y` moves the pointer to a cell; `down`, `erase`, `up` and `click` are the buttons; the rest are keys.
    fn replay(&mut self, input: &str) -> &mut Self {
        for word in input.split_whitespace() {
            let cell = word.split_once(',').and_then(|(x, y)| x.parse().ok().zip(y.parse().ok()));
            match (word, cell) {
                (_, Some((x, y))) => self.apply(Command::Point(self.editor.status().view.place_of(x, y))),
                ("down", _) => self.apply(Command::Press(Button::Left)),
                ("erase", _) => self.apply(Command::Press(Button::Right)),
                ("up", _) => self.apply(Command::Release),
                ("click", _) => _ = self.replay("down up"),
                _ => self.apply(self.editor.status().keymap.request(&Chord::parse(word).unwrap()).expect(word)),
            }
        }
        self
    }

    fn board(&self) -> String {
        let grid = self.editor.scene().world.read(self.editor.scene().extent());
        let row = |y| grid.row(y).iter().map(|&s| if s == 0 { '.' } else { char::from(b'0' + s) }).collect::<String>();
        (0..grid.height).map(row).collect::<Vec<_>>().join(" ")
    }

    fn state(&self) -> String {
        state_of(self.editor.scene())
    }

    fn run_for(&mut self, milliseconds: u64) {
        for _ in 0..milliseconds / 10 {
            self.editor.pass(Duration::from_millis(10), Duration::from_millis(10));
            self.editor.work(&|_| false);
        }
    }
}

#[test]
fn each_tool_paints_what_it_should() {
    #[rustfmt::skip]
    let cases = [
        ("a fast drag leaves no gaps", "0,0 down 4,4 up", "3.... .3... ..3.. ...3. ....3"),
        ("states and erasing", ", 0,0 down 4,0 up , , , 0,1 click . . . . 1,1 click 2,0 erase up", "22.22 13... ..... ..... ....."),
        ("a round brush", "w w 2,2 click", "..... ..3.. .333. ..3.. ....."),
        ("a square brush", "shift+u w w 2,2 click q 0,0 erase up", "..... ..33. .333. .333. ....."),
        ("a line keeps only its last end", "l 0,0 down 4,4 4,0 up", "33333 ..... ..... ..... ....."),
        ("a rectangle", "u 3,3 down 1,2 up", "..... ..... .333. .333. ....."),
        ("a flood stops at a diagonal", "0,3 down 3,0 up , k 0,0 click", "2223. 223.. 23... 3.... ....."),
        ("toggling", "t 1,1 click 2,1 click 1,1 click", "..... ..3.. ..... ..... ....."),
        ("the eyedropper", ", 0,0 click . e click b 1,0 click", "22... ..... ..... ..... ....."),
        ("one mirror", "m 0,1 click", "..... 3...3 ..... ..... ....."),
        ("two mirrors", "m m m 0,1 click", "..... 3...3 ..... 3...3 ....."),
        ("quarter turns", "m m m m m 1,0 click", ".3... ....3 ..... 3.... ...3."),
        ("moving", "0,0 down 1,0 up s 0,0 down 1,1 up 1,1 down 2,2 3,4 up", "..... ..... ..... ..33. ....."),
        ("a move taken back", "0,0 click s down 1,1 up down 3,3 escape", "3.... ..... ..... ..... ....."),
        ("a stroke taken back", "0,0 click 1,1 down 3,3 escape up", "3.... ..... ..... ..... ....."),
        ("cut and paste", "0,0 click , 1,0 click s down 0,1 up ctrl+x 3,3 ctrl+v click", "..... ..... ..32. ..... ....."),
        ("rotating", "1,1 down 3,1 up ctrl+a z", "..... ...3. ...3. ...3. ....."),
        ("flipping", "0,0 click ctrl+a x y", "..... ..... ..... ..... ....3"),
        ("inverting a selection", ", 0,0 click s down 1,1 up i", "13... 33... ..... ..... ....."),
        ("a stamp, turned", "a a a a z 1,2 click 3,2 click", "..... .3.3. .3.3. .3.3. ....."),
        ("undo takes a stroke at a time", "0,0 down 2,0 4,0 up 0,2 down 4,2 up 0,4 click ctrl+z ctrl+z ctrl+z ctrl+y", "33333 ..... ..... ..... ....."),
        ("clearing is undone", "0,0 click c ctrl+z", "3.... ..... ..... ..... ....."),
        ("painting after a zoom and a pan", "1,1 + left 2,2 click - f 4,4 click", "..... ..... ..3.. ..... ....3"),
    ];
    for (name, input, board) in cases {
        assert_eq!(Rig::new(BLANK, (5, 5), Edges::Dead).replay(input).board(), board, "{name}");
    }
}

#[test]
fn a_ruleset_brings_its_own_world_and_speed_and_the_next_one_gets_the_usual() {
    let mut rig = Rig::new(BLANK, (5, 7), Edges::Rim);
    let world = |rig: &mut Rig| (rig.status().size, rig.status().edges);
    rig.choose_script("own", "#{ size: [8, 4], edges: \"torus\", speed: 10, conditions: [|n, s| s] }");
    assert_eq!(world(&mut rig), (Size::new(8, 4), Edges::Torus));
    rig.replay("/").run_for(1000);
    assert!((95..=105).contains(&rig.editor.scene().world.generation()));
    rig.choose_script("plain", BLANK);
    assert_eq!(world(&mut rig), (Size::new(5, 7), Edges::Rim));
    rig.run_for(1000);
    assert!((9..=11).contains(&rig.editor.scene().world.generation()));
}

#[test]
fn a_trap_is_shown_until_the_script_is_mended() {
    let mut rig = Rig::new("#{\nconditions: [|n, s| s == true] }", (5, 5), Edges::Dead);
    let warnings = rig.status().warnings;
    assert!(matches!(&warnings[..], [only] if only.to_string().contains("line 2")), "{warnings:?}");
    rig.choose_script("mended", "#{ conditions: [|n, s| s == 1] }");
    assert_eq!(rig.status().warnings, []);
}

#[test]
fn the_trail_of_a_row_follows_steps_back_and_undo() {
    let mut rig = Rig::new("#{ conditions: [|n, s| at(-1, 0)] }", (8, 1), Edges::Torus);
    let mut rows = |input: &str| rig.replay(input).editor.scene().trail.bytes() / 8;
    assert_eq!(["0,0 click space space space", "backspace", "c", "ctrl+z"].map(&mut rows), [3, 2, 0, 2]);
}

const LAYERED: &str = "#{ show: \"heat\", layers: #{
    heat: #{ range: [0.0, 8.0], conditions: [|n, s| s / 2] },
    rock: #{ range: [0, 9], start_rule: |x, y| x },
    twice: #{ derive: |n, s| 2 * layer(\"heat\") },
} }";

impl Rig {
    fn layer(&self, name: &str) -> String {
        let scene = self.editor.scene();
        let field = scene.world.field(scene.ruleset.rule.layer_named(name).unwrap().unwrap());
        let row = |y| field.row(y).iter().map(f64::to_string).collect::<String>();
        (0..scene.size.height).map(row).collect::<Vec<_>>().join(" ")
    }
}

#[test]
fn each_tool_paints_in_a_layer() {
    #[rustfmt::skip]
    let cases = [
        ("a lower value, and erasing", ", , , , , 0,0 down 2,0 up 1,0 erase up", "606 000 000"),
        ("a line and a rectangle", "l 0,0 down 2,2 up u 0,2 down 1,2 up", "800 080 888"),
        ("a flood", "1,0 down 1,2 up , , , , , k 0,0 click", "680 680 680"),
        ("toggling", "t 0,0 click 1,0 click 0,0 click", "080 000 000"),
        ("the eyedropper", "0,0 click space e click b 2,2 click", "400 000 004"),
        ("moving and turning", "0,0 click s down 1,1 up down 2,2 up x", "000 008 000"),
        ("cut and paste", "0,0 click space s down 1,1 up ctrl+x 2,2 ctrl+v click", "000 040 000"),
        ("a stamp", "a a a a 1,1 click", "000 888 000"),
        ("inverting", "0,0 click space i", "488 888 888"),
        ("undo and a step back", "0,0 click 1,1 click ctrl+z space space backspace", "400 000 000"),
        ("a derived layer is left alone", "j j 0,0 click d i j j", "000 000 000"),
    ];
    for (name, input, heat) in cases {
        let mut rig = Rig::new(LAYERED, (3, 3), Edges::Dead);
        assert_eq!(rig.replay(input).layer("heat"), heat, "{name}");
        assert_eq!([rig.layer("rock"), rig.board()], ["012 012 012", "... ... ..."], "{name}");
    }
}

#[test]
fn layers_are_kept_by_name_through_a_reload_and_a_resize() {
    let mut rig = Rig::new(LAYERED, (3, 1), Edges::Dead);
    rig.replay("1,0 click j 0,0 click shift+k");
    rig.choose_script(
        "edited",
        &LAYERED.replace("twice: #{ derive", "moss: #{ start_rule: |x, y| 5 }, twice: #{ derive"),
    );
    assert_eq!(["heat", "rock", "moss", "twice"].map(|name| rig.layer(name)), ["080", "912", "555", "0160"]);
    rig.apply(Command::Reshape(Size::new(5, 1), Edges::Torus));
    assert_eq!(["heat", "rock"].map(|name| rig.layer(name)), ["00800", "09124"]);
    assert_eq!(rig.replay("j j j c").layer("rock"), "09124");
    assert_eq!(rig.replay("ctrl+z").layer("heat"), "00800");
    assert_eq!(rig.replay("n").layer("rock"), "01234");
}

#[test]
fn clearing_gives_a_hidden_layer_its_start_if_that_was_even() {
    let script = "#{ show: \"v\", layers: #{
        u: #{ start_rule: |x, y| 5, conditions: [|n, u| u - 1] },
        v: #{ start_rule: |x, y| 5, conditions: [|n, v| v] },
        w: #{ start_rule: |x, y| x, conditions: [|n, w| w] },
    } }";
    let mut rig = Rig::new(script, (2, 1), Edges::Dead);
    rig.replay("space space c");
    assert_eq!(["u", "v", "w"].map(|name| rig.layer(name)), ["55", "00", "00"]);
}

#[test]
fn clearing_forgets_what_turns_wrote_and_measures_remember() {
    let script = r#"#{
        update: "shuffled",
        layers: #{ age: #{ range: [0, 9] } },
        measures: #{ steps: |was| was + 1 },
        conditions: [|n, s| { set("age", 0, 0, layer("age") + 1); s }],
    }"#;
    let mut rig = Rig::new(script, (2, 1), Edges::Dead);
    assert_eq!(rig.replay("space space").layer("age"), "22");
    assert_eq!(rig.replay("c").layer("age"), "00");
    assert_eq!(rig.editor.scene().world.measure(0), 1.0);
}

#[test]
fn a_measure_remembers_only_the_generations_that_have_not_been_taken_back() {
    let script = "#{ measures: #{ sum: |was| was + population(1) }, conditions: [|n, s| s] }";
    let mut rig = Rig::new(script, (2, 1), Edges::Dead);
    let mut sum_after = |input: &str| rig.replay(input).editor.scene().world.measure(0);
    assert_eq!(sum_after("0,0 click space space space"), 4.0);
    assert_eq!(sum_after("backspace backspace"), 2.0);
    assert_eq!(sum_after("1,0 click space"), 5.0);
    assert_eq!([sum_after("ctrl+z"), sum_after("ctrl+z")], [3.0, 2.0]);
}

#[test]
fn chance_tools_keep_to_their_place_and_share() {
    let share = |input: &str, rect: Rect| {
        let mut rig = Rig::new(BLANK, (100, 100), Edges::Dead);
        let world = &rig.replay(input).editor.scene().world;
        assert_eq!(world.bounds().and_then(|bounds| bounds.intersection(rect)), world.bounds(), "{input}");
        world.population() as f64 / rect.area() as f64
    };
    assert!((0.3..0.4).contains(&share("s 10,10 down 49,49 up d", Rect::new(10, 10, 40, 40))));
    assert!((0.007..0.013).contains(&share("shift+d", Rect::new(0, 0, 100, 100))));
    assert!((0.08..0.16).contains(&share("shift+s u 10,10 down 49,49 up", Rect::new(10, 10, 40, 40))));
}

#[test]
fn a_stroke_on_hexagons_has_no_gaps_and_mirrors_as_it_is_drawn() {
    let mut rig = Rig::new("B2/S34H", (9, 9), Edges::Dead);
    // North-east is no neighbour here, so the flood must not get past the line, nor along a broken one.
    assert_eq!(rig.replay("0,8 down 8,0 up").editor.scene().world.population(), 17);
    assert_eq!(rig.replay("k 4,4 erase up").editor.scene().world.population(), 0);
    let images: Vec<_> = images(Symmetry::LeftRight, &rig.editor.scene().world, (4, 2)).collect();
    assert_eq!(images, [(4, 2), (2, 2)]);
}

#[test]
fn the_plane_is_painted_and_copied_as_a_bounded_world_is() {
    let mut rig = Rig::new("B3/S23", (20, 20), Edges::Infinite);
    assert_eq!(rig.replay("-3,-5 down -1,-5 up space").board(), "1 1 1");
    assert_eq!(rig.replay("ctrl+a ctrl+c").clipboard, "x = 1, y = 3, rule = B3/S23\no$o$o!\n");
    assert_eq!(rig.replay("backspace").board(), "111");
}

#[test]
fn speed_comes_from_the_clock() {
    let mut rig = Rig::new(BLANK, (5, 5), Edges::Dead);
    assert_eq!(rig.editor.idle_for(), None);
    for (input, generations) in [("/", 10), ("] ]", 2), ("[ [ [ [ [ [ [ [", 672), ("/", 0)] {
        let before = rig.replay(input).editor.scene().world.generation();
        rig.run_for(1050);
        assert!((rig.editor.scene().world.generation() - before).abs_diff(generations) <= generations / 100, "{input}");
    }
}

#[test]
fn restart_gives_the_painted_cells_under_the_rule_of_the_present() {
    let mut rig = Rig::new("B3/S23", (5, 5), Edges::Dead);
    let painted = rig.replay("1,2 down 3,2 up").board();
    rig.replay("space space space 0,0 click").apply(Command::Ruleset("B2/S".into()));
    assert_eq!(rig.replay("r").board(), painted);
    assert_eq!(rig.replay("space").board(), "..... .1.1. ..... .1.1. .....");
}

#[test]
fn the_inspector_tells_what_each_condition_did() {
    let life = "#{ conditions: [|n, s| if n < 2 || n > 3 { 0 } else { s }, |n, s| if n == 3 { 1 } else { s }] }";
    let mut rig = Rig::new(life, (5, 5), Edges::Torus);
    rig.replay("4,0 click 0,0 click 1,0 click 0,4").apply(Command::Tab(Tab::Why));
    let status = rig.status();
    let why = status.probe.unwrap().why.unwrap();
    assert_eq!((why.state, why.sums[0].1, why.next), (0, 3, 1));
    assert_eq!(why.branches.unwrap()[0].states, [0, 1]);
    let chart = status.chart.unwrap();
    let used: Vec<_> =
        (0..).zip(&chart.spots).filter(|spot| spot.1.in_use).map(|(i, spot)| (i / 9, spot.value, spot.next)).collect();
    assert_eq!(used, [(0, 0, 0), (0, 1, 0), (0, 2, 0), (0, 3, 1), (1, 1, 0), (1, 2, 1)]);
}

#[test]
fn a_failed_change_changes_nothing() {
    let mut rig = Rig::new(NOISY, (8, 8), Edges::Torus);
    let before = rig.state();
    for command in [
        Command::Reshape(Size::new(7, 7), Edges::Globe),
        Command::Ruleset("B9/S".into()),
        Command::Param("p".into(), 2.0),
    ] {
        rig.apply(command);
        assert!(rig.status().fault.is_some() && rig.state() == before);
    }
}

#[test]
fn a_chosen_ruleset_gets_its_own_start_and_brush_even_if_that_start_is_empty() {
    let mut rig = Rig::new(NOISY, (3, 1), Edges::Dead);
    rig.choose_script("bare", "#{ max_state: 3, brush: 1, conditions: [|n, s| s] }");
    assert_eq!(rig.board(), "...");
    assert_eq!(rig.replay("0,0 click . 1,0 click").board(), "12.");
    rig.replay("shift+k").choose_script("other", BLANK);
    assert_eq!(rig.replay("2,0 click").board(), "123");
}

#[test]
fn each_drawing_and_each_edited_board_is_handed_over_before_it_changes() {
    #[rustfmt::skip]
    let cases = [
        ("an untouched start or a soup is no work", "space n n d d + space", ""),
        ("strokes of one generation are one drawing", "c 0,0 click 2,0 click space", "drawn 303"),
        ("undoing leaves another", "c 0,0 click 1,0 click 2,0 click ctrl+z ctrl+z 2,0 click", "drawn 333, drawn 303"),
        ("but undoing a run does not", "c 0,0 click space ctrl+z 2,0 click", "drawn 303"),
        ("a move that is taken back is none", "c 0,0 click s down 1,0 up down 2,0 escape", "drawn 300"),
        ("a later generation has its own", "c 0,0 click space 1,0 click", "drawn 300, drawn 230"),
        ("so has an earlier one", "c 0,0 click space backspace 1,0 click", "drawn 300, drawn 330"),
        ("a drawing stays when it is moved off", "c 0,0 down 1,0 up ctrl+a left", "drawn 330, drawn 300"),
        ("or covered", "c 1,0 click u 0,0 down 2,0 up", "drawn 030, drawn 333"),
        ("a wiped drawing stays", "c 0,0 click 2,0 click s 0,0 down 1,0 up delete", "drawn 303, drawn 003"),
        ("clearing begins another board", "c 0,0 click space c 1,0 click", "drawn 300, stood 200, drawn 030"),
        ("as does a start", "c 0,0 click n", "drawn 300, stood 300"),
    ];
    for (name, input, stages) in cases {
        let mut rig =
            Rig::new("#{ max_state: 3, start_rule: |x, y| x, conditions: [|n, s| s - 1] }", (3, 1), Edges::Dead);
        let in_words = |stage: Stage| {
            let cells: String = stage.scene.world.read(stage.scene.home()).cells.iter().map(u8::to_string).collect();
            format!("{} {cells}", if stage.drawing.is_some() { "drawn" } else { "stood" })
        };
        assert_eq!(
            Vec::from_iter(rig.replay(input).editor.take_unkept().into_iter().map(in_words)).join(", "),
            stages,
            "{name}"
        );
    }
}

#[test]
fn a_palette_stays_with_the_ruleset_that_it_was_set_for() {
    let mut rig = Rig::new(BLANK, (3, 1), Edges::Dead);
    let look = rig.status().look;
    let mut style = look.style.clone();
    style.palettes.insert("rule".into(), vec![[0; 3], [9; 3]]);
    rig.apply(Command::Restyle(style));
    rig.choose_script("other", BLANK);
    assert_eq!(rig.status().look.states, look.states);
    rig.choose_script("rule", BLANK);
    assert_eq!(rig.status().look.states[3], [9; 3]);
}

#[test]
fn keys_are_rebound_and_checked() {
    let keymap =
        |keys: &str| crate::keymap(Platform::Desktop, &Config::parse(&format!("[keys]\n{keys}"), None).unwrap().window);
    let bound = keymap("play = ['p', 'Ctrl++']").unwrap();
    let commands = ["p", "ctrl++", "/", "f12"].map(|key| bound.request(&Chord::parse(key).unwrap()));
    assert_eq!(
        commands.map(|command| command.map(|command| command == Command::Play.into())),
        [Some(true), Some(true), None, Some(false)]
    );
    for (keys, message) in
        [("ply = 'p'", "`play`"), ("play = 'spacebar'", "not a key"), ("play = 'j'\nstep = 'J'", "both")]
    {
        assert!(keymap(keys).err().unwrap().to_string().contains(message), "{keys}");
    }
    let defaults = keymap("").unwrap();
    for action in actions().iter().filter(|action| Platform::Desktop.can_do(&action.request)) {
        let commands = action.keys.split(' ').map(|key| defaults.request(&Chord::parse(key).unwrap()));
        assert!(commands.into_iter().all(|command| command == Some(action.request.clone())), "{}", action.name);
    }
}

#[test]
fn a_long_past_is_thinned_but_stays_whole() {
    let mut rig = Rig::new(NOISY, (6, 6), Edges::Torus);
    let early = rig.replay("space space space").state();
    rig.replay("/").run_for(90_000);
    assert!(rig.editor.scene().world.generation() > 800);
    rig.apply(Command::Scrub(3));
    assert_eq!(rig.state(), early);
}

#[test]
fn a_marked_pattern_pasted_into_a_plain_rule_offers_its_live_cells() {
    let mut rig = Rig::new("B3/S23", (5, 3), Edges::Torus);
    rig.replay("2,1").apply(Command::Paste("x = 5, y = 1, rule = LifeHistory\nABCDE!".into()));
    let offer = rig.status().notices.iter().find_map(|notice| notice.offer.clone()).unwrap();
    rig.apply(offer.request);
    assert_eq!(rig.replay("click").board(), "..... 1.1.1 .....");
}
