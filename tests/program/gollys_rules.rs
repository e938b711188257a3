//! Golly's rule files and its further rule strings.

use crate::support::{Dice, Folder, assert_has};

/// Each with its number of neighbours and its symmetries.
const NEIGHBOURHOODS: [(&str, usize, &str); 4] = [
    ("vonNeumann", 4, "none rotate4 rotate4reflect reflect_horizontal permute"),
    ("Moore", 8, "none rotate4 rotate8 rotate4reflect rotate8reflect reflect_horizontal permute"),
    ("hexagonal", 6, "none rotate2 rotate3 rotate6 rotate6reflect permute"),
    ("oneDimensional", 2, "none reflect permute"),
];

/// State 1 moves east, and leaves state 2 behind.
const COMET: &str = "@RULE Comet\nA head with a tail.\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n\
    var a={0,1,2}\nvar b={0,1,2}\n0,1,a,1\n1,a,b,2\n@COLORS\n1 255 128 0\n@NAMES\n1 head\n";
const PATTERN: &str = "x = 1, y = 1, rule = Comet\nA!\n";

/// With free and bound variables. Empty space stays empty.
fn random_table(dice: &mut Dice, neighbourhood: &str, neighbours: usize, symmetries: &str) -> String {
    let states = 2 + dice.below(5);
    let mut table =
        format!("@RULE T\n@TABLE\nn_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:{symmetries}\n");
    let list = |states: Vec<usize>| states.iter().map(usize::to_string).collect::<Vec<_>>().join(",");
    for place in 0..=neighbours {
        table += &format!("var any{place}={{{}}}\n", list((0..states).collect()));
    }
    for name in ["p", "q"] {
        let first = dice.below(states);
        table += &format!("var {name}={{{}}}\n", list(vec![first, (first + 1 + dice.below(states - 1)) % states]));
    }
    table += &(list(vec![0; neighbours + 2]) + "\n");
    for _ in 0..4 + dice.below(12) {
        let input = |place| match dice.below(8) {
            0 | 1 => dice.below(states).to_string(),
            2 | 3 => dice.pick(&["p", "q"]).into(),
            _ => format!("any{place}"),
        };
        let inputs: Vec<String> = (0..=neighbours).map(input).collect();
        let output =
            if dice.below(3) == 0 { inputs[dice.below(inputs.len())].clone() } else { dice.below(states).to_string() };
        table += &format!("{},{output}\n", inputs.join(","));
    }
    table
}

#[test]
#[ignore = "needs Golly"]
fn random_tables_step_as_in_golly() {
    let folder = Folder::new();
    let mut dice = Dice::new(1);
    let mut changed = 0;
    for (neighbourhood, neighbours, all_symmetries) in NEIGHBOURHOODS {
        for symmetries in all_symmetries.split(' ').flat_map(|name| [name; 3]) {
            let table = random_table(&mut dice, neighbourhood, neighbours, symmetries);
            folder.write("T.rule", &table);
            let edges = dice.pick(&["torus", "dead", "infinite"]);
            let start = folder.board(&format!("-r T.rule --size 24x18 --edges {edges} --random 0.7 -o start.rle"));
            // A table that happens to be a rule string is saved as that.
            let saved = folder.read("start.rle");
            if !saved.contains("rule = T") {
                continue;
            }
            folder.tool("bgolly", "-a RuleLoader -s ./ -q -q -m 4 -o theirs.rle start.rle");
            folder.ok("run start.rle -n 4 -o ours.rle");
            let [theirs, ours] =
                ["theirs.rle", "ours.rle"].map(|file| folder.board(&format!("{file} --edges infinite --size 9x9")));
            assert!(theirs == ours, "on {edges} edges:\n{table}");
            changed += usize::from(ours != start);
        }
    }
    assert!(changed > 50, "{changed}");
}

#[test]
fn a_rule_is_found_in_the_pattern_beside_it_and_in_folders() {
    let population = |folder: &Folder, words: &str| folder.json(&format!("{words} -n 3"))["population"].as_u64();
    let folder = Folder::new();
    folder.write("in/p.rle", PATTERN).write("whole.rle", format!("{PATTERN}\n{COMET}")).write("far/comet.rule", COMET);
    assert_has(&folder.refused("run in/p.rle"), &["Comet.rule", "rulesets", "--rules"]);
    assert_eq!(population(&folder, "whole.rle"), Some(4));
    assert_eq!(population(&folder, "in/p.rle --rules far"), Some(4));
    folder.write("other.toml", "rule_folders = ['far']");
    assert_eq!(population(&folder, "in/p.rle --config other.toml"), Some(4));
    for place in ["in/Comet.rule", "rulesets/Comet.rule"] {
        folder.write(place, COMET);
        assert_eq!(population(&folder, "in/p.rle -o saved.rle"), Some(4));
        std::fs::remove_file(folder.path(place)).unwrap();
        assert_eq!(population(&folder, "saved.rle"), Some(7));
    }
}

#[test]
fn a_patterns_rule_is_not_taken_for_an_unrelated_built_in() {
    let folder = Folder::new();
    for name in ["Lava", "Snowflake"] {
        folder.write("p.rle", PATTERN.replace("Comet", name));
        assert_has(&folder.refused("run p.rle"), &[&format!("{name}.rule")]);
        folder.ok(&format!("run -r {name}"));
    }
    folder.write("p.rle", PATTERN.replace("Comet", "HighLife")).ok("run p.rle");
}

#[test]
fn a_mistake_in_a_table_is_shown_at_its_line() {
    let folder = Folder::new();
    for (old, new, parts) in [
        ("1,a,b,2", "1,a,c,2", ["line 10", "`c`"]),
        ("1,a,b,2", "1,a,b,3", ["line 10", "0 to 2"]),
        ("1,a,b,2", "1,a,2", ["line 10", "4 entries"]),
        ("1,a,b,2", "1,a,0,b", ["line 10", "not among the inputs"]),
        ("none", "rotate4", ["line 6", "rotate4"]),
    ] {
        folder.write("c.rule", COMET.replace(old, new));
        assert_has(&folder.refused("check c.rule"), &parts);
    }
    folder.write("p.rle", format!("{PATTERN}{}", COMET.replace("1,a,b,2", "1,a")));
    assert_has(&folder.refused("run p.rle"), &["p.rle", "line 12"]);
}

#[test]
fn a_table_past_the_limit_is_refused() {
    let states: Vec<String> = (0..256).map(|state| state.to_string()).collect();
    let variables: String = ["a", "b", "c", "d"].map(|name| format!("var {name}={{{}}}\n", states.join(","))).concat();
    let table = format!(
        "@RULE Big\n@TABLE\nn_states:256\nneighborhood:Moore\nsymmetries:none\n{variables}0,a,a,b,b,c,c,d,d,1\n"
    );
    assert_has(&Folder::new().write("big.rule", table).refused("check big.rule"), &["limit", "line 10"]);
}

#[test]
fn marks_do_not_change_who_lives() {
    let folder = Folder::new();
    let world = "--size 30x20 --edges torus";
    for rule in ["B3/S23", "B2-a3/S23-q4z", "B2/S34H", "B13/S012V"] {
        folder.ok(&format!("run -r {rule} {world} --random 0.4 -o soup.csv"));
        let plain = folder.board(&format!("soup.csv -r {rule} {world} -n 9")).concat();
        for ending in ["History", "Super", "Investigator"] {
            let marked = folder.board(&format!("soup.csv -r {rule}{ending} {world} -n 9")).concat();
            assert!(marked.iter().map(|state| state % 2).eq(plain.iter().copied()), "{rule}{ending}");
            assert_eq!(marked.contains(&2), ending != "Investigator");
        }
    }
}

#[test]
fn a_neighbourhood_of_hrot_is_what_a_lone_cell_gives_birth_in() {
    let folder = Folder::new();
    folder.write("dot.txt", "00000\n00000\n00100\n00000\n00000\n");
    for (letter, rows) in [
        ("2", "00100 01110 11011 01110 00100"),
        ("B", "01010 10101 01010 10101 01010"),
        ("D", "10101 01010 10001 01010 10101"),
        ("+", "00100 00100 11011 00100 00100"),
        ("X", "10001 01010 00000 01010 10001"),
        ("*", "10101 01110 11011 01110 10101"),
        ("#", "01010 11111 01010 11111 01010"),
        ("A", "10100 01100 11011 00110 00101"),
        ("3", "10000 01000 00011 00100 00100"),
        ("@800000", "00000 00000 00000 00000 00001"),
    ] {
        folder.ok(&format!("run dot.txt -r R2,C2,S,B1,N{letter} -n 1 -o out.txt"));
        assert_eq!(folder.read("out.txt").trim().replace('\n', " "), rows, "N{letter}");
    }
}

#[test]
fn a_run_saved_under_an_older_reading_of_its_string_keeps_that_rule() {
    let folder = Folder::new();
    let expected = folder.board("-r 345/2/4 --size 12x12 --random 0.5 -n 3");
    folder.ok("run -r 345/2/4 --size 12x12 --random 0.5 -o old.rle");
    folder.write("old.rle", folder.read("old.rle").replace("name \"345/2/4\"", "name \"B2S345C4\""));
    assert_has(&folder.read("old.rle"), &["B2S345C4"]);
    assert_eq!(folder.board("old.rle -n 3"), expected);
}

/// Our cells and Golly's after some generations, each cut to its live ones.
fn ours_and_gollys(folder: &Folder, name: &str, algorithm: &str) -> [Vec<Vec<u8>>; 2] {
    folder.ok(&format!("run {name} -n 4 -o ours.rle"));
    let mut golly = folder.command("bgolly", "-q -q -s ./ -m 4 -o gollys.rle -a");
    assert!(golly.args([algorithm, name]).status().unwrap().success());
    ["ours.rle", "gollys.rle"].map(|result| {
        let text = folder.read(result);
        let cells: String = text.lines().filter(|line| !line.starts_with(['#', 'x'])).collect();
        folder.write("cells.rle", cells).board("cells.rle -r cyclic --edges infinite")
    })
}

#[test]
#[ignore = "needs Golly"]
fn odd_spellings_mean_what_they_do_in_golly() {
    let folder = Folder::new();
    let table = "@RULE 184\nA description with a\n@TABLE in it.\n@TABLE\nN_States:2;\nNeighborhood:oneDimensional\n\
        Symmetries:none\n0101;\nVAR a={0,1}\n0,1,a,1;\n1,a,0,0 moves\n";
    folder.write("184.rule", table);
    let hensel = ["B2a2/S1", "B22a/S1", "B2a2-c/S12", "B2-a2a3/S2k23", "B3/S23:T", "B3/S23:", "B3/S23:T9,"];
    let wide = ["R4,C0,M1,S12..16,B13..15,NM:T6,14", "R2,C0,M1,S6..11,B6..8,NM:P"];
    let rules = hensel.map(|rule| (rule, "QuickLife")).into_iter().chain([("184", "RuleLoader")]);
    for (rule, algorithm) in rules.chain(wide.map(|rule| (rule, "Larger than Life"))) {
        folder.write("p.rle", format!("x = 6, y = 6, rule = {rule}\n2obo$4b2o$o2bo$obobo$2obo$5bo!\n"));
        let [ours, gollys] = ours_and_gollys(&folder, "p.rle", algorithm);
        assert_eq!(ours, gollys, "{rule}");
    }
}

#[test]
fn a_narrow_world_stays_as_it_was_saved_and_gets_a_note_on_golly() {
    let folder = Folder::new();
    assert_has(&folder.notes("run -r bosco --size 40x8 --edges dead --random 0.5 -o a.rle"), &["Golly will enlarge"]);
    assert_eq!(folder.json("a.rle")["height"], 8);
}

#[test]
fn other_programs_spellings_are_the_same_rules() {
    let folder = Folder::new();
    // In order around a hexagon, from the north.
    let hexagons = "@RULE H\n@TABLE\nn_states:2\nneighborhood:hexagonal\nsymmetries:rotate6reflect\n\
        0,1,1,0,0,0,0,1\n0,1,1,0,1,0,0,1\n0,1,1,1,0,1,0,1\n1,1,0,0,1,0,0,0\n1,1,0,1,0,1,0,0\n1,1,1,1,1,0,0,0\n";
    folder.write("H.rule", hexagons);
    for (theirs, ours) in [
        ("r2b6t8s6t11", "R2,C0,M1,S6..11,B6..8,NM"),
        ("g4r2b6t8s6t11", "R2,C4,M1,S6..11,B6..8,NM"),
        ("r2b000a10s00006cz", "R2,C2,S0,3-4,6-7,B5,10,12"),
        ("M0,4,1,10,8,3,9,11,2,6,12,14,5,7,13,15", "MS,D0;4;1;10;8;3;9;11;2;6;12;14;5;7;13;15"),
        ("B2o3m4m/S012-p3-p4mp56H", "H.rule"),
    ] {
        let board = |rule| folder.board(&format!("-r {rule} --size 24x16 --edges torus --random 0.4 -n 3"));
        assert_eq!(board(theirs), board(ours), "{theirs}");
    }
}

#[test]
fn an_archive_of_one_rule_is_a_ruleset_and_one_of_arrays_gets_its_own_advice() {
    let folder = Folder::new();
    for (archive, entry) in [("comet.zip", "rules/Comet.rule"), ("arrays.npz", "arr_0.npy")] {
        let mut zip = zip::ZipWriter::new(std::fs::File::create(folder.path(archive)).unwrap());
        zip.start_file(entry, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut zip, COMET.as_bytes()).unwrap();
        zip.finish().unwrap();
    }
    assert_eq!(folder.write("p.txt", "1000").board("p.txt -r comet.zip -n 2"), [[2, 2, 1, 0]]);
    assert_has(&folder.refused("run comet.zip"), &["with -r"]);
    for words in ["arrays.npz", "-r life --map arrays.npz"] {
        assert_has(&folder.refused(&format!("run {words}")), &[".npz", "numpy.save"]);
    }
}

#[test]
#[ignore = "needs Golly"]
fn von_neumanns_automata_step_as_in_golly() {
    let folder = Folder::new();
    for name in ["jvn29", "nobili32", "hutton32"] {
        let board = folder.board(&format!("-r {name} --size 400x400 --edges torus --random 0.9 -o soup.rle"));
        let without_our_comments: Vec<String> =
            folder.read("soup.rle").lines().filter(|line| !line.starts_with("#C ")).map(String::from).collect();
        folder.write("soup.rle", without_our_comments.join("\n"));
        folder.tool("bgolly", "-q -q -a JvN -m 3 -o gollys.rle soup.rle");
        let ours = folder.board("soup.rle -n 3");
        assert!(ours == folder.board("gollys.rle") && ours != board, "{name}");
    }
}
