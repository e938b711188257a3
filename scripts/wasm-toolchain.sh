#!/bin/sh
# Other scripts source this, in the project's folder. It gives them `cargo_for_wasm` and `bindgen`.
#
# Rust's library for WebAssembly comes from rustup; or else a whole toolchain from conda-forge, if micromamba is installed.
target=wasm32-unknown-unknown
wasm_path=$PATH
if [ ! -d "$(rustc --print target-libdir --target $target)" ]; then
    toolchain=$PWD/target/wasm-toolchain
    if [ -x "$toolchain/bin/cargo" ]; then
        wasm_path=$toolchain/bin:$PATH
    elif command -v micromamba >/dev/null; then
        micromamba create -q -y -p "$toolchain" -c conda-forge rust=1.96.0 rust-std-$target=1.96.0
        wasm_path=$toolchain/bin:$PATH
    elif ! rustup target add $target; then
        echo "error: this needs Rust's library for $target; install rustup, or micromamba" >&2
        exit 1
    fi
fi

cargo_for_wasm() {
    subcommand=$1
    shift
    PATH=$wasm_path cargo "$subcommand" --locked --target $target --target-dir target/wasm "$@"
}

bindgen() {
    PATH=$wasm_path cargo run -q --locked --manifest-path web/bindgen/Cargo.toml --target-dir target/wasm -- "$@"
}
