//! Where features meet: undo, stepping back and saving hold under any commands, in each kind of world.

use super::{NOISY, Rig, contents_of, state_of};
use cellweave_engine::{Edges, Progress, Size, Update};
use cellweave_exchange::Output;
use cellweave_formats::raster::Raster;
use cellweave_protocol::{Action, Button, Command, Request, actions};
use cellweave_recipe::{Flags, MapSource, RasterSource, Start};
use cellweave_scene::Scene;
use proptest::prelude::*;
use std::path::PathBuf;

const SIZE: Size = Size { width: 12, height: 10 };

const LAYERS: &str = r#"const P = param("p", 0.1, 0.0, 1.0);
#{
    max_state: 2,
    start_rule: |x, y| random(0, 2),
    layers: #{
        soil: #{ range: [0, 9], start_rule: |x, y| random(0, 9) },
        water: #{ range: [0.0, 9.0], conditions: [|n, s| n / 9 + layer("cells") + layer("map") / 9] },
        lush: #{ derive: |n, s| layer("soil") * layer("water") },
    },
    max_zone: 1,
    zone_rule: |x, y| layer("soil") > 4,
    conditions: [|n, s, zone| if chance(P) || layer("lush") > 20 { 1 + zone } else { (n + s) % 3 }],
}"#;

const BLOCKS: &str = r#"const P = param("p", 0.1, 0.0, 1.0);
#{
    max_state: 2,
    start_rule: |x, y| random(0, 2),
    max_zone: 1,
    zone_rule: |x, y| x < width() / 2,
    conditions: [|n, s, zone| if zone == 1 && s > 0 { 3 - s } else { s }],
    block_rule: |a, b, c, d| if chance(P) { [c, a, d, b] } else { [d, c, b, a] },
}"#;

const TURNS: &str = r#"const P = param("p", 0.1, 0.0, 1.0);
#{
    max_state: 2,
    update: "shuffled",
    start_rule: |x, y| random(0, 2),
    layers: #{ age: #{ range: [0, 99], carried: true } },
    measures: #{ peak: |was| max(0.9 * was, average("age")) },
    conditions: [|n, s| {
        set("age", 0, 0, layer("age") + s);
        if top(2, "age") { measure("peak").to_int() % 3 } else if chance(P) { swap(1, -1) } else { s }
    }],
}"#;

/// State 1 falls, and state 2 goes to the right.
const TABLE: &str = "@RULE Drift\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none
var a={0,1,2}\nvar b={0,1,2}\nvar c={0,1,2}\nvar d={0,1,2}\nvar e={0,1,2}
a,1,b,c,d,1\na,b,c,d,2,2\na,b,c,d,e,0\n";

#[derive(Clone, Copy, Debug)]
enum World {
    Chance,
    LayersOnAMapWithOrganisms,
    BlocksInZones,
    RuleTable,
    TurnsWithMeasuresAndOrganisms,
    TurnsAndBlocksOnAMap,
}

impl World {
    fn rig(self) -> Rig {
        let torus = Flags { size: Some(SIZE), edges: Some(Edges::Torus), ..Flags::default() };
        let heights = Raster::unplaced(SIZE, (0..SIZE.area()).map(|cell| (cell % 7) as f64).collect());
        let map = MapSource { raster: Some(RasterSource::Array(heights.into())), crop: None, sea_level: Some(1.0) };
        match self {
            Self::Chance => Rig::with(NOISY, torus),
            Self::BlocksInZones => Rig::with(BLOCKS, torus),
            Self::TurnsWithMeasuresAndOrganisms => {
                Rig::with(TURNS, Flags { set: [("organisms.count".into(), 6.0)].into(), ..torus })
            }
            Self::TurnsAndBlocksOnAMap => {
                let script = TURNS.replace("update:", "block_rule: |a, b, c, d| [c, a, d, b], update:");
                Rig::with(&script, Flags { size: None, map, ..torus })
            }
            Self::RuleTable => {
                Rig::with(TABLE, Flags { start: Start { random: Some(0.3), ..Start::default() }, ..torus })
            }
            Self::LayersOnAMapWithOrganisms => {
                Rig::with(LAYERS, Flags { size: None, map, set: [("organisms.count".into(), 6.0)].into(), ..torus })
            }
        }
    }
}

impl Rig {
    fn saved_and_opened(&self, name: &str) -> Scene {
        let path = PathBuf::from(name);
        let notes = &mut Vec::new();
        Output::create(self.workspace.library.storage(), &path)
            .unwrap()
            .write(self.editor.scene(), None, notes)
            .unwrap();
        let flags = Flags { start: Start { file: Some(path), ..Start::default() }, ..Flags::default() };
        let description = self.workspace.describe(&flags, notes).unwrap();
        self.workspace.build(&description, &Progress::default(), notes).unwrap()
    }
}

fn any_world() -> impl Strategy<Value = World> {
    prop::sample::select(vec![
        World::Chance,
        World::LayersOnAMapWithOrganisms,
        World::BlocksInZones,
        World::RuleTable,
        World::TurnsWithMeasuresAndOrganisms,
        World::TurnsAndBlocksOnAMap,
    ])
}

fn any_commands() -> impl Strategy<Value = Vec<Command>> {
    prop::collection::vec(any_command(), 1..60)
}

fn any_command() -> impl Strategy<Value = Command> {
    let for_the_editor =
        |action: &Action| if let Request::Editor(command) = &action.request { Some(command.clone()) } else { None };
    let named: Vec<Command> =
        actions().iter().filter_map(for_the_editor).chain([Command::Paste("bo$2o!".into())]).collect();
    let edges = prop::sample::select(Edges::NAMED.map(|named| named.1).to_vec());
    prop_oneof![
        12 => prop::sample::select(named),
        6 => (-50.0..850.0, -50.0..650.0).prop_map(|at| Command::Point(Some(at))),
        5 => prop::sample::select(vec![Button::Left, Button::Left, Button::Right, Button::Middle]).prop_map(Command::Press),
        3 => prop::sample::select(vec![Command::Release, Command::Step, Command::Undo, Command::StepBack]),
        1 => (0..6u64).prop_map(Command::Scrub),
        1 => prop::sample::select(vec![Update::All, Update::Random, Update::Shuffled]).prop_map(Command::Update),
        1 => (0.0..1.0).prop_map(|p| Command::Param("p".into(), p)),
        1 => ((1..20usize, 1..20usize), edges).prop_map(|((width, height), edges)| Command::Reshape(Size::new(width, height), edges)),
        1 => prop::sample::select(vec!["B3/S23", "B2/S34H", "345/2/4"]).prop_map(|rule| Command::Ruleset(rule.into())),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 80, rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn undoing_any_commands_restores_the_world(world in any_world(), commands in any_commands()) {
        let mut rig = world.rig();
        let first = rig.state();
        let undos = "ctrl+z ".repeat(2 * commands.len());
        for command in commands {
            rig.apply(command);
            rig.run_for(40);
            rig.editor.draw(Vec::new());
        }
        let redos = undos.replace('z', "y");
        let last = rig.replay("up i").replay(&redos).state();
        prop_assert_eq!(rig.replay(&undos).replay("ctrl+z").state(), first);
        prop_assert_eq!(rig.replay(&redos).replay("ctrl+y").state(), last);
    }

    #[test]
    fn stepping_back_gives_the_very_board_that_was_there_under_the_present_rule(world in any_world(), edits in prop::collection::vec(0..12u8, 1..24)) {
        let mut rig = world.rig();
        let mut boards = Vec::new();
        for (i, edit) in edits.into_iter().enumerate() {
            match edit {
                0 => _ = rig.replay(&format!("b {},3 click", i % 12)),
                1 => _ = rig.replay(&format!("o {},5 click", i % 12)),
                2 => rig.apply(Command::Param("p".into(), i as f64 / 50.0)),
                3 => _ = rig.replay("i ctrl+z"),
                _ => {}
            }
            boards.push(contents_of(rig.editor.scene()));
            rig.replay("/").run_for(105 + 5 * (i as u64 % 2));
            rig.replay("/").run_for(10);
            if rig.editor.scene().world.generation() < boards.len() as u64 {
                rig.replay("space");
            }
        }
        let head = rig.state();
        let rule = rig.editor.scene().ruleset.rule.clone();
        let generation = boards.len() as u64;
        for board in boards.iter().rev() {
            prop_assert_eq!(&contents_of(rig.replay("backspace").editor.scene()), board);
            prop_assert!(rig.editor.scene().ruleset.rule == rule);
        }
        rig.apply(Command::Scrub(generation));
        prop_assert_eq!(rig.state(), head);
    }

    #[test]
    fn whatever_has_been_done_is_saved_with_its_future(world in any_world(), commands in any_commands()) {
        let mut rig = world.rig();
        for command in commands {
            rig.apply(command);
            rig.run_for(40);
        }
        let mut scene = rig.replay("up").editor.scene().clone();
        let mut opened = rig.saved_and_opened("run.weave");
        for scene in [&mut scene, &mut opened] {
            scene.step(3, &|_| false).unwrap();
        }
        prop_assert_eq!(state_of(&opened), state_of(&scene));
    }
}

#[test]
fn a_selection_under_a_rule_table_is_moved_copied_and_saved_with_the_table() {
    let mut rig = Rig::new(TABLE, (4, 3), Edges::Dead);
    rig.replay(". 0,0 click , 0,1 click s 0,0 down 0,1 up right ctrl+c");
    assert_eq!(rig.replay("space").board(), "..2. .... .1..");
    let elsewhere = Rig::new("B3/S23", (4, 3), Edges::Dead);
    let path = PathBuf::from("copied.rle");
    elsewhere.workspace.library.storage().write(&path, rig.clipboard.as_bytes()).unwrap();
    let flags = Flags { start: Start { file: Some(path), ..Start::default() }, ..Flags::default() };
    let copied = elsewhere.workspace.describe(&flags, &mut Vec::new()).unwrap();
    assert_eq!(copied.ruleset.rule_file().map(str::trim), Some(TABLE.trim()));
    for name in ["run.rle", "run.mc"] {
        assert_eq!(state_of(&rig.saved_and_opened(name)), rig.state(), "{name}");
    }
}

#[test]
fn blocks_keep_their_future_through_a_resize_and_refuse_a_torus_that_they_cannot_tile() {
    let mut rig = Rig::new("#{ block_rule: |a, b, c, d| [d, c, b, a] }", (6, 6), Edges::Dead);
    rig.replay("0,0 click space").apply(Command::Reshape(Size::new(8, 8), Edges::Dead));
    let moved = rig.replay("space space").editor.scene().world.bounds().unwrap();
    assert_eq!((moved.x, moved.y), (3, 3));
    assert_eq!(rig.replay("backspace").editor.scene().world.get(2, 2), 1);
    let before = rig.state();
    rig.apply(Command::Reshape(Size::new(7, 8), Edges::Torus));
    assert!(rig.status().fault.unwrap().cause().contains("even"));
    assert_eq!(rig.state(), before);
}
