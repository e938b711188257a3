#!/bin/sh
# Installs the committed code in each of the ways that users do, and runs each program from an empty folder.
# It takes some minutes, and leaves the last program in target/installed/bin.
set -eu
project=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR="${CARGO_TARGET_DIR:-$project/target}"

# Its rulesets, patterns, examples and map must all be inside the program.
try() (
    program=$1/bin/cellweave
    cd "$(mktemp -d "$work/empty.XXXX")"
    export HOME="$PWD" XDG_CONFIG_HOME="$PWD" XDG_DATA_HOME="$PWD"
    "$program" --version
    "$program" run -n 100 -o lava.png
    "$program" run --example europe -n 100 -o europe.tif
    "$program" new mine >/dev/null
    "$program" run -r mine -n 10
    "$program" run -r life --edges infinite --place acorn@0,0 -n 5206 | grep 'population 633 '
    # Without a display, a build with the window asks for one, and one without it says so.
    env -u DISPLAY -u WAYLAND_DISPLAY "$program" 2>&1 | grep "$2"
)

git clone -q "$project" "$work/clone"

echo "== without the window"
cargo install --locked --git "file://$work/clone" --no-default-features --root "$work/server" cellweave
try "$work/server" "has no window"

echo "== from the packaged crates"
(cd "$work/clone" && cargo package --workspace --locked --no-verify --target-dir "$work/packages")
mkdir "$work/crates"
for crate in "$work"/packages/package/*.crate; do tar -xzf "$crate" -C "$work/crates"; done
{
    echo "[patch.crates-io]"
    for folder in "$work"/crates/cellweave-[a-z]*; do
        name=$(basename "$folder")
        echo "${name%-*} = { path = \"$folder\" }"
    done
} >"$work/patch.toml"
cargo install --config "$work/patch.toml" --locked --path "$work"/crates/cellweave-[0-9]* --root "$work/packaged"
try "$work/packaged" "no display"

echo "== from git"
cargo install --locked --git "file://$work/clone" --force --root "$CARGO_TARGET_DIR/installed" cellweave
try "$CARGO_TARGET_DIR/installed" "no display"
echo "All three work."
