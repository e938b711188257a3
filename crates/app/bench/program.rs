//! The program around the kernels: loading, the window's worker, and organisms.

use super::{Bench, figure, measure, rate, stepping, timed};
use cellweave_core::Edges::{Dead, Torus};
use cellweave_core::Error;
use cellweave_core::internal::{Map, Progress, Result};
use cellweave_editor::{Button, Command};
use cellweave_organisms::{Colony, Settings};
use cellweave_picture::{Lattice, View};
use cellweave_scene::{Colouring, Config, Fitting, Format, Request, Scene, Workspace};
use cellweave_studio::{Frame, Opening, Studio};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

const MANY_STATES: &str = "#{ max_state: 255, conditions: [
    |n, s| (n + s) / 9,
    |n, s| if n > 1200 { s - 7 } else { s + 2 },
    |n, s| if s == 255 { 0 } else { s },
] }";
/// A matrix this large and irregular makes one generation of a large world take about a second.
const SLOW: &str =
    "let m = []; for y in 0..71 { let r = []; for x in 0..71 { r.push((x * x + 3 * y * x + y) % 5 - 2) } m.push(r) }
    #{ neighbourhood: m, conditions: [|n, s| n % 3 == 1] }";

fn ms(seconds: f64) -> String {
    format!("{:.1} ms", 1000.0 * seconds)
}

pub fn loading(bench: &Bench) -> Result<()> {
    let load = |ruleset: &str| measure(|| timed(|| bench.entry(ruleset)));
    figure("loading Life's script", ms(load("life")?))?;
    figure("loading a script of 256 states and three conditions", ms(load(MANY_STATES)?))?;
    let mut slowest = (0.0, String::new());
    for name in bench.library.names() {
        let seconds = timed(|| bench.entry(&name))?;
        slowest = if seconds > slowest.0 { (seconds, name) } else { slowest };
    }
    figure(&format!("loading the slowest built-in ruleset, {}", slowest.1), ms(slowest.0))?;

    let scene = bench.soup("life", 4096, Torus, 0.35)?;
    let write = || timed(|| Format::Rle.write_text(&mut Vec::new(), &scene));
    figure("writing a 4096^2 soup as RLE", ms(measure(write)?))?;
    let mut workspace = bench.workspace(None)?;
    workspace.request.start.file = Some(bench.write(&scene, "soup.rle")?);
    let read = || timed(|| workspace.scene(&Progress::default(), &mut Vec::new()));
    figure("reading it into a world", ms(measure(read)?))?;

    let map = Arc::new(large_map(bench, 3000)?);
    let mut ready = None;
    let prepare = || {
        let entry = bench.entry("terrain")?;
        let size = (3000, 3000);
        let progress = Progress::default();
        let ground = entry.ground(size, Dead, Some(map), &progress)?;
        let scene = ready.insert(Scene::empty(Fitting { entry, size, edges: Dead, ground }, Default::default())?);
        scene.lay_own_start(&progress, &mut Vec::new())
    };
    figure("preparing terrain, its zones and its start on a 3000^2 map", format!("{:.2} s", timed(prepare)?))?;
    let terrain = rate(3000, 30, ready.map_or(Ok(f64::NAN), |scene| stepping(&scene.world, 30))?);
    let embers = rate(1024, 30, stepping(&bench.soup("embers", 1024, Torus, 0.8)?.world, 30)?);
    figure("its rate against that of embers", format!("{:.2}x", terrain / embers))
}

/// Europe and Africa, enlarged.
fn large_map(bench: &Bench, side: usize) -> Result<Map> {
    let small = cellweave_formats::raster::read(bench.library.assets.earth.to_vec(), Some([-20.0, 0.0, 40.0, 60.0]))?;
    let value = |i: usize| small.values[i / side * small.height / side * small.width + i % side * small.width / side];
    let values = (0..side * side).map(value).collect();
    Ok(Map { width: side, height: side, values, sea_level: Some(0.0), place: small.place })
}

impl Bench {
    /// A built-in example, or else the defaults; never the user's own config.
    pub fn workspace(&self, example: Option<&str>) -> Result<Workspace> {
        let request = Request { example: Some(example.unwrap_or("classroom").into()), ..Request::default() };
        let mut workspace = Workspace::new(self.library.assets.clone(), request, &mut Vec::new())?;
        workspace.library = self.library.clone();
        if example.is_none() {
            workspace.config = Config::default();
        }
        Ok(workspace)
    }
}

/// The window's worker at full speed, with frames taken as a 60 Hz display would take them.
struct Headless(Studio, mpsc::Receiver<()>);

impl Headless {
    fn start(bench: &Bench, scene: Scene) -> Result<Self> {
        let mut workspace = bench.workspace(None)?;
        let (wake, woken) = mpsc::channel();
        workspace.config.update_ms = 0.0;
        let opening = Opening { workspace, scene, save_to: None, notices: Vec::new(), autosaves: None };
        let studio = Studio::start(opening, move || _ = wake.send(()))?;
        studio.send(Command::Resize(1920, 1080));
        Ok(Self(studio, woken))
    }

    fn frame(&self, wanted: impl Fn(&Frame) -> bool) -> Result<Frame> {
        loop {
            if let Some(frame) = self.0.take_frame().filter(|frame| frame.status.view.width > 0 && wanted(frame)) {
                return Ok(frame);
            }
            self.1.recv_timeout(Duration::from_secs(60)).map_err(|_| Error::new("no frame came within a minute"))?;
        }
    }
}

pub fn window(bench: &Bench) -> Result<()> {
    for name in ["life", "embers"] {
        let scene = bench.soup(name, 4096, Torus, 0.5)?;
        let mut pixels = vec![[0; 4]; 1920 * 1080];
        let mut worst = (0.0, 0.0);
        for scale in [0.05, 0.125, 0.24, 0.26, 0.49, 0.5, 0.99, 1.0, 3.0, 16.0] {
            let mut view = View::new(1920, 1080, Lattice::Square);
            view.scale = scale;
            view.centre_on(scene.home());
            let started = Instant::now();
            (0..40).for_each(|_| scene.subject(Colouring::default()).draw(&view, &mut pixels, 1920));
            let seconds = started.elapsed().as_secs_f64() / 40.0;
            worst = if seconds > worst.0 { (seconds, scale) } else { worst };
        }
        let label = format!("{name}: a 1920 x 1080 frame of 4096^2 at the worst zoom, {}", worst.1);
        figure(&label, ms(worst.0))?;
    }

    let slow = bench.soup(SLOW, 4096, Torus, 0.5)?;
    let generation = timed(|| slow.world.clone().step(1))?;
    let studio = Headless::start(bench, slow)?;
    let mut worst = 0f64;
    for i in 0..10 {
        studio.0.send(Command::Point(Some((700.0 + 20.0 * f64::from(i), 500.0))));
        std::thread::sleep(Duration::from_millis(200));
        let before = studio.frame(|_| true)?.status.edits;
        let started = Instant::now();
        studio.0.send(Command::Press(Button::Left));
        studio.frame(|frame| frame.status.edits > before)?;
        worst = worst.max(started.elapsed().as_secs_f64());
        studio.0.send(Command::Release);
    }
    drop(studio);
    figure(&format!("the slowest of 10 strokes to a frame, at {generation:.2} s a generation"), ms(worst))?;

    // This soup never settles, so a long run costs the same as a short one.
    let scene = bench.soup("B34/S34", 2048, Torus, 0.35)?;
    let alone = 400.0 / bench.one.install(|| stepping(&scene.world, 400))?;
    let studio = Headless::start(bench, scene)?;
    let started = Instant::now();
    let mut generation = 0;
    while started.elapsed() < Duration::from_secs(2) {
        std::thread::sleep(Duration::from_millis(16));
        generation = studio.frame(|_| true)?.status.now.generation;
    }
    let ratio = generation as f64 / started.elapsed().as_secs_f64() / alone;
    figure("full speed with frames on 2048^2, against run on one thread", format!("{ratio:.2}x"))
}

pub fn organisms(bench: &Bench) -> Result<()> {
    let turn = |side: usize, count: u32| {
        let mut scene = bench.soup("meadow", side, Torus, 0.3)?;
        // Neither births nor deaths, so that the number stays; every level from 1 to 10.
        let settings = Settings { count, start_level: 10, start_energy: 1e6, breed_energy: 1e9, ..Settings::default() };
        scene.colony = Some(Colony::found(settings, bench.library.assets.policy.clone(), &scene.world)?);
        scene.step(32, &|_| false)?;
        measure(|| {
            let mut scene = scene.clone();
            timed(|| scene.step(32, &|_| false))
        })
        .map(|seconds| seconds / 32.0)
    };
    let few = turn(1024, 10_000)?;
    let many = turn(3238, 100_000)?;
    figure("a generation and a turn of 10,000 organisms on 1024^2", ms(few))?;
    figure("of 100,000 on 3238^2", format!("{}, {:.1}x", ms(many), many / few))
}
