//! What the studio's worker asks of JavaScript.

use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const SHELL: &str = "
export interface StudioShell {
    opened(failure: string | undefined): void;
    showFrame(frame: Uint8Array, pixels: Uint8Array): void;
    askForAName(prompt: Uint8Array): void;
    copy(text: string): void;
    download(name: string, bytes: Uint8Array): void;
    savePage(name: string, fragment: string): void;
    keep(path: string, bytes: Uint8Array | undefined): void;
    setUnkept(hasUnkeptWork: boolean): void;
    beginErrand(errand: number, request: Uint8Array): void;
    endErrand(errand: number): void;
    answer(call: number, result: Uint8Array | undefined, failure: string | undefined): void;
}";

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(typescript_type = "StudioShell")]
    pub type StudioShell;
    #[wasm_bindgen(method)]
    pub fn opened(this: &StudioShell, failure: Option<String>);
    #[wasm_bindgen(method, js_name = showFrame)]
    pub fn show_frame(this: &StudioShell, frame: Vec<u8>, pixels: js_sys::Uint8Array);
    #[wasm_bindgen(method, js_name = askForAName)]
    pub fn ask_for_a_name(this: &StudioShell, prompt: Vec<u8>);
    #[wasm_bindgen(method)]
    pub fn copy(this: &StudioShell, text: &str);
    #[wasm_bindgen(method)]
    pub fn download(this: &StudioShell, name: &str, bytes: Vec<u8>);
    #[wasm_bindgen(method, js_name = savePage)]
    pub fn save_page(this: &StudioShell, name: &str, fragment: &str);
    /// Without bytes, the file has gone.
    #[wasm_bindgen(method)]
    pub fn keep(this: &StudioShell, path: &str, bytes: Option<Vec<u8>>);
    #[wasm_bindgen(method, js_name = setUnkept)]
    pub fn set_unkept(this: &StudioShell, has_unkept_work: bool);
    #[wasm_bindgen(method, js_name = beginErrand)]
    pub fn begin_errand(this: &StudioShell, errand: u32, request: Vec<u8>);
    /// It is back, or is no longer wanted.
    #[wasm_bindgen(method, js_name = endErrand)]
    pub fn end_errand(this: &StudioShell, errand: u32);
    #[wasm_bindgen(method)]
    pub fn answer(this: &StudioShell, call: u32, result: Option<Vec<u8>>, failure: Option<String>);
}
