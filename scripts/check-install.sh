#!/bin/sh
# Installs the committed code in each of the ways that users do, and runs each from an empty folder.
# It takes some minutes, and leaves the last program in target/install-check/bin.
set -eu
project=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR="$project/target/install-check"

# Dependencies are built once. Cargo would take an older build of our own crates for a checkout's, so those never stay.
install() {
    rm -rf "$CARGO_TARGET_DIR"/release/.fingerprint/cellweave-*
    cargo install --locked --force "$@"
}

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
install --git "file://$work/clone" --no-default-features --root "$work/server" cellweave
try "$work/server" "has no window"

echo "== from the packaged crates"
(cd "$work/clone" && cargo package --workspace --exclude cellweave-python --exclude cellweave-races --locked --no-verify --target-dir "$work/packages")
mkdir "$work/crates"
for crate in "$work"/packages/package/*.crate; do tar -xzf "$crate" -C "$work/crates"; done
{
    echo "[patch.crates-io]"
    for folder in "$work"/crates/cellweave-[a-z]*; do
        name=$(basename "$folder")
        echo "${name%-*} = { path = \"$folder\" }"
    done
} >"$work/patch.toml"
install --config "$work/patch.toml" --path "$work"/crates/cellweave-[0-9]* --root "$work/packaged"
try "$work/packaged" "no display"

echo "== from git"
install --git "file://$work/clone" --root "$CARGO_TARGET_DIR" cellweave
try "$CARGO_TARGET_DIR" "no display"

echo "== the wheel, from git"
rm -rf "$CARGO_TARGET_DIR"/release/.fingerprint/cellweave-*
python3 -m venv "$work/python"
"$work/python/bin/pip" install -q "git+file://$work/clone"
cd "$(mktemp -d "$work/empty.XXXX")"
HOME=$PWD XDG_CONFIG_HOME=$PWD "$work/python/bin/python" - <<'PYTHON'
from importlib.resources import files

import cellweave

assert all(files(cellweave).joinpath(name).is_file() for name in ["py.typed", "_native.pyi"])
cellweave.World("terrain", map="earth").step(100).save("earth.tif")
life = cellweave.Ruleset([lambda n, s: n == 3 or (s == 1 and n == 2)])
assert cellweave.World(life, edges="infinite", place="acorn@0,0").step(5206).population == 633
PYTHON
echo "All four work."
