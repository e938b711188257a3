//! A window whose world is on a GPU, beside one whose world is not.

use super::Desk;
use cellweave_diagnostic::Result;
use cellweave_engine::Device;
use cellweave_gpu::Gpu;
use cellweave_protocol::Command;
use cellweave_recipe::Environment;
use std::sync::{Arc, LazyLock};

const CONFIG: &str = "paused = true\nenv_width = 24\nenv_height = 3\nedges = 'torus'\nruleset = 'forest-fire'\n";

/// The one on the GPU comes first.
fn desks(open_gpu: fn() -> Result<Arc<dyn Device>>) -> [Desk; 2] {
    let Desk { environment, host, .. } = Desk::new(&format!("{CONFIG}kernel = 'gpu'"));
    let date = crate::Host::date(&*host);
    [Desk::open(Environment { open_gpu, ..environment }, date, None), Desk::new(CONFIG)]
}

#[track_caller]
fn alike(desks: &mut [Desk; 2], deed: impl Fn(&mut Desk) -> &mut Desk) {
    let [ours, theirs] = desks.each_mut().map(|desk| (deed(desk).scene().world.generation(), desk.board()));
    assert_eq!(ours, theirs);
}

#[test]
#[ignore = "needs a GPU"]
fn painting_undoing_rewinding_and_saving_are_as_on_the_processor() {
    let desks = &mut desks(cellweave_gpu::open);
    alike(desks, |desk| desk.keys("d space space space"));
    alike(desks, |desk| desk.paint(2).paint(9).keys("space space"));
    for keys in ["backspace", "ctrl+z", "space", "ctrl+z ctrl+z", "ctrl+y", "r space"] {
        alike(desks, |desk| desk.keys(keys));
    }
    alike(desks, |desk| desk.ask(Command::GoTo(40)).wait(500).ask(Command::Scrub(17)).wait(500));
    alike(desks, |desk| desk.keys("space").save_to("run.rle"));
    let [ours, theirs] = desks;
    assert!(ours.scene().world.device().is_some() && ours.scene().world.generation() == 18);
    assert_eq!(ours.read("run.rle"), theirs.read("run.rle"));
}

#[test]
#[ignore = "needs a GPU"]
fn the_processor_takes_over_from_a_gpu_that_fails() {
    static DOOMED: LazyLock<Gpu> = LazyLock::new(|| Gpu::new().unwrap());
    let desks = &mut desks(|| Ok(Arc::new(DOOMED.clone())));
    alike(desks, |desk| desk.keys("d space space space"));
    DOOMED.lose();
    desks[0].keys("space").is_told("the GPU has failed");
    alike(desks, |desk| desk.ask(Command::GoTo(9)).wait(500));
    assert!(desks[0].scene().world.device().is_none());
    alike(desks, |desk| desk.keys("backspace backspace"));
    alike(desks, |desk| desk.keys("ctrl+z space"));
}
