//! The browser's clocks.

use std::time::Duration;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn milliseconds() -> f64;
}

/// Since the worker began.
pub fn now() -> Duration {
    Duration::from_secs_f64(milliseconds() / 1000.0)
}

/// Since 1970.
pub fn date() -> Duration {
    Duration::from_secs_f64(js_sys::Date::now().max(0.0) / 1000.0)
}
