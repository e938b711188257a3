//! Links, as the program makes and opens them.

use crate::support::{Folder, assert_has, project};

/// All of a run, as a file has it.
fn whole(folder: &Folder, words: &str) -> Vec<u8> {
    folder.ok(&format!("run {words} -o whole.weave -o whole.png"));
    [std::fs::read(folder.path("whole.weave")).unwrap(), std::fs::read(folder.path("whole.png")).unwrap()].concat()
}

#[test]
fn a_run_that_nobody_painted_is_a_recipe() {
    let folder = Folder::new();
    folder.write("config.toml", "site = 'https://example.org/cw/'");
    folder.write("mine.rhai", "#{ start_rule: |x, y| chance(0.5), conditions: [|n, s| n + s & 1] } // é");
    for (words, fragment) in [
        ("-r lava", "ruleset=lava"),
        ("-r lava --seed 7 --set spark=150 -n 30", "ruleset=lava&seed=7&set=spark=150&generation=30"),
        ("-r B36/S23 --size 40x30 --edges torus --random 0.3", "ruleset=B36/S23&size=40x30&edges=torus&random=0.3"),
        ("-r gray-scott --show u --smooth -n 5", "ruleset=gray-scott&generation=5&show=u&smooth"),
        ("-r mine.rhai", "ruleset=mine&script=%23%7B%20start_rule"),
    ] {
        let link = folder.ok(&format!("run {words} --link"));
        assert!(link.starts_with(&format!("https://example.org/cw/#{fragment}")) && link.len() < 250, "{link}");
        assert!(whole(&folder, words) == whole(&folder, link.trim()), "{words}");
    }
}

#[test]
fn any_other_run_is_carried_whole() {
    let folder = Folder::new();
    for words in [
        "-r life --place glider@3,3 -n 5",
        "-r life --edges infinite --place gosper-gun@0,0 -n 1000",
        "-r lenia --place orbium@10,10 --size 48x48 -n 3",
        "-r ising --update random --size 20x20 --fill -n 3",
        "-r life --map earth --crop 0,40,10,50 --random 0.4 -n 2",
    ] {
        let link = folder.ok(&format!("run {words} --link"));
        assert!(link.starts_with("index.html#run=1."), "{link}");
        let future = |from: &str| folder.values(&format!("{from} -n 9"));
        folder.ok(&format!("run {words} -o saved.weave"));
        assert_eq!(future(link.trim()), future("saved.weave"), "{words}");
    }
    assert_has(&folder.notes("run --link"), &["`site`", "config.toml"]);
    assert_has(&folder.ok("run --example classroom --link"), &["#paused&"]);
}

#[test]
fn a_link_carries_layers_from_files_with_their_seasons_and_what_measures_remember() {
    let (sender, friend) = (Folder::new(), Folder::new());
    let meadow = r#"#{
        layers: #{
            rain: #{ series: 2 },
            soil: #{ range: [0, 1] },
            grass: #{ range: [0.0, 99.0], conditions: [|n, s| n / 9 + layer("rain") * layer("soil")] },
        },
        measures: #{ harvest: |was| was + total("grass") },
    }"#;
    sender.ok("run -r life --size 20x10 --random 0.4 -n 3 --history rain.npy -o soil.csv");
    let world = "-r meadow.rhai --layer rain=rain.npy --layer soil=soil.csv";
    let link = sender.write("meadow.rhai", meadow).ok(&format!("run {world} -n 3 --link"));
    let (stayed, sent) = (sender.json(&format!("{world} -n 12")), friend.json(&format!("{} -n 9", link.trim())));
    assert!(stayed["measures"]["harvest"].as_f64().unwrap() > 100.0);
    assert_eq!((&stayed["layers"], &stayed["measures"]), (&sent["layers"], &sent["measures"]));
}

#[test]
fn a_link_means_the_same_under_any_config_but_flags_beat_it() {
    let folder = Folder::new();
    let link = "index.html#ruleset=lava&seed=3&set=spark%3D100";
    let plain = folder.json(&format!("{link} -n 9"));
    folder.write("config.toml", "ruleset = 'lava'\nenv_width = 9\nseed = 5\nparams.cooling = 4\nstart.random = 0.1");
    assert_eq!(folder.json(&format!("{link} -n 9"))["states"], plain["states"]);
    assert_eq!(folder.json(&format!("{link} --set spark=90"))["params"]["spark"], 90);
}

#[test]
fn a_link_of_the_first_version_opens() {
    let link = std::fs::read_to_string(project("tests/fixtures/link-1.txt")).unwrap();
    let run = Folder::new().json(&format!("{} -n 4", link.trim()));
    assert_eq!([&run["generation"], &run["population"], &run["width"], &run["seed"]], [12, 5, 12, 9]);
}

#[test]
fn a_bad_link_is_refused_with_its_cause() {
    let folder = Folder::new();
    folder.write("secret.rhai", "#{ conditions: [|n, s| s] }");
    let packed = folder.ok("run -r life --place acorn@5,5 --link");
    for (link, parts) in [
        ("https://example.org/glider.rle", &["fetches nothing"][..]),
        ("index.html#rulset=life", &["`rulset`", "`ruleset`?"]),
        ("index.html#ruleset=secret.rhai", &["cannot name a file"]),
        ("index.html#ruleset=secret.RHAI:T9,9", &["cannot name a file"]),
        ("index.html#size=12", &["`size`", "WIDTHxHEIGHT"]),
        ("index.html#seed=1&seed=2", &["twice"]),
        ("index.html#paused=0", &["just `paused`"]),
        ("index.html#script=%FF", &["`script`"]),
        ("index.html#generation=1e15", &["past the limit"]),
        ("index.html#run=9.AAAA", &["format 9", "newer"]),
    ] {
        assert_has(&folder.refused(&format!("run {link}")), parts);
    }
    for missing in [2, 3, 5, 9, 100] {
        assert_has(&folder.refused(&format!("run {}", &packed[..packed.len() - missing])), &["the link", "cut short"]);
    }
    assert_has(&folder.refused("run -r lava --size 700x700 --random 0.5 --invert --link"), &["too large", ".weave"]);
}

#[test]
fn a_rulesets_name_means_the_same_to_everyone() {
    let (sender, friend) = (Folder::new(), Folder::new());
    friend.write("rulesets/lava.rhai", "#{ conditions: [|n, s| 1] }");
    let link = sender.ok("run -r lava --size 30x20 -n 5 --link");
    assert!(whole(&sender, link.trim()) == whole(&friend, link.trim()));
}
