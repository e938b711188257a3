//! Golly and GDAL must agree with what we write, and we with what they do.

use crate::support::Folder;

/// Golly steps our saved file, and we read what it writes.
fn golly_continues(folder: &Folder, flags: &str, algorithm: &str, extension: &str) {
    folder.ok(&format!("run {flags} -n 5 -o ours.{extension}"));
    let mut golly = folder.command("bgolly", "-s ./ -m 37 -o theirs.rle -a");
    assert!(golly.arg(algorithm).arg(format!("ours.{extension}")).output().unwrap().status.success(), "{flags}");
    folder.ok(&format!("run {flags} -n 37 -o direct.rle"));
    let [theirs, direct] = ["theirs.rle", "direct.rle"]
        .map(|file| folder.board(&format!("{file} -r any.rhai --edges infinite --size 9x9")));
    assert!(theirs == direct && theirs.len() > 3, "{flags}");
}

#[test]
#[ignore = "needs Golly"]
fn golly_continues_our_files_to_the_same_cells() {
    let folder = Folder::new();
    folder.write("any.rhai", "#{ max_state: 255, conditions: [|n, s| s] }");
    for (flags, algorithm) in [
        ("-r life --edges infinite", "QuickLife"),
        ("-r life --edges torus", "QuickLife"),
        ("-r life --edges dead", "QuickLife"),
        ("-r life --edges klein", "QuickLife"),
        ("-r B3/S23:T40+3,30", "QuickLife"),
        ("-r B3/S23:K40,30*+1", "QuickLife"),
        ("-r B3/S23:K40*+1,30", "QuickLife"),
        ("-r B3/S23:C40,30", "QuickLife"),
        ("-r B3/S23:S30", "QuickLife"),
        ("-r B2-a3/S23-q4z --edges infinite", "QuickLife"),
        ("-r B2/S34H --edges torus", "QuickLife"),
        ("-r brians-brain --edges torus", "Generations"),
        ("-r bosco --edges torus", "Larger than Life"),
    ] {
        let size = if flags.contains(':') { "" } else { "--size 48x36" };
        golly_continues(&folder, &format!("{flags} {size} --random 0.45"), algorithm, "rle");
    }
    golly_continues(&folder, "-r life --edges infinite --random 0.4", "HashLife", "mc");
    for name in ["embers", "wireworld", "quilt"] {
        folder.ok(&format!("run -r {name} -o {name}.rule"));
        golly_continues(&folder, &format!("-r {name} --size 40x30 --edges torus --random 0.8"), "RuleLoader", "rle");
        golly_continues(&folder, &format!("-r {name} --size 40x30 --edges infinite --random 0.8"), "RuleLoader", "mc");
    }
}

#[test]
#[ignore = "needs Golly"]
fn golly_runs_our_rules_of_places_to_the_same_cells() {
    let folder = Folder::new();
    for (name, generations) in [("langtons-ant", 12_000), ("langtons-loops", 700)] {
        folder.ok(&format!("run -r {name} --edges infinite -o start.rle -o {name}.rule"));
        folder.tool("bgolly", &format!("-a RuleLoader -s ./ -q -q -m {generations} -o theirs.rle start.rle"));
        let theirs = folder.board(&format!("theirs.rle -r {name} --edges infinite"));
        let ours = folder.board(&format!("-r {name} --edges infinite -n {generations}"));
        assert!(theirs == ours && ours.len() > 40, "{name}");
    }
}

#[test]
#[ignore = "needs GDAL"]
fn gdal_finds_our_output_where_the_cropped_input_lies() {
    let folder = Folder::new();
    folder.write("earth.tif", include_bytes!("../../data/earth.tif"));
    folder.tool("gdal_translate", "-projwin -20 60 40 0 earth.tif cropped.tif");
    folder.ok("run -r terrain --map earth.tif --crop -20,0,40,60 --sea-level 0 -n 3 -o out.tif -o out.asc");
    let info =
        |file| serde_json::from_str::<serde_json::Value>(&folder.tool("gdalinfo", &format!("-json {file}"))).unwrap();
    let input = info("cropped.tif");
    for output in ["out.tif", "out.asc"].map(info) {
        let differs =
            |i: usize| (output["geoTransform"][i].as_f64().unwrap() - input["geoTransform"][i].as_f64().unwrap()).abs();
        assert!(output["size"] == input["size"] && (0..6).all(|i| differs(i) < 1e-9));
    }
    assert_eq!(info("out.tif")["coordinateSystem"], input["coordinateSystem"]);
}

#[test]
#[ignore = "needs GDAL"]
fn every_way_that_gdal_writes_a_map_reads_alike() {
    let folder = Folder::new();
    folder.write("earth.tif", include_bytes!("../../data/earth.tif"));
    folder.write(
        "heights.rhai",
        "#{ max_state: 255, start_rule: |x, y| modulo(map_value(x, y).to_int(), 251), conditions: [|n, s| s] }",
    );
    let expected = folder.board("-r heights.rhai --map earth --crop 0,30,30,50");
    for options in [
        "-co COMPRESS=LZW -co PREDICTOR=2",
        "-co COMPRESS=PACKBITS -ot Int32",
        "-co COMPRESS=ZSTD -ot Float64",
        "-co COMPRESS=DEFLATE -co PREDICTOR=3 -ot Float32",
        "-co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=32 -co COMPRESS=LZW",
        "-co BIGTIFF=YES -co ENDIANNESS=BIG",
        "-mo AREA_OR_POINT=Point",
        "-of COG",
        "-of AAIGrid",
    ] {
        folder.tool("gdal_translate", &format!("{options} -projwin -10 60 40 20 earth.tif map"));
        assert!(folder.board("-r heights.rhai --map map --sea-level 0 --crop 0,30,30,50") == expected, "{options}");
    }
}
