//! Frame sizes, smooth fields and videos.

use crate::support::{Folder, PROGRAM, assert_has, text};

/// Black at 0 and white at 1.
const SLOPE: &str = r#"#{
    layers: #{ height: #{ range: [0.0, 1.0], colours: ["black", "white"] } },
    show: "height",
    conditions: [],
}"#;

/// The red of each pixel, row by row.
fn reds(folder: &Folder, name: &str) -> Vec<Vec<u8>> {
    let file = std::io::Cursor::new(std::fs::read(folder.path(name)).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut bytes).unwrap();
    bytes.chunks(frame.line_size).map(|row| row.iter().copied().step_by(3).collect()).collect()
}

#[test]
fn a_smooth_field_has_each_cells_value_at_its_centre_and_keeps_missing_cells_square() {
    let folder = Folder::new();
    folder.write("slope.rhai", SLOPE).write("slope.csv", "0,0.2,0.4,0.6,0.8,1,1,1,nan\n");
    folder.ok("run -r slope.rhai --layer height=slope.csv --scale 5 -o squares.png");
    folder.ok("run -r slope.rhai --layer height=slope.csv --scale 5 --smooth -o smooth.png -o smooth.weave");
    let [squares, smooth] = ["squares.png", "smooth.png"].map(|name| reds(&folder, name).remove(0));
    assert!((2..45).step_by(5).all(|centre| smooth[centre].abs_diff(squares[centre]) <= 1));
    // A straight slope stays straight: 0.2 of 255 over five pixels.
    assert!(smooth[7..=22].windows(2).all(|pair| (9..=11).contains(&(pair[1] - pair[0]))), "{smooth:?}");
    assert_eq!(smooth[35..], squares[35..]);
    folder.ok("run smooth.weave --scale 5 -o again.png");
    assert_eq!(reds(&folder, "again.png")[0], smooth);
}

/// A white cell that goes one cell to the right in each generation, on red.
const RUNNER: &str =
    r##"#{ colours: ["#c02020", "white"], start_rule: |x, y| x == 0, conditions: [|n, s| at(-1, 0)] }"##;

#[test]
fn a_frame_has_the_chosen_size_with_the_cells_in_its_middle() {
    let folder = Folder::new();
    folder.write("runner.rhai", RUNNER);
    folder.ok("run -r runner.rhai --size 3x1 --frame-size 11x7 -o fitted.png");
    folder.ok("run -r runner.rhai --size 3x1 --frame-size 7x1 --scale 1 -o scaled.png");
    let [background, red, white] = [0x0b, 0xc0, 0xff];
    let fitted = reds(&folder, "fitted.png");
    assert_eq!(fitted[3], [background, white, white, white, red, red, red, red, red, red, background]);
    assert_eq!(
        Vec::from_iter(fitted.iter().map(|row| row[1] == white)),
        [false, false, true, true, true, false, false]
    );
    assert_eq!(reds(&folder, "scaled.png"), [[background, background, white, red, red, background, background]]);
}

#[test]
#[ignore = "needs ffmpeg"]
fn ffmpeg_reads_each_frame_of_a_video_back_in_its_colours() {
    let folder = Folder::new();
    folder.write("runner.rhai", RUNNER);
    // 99 by 33 pixels, which a video cannot have.
    folder.ok("run -r runner.rhai --size 9x3 --scale 11 -n 7 --stride 2 --fps 60 -o a.mp4 -o a.webm");
    for (name, codec) in [("a.mp4", "h264"), ("a.webm", "vp9")] {
        let entries = "stream=codec_name,width,height,pix_fmt,r_frame_rate,nb_read_frames";
        let facts = folder.tool("ffprobe", &format!("-v error -count_frames -show_entries {entries} -of csv {name}"));
        assert_eq!(facts.trim(), format!("stream,{codec},100,34,yuv420p,60/1,5"));
        folder.tool("ffmpeg", &format!("-v error -y -i {name} -pix_fmt rgb24 frame-%d.png"));
        for (frame, generation) in (1..).zip([0, 2, 4, 6, 7]) {
            let row = &reds(&folder, &format!("frame-{frame}.png"))[16];
            let is_right = |x: usize| row[11 * x + 5].abs_diff(if x == generation { 0xff } else { 0xc0 }) < 20;
            assert!((0..9).all(is_right), "{name}, frame {frame}: {row:?}");
        }
    }
}

#[test]
fn without_ffmpeg_a_video_is_refused_before_the_run() {
    let folder = Folder::new();
    folder.write("a.mp4", "older");
    let output = folder.command(PROGRAM, "run -r life -n 5 -o a.mp4 -o a.rle").env("PATH", "").output().unwrap();
    assert!(!output.status.success());
    assert_has(&text(&output.stderr), &["a.mp4", "ffmpeg", "install it", ".gif"]);
    assert_eq!((folder.names(), folder.read("a.mp4")), (vec!["a.mp4".into()], "older".into()));
    assert_has(&folder.refused("run -n 5 -o at-{generation}.mp4"), &["one generation"]);
    assert_has(&folder.refused("run -n 5 --fps 60 -o a.gif"), &["a.gif", "50 frames", ".mp4"]);
}
