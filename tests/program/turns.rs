//! Turns, measures and series where they meet saving, sweeps and periods; and turns against exact results.

use crate::support::{Folder, assert_has};

const HERD: &str = r#"#{
    max_state: 2,
    update: "shuffled",
    edges: "torus",
    start_rule: |x, y| if chance(0.3) { random(1, 2) } else { 0 },
    layers: #{ age: #{ range: [0, 9999], carried: true }, trail: #{ range: [0.0, 9.0], conditions: [|n, s| 0.5 * s] } },
    measures: #{ peak: |was| max(was, total("trail")), never: |was| was - 1.0 / 0.0 },
    conditions: [|n, s| {
        if s == 0 { return s; }
        set("age", 0, 0, layer("age") + s);
        set("trail", 0, 0, 1.0 + measure("peak") % 8.0);
        if top(40, "age") { s } else { swap(random(-1, 1), random(-1, 1)) }
    }],
}"#;

fn share_alive(folder: &Folder, keys: &str, flags: &str) -> f64 {
    let json = folder.write("r.rhai", format!("#{{ {keys} }}")).json(&format!("-r r.rhai --edges torus -n 1 {flags}"));
    json["population"].as_f64().unwrap() / (json["width"].as_f64().unwrap() * json["height"].as_f64().unwrap())
}

/// Flory's dimers, 1939; and the jamming of a square lattice with no two neighbours, which is known to be 0.36413.
#[test]
fn turns_give_the_known_figures_of_random_adsorption() {
    let folder = Folder::new();
    let dimers = r#"update: "shuffled", conditions: [|n, s| if s + at(1, 0) == 0 { set(1, 0, 1); 1 } else { s }]"#;
    assert!((share_alive(&folder, dimers, "--size 400000x1") - (1.0 - f64::exp(-2.0))).abs() < 0.002);
    let apart = r#"update: "shuffled", neighbourhood: "von_neumann", conditions: [|n, s| n == 0]"#;
    assert!((share_alive(&folder, apart, "--size 700x700") - 0.36413).abs() < 0.001);
    let picked = r#"update: "random", conditions: [|n, s| 1]"#;
    assert!((share_alive(&folder, picked, "--size 700x700") - (1.0 - f64::exp(-1.0))).abs() < 0.002);
}

#[test]
fn a_run_with_turns_and_measures_goes_on_from_its_save() {
    let folder = Folder::new();
    folder.write("herd.rhai", HERD).ok("run -r herd.rhai --size 50x30 -n 7 -o half.weave");
    let whole = folder.json("-r herd.rhai --size 50x30 -n 20 --threads 2");
    let resumed = folder.json("half.weave -n 13 --kernel reference");
    assert_eq!((&whole["layers"], &whole["measures"]), (&resumed["layers"], &resumed["measures"]));
    assert!(whole["measures"]["peak"].as_f64().unwrap() > 100.0 && whole["measures"]["never"].is_null());
    assert_eq!(
        folder.values("half.weave -n 13 --show age"),
        folder.values("-r herd.rhai --size 50x30 -n 20 --show age")
    );
}

#[test]
fn turns_and_blocks_on_a_map_lose_no_walker_to_the_sea() {
    let folder = Folder::new();
    let walkers = r#"#{
        update: "shuffled",
        start_rule: |x, y| chance(0.3),
        conditions: [|n, s| if s == 1 { swap(random(-2, 2), random(-2, 2)) } else { s }],
        block_rule: |a, b, c, d| [c, a, d, b],
    }"#;
    folder.write("walkers.rhai", walkers);
    let world = "-r walkers.rhai --map earth --crop -10,35,20,60";
    let (first, last) = (folder.board(&format!("{world} -n 0")), folder.board(&format!("{world} -n 40")));
    let walkers_on = |board: &[Vec<u8>]| board.concat().iter().filter(|&&state| state == 1).count();
    assert!(walkers_on(&first) > 100 && first != last);
    assert_eq!(walkers_on(&first), walkers_on(&last));
    assert_eq!(last, folder.board(&format!("{world} -n 40 --kernel reference")));
}

#[test]
fn a_chosen_update_is_saved_and_is_not_passed_off_as_gollys_rule() {
    let folder = Folder::new();
    for rule in ["B3/S23", "life", "wireworld"] {
        let world = format!("-r {rule} --random 0.4 --size 40x30 --edges torus");
        folder.ok(&format!("run {world} --update random -n 2 -o half.rle"));
        let in_turns = folder.board(&format!("{world} --update random -n 5"));
        assert_eq!(folder.board("half.rle -n 3"), in_turns);
        assert_ne!(folder.board(&format!("{world} -n 5")), in_turns);
        assert_ne!(folder.board("half.rle -n 3 --update all"), in_turns);
        assert!(!folder.read("half.rle").contains("rule = B3/S23"));
        assert_has(&folder.refused("run half.rle -o x.rule"), &["take turns"]);
    }
    assert_has(&folder.write("herd.rhai", HERD).refused("run -r herd.rhai --update all"), &["write to other cells"]);
    assert_has(&folder.refused("run -r life --update shuffled --edges infinite"), &["take turns", "border"]);
}

#[test]
fn until_stable_waits_for_turns_measures_and_series() {
    let folder = Folder::new();
    let stable = |keys: &str, flags: &str| {
        folder.write("r.rhai", format!("#{{ {keys} }}")).json(&format!("-r r.rhai --until-stable -n 300 {flags}"))["stable"].clone()
    };
    let slow_sand = r#"update: "random", start_rule: |x, y| y == 0,
        conditions: [|n, s| if s > at(0, 1) && chance(0.1) { swap(0, 1) } else { s }]"#;
    assert_eq!(stable(slow_sand, "--size 2x4")["period"], 1);
    assert_eq!(folder.board("-r r.rhai --size 2x4 --until-stable")[3], [1, 1]);

    // The grass is back before each turn, though never between generations.
    let grazing = r#"update: "shuffled", layers: #{ grass: #{ range: [0, 1], conditions: [|n, s| 1] } },
        conditions: [|n, s| if s == 0 && layer("grass") == 1 { set("grass", 0, 0, 0); chance(0.05) } else { s }]"#;
    assert_eq!(stable(grazing, "--size 1x2")["period"], 1);
    assert_eq!(folder.board("-r r.rhai --size 1x2 --until-stable"), [[1], [1]]);

    let alarm = r#"measures: #{ age: |was| min(was + 1, 50.0) }, conditions: [|n, s| measure("age") == 50]"#;
    assert_eq!(stable(alarm, "--size 2x2")["since"], 50);
    let only_reported = "measures: #{ age: |was| was + 1 }, conditions: [|n, s| 1]";
    assert_eq!(stable(only_reported, "--size 2x2")["since"], 1);

    folder
        .write("r.rhai", "#{ conditions: [|n, s| generation() == 1] }")
        .ok("run -r r.rhai --size 2x2 -n 2 --history blink.npy");
    let seasons = r#"layers: #{ rain: #{ series: 7 } }, conditions: [|n, s| layer("rain") > 0]"#;
    assert_eq!(stable(seasons, "--layer rain=blink.npy")["period"], 21);
}

#[test]
fn a_saved_run_is_never_at_odds_with_its_generation() {
    let folder = Folder::new();
    folder.write("herd.rhai", HERD).ok("run -r herd.rhai --size 9x9 -n 7 -o no-layers.rle");
    assert_eq!(folder.json("no-layers.rle -n 0")["generation"], 0);

    folder.write("r.rhai", "#{ conditions: [|n, s| 1] }").ok("run -r r.rhai --size 1x1 -n 1 --history frames.npy");
    folder.write("r.rhai", r#"#{ show: "rain", layers: #{ rain: #{ series: param("season", 2, 1, 50) } } }"#);
    folder.ok("run -r r.rhai --layer rain=frames.npy -n 3 -o wet.weave");
    assert_eq!(folder.values("wet.weave -n 0"), [[1.0]]);
    assert_eq!(folder.values("wet.weave -n 0 --set season=50"), [[0.0]]);
}

#[test]
fn a_sweep_has_a_column_for_each_measure() {
    let folder = Folder::new();
    folder.write("herd.rhai", HERD).ok("sweep -r herd.rhai --size 20x20 -n 5 --seeds 2 -o rows.csv");
    let rows = folder.read("rows.csv");
    let column = rows.lines().next().unwrap().split(',').position(|name| name == "measures.peak").unwrap();
    let alone = folder.json("-r herd.rhai --size 20x20 -n 5 --seed 1")["measures"]["peak"].to_string();
    assert_eq!(rows.lines().nth(2).unwrap().split(',').nth(column).unwrap(), alone);
}

#[test]
fn a_series_without_frames_is_refused_at_its_line_but_can_be_checked() {
    let folder = Folder::new();
    folder.write("r.rhai", "#{\n    layers: #{ rain: #{ series: 2 } },\n}");
    assert_has(&folder.refused("run -r r.rhai -n 1"), &["r.rhai, line 2", "no frames", "--layer"]);
    assert_has(&folder.ok("check r.rhai"), &["rain: any float, a series"]);
}

#[test]
#[ignore = "needs GDAL"]
fn a_series_takes_the_bands_that_gdal_has_stacked() {
    let folder = Folder::new();
    let bands = ["1 2 3\n4 5 6", "10 20 30\n40 -9 60", "100 200 300\n400 500 600"];
    for (number, rows) in bands.iter().enumerate() {
        let head = "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 4200000\ncellsize 30\nNODATA_value -9";
        folder.write(&format!("{number}.asc"), format!("{head}\n{rows}\n"));
    }
    folder.tool("gdalbuildvrt", "-separate all.vrt 0.asc 1.asc 2.asc");
    let script = r#"#{ show: "sum", layers: #{ rain: #{ range: [0, 999], series: 2 }, sum: #{ conditions: [|n, s| s + layer("rain")] } } }"#;
    folder.write("r.rhai", script);
    for interleave in ["PIXEL", "BAND"] {
        folder.tool("gdal_translate", &format!("-co COMPRESS=LZW -co INTERLEAVE={interleave} all.vrt rain.tif"));
        folder.ok("run -r r.rhai --layer rain=rain.tif -n 3 -o half.weave");
        std::fs::remove_file(folder.path("rain.tif")).unwrap();
        // Seven generations have the first band three times, and each of the others twice.
        assert_eq!(folder.values("half.weave -n 4"), [[223.0, 446.0, 669.0], [892.0, 1015.0, 1338.0]]);
    }
}
