//! Runs the peer, `bgolly`, and this program as a child whose memory can be watched.

use super::Bench;
use cellweave_core::Error;
use cellweave_core::internal::Result;
use cellweave_scene::{Output, Scene};
use std::path::{Path, PathBuf};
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

impl Golly {
    pub fn find() -> Option<Self> {
        let greeting = Command::new("bgolly").output().ok()?.stdout;
        Some(Self { version: String::from_utf8_lossy(&greeting).split(' ').nth(3)?.into() })
    }

    pub fn name(&self) -> String {
        format!("bgolly {} on one thread", self.version)
    }

    /// Steps a file in one stride, or for HashLife in powers of two. Loading and counting are not timed.
    pub fn step(&self, file: &Path, algorithm: &str, generations: u64) -> Result<Lap> {
        let stride = if algorithm == "HashLife" { 1 << generations.trailing_zeros() } else { generations };
        let mut command = Command::new("bgolly");
        command.args(["-b", "-M", "2048", "-a", algorithm, "-i", &stride.to_string(), "-m", &generations.to_string()]);
        let (text, megabytes) = watch(command.arg("-s").arg(file.with_file_name("")).arg(file))?;
        // After each stride it prints `TIME GENERATION`, and once it has counted, `TIME pop POPULATION`.
        let lines = text.lines().filter_map(|line| line.split_once(' '));
        let lines: Vec<(f64, &str)> = lines.filter_map(|(time, rest)| Some((time.parse().ok()?, rest))).collect();
        let strides = lines.windows(2).filter(|pair| pair[0].1.starts_with("pop"));
        let seconds = strides.map(|pair| pair[1].0 - pair[0].0).sum();
        let population = lines.last().and_then(|line| line.1.strip_prefix("pop ")).filter(|_| lines.len() >= 4);
        let population = population.ok_or_else(|| Error::new(format!("bgolly gave no timings:\n{text}")))?;
        Ok(Lap { seconds, population: population.replace(',', ""), megabytes })
    }
}

/// A child's standard output, and its peak of memory.
fn watch(command: &mut Command) -> Result<(String, Option<f64>)> {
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

impl Bench {
    pub fn write(&self, scene: &Scene, name: &str) -> Result<PathBuf> {
        let path = self.folder.path().join(name);
        Output::create(&path)?.write(scene, None, &mut Vec::new())?.commit()?;
        Ok(path)
    }

    /// `cellweave run` with these words, and a file if there is one.
    pub fn child(&self, file: Option<&Path>, words: &str) -> Result<Lap> {
        let config = self.folder.path().join("empty.toml");
        std::fs::write(&config, "")?;
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["run", "--json", "--config"]).arg(config).args(file).args(words.split(' '));
        let (text, megabytes) = watch(&mut command)?;
        #[derive(serde::Deserialize)]
        struct Summary {
            seconds: f64,
            population: u128,
        }
        let failed = |_| Error::new(format!("`cellweave run {words}` failed")).cure("run it alone to see why");
        let Summary { seconds, population } = serde_json::from_str(&text).map_err(failed)?;
        Ok(Lap { seconds, population: population.to_string(), megabytes })
    }
}
