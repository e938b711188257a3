//! Layers from files and to files, outputs over time, and probability maps.

use crate::support::{Folder, assert_has, text};
use serde_json::json;

const HEAT: &str = "#{ neighbourhood: \"von_neumann\", show: \"heat\", layers: #{
    heat: #{ start_rule: |x, y| 100 * exp(-hypot(x, y - 3)), conditions: [|n, s| s + 0.2 * (n - 4 * s)] },
} }";
const TWO_MAPS: &str =
    "#{ max_state: 3, layers: #{ fuel: #{ range: [1, 3] }, height: #{} }, conditions: [|n, s| layer(\"fuel\")] }";
const NOISY: &str = "#{ max_state: 3, max_zone: 1, zone_rule: |x, y| layer(\"a\") > 0.5, start_rule: |x, y| layer(\"k\") % 4, layers: #{
    a: #{ range: [0.0, 1.0], start_rule: |x, y| random(0, 99) / 99.0, conditions: [|n, s, zone| sin(n + zone + layer(\"d\")) ** 2] },
    k: #{ range: [-70000, 70000], start_rule: |x, y| x * y, conditions: [|n, s| n * random(-2, 1) % 70001] },
    u: #{ range: [0, 4000000000], start_rule: |x, y| 3999999000 + x },
    d: #{ derive: |n, s| n * chance(0.5).to_int() },
}, conditions: [|n, s| modulo(layer(\"k\") + layer(\"u\"), 4)] }";

fn grid(west: i32, rows: &str) -> String {
    format!("ncols 3\nnrows 2\nxllcorner {west}\nyllcorner 40\ncellsize 10\nNODATA_value -9\n{rows}\n")
}

#[test]
fn random_floats_have_the_quantiles_of_their_distributions() {
    let shares = [0.001, 0.025, 0.25, 0.5, 0.841_345, 0.999];
    let uniform = shares.map(|share| 1.0 + 3.0 * share);
    let normal = [-3.090_232, -1.959_964, -0.674_490, 0.0, 1.0, 3.090_232].map(|deviate| 2.0 + 0.5 * deviate);
    let folder = Folder::new();
    for (call, quantiles) in [("random(1, 4.0)", uniform), ("normal(2, 0.5)", normal)] {
        for function in [format!("start_rule: |x, y| {call}"), format!("conditions: [|n, s| {call}]")] {
            folder.write("r.rhai", format!("#{{ show: \"v\", layers: #{{ v: #{{ {function} }} }} }}"));
            let values = folder.values("-r r.rhai --size 300x300 -n 1").concat();
            let count = values.len() as f64;
            for (share, quantile) in shares.into_iter().zip(quantiles) {
                let found = values.iter().filter(|&&value| value < quantile).count() as f64 / count;
                let standard_error = (share * (1.0 - share) / count).sqrt();
                assert!((found - share).abs() < 4.0 * standard_error, "{function}: {found} are below {quantile}");
            }
        }
    }
}

#[test]
fn the_bounds_of_a_random_float_are_known() {
    let folder = Folder::new();
    let on_the_plane = "run -r r.rhai -n 2 --edges infinite --place glider@0,0";
    for is_live in ["n + random(-0.6, 0.6) > 2.5", "n + normal(0, 0.1) >= 2.5"] {
        folder.write("r.rhai", format!("#{{ conditions: [|n, s| {is_live}] }}")).ok(on_the_plane);
    }
    folder.write("r.rhai", "#{ conditions: [|n, s| n + normal(0, 1) > 2.5] }");
    assert_has(&folder.refused(on_the_plane), &["birth in empty space"]);
    folder.write("r.rhai", "#{ conditions: [|n, s| normal(0, 1).to_int() == 0] }");
    assert!(!folder.notes("run -r r.rhai").contains("infinite"));
}

#[test]
fn heat_is_conserved_inside_mirror_edges_and_leaks_through_dead_ones() {
    let folder = Folder::new();
    folder.write("heat.rhai", HEAT);
    let heat = |words: &str| folder.json(&format!("-r heat.rhai --size 30x20 {words}"))["layers"]["heat"].take();
    let [first, kept, leaked] = ["", "--edges mirror -n 5000", "--edges dead -n 5000"].map(heat);
    let share = |figure: &serde_json::Value| figure.as_f64().unwrap() / first["mean"].as_f64().unwrap();
    assert!(["min", "mean", "max"].iter().all(|name| (share(&kept[name]) - 1.0).abs() < 1e-3), "{kept}");
    assert!((share(&kept["mean"]) - 1.0).abs() < 1e-5 && share(&leaked["mean"]) < 1e-3);
}

#[test]
fn a_saved_run_goes_on_to_the_same_bits() {
    let folder = Folder::new();
    folder.write("noisy.rhai", NOISY);
    for seed in 0..4 {
        let run = format!("-r noisy.rhai --size 33x9 --edges klein --seed {seed}");
        folder.ok(&format!("run {run} -n {} -o half.weave", 2 + seed));
        for layer in ["cells", "a", "k", "u", "d"] {
            let resumed = folder.values(&format!("half.weave --show {layer} -n {}", 7 - seed));
            assert_eq!(resumed, folder.values(&format!("{run} --show {layer} -n 9")), "{layer}");
        }
    }
    assert_has(&text(&folder.output("run half.weave -o half.rle").stderr), &["no layers", ".weave", "`a`"]);
    assert_has(&text(&folder.output("run half.rle").stderr), &["begin afresh"]);
}

#[test]
fn files_give_layers_their_values_and_the_world_its_size_and_place() {
    let folder = Folder::new();
    folder
        .write("rule.rhai", TWO_MAPS)
        .write("fuel.asc", grid(20, "1 2 3\n3 -9 2"))
        .write("height.csv", "0,5;-1;\n2e3;NA;7\n");
    let run = "-r rule.rhai --layer fuel=fuel.asc --layer height=height.csv";
    let output = folder.output(&format!("run {run} -n 1 -o out.asc -o out.tif -o out.npy -o out.weave"));
    assert_has(&text(&output.stderr), &["fuel.asc", "1 values are missing"]);
    assert_has(&folder.read("out.asc"), &["xllcorner 20", "1 2 3\n3 1 2"]);
    for start in ["out.asc -r rule.rhai", "out.tif -r rule.rhai", "out.npy -r rule.rhai", "out.weave"] {
        assert_eq!(folder.board(start), [[1, 2, 3], [3, 1, 2]], "{start}");
    }
    folder.ok("run out.weave --show height -o again.asc");
    assert_has(&folder.read("again.asc"), &["xllcorner 20", "0.5 -1.0 -3.4"]);
    assert_eq!(folder.json(run)["layers"]["height"], json!({"min": -1, "mean": 501.625, "max": 2000}));
    assert_eq!(folder.board("out.tif -r rule.rhai --layer fuel=fuel.asc --crop 30,40,50,50"), [[1, 2]]);
}

#[test]
fn slips_with_rasters_are_pointed_out() {
    let folder = Folder::new();
    folder.write("rule.rhai", TWO_MAPS).write("fuel.asc", grid(20, "1 2 3\n3 1 2"));
    let run = "run -r rule.rhai --layer fuel=fuel.asc";
    assert_has(&folder.notes(run), &["`height` has no file", "--layer"]);
    assert_eq!(folder.notes(&format!("{run} --layer height=fuel.asc")), "");
    assert_has(&folder.refused(&format!("{run} --place block@25,45")), &["outside the map", "@20E,60N"]);

    folder.write("seasons.rhai", "#{ layers: #{ rain: #{ series: 30 } } }");
    assert_has(&folder.notes("run -r seasons.rhai --layer rain=fuel.asc"), &["fuel.asc", "one frame"]);
    folder.write("wet.rhai", "#{ conditions: [|n, s| is_water()] }");
    assert_has(&folder.refused("check wet.rhai"), &["is_water()", "zone"]);
}

#[test]
fn a_file_that_does_not_suit_its_layer_is_refused() {
    let folder = Folder::new();
    folder.write("rule.rhai", TWO_MAPS).write("fuel.asc", grid(20, "1 2 3\n3 1 2"));
    folder
        .write("high.asc", grid(20, "1 2 3\n3 1 7"))
        .write("half.csv", "1,1.5,1\n1,1,1")
        .write("east.asc", grid(21, "1 1 1\n1 1 1"));
    for (words, parts) in [
        ("--layer fuel=high.asc", &["high.asc", "7 at (2, 1)", "[1, 3]"][..]),
        ("--layer fuel=half.csv", &["1.5", "decimal points"]),
        ("--layer feul=fuel.asc", &["`fuel`?"]),
        ("--layer fuel=fuel.asc --size 4x4", &["4 x 4", "3 x 2"]),
        ("--layer fuel=fuel.asc --map earth", &["fuel.asc", "the map"]),
        ("east.asc --layer fuel=fuel.asc", &["east.asc lies at 21,", "fuel.asc at 20,"]),
        ("--layer fuel=fuel.asc -o fuel.asc", &["this run's layer"]),
        ("high.asc", &["state 7"]),
        ("--show heigth", &["`height`?"]),
    ] {
        assert_has(&folder.refused(&format!("run -r rule.rhai {words}")), parts);
    }
}

#[test]
fn outputs_over_time_hold_every_nth_generation() {
    let folder = Folder::new();
    folder.write("count.rhai", "#{ max_state: 99, start_rule: |x, y| x, conditions: [|n, s| s + 1] }");
    folder.ok("run -r count.rhai --size 2x1 -n 3 -o three.rle");
    folder.ok(
        "run three.rle -n 7 --every 3 -o at-{generation}.csv --history all.npy --stats s.csv -o film.gif --stride 2",
    );
    assert_eq!(
        [3, 6, 9, 10].map(|generation| folder.read(&format!("at-{generation}.csv"))),
        ["3,4\n", "6,7\n", "9,10\n", ""]
    );
    let array = std::fs::read(folder.path("all.npy")).unwrap();
    assert!(text(&array).contains("(3, 1, 2)") && array[128..] == [3, 4, 6, 7, 9, 10]);
    assert_eq!(folder.read("s.csv").lines().count(), 4);

    folder.write(
        "shift.rhai",
        "#{ colours: [\"black\", \"white\"], start_rule: |x, y| x == 0, conditions: [|n, s| at(-1, 0)] }",
    );
    folder.ok("run -r shift.rhai --size 3x1 -n 2 --history time.png --scale 1");
    assert_eq!(folder.board("time.png -r life"), [[1, 0, 0], [0, 1, 0], [0, 0, 1]]);
    assert_has(&folder.refused("run -r life -n 2 --history time.png"), &["one cell high"]);
}

#[test]
fn the_parts_of_a_probability_map_join_to_the_whole() {
    let folder = Folder::new();
    let sweep = "sweep -r wildfire --size 40x30 --seeds 11 -n 20";
    folder.ok(&format!("{sweep} --probability 2=whole.csv"));
    (1..=3).for_each(|part| _ = folder.ok(&format!("{sweep} --part {part}/3 --probability 2={part}.tif")));
    assert_eq!(folder.ok("join 3.tif 1.tif 2.tif -o joined.csv"), "11 runs\n");
    assert!(folder.read("joined.csv") == folder.read("whole.csv") && folder.read("whole.csv").contains("0.45454547"));
    assert_has(&folder.refused("join 1.tif 1.tif -o joined.csv"), &["twice"]);
    assert_has(&folder.refused("join 1.tif 2.tif -o 2.tif"), &["2.tif"]);
    assert_has(&text(&folder.output("join 1.tif 2.tif -o joined.csv").stderr), &["8 of their sweep's 11 runs"]);
}

#[test]
fn a_sweep_varies_the_size_and_lays_random_layers_for_each_seed() {
    let folder = Folder::new();
    folder
        .write("noisy.rhai", NOISY)
        .write("sized.rhai", "const S = param(\"size\", 1, 1, 9); #{ conditions: [|n, s| s] }");
    let column = |words: &str, name: &str| -> Vec<String> {
        let table = folder.ok(&format!("sweep {words} -n 0"));
        let place = table.lines().next().unwrap().split(',').position(|column| column == name).unwrap();
        table.lines().skip(1).map(|row| row.split(',').nth(place).unwrap().into()).collect()
    };
    assert_eq!(column("-r life --vary size=4,6", "height"), ["4", "6"]);
    assert_eq!(column("-r life --vary size=4x2,6x3", "height"), ["2", "3"]);
    assert_eq!(column("-r sized.rhai --vary size=4,6", "height"), ["100", "100"]);
    let alone = |seed| folder.json(&format!("-r noisy.rhai --seed {seed}"))["layers"]["a"]["mean"].to_string();
    assert_eq!(column("-r noisy.rhai --seeds 3", "layers.a.mean"), [0, 1, 2].map(alone));
}

#[test]
#[ignore = "needs GDAL"]
fn gdal_reads_our_floats_and_our_missing_water() {
    let folder = Folder::new();
    let band = |file: &str| {
        let info: serde_json::Value =
            serde_json::from_str(&folder.tool("gdalinfo", &format!("-json -stats {file}"))).unwrap();
        let figure = |name: &str| info["bands"][0]["metadata"][""][name].as_str().unwrap().parse::<f64>().unwrap();
        ["STATISTICS_MEAN", "STATISTICS_VALID_PERCENT"].map(figure)
    };
    let heights = folder.values("--example wildfire --show height --water-as-nodata -o height.tif -o height.asc");
    let on_land: Vec<f64> = heights.concat().into_iter().filter(|height| !height.is_nan()).collect();
    let ours = on_land.iter().sum::<f64>() / on_land.len() as f64;
    folder.ok("run --example wildfire --fill -o land.tif -o land.asc");
    let land = folder.json("--example wildfire --fill")["population"].as_f64().unwrap() / (186.0 * 108.0);
    for extension in ["tif", "asc"] {
        let [mean, _] = band(&format!("height.{extension}"));
        let [state, percent] = band(&format!("land.{extension}"));
        assert!((mean - ours).abs() < 1e-4 && state == 5.0 && (percent - 100.0 * land).abs() < 0.01, "{extension}");
    }
}

#[test]
fn a_layer_reads_the_same_as_pandas_and_spreadsheets_save_it() {
    let folder = Folder::new();
    folder.write("r.rhai", "#{ layers: #{ h: #{} }, show: \"h\" }");
    for (text, note) in [
        ("0,1\n0.5,1.0\n2.0,3.5\n", "taken for a header"),
        ("0.5,1,,\n2,3.5,,\n,,,\n", "empty rows and columns"),
        ("0,5;1;\n2;3,5;\n", "empty rows and columns"),
    ] {
        assert_eq!(folder.write("h.csv", text).values("-r r.rhai --layer h=h.csv"), [[0.5, 1.0], [2.0, 3.5]], "{text}");
        assert_has(&folder.notes("run -r r.rhai --layer h=h.csv"), &["h.csv", note]);
    }
}

#[test]
fn arrays_of_python_2_and_of_pillow_read_as_in_numpy() {
    let folder = Folder::new();
    for (fields, data) in [
        ("{'descr': '|b1', 'fortran_order': False, 'shape': (2, 2), }\n", &b"\xff\0\0\x01"[..]),
        ("{u'descr': '<u2', 'fortran_order': False, 'shape': (2L, 2L), }\n", b"\x01\0\0\0\0\0\x01\0"),
    ] {
        folder.write("a.npy", [b"\x93NUMPY\x01\0", &[fields.len() as u8, 0][..], fields.as_bytes(), data].concat());
        assert_eq!(folder.board("a.npy"), [[1, 0], [0, 1]], "{fields}");
    }
}
