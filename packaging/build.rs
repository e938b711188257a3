//! On Windows the program carries its icon, and a manifest that asks for no console of its own.

fn main() {
    println!("cargo::rerun-if-changed=packaging");
    if std::env::var_os("CARGO_CFG_WINDOWS").is_none() {
        return;
    }
    let mut resources = winresource::WindowsResource::new();
    resources.set_icon("packaging/cellweave.ico").set_manifest_file("packaging/cellweave.manifest");
    if let Err(failure) = resources.compile() {
        println!("cargo::warning=the program has no icon: {failure}");
    }
}
