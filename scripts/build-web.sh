#!/bin/sh
# Writes the page to target/web. It needs Node.js 20 or later, and gets the rest.
set -eu
cd "$(dirname "$0")/.."
if ! command -v npm >/dev/null; then
    echo "error: this needs Node.js and its npm; on Debian: apt install npm" >&2
    exit 1
fi
. scripts/wasm-toolchain.sh
cargo_for_wasm build --profile web -p cellweave-web
bindgen "target/wasm/$target/web/cellweave_web.wasm" target/wasm/bound
cd web
cmp -s package-lock.json node_modules/.installed-lock || { npm ci --silent && cp package-lock.json node_modules/.installed-lock; }
node build.js
echo "The page is in target/web. To try it: python3 -m http.server --directory target/web"
