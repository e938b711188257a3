#!/bin/sh
# Checks that the editor, the studio and the interface build for a browser.
#
# It needs Rust's library for wasm32-unknown-unknown. Without that, it takes a toolchain from conda-forge if micromamba
# is installed.
set -eu
cd "$(dirname "$0")/.."
target=wasm32-unknown-unknown
toolchain=$PWD/target/wasm-toolchain
if [ ! -d "$(rustc --print target-libdir --target $target)" ]; then
    if ! command -v micromamba >/dev/null; then
        echo "Skipped: the check for WebAssembly needs \`rustup target add $target\`." >&2
        exit 0
    fi
    [ -x "$toolchain/bin/cargo" ] || micromamba create -q -y -p "$toolchain" -c conda-forge rust=1.96.0 rust-std-$target=1.96.0
    PATH=$toolchain/bin:$PATH
fi
cargo check --locked --target $target --target-dir target/wasm -p cellweave-editor -p cellweave-studio -p cellweave-ui
