//! Videos, which `ffmpeg` encodes from the frames that it is sent.

use super::atomic::Listed;
use crate::backend::{Container, NewFile, NewVideo, Video};
use cellweave_diagnostic::{Error, Result, printable};
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::process::{Child, Command, Stdio};
use tempfile::TempPath;

/// Players guess at the colours of a video that does not name them, and each guesses differently.
const COLOURS: &str = "-vf scale=out_color_matrix=bt709:out_range=tv -pix_fmt yuv420p \
    -color_range tv -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1";

pub struct Ffmpeg {
    file: Box<dyn NewFile>,
    process: Process,
    /// Where it writes. It goes back to finish the header, so a pipe would not do.
    encoded: TempPath,
    _listed: Listed,
}

/// Dropping it ends it.
struct Process {
    child: Child,
    /// Its standard error.
    log: File,
}

/// Codecs are named, and not encoders, since builds of ffmpeg have different ones.
fn encoding(container: Container) -> &'static str {
    match container {
        Container::Mp4 => "-c:v h264 -crf 17 -preset veryfast -movflags +faststart -f mp4",
        Container::WebM => "-c:v vp9 -crf 28 -b:v 0 -deadline realtime -cpu-used 6 -row-mt 1 -f webm",
    }
}

/// Ctrl+C in a terminal must not reach it, or the frames so far would be lost.
fn detach(command: &mut Command) {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NO_WINDOW);
    }
}

fn not_started(error: io::Error) -> Error {
    if error.kind() != ErrorKind::NotFound {
        return Error::from(error).during("ffmpeg cannot be started");
    }
    let install = match std::env::consts::OS {
        "windows" => "winget install ffmpeg",
        "macos" => "brew install ffmpeg",
        _ => "on Debian: apt install ffmpeg",
    };
    Error::new("a video needs the program ffmpeg, which is not installed")
        .cure(format!("install it ({install}), or make a .gif"))
}

impl Ffmpeg {
    pub fn start(file: Box<dyn NewFile>, Video { container, width, height, frames_per_second }: Video) -> Result<Self> {
        let encoded = tempfile::Builder::new().prefix("cellweave-").tempfile()?.into_temp_path();
        let log = tempfile::tempfile()?;
        let frames = format!("-f rawvideo -pix_fmt rgb0 -s {width}x{height} -framerate {frames_per_second} -i pipe:0");
        let options = ["-v error -y", &frames, COLOURS, encoding(container)];
        let mut command = Command::new("ffmpeg");
        command.args(options.iter().flat_map(|words| words.split_whitespace())).arg(&encoded);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(log.try_clone()?);
        detach(&mut command);
        let child = command.spawn().map_err(not_started)?;
        Ok(Self { file, process: Process { child, log }, _listed: Listed::new(&encoded), encoded })
    }
}

impl NewVideo for Ffmpeg {
    fn add(&mut self, frame: &[u8]) -> Result<()> {
        let input = self.process.child.stdin.as_mut().ok_or(io::Error::from(ErrorKind::BrokenPipe))?;
        // It stops reading when it has failed, and then it knows why.
        input.write_all(frame).or_else(|error| self.process.finish().and(Err(error.into())))
    }

    fn commit(self: Box<Self>) -> Result<()> {
        let Self { mut file, mut process, mut encoded, _listed } = *self;
        process.finish()?;
        let copied = io::copy(&mut File::open(&encoded)?, &mut file);
        let committed = copied.map_err(Error::from).and_then(|_| file.commit());
        encoded.disable_cleanup(committed.is_err());
        committed.map_err(|error| error.cure(format!("the video is kept as {}; move it from there", encoded.display())))
    }
}

impl Process {
    /// Closes its input, and waits for it.
    fn finish(&mut self) -> Result<()> {
        let status = self.child.wait()?;
        if status.success() {
            return Ok(());
        }
        let mut log = Vec::new();
        self.log.rewind()?;
        self.log.read_to_end(&mut log)?;
        let cause = String::from_utf8_lossy(&log).lines().next().map_or(status.to_string(), printable);
        Err(Error::new(format!("ffmpeg has failed ({cause})"))
            .cure("try the other of .mp4 and .webm, a smaller frame, or a .gif"))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
