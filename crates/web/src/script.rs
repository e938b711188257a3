//! A worker that runs scripts, one errand at a time.

use crate::clock;
use cellweave_engine::Progress;
use cellweave_script::{TICK, sighting_message};
use js_sys::Uint8Array;
use std::cell::Cell;
use std::sync::LazyLock;
use std::time::Duration;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = postMessage)]
    fn post(message: Uint8Array);
}

/// No other thread can watch it, so it reports whenever the work asks whether to go on.
static PROGRESS: LazyLock<Progress> = LazyLock::new(|| {
    Progress::until(|| {
        report_if_due();
        false
    })
});

thread_local! {
    static NEXT_REPORT: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

fn send(message: Vec<u8>) {
    post(Uint8Array::from(&message[..]));
}

fn report_if_due() {
    let now = clock::now();
    if now >= NEXT_REPORT.get() {
        NEXT_REPORT.set(now + TICK);
        send(sighting_message(&PROGRESS));
    }
}

/// Gives its last message.
#[wasm_bindgen(js_name = runErrand)]
pub fn run_errand(request: &[u8]) -> Vec<u8> {
    PROGRESS.set(0, 0);
    cellweave_script::run_errand(request, &PROGRESS, send)
}
