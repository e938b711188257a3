#!/bin/sh
# Lints all that is built for a browser, and runs the suite of vector programs on WebAssembly's SIMD. It needs Node.js.
set -eu
cd "$(dirname "$0")/.."
. scripts/wasm-toolchain.sh
cargo_for_wasm clippy -p cellweave-web -- -D warnings
cargo_for_wasm test -p cellweave-vector --lib
