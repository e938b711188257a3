//! Rasters that GDAL has written must have the values, and lie in the place, that GDAL finds.

use crate::support::{Dice, Folder, assert_has};
use serde_json::Value;

const LAYER: &str = "#{ conditions: [|n, s| s], layers: #{ v: #{} }, show: \"v\" }";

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

/// Rounded as a layer's are, and `None` where one is missing. The name may end with a band.
fn gdals_values(folder: &Folder, name: &str) -> Vec<Option<f32>> {
    let (name, band) = name.split_once('@').unwrap_or((name, "1"));
    folder.tool(
        "gdal_translate",
        &format!(
            "-of ENVI -ot Float64 -unscale -b {band} -b mask,{band} -mask none -co INTERLEAVE=BSQ {name} truth.bin"
        ),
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
    for seed in seeds {
        let folder = Folder::new();
        let mut dice = Dice::new(seed);
        let (options, highest) = random_options(&mut dice);
        folder.write("in.asc", grid(&mut dice, highest)).tool("gdal_translate", &format!("{options} in.asc r.tif"));
        assert!(our_values(&folder, "r.tif") == gdals_values(&folder, "r.tif"), "seed {seed}: {options}");
    }
}

#[test]
#[ignore = "needs GDAL"]
fn a_hundred_random_rasters_have_gdals_values() {
    compare_random_rasters(0..100);
}

#[test]
#[ignore = "needs GDAL"]
fn a_hundred_more_have_too() {
    compare_random_rasters(100..200);
}

#[test]
#[ignore = "needs GDAL"]
fn alpha_bands_pngs_and_grids_have_gdals_values() {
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
#[ignore = "needs GDAL"]
fn world_files_and_projections_reach_the_output() {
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
#[ignore = "needs GDAL"]
fn rasters_in_two_coordinate_systems_are_refused() {
    let folder = Folder::new();
    folder.write("in.asc", "ncols 2\nnrows 2\nxllcorner 500000\nyllcorner 4000000\ncellsize 10\n1 2\n3 0\n");
    for zone in [10, 11] {
        folder.tool("gdal_translate", &format!("-a_srs EPSG:326{zone} in.asc {zone}.tif"));
    }
    folder.ok("run -r wildfire --layer fuel=10.tif --layer height=in.asc");
    let refusal = folder.refused("run -r wildfire --layer fuel=10.tif --layer height=11.tif");
    assert_has(&refusal, &["EPSG:32610", "EPSG:32611", "gdalwarp"]);
}

/// A tag's number, its type, and its values' bytes.
type Tag = (u16, u16, Vec<u8>);

fn shorts(tag: u16, values: &[u16]) -> Tag {
    (tag, 3, values.iter().flat_map(|value| value.to_le_bytes()).collect())
}

fn floats(tag: u16, values: &[f32]) -> Tag {
    (tag, 11, values.iter().flat_map(|value| value.to_le_bytes()).collect())
}

/// The bytes 1 to 6 in two rows, with the fewest tags that GDAL takes, and some more in ascending order.
fn bare_tiff(more: &[Tag]) -> Vec<u8> {
    let tags = [&[shorts(256, &[3]), shorts(257, &[2]), shorts(258, &[8]), shorts(273, &[8])], more].concat();
    let mut file = b"II*\0\x0e\0\0\0\x01\x02\x03\x04\x05\x06".to_vec();
    file.extend((tags.len() as u16).to_le_bytes());
    let end_of_tags = file.len() + 12 * tags.len() + 4;
    let mut long_values = Vec::new();
    for (tag, field_type, mut values) in tags {
        let count = values.len() / [1, 2, 4][usize::from(field_type > 2) + usize::from(field_type > 3)];
        file.extend([tag, field_type].map(u16::to_le_bytes).concat());
        file.extend((count as u32).to_le_bytes());
        if values.len() > 4 {
            let offset = (end_of_tags + long_values.len()) as u32;
            long_values.append(&mut values);
            values.extend(offset.to_le_bytes());
        }
        values.resize(4, 0);
        file.extend(values);
    }
    [file, vec![0; 4], long_values].concat()
}

#[test]
#[ignore = "needs GDAL"]
fn tiffs_that_bend_the_standard_read_as_in_gdal() {
    let folder = Folder::new();
    let tie = floats(33922, &[0.0, 0.0, 0.0, 5e5, 4e6, 0.0]);
    let metadata = b"<GDALMetadata><Item name=\"BY\">Andr\xe9</Item>\
        <Item name=\"SCALE\" sample=\"0\" role=\"scale\">0.5</Item></GDALMetadata>\0";
    let citation =
        [shorts(34735, &[1, 1, 0, 2, 1024, 0, 1, 32767, 1026, 34737, 7, 0]), (34737, 2, b"R\xe9seau|\0".into())];
    for tags in [
        vec![floats(33550, &[30.0, 30.0, 0.0]), tie.clone()],
        vec![floats(33550, &[30.0, -30.0, 0.0]), tie.clone()],
        vec![floats(33550, &[30.0, 30.0, 0.0]), tie.clone(), (42112, 2, metadata.into())],
        [&[floats(33550, &[30.0, 30.0, 0.0]), tie], &citation[..]].concat(),
    ] {
        folder.write("in.tif", bare_tiff(&tags));
        assert_eq!(our_values(&folder, "in.tif -o out.tif"), gdals_values(&folder, "in.tif"));
        let [before, after] = ["in", "out"]
            .map(|name| serde_json::from_str::<Value>(&folder.tool("gdalinfo", &format!("-json {name}.tif"))));
        assert_eq!(after.unwrap()["geoTransform"], serde_json::json!([5e5, 30.0, 0.0, 4e6, 0.0, -30.0]));
        assert!(before.is_ok_and(|info| info["geoTransform"][5] == -30.0));
    }
    assert_has(&folder.tool("gdalinfo", "out.tif"), &["R?seau"]);
}

#[test]
#[ignore = "needs GDAL"]
fn a_last_band_hides_values_only_where_gdal_takes_it_for_alpha() {
    let folder = Folder::new();
    folder.write("in.asc", "ncols 3\nnrows 1\nxllcorner 10\nyllcorner 20\ncellsize 1\n0 7 9\n");
    for options in ["", "-co PROFILE=GeoTIFF", "-colorinterp_4 alpha", "-colorinterp_4 alpha -a_nodata 7"] {
        folder.tool("gdal_translate", &format!("-ot Byte -b 1 -b 1 -b 1 -b 1 {options} in.asc stack.tif"));
        assert_eq!(our_values(&folder, "stack.tif"), gdals_values(&folder, "stack.tif"), "{options}");
    }
    assert_has(&folder.notes("run -r layer.rhai --layer v=stack.tif"), &["3 bands", "1 values are missing", "NaN"]);
    assert_has(&folder.notes("run -r life --map stack.tif"), &["stack.tif", "3 bands"]);
}

#[test]
#[ignore = "needs GDAL"]
fn each_band_has_gdals_values() {
    let folder = Folder::new();
    folder.write("in.asc", grid(&mut Dice::new(3), 9));
    let bands = "-ot Byte -b 1 -b 1 -b 1 -b 1 -scale_2 0 1 0 2 -scale_3 0 1 3 4 -scale_4 0 1 0 20";
    let meanings = r#"<PAMDataset>
        <PAMRasterBand band="1"><Scale>9</Scale></PAMRasterBand>
        <PAMRasterBand band="2"><NoDataValue>4</NoDataValue><Offset>100</Offset></PAMRasterBand>
    </PAMDataset>"#;
    let plain = "-co PHOTOMETRIC=MINISBLACK";
    let cases = [
        (format!("{plain} -co INTERLEAVE=PIXEL -co COMPRESS=LZW -co PREDICTOR=2"), None),
        (format!("{plain} -co INTERLEAVE=BAND -co TILED=YES -a_nodata 6 -a_scale 0.5"), None),
        (format!("{plain} -mask 1"), None),
        (plain.into(), Some(meanings)),
        ("-colorinterp_4 alpha".into(), None),
    ];
    for (case, (options, auxiliary)) in cases.iter().enumerate() {
        folder.tool("gdal_translate", &format!("{bands} {options} in.asc {case}.tif"));
        if let Some(auxiliary) = auxiliary {
            folder.write(&format!("{case}.tif.aux.xml"), auxiliary);
        }
        for name in (1..=4).map(|band| format!("{case}.tif@{band}")) {
            assert!(our_values(&folder, &name) == gdals_values(&folder, &name), "{name}: {options}");
        }
    }
    assert!(our_values(&folder, "0.tif@2") != our_values(&folder, "0.tif@3"));
    assert!(!folder.notes("run -r life --map 0.tif@1").contains("bands"));
}

/// Three bands of two cells, as numpy saves `np.arange(6, dtype="u1").reshape(3, 1, 2)` in either order.
fn npy_of_bands(is_by_columns: bool) -> Vec<u8> {
    let (order, values) = if is_by_columns { ("True", [0, 2, 4, 1, 3, 5]) } else { ("False", [0, 1, 2, 3, 4, 5]) };
    let header = format!("{{'descr': '|u1', 'fortran_order': {order}, 'shape': (3, 1, 2), }}\n");
    [b"\x93NUMPY\x01\x00", &[header.len() as u8, 0][..], header.as_bytes(), &values].concat()
}

#[test]
fn a_band_of_an_array_is_a_layer_or_a_map() {
    let folder = Folder::new();
    for is_by_columns in [false, true] {
        folder.write("a@b.npy", npy_of_bands(is_by_columns));
        assert_eq!(our_values(&folder, "a@b.npy@2"), [Some(2.0), Some(3.0)]);
    }
    folder.write("bands.toml", "map.file = 'a@b.npy@3'\nmap.sea_level = 4.5\nlayers.v = 'a@b.npy@1'");
    assert_eq!(folder.values("-r layer.rhai --config bands.toml"), [[0.0, 1.0]]);
    assert_eq!(folder.json("-r layer.rhai --config bands.toml")["water"], 1);
}

#[test]
fn a_band_that_is_not_there_is_refused() {
    let folder = Folder::new();
    let whole = npy_of_bands(false);
    folder.write("a.npy", &whole).write("short.npy", &whole[..whole.len() - 1]);
    folder.ok("run -r life --size 4x4 -o b.asc -o c.png -o d.tif");
    for (name, words) in [
        ("a.npy@4", "from @1 to @3"),
        ("a.npy@0", "from @1 to @3"),
        ("a.npy", "FILE@1"),
        ("short.npy@1", "ends before its last value"),
        ("b.asc@2", "only one band"),
        ("c.png@1", "brightness"),
        ("d.tif@2", "only one band"),
    ] {
        assert_has(&folder.refused(&format!("run -r life --map {name}")), &[words]);
    }
}

#[test]
fn runs_on_different_bands_are_not_joined() {
    let folder = Folder::new();
    folder.write("a.npy", npy_of_bands(false)).write("layer.rhai", LAYER);
    for (input, column) in [("--map ", "map.band"), ("--layer v=", "layers.v.band")] {
        for part in [1, 2] {
            let runs = format!("-n 1 --seeds 2 --part {part}/2 --probability 1={part}.tif");
            folder.ok(&format!("sweep -r layer.rhai {input}a.npy@{part} {runs}"));
        }
        assert_has(&folder.refused("join 1.tif 2.tif -o all.tif"), &[column]);
    }
}

#[test]
fn a_raster_that_is_replaced_takes_its_sidecars_along() {
    let folder = Folder::new();
    let stale = ["a.tif.aux.xml", "a.tif.ovr", "a.tif.MSK", "b.asc", "b.prj"];
    stale.iter().chain(&["a.prj", "a.shp"]).for_each(|name| _ = folder.write(name, "old"));
    folder.ok("run -r life -o a.tif -o b.asc");
    assert_eq!(folder.names(), ["a.prj", "a.shp", "a.tif", "b.asc"]);
}

#[test]
fn the_sidecars_of_other_files_stay() {
    let folder = Folder::new();
    folder.ok("run -r life --size 4x4 -o a.asc");
    folder.write("a.shp", "").write("a.prj", "theirs").write("a.asc.aux.xml", "<PAMDataset/>");
    folder.ok("run -r life --size 4x4 -o a.asc.gz");
    assert_eq!(folder.read("a.asc.aux.xml"), "<PAMDataset/>");
    folder.ok("run -r life --size 4x4 -o a.asc");
    assert_eq!([folder.read("a.asc.aux.xml"), folder.read("a.prj")], ["", "theirs"]);
}
