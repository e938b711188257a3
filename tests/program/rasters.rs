//! Rasters that GDAL has written must have the values, and lie in the place, that GDAL finds.

use crate::support::{Dice, Folder, assert_has, have};
use serde_json::Value;

const LAYER: &str = "#{ conditions: [|n, s| s], layers: #{ v: #{} }, show: \"v\" }";
const GDAL: [&str; 3] = ["gdal_translate", "gdalinfo", "gdalsrsinfo"];

/// An ESRI grid of whole numbers up to `highest`, with some long runs.
fn grid(dice: &mut Dice, highest: usize) -> String {
    let (width, height) = (1 + dice.below(70), 1 + dice.below(50));
    let mut text = format!("ncols {width}\nnrows {height}\nxllcorner 10\nyllcorner 20\ncellsize 0.25\n");
    let mut value = 0;
    for cell in 1..=width * height {
        if dice.below(3) == 0 {
            value = dice.below(highest + 1);
        }
        text += &format!("{value}{}", if cell % width == 0 { '\n' } else { ' ' });
    }
    text
}

/// For `gdal_translate`, with the highest value that the samples hold.
fn random_options(dice: &mut Dice) -> (String, usize) {
    let (samples, highest) = dice.pick(&[
        ("Byte", 255),
        ("Byte -co PHOTOMETRIC=MINISWHITE", 255),
        ("Byte -co PHOTOMETRIC=PALETTE", 255),
        ("Byte -co NBITS=1", 1),
        ("Byte -co NBITS=2", 3),
        ("Byte -co NBITS=4 -co PHOTOMETRIC=PALETTE", 15),
        ("UInt16 -co NBITS=12", 4095),
        ("UInt16", 65535),
        ("Int16 -scale 0 1 -900 -899", 3000),
        ("UInt32 -co NBITS=24", 1 << 23),
        ("Int32 -scale 0 1 0 -1", 1 << 23),
        ("Float32 -scale 0 4 -3 -2", 1 << 20),
        ("Float32 -co NBITS=16", 2000),
        ("Float64 -scale 0 8 0 1", 1 << 20),
    ]);
    let has_whole_bytes = !samples.contains("NBITS");
    let predictor = dice.pick(&[1, if samples.contains("Float") { 3 } else { 2 }]);
    let mut options = vec![
        format!("-ot {samples} -co COMPRESS={}", dice.pick(&["NONE", "LZW", "LZW", "DEFLATE", "PACKBITS", "ZSTD"])),
        format!("-co PREDICTOR={}", if has_whole_bytes { predictor } else { 1 }),
    ];
    let layouts = ["", "-co BLOCKYSIZE=7", "-co TILED=YES", "-co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=32"];
    let forms = ["", "", "-co ENDIANNESS=BIG", "-co BIGTIFF=YES", "-co SPARSE_OK=YES", "-co PROFILE=BASELINE"];
    let gaps = ["", "-a_nodata 1", "-mask 1", "-mask 1 --config GDAL_TIFF_INTERNAL_MASK YES"];
    let meanings = ["", "", "-a_scale 0.5 -a_offset -20", "-a_scale 2 -a_offset 8 -a_srs EPSG:4326+5773"];
    options.extend([&layouts[..], &forms, &gaps, &meanings].map(|choices| dice.pick(choices).into()));
    if !samples.contains("PALETTE") {
        options.push(dice.pick(&["", "", "-b 1 -b 1 -co INTERLEAVE=PIXEL", "-b 1 -b 1 -co INTERLEAVE=BAND"]).into());
    }
    (options.join(" "), highest)
}

fn float_values(folder: &Folder, name: &str) -> Vec<f64> {
    std::fs::read(folder.path(name)).unwrap().as_chunks().0.iter().map(|&bytes| f64::from_ne_bytes(bytes)).collect()
}

/// Rounded as a layer's are, and `None` where one is missing.
fn gdals_values(folder: &Folder, name: &str) -> Vec<Option<f32>> {
    folder.tool(
        "gdal_translate",
        &format!("-of ENVI -ot Float64 -unscale -b 1 -b mask,1 -mask none -co INTERLEAVE=BSQ {name} truth.bin"),
    );
    let bands = float_values(folder, "truth.bin");
    let (values, mask) = bands.split_at(bands.len() / 2);
    values.iter().zip(mask).map(|(&value, &mask)| (mask != 0.0).then_some(value as f32)).collect()
}

fn our_values(folder: &Folder, words: &str) -> Vec<Option<f32>> {
    folder.write("layer.rhai", LAYER).ok(&format!("run -r layer.rhai --layer v={words} -o ours.npy"));
    let bytes = std::fs::read(folder.path("ours.npy")).unwrap();
    let start = 1 + bytes.iter().position(|&byte| byte == b'\n').unwrap();
    let values = bytes[start..].as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes));
    values.map(|value| (!value.is_nan()).then_some(value)).collect()
}

fn info(folder: &Folder, name: &str) -> Value {
    serde_json::from_str(&folder.tool("gdalinfo", &format!("-json {name}"))).unwrap()
}

fn compare_random_rasters(seeds: std::ops::Range<u64>) {
    if !have(&GDAL) {
        return;
    }
    for seed in seeds {
        let folder = Folder::new();
        let mut dice = Dice::new(seed);
        let (options, highest) = random_options(&mut dice);
        folder.write("in.asc", grid(&mut dice, highest)).tool("gdal_translate", &format!("{options} in.asc r.tif"));
        assert!(our_values(&folder, "r.tif") == gdals_values(&folder, "r.tif"), "seed {seed}: {options}");
    }
}

#[test]
fn a_hundred_random_rasters_have_gdals_values() {
    compare_random_rasters(0..100);
}

#[test]
fn a_hundred_more_have_too() {
    compare_random_rasters(100..200);
}

#[test]
fn alpha_bands_pngs_and_grids_have_gdals_values() {
    if !have(&GDAL) {
        return;
    }
    for (options, name) in [
        ("-ot Byte -b 1 -b 1 -co ALPHA=YES", "r.tif"),
        ("-ot UInt16 -b 1 -b 1 -b 1 -b 1 -scale_4 0 1 0 9000 -co PHOTOMETRIC=RGB -co ALPHA=YES", "r.tif"),
        ("-ot Byte -co NBITS=2 -a_nodata 2", "r.png"),
        ("-ot UInt16 -a_scale 0.5", "r.png"),
        ("-ot Float32 -a_nodata 0.1 -scale 0 1 0 0.1", "r.asc"),
    ] {
        let folder = Folder::new();
        folder.write("in.asc", grid(&mut Dice::new(3), 3)).tool("gdal_translate", &format!("{options} in.asc {name}"));
        assert!(our_values(&folder, name) == gdals_values(&folder, name), "{options}");
    }
}

#[test]
fn world_files_and_projections_reach_the_output() {
    if !have(&GDAL) {
        return;
    }
    for (options, name) in
        [("", "r.asc"), ("-co WORLDFILE=YES", "r.png"), ("-co PROFILE=BASELINE -co TFW=YES", "r.tif")]
    {
        let folder = Folder::new();
        folder.write("in.asc", grid(&mut Dice::new(3), 1));
        folder.tool("gdal_translate", &format!("-ot Byte --config GDAL_PAM_ENABLED NO {options} in.asc {name}"));
        folder.write("r.prj", folder.tool("gdalsrsinfo", "--single-line -o wkt_esri EPSG:32633"));
        folder.ok(&format!("run -r life --map {name} -o out.tif -o out.asc"));
        for output in ["out.tif", "out.asc"] {
            assert_eq!(info(&folder, output)["geoTransform"], info(&folder, "in.asc")["geoTransform"], "{name}");
            assert_has(&folder.tool("gdalsrsinfo", &format!("-o proj4 {output}")), &["+proj=utm +zone=33"]);
        }
    }
    assert_has(&Folder::new().notes("run -r life --map earth --crop 0,0,9,9 -o out.asc"), &["projection is not"]);
}

#[test]
fn crops_and_places_go_around_the_earth() {
    let folder = Folder::new();
    let earth = |west: i32| format!("ncols 4\nnrows 1\nxllcorner {west}\nyllcorner -45\ncellsize 90\n1 2 3 4\n");
    folder.write("greenwich.asc", earth(-180)).write("pacific.asc", earth(0));
    for words in
        ["greenwich.asc --crop 90,-45,-90,45", "greenwich.asc --crop 90,-45,270,45", "pacific.asc --crop -90,-45,90,45"]
    {
        assert_eq!(our_values(&folder, words), [Some(4.0), Some(1.0)], "{words}");
    }
    folder.write("dot.rle", "o!");
    assert_eq!(folder.board("-r life --map pacific.asc --place dot.rle@10W,0N"), [[0, 0, 0, 1]]);
    assert_eq!(folder.board("-r life --map greenwich.asc --crop 90,-45,-90,45 --place dot.rle@170W,0N"), [[0, 1]]);
}

#[test]
fn rasters_in_two_coordinate_systems_are_refused() {
    if !have(&GDAL) {
        return;
    }
    let folder = Folder::new();
    folder.write("in.asc", "ncols 2\nnrows 2\nxllcorner 500000\nyllcorner 4000000\ncellsize 10\n1 2\n3 0\n");
    for zone in [10, 11] {
        folder.tool("gdal_translate", &format!("-a_srs EPSG:326{zone} in.asc {zone}.tif"));
    }
    folder.ok("run -r wildfire --layer fuel=10.tif --layer height=in.asc");
    let refusal = folder.refused("run -r wildfire --layer fuel=10.tif --layer height=11.tif");
    assert_has(&refusal, &["EPSG:32610", "EPSG:32611", "gdalwarp"]);
}
