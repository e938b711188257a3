//! Recorded input, replayed against the editor with no window.

use crate::{Button, Chord, Command, Editor, Effect, Keymap, Symmetry, Tab, actions};
use cellweave_core::Edges;
use cellweave_core::internal::{Progress, Rect};
use cellweave_organisms::Learner;
use cellweave_scene::{Assets, Config, Request, Workspace};
use proptest::prelude::*;
use std::sync::Arc;
use std::time::Duration;

static NOTHING: include_dir::Dir = include_dir::Dir::new("", &[]);
const BLANK: &str = "#{ max_state: 3, conditions: [|n, s| s] }";
const NOISY: &str = "const P = param(\"p\", 0.1, 0.0, 1.0);
    #{ max_state: 2, start_rule: |x, y| random(0, 2), conditions: [|n, s| (n + s) % 3, |n, s| if chance(P) { 1 } else { s }] }";

/// An editor, and a shell that does at once whatever it is asked.
struct Rig {
    editor: Editor,
    workspace: Workspace,
    clipboard: String,
    _folder: tempfile::TempDir,
}

impl Rig {
    fn new(ruleset: &str, size: (usize, usize), edges: Edges) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let is_script = ruleset.contains("#{");
        let config = folder.path().join("config.toml");
        std::fs::write(folder.path().join("rule.rhai"), ruleset).unwrap();
        let name = if is_script { "rule.rhai" } else { ruleset };
        std::fs::write(&config, format!("ruleset = '{name}'\npaused = true\nupdate_ms = 100")).unwrap();
        let rust = Default::default();
        let ruleset = String::new();
        let policy = Arc::new(Learner);
        let assets = Assets { scripts: &NOTHING, examples: &NOTHING, config: "", earth: &[], rust, ruleset, policy };
        let request = Request { config: Some(config), size: Some(size), edges: Some(edges), ..Request::default() };
        let workspace = Workspace::new(assets.into(), request, &mut Vec::new()).unwrap();
        let scene = workspace.scene(&Progress::default(), &mut Vec::new()).unwrap();
        let editor = Editor::new(scene, &workspace.config, Arc::new(Learner)).unwrap();
        let mut rig = Self { editor, workspace, clipboard: String::new(), _folder: folder };
        rig.apply(Command::Resize(803, 601));
        rig
    }

    fn apply(&mut self, command: Command) {
        self.editor.apply(command);
        while self.editor.has_errand() {
            self.editor.work(&|_| false);
        }
        self.editor.status();
        for effect in self.editor.take_effects() {
            let progress = Progress::default();
            match effect {
                Effect::Order(order) => {
                    _ = self.editor.deliver(order.fulfil(&self.workspace, &progress, &mut Vec::new()), true)
                }
                Effect::Trace(entry, inputs) => self.editor.traced(&entry, entry.trace(inputs, &progress).unwrap()),
                Effect::Copy(text) => self.clipboard = text,
                Effect::Outside(crate::Outside::Paste) => self.apply(Command::Paste(self.clipboard.clone())),
                Effect::Withdraw | Effect::Outside(_) => {}
            }
        }
    }

    /// Words: `X,Y` moves the pointer to a cell; `down`, `erase`, `up` and `click` are the buttons; the rest are keys.
    fn replay(&mut self, input: &str) -> &mut Self {
        for word in input.split_whitespace() {
            let cell = word.split_once(',').and_then(|(x, y)| x.parse().ok().zip(y.parse().ok()));
            match (word, cell) {
                (_, Some((x, y))) => self.apply(Command::Point(self.editor.view.place_of(x, y))),
                ("down", _) => self.apply(Command::Press(Button::Left)),
                ("erase", _) => self.apply(Command::Press(Button::Right)),
                ("up", _) => self.apply(Command::Release),
                ("click", _) => _ = self.replay("down up"),
                _ => self.apply(self.editor.keymap.command(&Chord::parse(word).unwrap()).expect(word)),
            }
        }
        self
    }

    fn board(&self) -> String {
        let grid = self.editor.scene.world.read(self.editor.scene.extent());
        let row = |y| grid.row(y).iter().map(|&s| if s == 0 { '.' } else { char::from(b'0' + s) }).collect::<String>();
        (0..grid.height).map(row).collect::<Vec<_>>().join(" ")
    }

    /// All that a future depends on.
    fn state(&self) -> String {
        let scene = &self.editor.scene;
        let world = &self.editor.scene.world;
        let organisms = scene.colony.as_ref().map(|colony| colony.record());
        let rest =
            (world.generation(), world.seed(), world.edges(), world.rule().fingerprint(), scene.extent(), organisms);
        format!("{:x} {rest:?}", world.digest())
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
        ("cut and paste", "0,0 click , 1,0 click s down 0,1 up ctrl+x 3,3 ctrl+v click", "..... ..... ..... ..32. ....."),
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
fn chance_tools_keep_to_their_place_and_share() {
    let share = |input: &str, rect: Rect| {
        let mut rig = Rig::new(BLANK, (100, 100), Edges::Dead);
        let world = &rig.replay(input).editor.scene.world;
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
    assert_eq!(rig.replay("0,8 down 8,0 up").editor.scene.world.population(), 17);
    assert_eq!(rig.replay("k 4,4 erase up").editor.scene.world.population(), 0);
    let images: Vec<_> = Symmetry::LeftRight.images(&rig.editor.scene.world, (4, 2)).collect();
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
        let before = rig.replay(input).editor.scene.world.generation();
        rig.run_for(1050);
        assert!((rig.editor.scene.world.generation() - before).abs_diff(generations) <= generations / 100, "{input}");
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
    let status = rig.editor.status();
    let why = status.probe.unwrap().why.unwrap();
    assert_eq!((why.inputs.s, why.inputs.sums[0].1, why.next), (0, 3, 1));
    assert_eq!(why.branches.unwrap()[0].states, [0, 1]);
    let map = status.rule_map.unwrap();
    let used: Vec<_> =
        (0..).zip(&map.entries).filter(|spot| spot.1.in_use).map(|(i, spot)| (i / 9, spot.value, spot.next)).collect();
    assert_eq!(used, [(0, 0, 0), (0, 1, 0), (0, 2, 0), (0, 3, 1), (1, 1, 0), (1, 2, 1)]);
}

#[test]
fn a_failed_change_changes_nothing() {
    let mut rig = Rig::new(NOISY, (8, 8), Edges::Torus);
    let before = rig.state();
    for command in
        [Command::Reshape((7, 7), Edges::Globe), Command::Ruleset("B9/S".into()), Command::Param("p".into(), 2.0)]
    {
        rig.apply(command);
        assert!(rig.editor.status().fault.is_some() && rig.state() == before);
    }
}

#[test]
fn keys_are_rebound_and_checked() {
    let keymap = |keys: &str| Keymap::new(&Config::parse(&format!("[keys]\n{keys}")).unwrap());
    let bound = keymap("play = ['p', 'Ctrl++']").unwrap();
    let commands = ["p", "ctrl++", "/", "f12"].map(|key| bound.command(&Chord::parse(key).unwrap()));
    assert_eq!(
        commands.map(|command| command.map(|command| command == Command::Play)),
        [Some(true), Some(true), None, Some(false)]
    );
    for (keys, message) in
        [("ply = 'p'", "`play`"), ("play = 'spacebar'", "not a key"), ("play = 'j'\nstep = 'J'", "both")]
    {
        assert!(keymap(keys).err().unwrap().to_string().contains(message), "{keys}");
    }
    let defaults = keymap("").unwrap();
    for action in actions() {
        let commands = action.keys.split(' ').map(|key| defaults.command(&Chord::parse(key).unwrap()));
        assert!(commands.into_iter().all(|command| command == Some(action.command.clone())), "{}", action.name);
    }
}

fn any_command() -> impl Strategy<Value = Command> {
    let named: Vec<Command> = actions().into_iter().map(|action| action.command).collect();
    let edges = prop::sample::select(Edges::NAMED.map(|named| named.1).to_vec());
    prop_oneof![
        12 => prop::sample::select(named),
        6 => (-50.0..850.0, -50.0..650.0).prop_map(|at| Command::Point(Some(at))),
        5 => prop::sample::select(vec![Button::Left, Button::Left, Button::Right, Button::Middle]).prop_map(Command::Press),
        3 => prop::sample::select(vec![Command::Release, Command::Step, Command::Undo, Command::StepBack]),
        1 => (0..6u64).prop_map(Command::Scrub),
        1 => (0.0..1.0).prop_map(|p| Command::Param("p".into(), p)),
        1 => ((1..20usize, 1..20usize), edges).prop_map(|(size, edges)| Command::Reshape(size, edges)),
        1 => prop::sample::select(vec!["B3/S23", "B2/S34H", "345/2/4"]).prop_map(|rule| Command::Ruleset(rule.into())),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn undoing_any_commands_restores_the_world(commands in prop::collection::vec(any_command(), 1..60)) {
        let mut rig = Rig::new(NOISY, (12, 10), Edges::Torus);
        let first = rig.state();
        let undos = "ctrl+z ".repeat(2 * commands.len());
        for command in commands {
            rig.apply(command);
            rig.run_for(40);
            rig.editor.draw(&mut Vec::new());
        }
        let last = rig.replay("up i").state();
        prop_assert_eq!(rig.replay(&undos).replay("ctrl+z").state(), first);
        prop_assert_eq!(rig.replay(&undos.replace('z', "y")).replay("ctrl+y").state(), last);
    }

    #[test]
    fn stepping_back_gives_the_very_board_that_was_there(edits in prop::collection::vec(0..12u8, 1..40)) {
        let mut rig = Rig::new(NOISY, (12, 10), Edges::Torus);
        let mut boards = Vec::new();
        for (i, edit) in edits.into_iter().enumerate() {
            match edit {
                0 => _ = rig.replay(&format!("b {},3 click", i % 12)),
                1 => _ = rig.replay(&format!("o {},5 click", i % 12)),
                2 => rig.apply(Command::Param("p".into(), i as f64 / 50.0)),
                3 => _ = rig.replay("i ctrl+z"),
                _ => {}
            }
            boards.push(rig.state());
            rig.replay("/").run_for(105 + 5 * (i as u64 % 2));
            rig.replay("/").run_for(10);
            if rig.editor.scene.world.generation() < boards.len() as u64 {
                rig.replay("space");
            }
        }
        let head = rig.state();
        let generation = boards.len() as u64;
        for board in boards.iter().rev() {
            prop_assert_eq!(&rig.replay("backspace").state(), board);
        }
        rig.apply(Command::Scrub(generation));
        prop_assert_eq!(rig.state(), head);
    }
}

#[test]
fn a_long_past_is_thinned_but_stays_whole() {
    let mut rig = Rig::new(NOISY, (6, 6), Edges::Torus);
    let early = rig.replay("space space space").state();
    rig.replay("/").run_for(90_000);
    assert!(rig.editor.scene.world.generation() > 800);
    rig.apply(Command::Scrub(3));
    assert_eq!(rig.state(), early);
}
