//! The rows and the maps of a sweep are labelled with what made them, and with nothing else.

use crate::support::{Folder, assert_has};

const FOREST: &str = r#"const DENSITY = param("density", 0.5, 0.0, 1.0);
const ODDS = param("odds", 0.5, 0.0, 1.0);
#{ start_rule: |x, y| chance(DENSITY), conditions: [|n, s| s == 1 && chance(ODDS)] }"#;

fn forest() -> Folder {
    let folder = Folder::new();
    folder.write("r.rhai", FOREST);
    folder
}

#[test]
fn a_sweep_needs_a_length() {
    assert_has(&forest().refused("sweep -r r.rhai --seeds 2"), &["-n", "--until-stable"]);
}

#[test]
fn what_a_given_start_makes_idle_is_not_varied() {
    let folder = forest();
    folder.ok("run -r r.rhai --size 8x8 -o start.weave");
    folder.ok("run -r life --size 20x20 --set organisms.count=5 -o colony.weave");
    for (words, name) in [
        ("start.weave --vary density=0.2,0.9", "`density`"),
        ("start.weave --vary odds=0,1 --vary density=0.2,0.9", "`density`"),
        ("-r r.rhai --random 0.3 --vary density=0.2,0.9", "`density`"),
        ("colony.weave --vary organisms.count=3,4", "`organisms.count`"),
    ] {
        assert_has(&folder.refused(&format!("sweep -n 1 {words}")), &[name, "no effect"]);
    }
    folder.ok("sweep start.weave -n 1 --vary odds=0.5,0.5000000001");
    folder.ok("sweep colony.weave -n 1 --vary organisms.food_energy=1,2");
}

#[test]
fn seeds_that_change_nothing_get_a_note() {
    let folder = forest();
    folder.ok("run -r life --size 8x8 -o start.weave");
    assert_has(&folder.notes("sweep start.weave -n 1 --seeds 3"), &["3 seeds give equal runs"]);
    for words in ["-r life", "start.weave -r r.rhai", "start.weave -r r.rhai --vary odds=0,0.5"] {
        assert_eq!(folder.notes(&format!("sweep {words} -n 1 --seeds 3")), "", "{words}");
    }
}

#[test]
fn a_varied_name_in_a_maps_name_parts_the_runs() {
    let folder = forest();
    let sweep = "sweep -r r.rhai --fill -n 1 --seeds 2 --vary odds=0,1 --vary size=2x1,3x1";
    folder.ok(&format!("{sweep} --probability 1={{size}}-{{odds}}.csv --probability 1={{size}}.csv"));
    let maps = ["2x1-0", "3x1-1", "3x1"].map(|name| folder.read(&format!("{name}.csv")));
    assert_eq!(maps, ["0.0,0.0\n", "1.0,1.0,1.0\n", "0.5,0.5,0.5\n"]);
    assert_has(&folder.refused(&format!("{sweep} --probability 1={{odds}}.csv")), &["one size", "{size}"]);
    assert_has(&folder.refused(&format!("{sweep} --probability 1={{odd}}.csv")), &["`odd`", "odds"]);
}

#[test]
#[ignore = "needs GDAL and sha256sum"]
fn rows_and_maps_have_the_checksums_of_their_inputs() {
    let folder = forest();
    folder.write("start.csv", "0,1\n1,1\n");
    let rows = folder.ok("sweep start.csv -r r.rhai -n 4 --seeds 3..5 --vary odds=0.1,0.2 --probability 1={odds}.tif");
    let info = folder.tool("gdalinfo", "0.2.tif");
    for (input, file) in [("script", "r.rhai"), ("start", "start.csv")] {
        let checksum = &folder.tool("sha256sum", file)[..64];
        assert_has(&rows, &[&format!(",{input}.sha256"), checksum]);
        assert_has(&info, &[&format!("sweep.{input}.sha256={checksum}")]);
    }
    assert_has(&rows, &[",version,", env!("CARGO_PKG_VERSION")]);
    assert_has(&info, &["param.density=0.5", "only.odds=0.2", "max_generations=4", "from seed 3 with 3 seeds"]);
}

#[test]
fn only_parts_of_one_experiment_with_no_run_in_common_are_joined() {
    let folder = forest();
    let sweep = |name: &str, words: &str| _ = folder.ok(&format!("sweep -r r.rhai {words} --probability 1={name}.tif"));
    let usual = "--size 4x3 -n 1 --seeds 8";
    sweep("first", &format!("{usual} --part 1/2"));
    let refusal = |words: &str| {
        sweep("other", words);
        folder.refused("join first.tif other.tif -o joined.csv")
    };
    assert_has(&refusal(&format!("{usual} --part 2/2 --set odds=0.6")), &["another experiment", "odds", "0.6"]);
    assert_has(&refusal(&format!("{usual} --part 2/2 --edges torus")), &["edges"]);
    assert_has(&refusal("--size 4x3 -n 2 --seeds 8 --part 2/2"), &["max_generations"]);
    assert_has(&refusal(&format!("{usual} --part 3/4")), &["overlaps"]);
    assert_has(&refusal("--size 4x3 -n 1 --seeds 6..12"), &["overlaps"]);

    sweep("second", &format!("{usual} --part 2/4"));
    sweep("third", &format!("{usual} --part 4/4"));
    sweep("more", "--size 4x3 -n 1 --seeds 8..10");
    sweep("whole", "--size 4x3 -n 1 --seeds 11");
    assert_has(&folder.notes("join first.tif second.tif -o some.tif"), &["only 6 of their sweep's 8 runs"]);
    assert_has(&folder.refused("join some.tif second.tif -o joined.csv"), &["overlaps"]);
    assert_eq!(folder.notes("join some.tif third.tif more.tif -o joined.csv"), "");
    folder.ok("join whole.tif -o whole.csv");
    assert_eq!(folder.read("joined.csv"), folder.read("whole.csv"));

    folder.write("r.rhai", FOREST.replace("s == 1", "s == 0"));
    assert_has(&refusal(&format!("{usual} --part 2/2")), &["script.sha256"]);
}

#[test]
fn sidecars_and_the_joins_of_edges_tell_experiments_apart() {
    let folder = Folder::new();
    let sweep = |part: u8, words: &str| {
        folder.ok(&format!("sweep {words} -n 1 --seeds 2 --part {part}/2 --probability 1={part}.tif"));
    };
    sweep(1, "-r B3/S23:T16+1,16");
    sweep(2, "-r B3/S23:T16+2,16");
    assert_has(&folder.refused("join 1.tif 2.tif -o all.tif"), &["edges.suffix"]);

    folder.ok("run -r life --size 4x4 -o h.asc");
    sweep(1, "-r wildfire --layer height=h.asc");
    folder
        .write("h.asc.aux.xml", "<PAMDataset><PAMRasterBand band=\"1\"><Scale>9</Scale></PAMRasterBand></PAMDataset>");
    sweep(2, "-r wildfire --layer height=h.asc");
    assert_has(&folder.refused("join 1.tif 2.tif -o all.tif"), &["layers.height.sidecars"]);
}
