//! Finds the files that are built in.
//!
//! They lie at the repository's root, where people edit them. `cargo package` takes nothing from outside a crate, so
//! `files/` has links to them, which it follows. Git on Windows checks links out as text, and there the root serves.

use std::path::PathBuf;

fn main() {
    let here = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").expect("Cargo sets it"));
    let files = here.join(if here.join("files/rulesets").is_dir() { "files" } else { "../.." });
    println!("cargo::rustc-env=BUILT_IN_FILES={}", files.display());
    // So that a file which is added is built in too.
    for folder in ["rulesets", "examples"] {
        println!("cargo::rerun-if-changed={}", files.join(folder).display());
    }
}
