#!/bin/sh
# Makes the icon's bitmaps from packaging/cellweave.svg. It needs rsvg-convert and ImageMagick.
set -eu
cd "$(dirname "$0")/.."
rsvg-convert -w 128 packaging/cellweave.svg -o crates/desktop/src/window/icon.png
rsvg-convert -w 256 packaging/cellweave.svg | convert - -define icon:auto-resize=64,48,32,16 packaging/cellweave.ico
