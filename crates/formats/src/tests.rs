//! Round trips through every format, files as people save them, and input that is merely noise.

use crate::board::BoardFormat;
use crate::raster::Georeference;
use crate::*;
use cellweave_engine::{Definition, Grid, Progress, Quadtree, Random, Rect, Rule, Stream, compile};
use cellweave_engine::{Range, Span};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn grids(max_state: u8) -> impl Strategy<Value = Grid> {
    (1usize..90, 1usize..12, any::<u64>(), 0.0..1.1).prop_map(move |(width, height, seed, density)| {
        let mut random = Random::new(seed, Stream::Tools, 0, 0);
        Grid::from_fn(
            width,
            height,
            |_, _| if random.chance(density) { random.between(1, max_state.into()) as u8 } else { 0 },
        )
    })
}

fn board(bytes: impl Into<Vec<u8>>) -> Grid {
    let file = text::unzip(bytes.into()).and_then(|bytes| read(bytes, &Default::default())).unwrap();
    match file.content {
        Content::Loose(pattern) => {
            let declared = Rect::new(0, 0, file.size.width.max(1) as i64, file.size.height.max(1) as i64);
            pattern.to_grid(pattern.bounds().map_or(declared, |bounds| bounds.union(declared)))
        }
        Content::Tree(tree) => Grid::from_fn(128, 128, |x, y| tree.cell(tree.root, x, y)),
        Content::Picture(picture) => picture.states(u8::MAX),
        Content::Raster(_) => panic!("it is no pattern"),
    }
}

fn definition(text: &str) -> Definition {
    let rule_string::Meaning::Definition(definition) = rule_string::parse(text).unwrap() else {
        panic!("it is a script")
    };
    *definition
}

fn rule(text: &str) -> Rule {
    compile(&definition(text), &Progress::default()).unwrap().0
}

proptest! {
    #![proptest_config(Config { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn rle_and_macrocell_round_trip(grid in prop_oneof![grids(1), grids(255)]) {
        let header = Header { two_states: grid.cells.iter().all(|&s| s < 2), ..Default::default() };
        let text = rle::to_text(&grid, &header);
        prop_assert!(text.lines().all(|line| line.len() <= 70));
        prop_assert_eq!(&board(text), &grid);
        let square = Grid::from_fn(128, 128, |x, y| if x < grid.width && y < grid.height { grid.get(x, y) } else { 0 });
        let mut tree = Quadtree::default();
        let mut bytes = Vec::new();
        tree.root = tree.add_cells(7, &|x, y| square.get(x, y));
        macrocell::write(&mut bytes, &tree, &header).unwrap();
        prop_assert_eq!(board(bytes), square);
    }

    #[test]
    fn boards_round_trip((style, grid) in prop::sample::select(&[BoardFormat::Cells, BoardFormat::Digits, BoardFormat::Csv][..]).prop_flat_map(|style| (Just(style), grids(style.max_state())))) {
        let mut bytes = Vec::new();
        (0..grid.height).for_each(|y| style.write_row(&mut bytes, grid.row(y), style.max_state()).unwrap());
        prop_assert_eq!(board(bytes), grid);
    }

    #[test]
    fn lists_and_pictures_read_back(mut grid in grids(1)) {
        *grid.cells.last_mut().unwrap() = 1;
        let live = || grid.rect_at(0, 0).cells().filter(|&(x, y)| grid.get(x as usize, y as usize) == 1);
        for (header, gap) in [("#Life 1.06\n", " "), ("x,y\n", ","), ("\"X\";\"Y\"\n", ";")] {
            prop_assert_eq!(&board(live().fold(header.to_string(), |text, (x, y)| format!("{text}{x}{gap}{y}\n"))), &grid);
        }
        prop_assert_eq!(&board(live().fold("#Life 1.05\n".to_string(), |text, (x, y)| format!("{text}#P {x} {y}\n*\n"))), &grid);
        let mut bytes = Vec::new();
        png::Encoder::new(&mut bytes, grid.width as u32, grid.height as u32).write_header().unwrap().write_image_data(&grid.cells).unwrap();
        prop_assert_eq!(board(bytes), grid);
    }

    #[test]
    fn sheets_round_trip(grid in grids(255), west in -180i32..180, side in 1i32..9, kind in 0..4usize, may_be_missing: bool) {
        let whole = |low, high| Range::Integer(Span::new(low, high));
        let (range, step) = [(whole(0, 255), 1.0), (whole(-255_000, 0), -1000.0), (whole(0, u32::MAX.into()), 1.6e7), (Range::ANY, 1e-7)][kind];
        let values = grid.map(|state| if may_be_missing && state % 5 == 1 { f64::NAN } else { range.saturate(step * f64::from(state)) });
        let sheet = Sheet { size: grid.size(), range, may_be_missing, row: Box::new(|y| values.row(y).to_vec()) };
        let place = Georeference::new(west.into(), 60.0, 0.25, f64::from(side) / 8.0);
        let [mut ascii, mut array, mut csv] = [const { Vec::new() }; 3];
        let mut tiff = std::io::Cursor::new(Vec::new());
        raster::ascii::write(&mut ascii, &sheet, &place).unwrap();
        raster::geotiff::write(&mut tiff, &sheet, &place, &[]).unwrap();
        npy::write_header(&mut array, &sheet, None).and_then(|()| npy::write_values(&mut array, &sheet)).unwrap();
        sheet.write_csv(&mut csv).unwrap();
        for (bytes, has_place) in [(ascii, true), (tiff.into_inner(), true), (array, false), (csv, false)] {
            let read = crate::read_layer(bytes, Default::default(), &Default::default()).unwrap();
            prop_assert_eq!(read.place.if_placed(read.size), has_place.then_some(&place));
            let held = Grid { cells: read.values, ..values }.map(|value| if value.is_nan() { value } else { range.saturate(value) });
            prop_assert_eq!(format!("{held:?}"), format!("{values:?}"));
        }
    }

    #[test]
    fn a_described_rule_parses_to_the_same_table(text in "B1?(2-?[aceikn]{1,2})?3?(4[qtwz])?/S0?2?3?(5-?[jry])?(/C[3-9])?|B[0-4]{1,3}/S[0-4]{0,3}[VH]|R[2-4],C[0-4],S[1-5]-9,B3,[5-8],N[MNC]|MAP[A-Za-z0-9+/]{86}") {
        let first = rule(&text);
        let second = rule(&rule_string::describe(&first).unwrap());
        prop_assert_eq!((first.max_state(), first.truth_table(0)), (second.max_state(), second.truth_table(0)));
        prop_assert!(first.reach() == 1 || first == second);
    }

    #[test]
    fn noise_is_read_or_refused_with_a_cause(start in "(x = 1, y = 1\n|#Life 1.05\n|#Life 1.06\n|\\[M2\\]\n|x,y\n|#CXRLE Pos=|ncols 1 |)", noise in "[-0-9bopyAX.*$!#P,;\" \né]{0,40}") {
        let text = start + &noise;
        let results = [read_text(&text).map(drop), crate::read_map(text.into(), Default::default(), &Default::default()).map(drop), rule_string::parse(&noise).map(drop)];
        prop_assert!(results.iter().all(|result| result.as_ref().err().is_none_or(|error| !error.cause().is_empty())));
    }
}

#[test]
fn messy_files_read_like_clean_ones() {
    let clean = board("x = 3, y = 3\nbo$2bo$3o!");
    let utf16: Vec<u8> = "\u{feff}x=3,y=3\r\nbo$2bo$3o!".encode_utf16().flat_map(u16::to_be_bytes).collect();
    assert_eq!(board(utf16), clean);
    assert_eq!(board(&b"#O J\xf6rg\rx = 3, y = 3\rbo$2bo$3o!"[..]), clean);
    for messy in [
        "\u{feff}\u{a0} #N glider\r\n\u{a0} x = 1, y = 1, rule = B3/S23\r\n  bo$2\r\n  bo$3o!\r\nfound in 1969",
        "Code: Select all\n\nx = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "bo$2bo$3o",
        "!Name: glider\n\n  .O\n  ..O\n  OOO\n\n",
        "sep=;\n0;1;0;\n0;0;1,0;\n\"1\";1;1;\n;;;\n",
        "0.0e+00 1.0e+00 0.0e+00\n0 0 1\n1 1 1\n",
        "\t1\t\n\t\t1\n1\t1\t1\n",
        "My glider\n\nid,Y,X\n\"a,b\",0,1\nb,1,2\nc,2,0\nd,2,1\ne,2,2.0\n,,\n",
    ] {
        assert_eq!(board(messy), clean, "{messy:?}");
    }
}

#[test]
fn bad_files_name_the_line_and_the_cause() {
    for (text, wanted) in [
        ("x = 3, y = 2\n3o$\no?o!", "line 3: `?`"),
        ("x = 1, y = 1\n99999999999999999999o!", "line 2: a run is longer"),
        ("x = 3, y = 3\nbo$2", "breaks off"),
        ("x = 1, y = 1\nyP!", "state 256"),
        ("010\n01\n", "line 2: this row has 2 cells"),
        ("a,b\n0,1\n", "`a` is not a state"),
        ("x,y\n1.5,2\n", "line 2: `1.5`"),
        ("[M2]\n4 1 0 0 0\n", "line 2: 1 is no earlier node"),
        ("<html>", "web page"),
    ] {
        let message = read_text(text).unwrap_err().to_string();
        assert!(message.contains(wanted) && message.contains("help:"), "{text:?} gave {message}");
    }
}

#[test]
fn spellings_of_a_rule_agree() {
    let life = "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";
    for (standard, spellings) in [
        ("B3/S23", &["b3s23", "23/3", "S23/B3", "B3_S23", "B3/23", "1,3,3,3,4", "R1,C2,S2-3,B3", life][..]),
        ("345/2/4", &["B2/S345/C4", "B2/S345/4", "g4b2s345"]),
        ("B3/S234c", &["B3/S234C", "b3s234c"]),
        ("345/2/4H", &["B2/S345H/C4"]),
        ("B2-a/S12", &["B2cekin/S12", "B2CEKIN/S12"]),
        ("B2-ac/S", &["B2-a2-c/S"]),
        ("B3/S23c4", &["B3/S23C4"]),
        ("R5,C0,M1,S34..58,B34..45,NM", &["R5,C2,S33-57,B34-45", "5,34,45,34,58"]),
        ("W30", &["w30"]),
        ("B2/S34H", &["34/2h"]),
    ] {
        spellings
            .iter()
            .for_each(|text| assert_eq!(rule_string::describe(&rule(text)).as_deref(), Some(standard), "{text}"));
    }
    for bad in
        ["B39/S23", "B1a/S", "B5/S2V", "B3/S23/1", "W256", "MAPabc", "R0,S1,B1", "R2,S1,B99", "R2,S1,B1,NL", "B3/B3"]
    {
        assert!(rule_string::looks_like(bad) && rule_string::parse(bad).is_err(), "{bad}");
    }
}

#[test]
fn suffixes_round_trip() {
    for text in [":P4,3", ":T4,3", ":T4+1,3", ":T4,3-2", ":K4*,3", ":K4,3*", ":K4*+1,3", ":K3,4*+1", ":C4,3", ":S3"] {
        assert_eq!(suffix::write(suffix::split(text).unwrap().1.unwrap()), text);
    }
    assert!(suffix::split("B3/S23:T0,20").unwrap_err().cause().contains("tube"));
}

#[test]
fn comments_are_kept_from_every_format_and_written_back() {
    use CommentKind::{Author, Name, Text};
    let comments = |text: &str| -> Vec<(CommentKind, String)> {
        read_text(text).unwrap().comments.into_iter().map(|comment| (comment.kind, comment.text)).collect()
    };
    let expected =
        [(Name, "Glider"), (Author, "Richard Guy"), (Text, "Found in 1969")].map(|(kind, text)| (kind, text.into()));
    for text in [
        "#N Glider\n#O Richard Guy\n#C Found in 1969\n#R 1 1\nx = 1, y = 1\no!",
        "#N Glider\nx = 1, y = 1\n#O Richard Guy\no!\nFound in 1969\n\nx = 2, y = 1\n2o!",
        "!Name: Glider\n!Author: Richard Guy\n!Found in 1969\nO",
        "#Life 1.05\n#N Glider\n#O Richard Guy\n#D Found in 1969\n#N\n#P 0 0\n*",
        "#Life 1.06\n#N Glider\n#O Richard Guy\n# Found in 1969\n0 0",
        "[M2] (golly)\n#N Glider\n#O Richard Guy\n#C Found in 1969\n*$\n4 1 0 0 0",
    ] {
        assert_eq!(comments(text), expected, "{text}");
        let header = Header { comments: read_text(text).unwrap().comments, ..Header::default() };
        assert_eq!(comments(&rle::to_text(&Grid::new(1, 1), &header)), expected);
    }
}

#[test]
fn generations_paint_state_1_and_draw_it_brightest() {
    for text in ["345/2/4", "/2/3", "R2,C256,S1,B2"] {
        let info = definition(text).info;
        let brightness =
            |colour: &String| [1, 3, 5].map(|at| u32::from_str_radix(&colour[at..at + 2], 16).unwrap()).iter().sum();
        let levels: Vec<u32> = info.colours.iter().map(brightness).collect();
        assert_eq!((info.brush, levels.len()), (Some(1), rule(text).states()));
        assert!(
            levels[1..].iter().all(|&level| level > levels[0]) && levels[2..].iter().all(|&level| level < levels[1])
        );
    }
}
