//! The window's studio on its thread, without a display.

use crate::harness::{Bench, figure, ms, stepping, timed};
use cellweave_desktop::StudioThread;
use cellweave_diagnostic::{Error, Result};
use cellweave_engine::{Edges, Size};
use cellweave_picture::{Tiling, View, draw_over};
use cellweave_protocol::{Button, Command, Frame};
use cellweave_recipe::{Config, Flags, Recipe};
use cellweave_scene::{Colouring, Scene};
use cellweave_studio::Opening;
use std::hint::black_box;
use std::sync::mpsc;
use std::time::{Duration, Instant};

const SCREEN: Size = Size::new(1920, 1080);
/// A matrix this large and irregular makes one generation of a large world take about a second.
const SLOW: &str =
    "let m = []; for y in 0..71 { let r = []; for x in 0..71 { r.push((x * x + 3 * y * x + y) % 5 - 2) } m.push(r) }
    #{ neighbourhood: m, conditions: [|n, s| n % 3 == 1] }";

/// A studio at full speed.
struct Headless {
    studio: StudioThread,
    woken: mpsc::Receiver<()>,
    shown: Option<Frame>,
}

impl Headless {
    fn start(bench: &Bench, scene: Scene) -> Result<Self> {
        let mut config = Config::default();
        config.window.update_ms = 0.0;
        let workspace = bench.workspace(config);
        let opening = Opening {
            recipe: Recipe::new(workspace, Flags::default()),
            scene,
            notes: Vec::new(),
            is_paused: None,
            save_to: None,
            data_folder: None,
        };
        let (wake, woken) = mpsc::channel();
        let studio = StudioThread::start(opening, move || wake.send(()).unwrap_or_default())?;
        studio.ask(Command::Resize(SCREEN));
        Ok(Self { studio, woken, shown: None })
    }

    /// Waits for a new frame that is wanted.
    fn frame(&mut self, is_wanted: impl Fn(&Frame) -> bool) -> Result<&Frame> {
        loop {
            let is_new = self.studio.update_frame(&mut self.shown);
            if is_new && self.shown.as_ref().is_some_and(|frame| frame.status.view.width > 0 && is_wanted(frame)) {
                return Ok(self.shown.as_ref().expect("it has just been looked at"));
            }
            self.woken
                .recv_timeout(Duration::from_secs(60))
                .map_err(|_| Error::new("no frame came within a minute"))?;
        }
    }
}

pub fn run(bench: &Bench) -> Result<()> {
    frames(bench, "life")?;
    frames(bench, "embers")?;
    strokes(bench)?;
    full_speed(bench)
}

fn frames(bench: &Bench, ruleset: &str) -> Result<()> {
    const FRAMES: u32 = 40;
    let scene = bench.soup(ruleset, 4096, Edges::Torus, 0.5)?;
    let mut longest = Duration::ZERO;
    let mut worst_scale = 0.0;
    let mut pixels = vec![[0; 4]; SCREEN.area() as usize];
    for scale in [0.05, 0.125, 0.24, 0.26, 0.49, 0.5, 0.99, 1.0, 3.0, 16.0] {
        let mut view = View::new(SCREEN.width, SCREEN.height, Tiling::Square);
        view.scale = scale;
        view.centre_on(scene.home());
        let started = Instant::now();
        for _ in 0..FRAMES {
            pixels = black_box(draw_over(pixels, &scene.subject(Colouring::default()), &view));
        }
        let each = started.elapsed() / FRAMES;
        if each > longest {
            longest = each;
            worst_scale = scale;
        }
    }
    figure(
        &format!("{ruleset}: a {SCREEN} frame of 4096^2 at the worst zoom, {worst_scale}"),
        ms(longest.as_secs_f64()),
    )
}

fn strokes(bench: &Bench) -> Result<()> {
    let scene = bench.soup(SLOW, 4096, Edges::Torus, 0.5)?;
    let generation = timed(|| scene.world.clone().step(1))?;
    let mut headless = Headless::start(bench, scene)?;
    let mut longest = Duration::ZERO;
    for i in 0..10 {
        headless.studio.ask(Command::Point(Some((700.0 + 20.0 * f64::from(i), 500.0))));
        std::thread::sleep(Duration::from_millis(200));
        let before = headless.frame(|_| true)?.edits;
        let started = Instant::now();
        headless.studio.ask(Command::Press(Button::Left));
        headless.frame(|frame| frame.edits > before)?;
        longest = longest.max(started.elapsed());
        headless.studio.ask(Command::Release);
    }
    figure(
        &format!("the slowest of 10 strokes to a frame, at {generation:.2} s a generation"),
        ms(longest.as_secs_f64()),
    )
}

/// With frames taken as a 60 Hz display would take them.
fn full_speed(bench: &Bench) -> Result<()> {
    // This soup never settles, so a long run costs the same as a short one.
    let scene = bench.soup("B34/S34", 2048, Edges::Torus, 0.35)?;
    let alone = 400.0 / bench.one_thread.install(|| stepping(&scene.world, 400))?;
    let mut headless = Headless::start(bench, scene)?;
    let started = Instant::now();
    let mut generation = 0;
    while started.elapsed() < Duration::from_secs(2) {
        std::thread::sleep(Duration::from_millis(16));
        generation = headless.frame(|_| true)?.status.now.generation;
    }
    let ratio = generation as f64 / started.elapsed().as_secs_f64() / alone;
    figure("full speed with frames on 2048^2, against run on one thread", format!("{ratio:.2}x"))
}
