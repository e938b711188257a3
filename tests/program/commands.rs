//! The subcommands, their outputs, and what they do when things go wrong.

use crate::support::{Folder, PROGRAM, assert_has};
use serde_json::json;

#[test]
fn stats_count_every_generation() {
    let folder = Folder::new();
    folder.ok("run -r life --size 9x9 --place r-pentomino@3,3 -n 3 --stats s.csv");
    assert_eq!(folder.read("s.csv"), "generation,population,state_0,state_1\n0,5,76,5\n1,6,75,6\n2,7,74,7\n3,9,72,9\n");
}

#[test]
fn the_classics_settle_as_published() {
    let folder = Folder::new();
    #[rustfmt::skip]
    let known = [
        ("block", 1, 0, [0, 0]), ("beehive", 1, 0, [0, 0]), ("loaf", 1, 0, [0, 0]), ("blinker", 2, 0, [0, 0]),
        ("toad", 2, 0, [0, 0]), ("beacon", 2, 0, [0, 0]), ("pulsar", 3, 0, [0, 0]), ("pentadecathlon", 15, 0, [0, 0]),
        ("glider", 4, 0, [1, 1]), ("lightweight-spaceship", 4, 0, [2, 0]), ("pi-heptomino", 2, 173, [0, 0]), ("diehard", 1, 130, [0, 0]),
    ];
    for (name, period, since, displacement) in known {
        let stable = &folder.json(&format!("-r life --edges infinite --place {name}@0,0 --until-stable"))["stable"];
        assert_eq!(
            *stable,
            json!({"died": name == "diehard", "period": period, "since": since, "displacement": displacement}),
            "{name}"
        );
    }
    for (name, generations, population) in
        [("r-pentomino", 1103, 116), ("acorn", 5206, 633), ("b-heptomino", 148, 28), ("gosper-gun", 300, 86)]
    {
        assert_eq!(
            folder.json(&format!("-r life --edges infinite --place {name}@0,0 -n {generations}"))["population"],
            population
        );
    }
    assert_eq!(folder.json("-r life --edges infinite --place acorn@0,0 --until-stable -n 50")["stable"], json!(null));
}

#[test]
fn the_parts_of_a_sweep_make_the_whole_and_each_row_is_a_run() {
    let folder = Folder::new();
    let sweep = "sweep -r cyclic --size 20x20 --vary states=3..5 --vary threshold=1,2 --seeds 7..8 -n 10";
    let whole = folder.ok(sweep);
    let parts = [1, 2, 3, 4, 5].map(|part| folder.ok(&format!("{sweep} --part {part}/5 --threads {part}")));
    assert!(parts.iter().all(|part| part.lines().next() == whole.lines().next()));
    let mut rows: Vec<&str> = parts.iter().flat_map(|part| part.lines().skip(1)).collect();
    rows.sort_by_key(|row| row.split(',').next().unwrap().parse::<u32>().unwrap());
    assert_eq!((rows.len(), &rows), (12, &whole.lines().skip(1).collect()));
    let states = &folder.json("-r cyclic --size 20x20 --set states=5 --set threshold=2 --seed 8 -n 10")["states"];
    assert!(
        rows[11].starts_with("12,cyclic,8,5,2,20,20,dead,")
            && rows[11].contains(states.to_string().trim_matches(['[', ']']))
    );
    assert_has(&folder.refused("sweep -r cyclic --vary states=3..99 -o out.csv"), &["states", "99"]);
    assert_eq!(folder.names(), [""; 0]);
}

#[test]
fn text_in_a_sweep_is_no_formula() {
    let folder = Folder::new();
    folder.write("=1+1.rhai", "let p = param(\"@p,q\", -1, -2, 0); #{ conditions: [|n, s| s] }");
    assert_has(&folder.ok("sweep -r =1+1.rhai -n 0"), &["\"'@p,q\"", "1,'=1+1,0,-1,"]);
}

#[test]
fn check_draws_the_table_and_warns() {
    let folder = Folder::new();
    assert_has(&folder.ok("check life"), &["B3/S23", "bits", "s = 0 |  .  .  .  1  .", "s = 1 |  .  .  1  1  ."]);
    folder.write("odd.rhai", "#{ conditions: [|n, s| s, |n, s| n + 1] }");
    assert_has(&folder.notes("check odd.rhai"), &["condition 1 never", "condition 2 gives"]);
    assert_has(&folder.ok("check odd.rhai"), &["empty space"]);
    folder.write("start.rhai", "#{ start_rule: |x, y| 1 / x, conditions: [|n, s| s] }");
    assert_has(&folder.refused("check start.rhai"), &["start.rhai", "zero"]);
}

#[test]
fn a_new_script_lives_and_is_never_overwritten() {
    let folder = Folder::new();
    folder.ok("new mine");
    assert!(folder.json("-r mine -n 300")["population"].as_u64() > Some(1000));
    assert!(folder.output("check mine").stderr.is_empty());
    assert_has(&folder.ok("rulesets"), &["mine ", "life "]);
    assert_has(&folder.refused("new mine"), &["already"]);
    assert_has(&folder.refused("new rulesets/mine.rhai"), &["already"]);
    assert_has(&folder.refused("new ../up"), &["cannot name"]);
}

#[test]
fn an_animation_has_a_frame_for_each_stride() {
    let folder = Folder::new();
    folder.ok("run -r life --edges infinite --place glider@0,0 -n 40 --stride 4 --fps 10 --scale 3 -o a.gif");
    let mut decoder = gif::DecodeOptions::new().read_info(std::fs::File::open(folder.path("a.gif")).unwrap()).unwrap();
    let delays: Vec<u16> = std::iter::from_fn(|| decoder.read_next_frame().unwrap().map(|frame| frame.delay)).collect();
    assert_eq!((delays, decoder.width()), (vec![10; 11], 3 * (3 + 10 + 4)));
}

#[test]
fn features_resume_together_from_one_file() {
    let folder = Folder::new();
    for (flags, file) in [
        ("--example climate --set noise=0.01", "a.rle"),
        ("--example organisms-globe", "a.rle"),
        ("--example europe-niche --set organisms.count=60", "a.weave"),
        ("-r snowflake --edges infinite", "a.mc"),
        ("-r epidemic --edges infinite --random 0.1 --size 30x30", "a.rle.gz"),
        ("-r excitable --set recovery=5 --edges klein", "a.weave"),
    ] {
        folder.ok(&format!("run {flags} --seed 3 -n 25 -o {file}"));
        folder.ok(&format!("run {file} -n 40 --threads 3 -o resumed.rle"));
        folder.ok(&format!("run {flags} --seed 3 -n 65 --threads 1 -o direct.rle"));
        assert_eq!(folder.read("resumed.rle"), folder.read("direct.rle"), "{flags}");
    }
    assert_has(&folder.refused("run --example organisms --edges infinite -r life"), &["bounded"]);
}

#[test]
fn help_names_every_example_and_shells_get_completions() {
    let folder = Folder::new();
    let examples = std::fs::read_dir(crate::support::project("examples")).unwrap().flatten();
    for name in examples.filter_map(|entry| entry.file_name().to_str()?.strip_suffix(".toml").map(String::from)) {
        assert_has(&folder.ok("--help"), &[&name]);
        assert!(folder.json(&format!("--example {name} -n 50"))["population"].as_u64() > Some(0), "{name}");
    }
    for subcommand in ["run", "check", "new", "rulesets", "patterns", "sweep", "bench", "completions", "man"] {
        assert_has(&folder.ok(&format!("{subcommand} --help")), &["Example", &format!("cellweave {subcommand}")]);
    }
    assert_has(&folder.ok("completions bash"), &["--until-stable"]);
    folder.ok("man pages");
    assert_has(&folder.read("pages/cellweave-run.1"), &[".TH cellweave-run 1", r"until\-stable"]);
    assert_has(&folder.refused("rulsets"), &["`rulesets`"]);
    let coloured = |name| {
        folder
            .command(PROGRAM, "run -r lfe")
            .env("CLICOLOR_FORCE", "1")
            .env(name, "1")
            .output()
            .unwrap()
            .stderr
            .contains(&0x1b)
    };
    assert!(coloured("OTHER") && !coloured("NO_COLOR"));
}

#[test]
fn text_from_chats_web_pages_and_spreadsheets_is_read_or_refused() {
    let folder = Folder::new();
    let glider = |text: &str| folder.write("glider", text).board("glider");
    let clean = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!";
    for messy in [format!("\n```rle\n{clean}\n```\n"), format!("[code]{clean}[/code]")] {
        assert_eq!(glider(&messy), glider(clean));
    }
    folder.write("web.rhai", "#{\n\u{a0}\u{a0}conditions:\u{a0}[|n, s| 1],\n}");
    assert_eq!(folder.board("-r web.rhai --size 2x1 -n 1"), [[1, 1]]);
    for text in ["#DIV/0!,1,0\n0,1,0\n", "0;1\n#N/A;1\n1;1\n", "x,y\n1,1\n#WERT!,2\n"] {
        assert_has(
            &folder.write("sheet.csv", text).refused("run sheet.csv").to_lowercase(),
            &["sheet.csv, line", "`#"],
        );
    }
}

/// Cargo builds the examples for `cargo test`, unless it is told to build one test alone.
#[test]
fn a_plugin_gets_the_whole_program() {
    let folder = Folder::new();
    let name = format!("examples/plugin{}", std::env::consts::EXE_SUFFIX);
    let plugin = std::path::Path::new(PROGRAM).with_file_name(name).display().to_string();
    folder.tool(&plugin, "run --set most=4 -n 20 -o maze.rle");
    assert_has(&folder.read("maze.rle"), &["rule = B3/S1234:P160,100", "name \"maze\""]);
    assert_has(&folder.tool(&plugin, "rulesets"), &["Corridors", "John Conway"]);
    assert_has(&folder.tool(&plugin, "run maze.rle -n 5"), &["generation 25"]);
    assert_has(&folder.refused("run maze.rle"), &["`maze`"]);
}

#[cfg(target_os = "linux")]
mod on_linux {
    use super::*;
    use std::process::Stdio;

    #[test]
    fn a_full_disk_and_a_closed_pipe_are_no_panic() {
        let folder = Folder::new();
        for name in ["full.rle", "full.png", "full.gif", "full.tif", "full.weave"] {
            std::os::unix::fs::symlink("/dev/full", folder.path(name)).unwrap();
            assert_has(&folder.refused(&format!("run -r life -n 3 -o {name}")), &[name, "space"]);
        }
        for words in ["run -r life --size 2000x2000 -o -", "sweep -r life --seeds 100000000 -n 0", "rulesets"] {
            let mut child =
                folder.command(PROGRAM, words).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
            drop(child.stdout.take());
            let output = child.wait_with_output().unwrap();
            assert!(output.status.success() && output.stderr.is_empty(), "{words}: {output:?}");
        }
    }

    #[test]
    #[cfg(feature = "window")]
    fn without_a_display_it_says_what_works() {
        assert_has(&Folder::new().refused(""), &["`cellweave run`"]);
    }
}

#[test]
fn check_explains_what_a_rule_became() {
    let folder = Folder::new();
    folder.write("drift.rhai", "#{ max_state: 9, conditions: [|n, s| min(at(1, 0) + at(0, 1), 9)] }");
    let explained = folder.ok("check drift.rhai --explain");
    assert_has(&explained, &["as a formula", "Cell[1, 0]", "0 to 18", "as a vector program", "These run on"]);
    assert!(!folder.ok("check drift.rhai").contains("vector program"));
}
