//! `cellweave-bindgen MODULE FOLDER` writes `program.js`, its types, and `program_bg.wasm` into the folder.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let [module, folder] = &Vec::from_iter(std::env::args_os().skip(1))[..] else {
        bail!("give a module and a folder")
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("program").web(true)?.typescript(true).omit_default_module_path(true);
    // Names are for the backtraces of tests, and would add a tenth to the page.
    bindgen.remove_name_section(std::path::Path::new(module).ends_with("cellweave_web.wasm"));
    bindgen.generate(folder)
}
