//! Internal to cellweave: the browser. One module has three parts, which share no memory. `web/src` connects them.
//!
//! ```text
//! page ─requests─▶ studio ─errands─▶ script
//!      ◀──frames──        ◀─messages─
//! ```
#![cfg(target_arch = "wasm32")]

mod clock;
mod page;
mod script;
mod studio;

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = console, js_name = error)]
    fn log(message: &str);
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| log(&panic.to_string())));
}
