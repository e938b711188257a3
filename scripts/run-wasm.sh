#!/bin/sh
# Cargo's runner for tests that are built as WebAssembly. They cannot print, so a failure shows only its backtrace.
set -eu
cd "$(dirname "$0")/.."
. scripts/wasm-toolchain.sh
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
bindgen "$1" "$folder"
cd "$folder"
mv program.js program.mjs
node --input-type=module --stack-trace-limit=40 --eval "
    import { readFileSync } from 'node:fs';
    import { initSync } from './program.mjs';
    initSync({ module: readFileSync('program_bg.wasm') });"
