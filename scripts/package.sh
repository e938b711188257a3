#!/bin/sh
# Builds the program for this machine, and packs it with its manual as target/dist/cellweave-VERSION-TARGET.
# On Windows it needs Git's shell and 7-Zip.
set -eu
cd "$(dirname "$0")/.."
cargo build --release --locked
target=$(rustc --print host-tuple)
name=$(target/release/cellweave --version | tr ' ' -)-$target
folder=target/dist/$name
rm -rf "$folder" "$folder".*
mkdir -p "$folder"
cp -R README.md CHANGELOG.md CONTRIBUTING.md config.toml docs "$folder"

put() {
    mkdir -p "$folder/$2"
    cp "$1" "$folder/$2"
}

case $target in
*windows*)
    put target/release/cellweave.exe .
    (cd target/dist && 7z a "$name.zip" "$name")
    exit
    ;;
*linux*)
    put packaging/cellweave.desktop share/applications
    put packaging/cellweave.svg share/icons/hicolor/scalable/apps
    put packaging/cellweave.xml share/mime/packages
    ;;
esac
put target/release/cellweave bin
strip "$folder/bin/cellweave"
"$folder/bin/cellweave" man "$folder/share/man/man1"
tar -C target/dist -czf "$folder.tar.gz" "$name"
echo "$folder.tar.gz"
