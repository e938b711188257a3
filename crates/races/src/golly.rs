//! Runs the peer, `bgolly`.

use cellweave_diagnostic::{Error, Result};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

pub struct Golly {
    version: String,
}

/// What a child reported of its run.
#[derive(Clone, Default)]
pub struct Lap {
    pub seconds: f64,
    pub population: String,
    /// The most memory that it held, where the system tells.
    pub megabytes: Option<f64>,
}

/// A line of bgolly's that begins with the time.
struct Stamp<'a> {
    seconds: f64,
    population: Option<&'a str>,
}

impl<'a> Stamp<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let (time, rest) = line.split_once(' ')?;
        Some(Self { seconds: time.parse().ok()?, population: rest.strip_prefix("pop ") })
    }
}

impl Golly {
    pub fn find() -> Option<Self> {
        let greeting = Command::new("bgolly").output().ok()?.stdout;
        Some(Self { version: String::from_utf8_lossy(&greeting).split(' ').nth(3)?.into() })
    }

    pub fn name(&self) -> String {
        format!("bgolly {} on one thread", self.version)
    }

    /// Steps a file in one stride, or for HashLife in powers of two. Loading and counting are not timed.
    /// A rule file is looked for among Golly's own for a pattern of its collection, and else beside the file.
    pub fn step(&self, file: &Path, algorithm: &str, generations: u64) -> Result<Lap> {
        let stride = if algorithm == "HashLife" { 1 << generations.trailing_zeros() } else { generations };
        let mut command = Command::new("bgolly");
        command.args(["-b", "-M", "2048", "-a", algorithm, "-i", &stride.to_string(), "-m", &generations.to_string()]);
        let collection = file.ancestors().find(|folder| folder.ends_with("Patterns"));
        let rules = collection.map_or(file.with_file_name(""), |patterns| patterns.with_file_name("Rules").join(""));
        let (text, megabytes) = watch(command.arg("-s").arg(rules).arg(file))?;
        // After each stride it prints `TIME GENERATION`, and once it has counted, `TIME pop POPULATION`.
        let lines: Vec<Stamp> = text.lines().filter_map(Stamp::parse).collect();
        let strides = lines.windows(2).filter(|pair| pair[0].population.is_some());
        let seconds = strides.map(|pair| pair[1].seconds - pair[0].seconds).sum();
        let population = lines.last().and_then(|line| line.population).filter(|_| lines.len() >= 4);
        let population = population.ok_or_else(|| Error::new(format!("bgolly gave no timings:\n{text}")))?;
        Ok(Lap { seconds, population: population.replace(',', ""), megabytes })
    }
}

/// A child's standard output, and its peak of memory.
pub fn watch(command: &mut Command) -> Result<(String, Option<f64>)> {
    let child = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
    let status = format!("/proc/{}/status", child.id());
    let peak = move || -> Option<f64> {
        std::thread::sleep(Duration::from_millis(2));
        let text = std::fs::read_to_string(&status).ok()?;
        text.split("VmHWM:").nth(1)?.split_whitespace().next()?.parse().ok()
    };
    let watcher = std::thread::spawn(move || std::iter::from_fn(peak).last());
    let output = child.wait_with_output()?;
    let kilobytes = watcher.join().ok().flatten();
    Ok((String::from_utf8_lossy(&output.stdout).into(), kilobytes.map(|kilobytes| kilobytes / 1024.0)))
}
