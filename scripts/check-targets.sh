#!/bin/sh
# Tries other platforms from x86 Linux, in some 40 minutes on two cores.
# Name any of `apple`, `windows`, `arm` and `wayland`, or none for all.
#
# On Debian it needs: gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user gcc-mingw-w64-x86-64 wine wine64 weston
# imagemagick. Rust's libraries come from rustup; or they are built, by conda-forge's Rust, if micromamba is installed.
set -eu
cd "$(dirname "$0")/.."
work=$PWD/target/cross
mkdir -p "$work"
export CARGO_INCREMENTAL=0

cargo_for() (
    target=$1
    subcommand=$2
    shift 2
    if [ -d "$(rustc --print target-libdir --target "$target")" ]; then
        :
    elif command -v micromamba >/dev/null; then
        [ -d "$work/toolchain" ] || micromamba create -q -y -p "$work/toolchain" -c conda-forge rust=1.96.0 rust-src=1.96.0
        export PATH="$work/toolchain/bin:$PATH" RUSTC_BOOTSTRAP=1
        set -- -Zbuild-std "$@"
    else
        rustup target add "$target"
    fi
    cargo "$subcommand" --locked --target "$target" --target-dir "$work" "$@"
)

# Only the first command builds the example of a plugin, which one of the tests runs.
test_the_program() {
    target=$1
    features=$2
    shift 2
    cargo_for "$target" test --no-default-features --features "$features" --no-run
    cargo_for "$target" test --no-default-features --features "$features" --test program -- "$@"
}

apple() {
    cargo_for aarch64-apple-darwin check
}

windows() (
    export WINEPREFIX="$work/wine" WINEDEBUG=-all CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine
    wineboot --init
    # Rust gets its random numbers from a library that Wine 8 lacks.
    library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
    [ -e "$library" ] || x86_64-w64-mingw32-gcc -shared -x c -o "$library" - -ladvapi32 <<'C'
#include <stddef.h>
char SystemFunction036(void *, unsigned long);
__declspec(dllexport) int ProcessPrng(void *bytes, size_t count) { return SystemFunction036(bytes, count); }
C
    # Where a stack overflows, Wine ends only that thread, and Windows the process.
    test_the_program x86_64-pc-windows-gnu default --skip overflows_the_stack
)

# The tests start the program, and that starts itself, so the kernel must hand ARM's programs to QEMU. Since Linux 6.7 it
# can be told so for one namespace alone.
arm() {
    cat >"$work/under-qemu" <<'SH'
#!/usr/bin/env -S unshare --map-root-user --mount sh
set -eu
mount -t binfmt_misc none /proc/sys/fs/binfmt_misc
printf '%s' ":arm:M:18:\xb7\x00::$(command -v qemu-aarch64):" >/proc/sys/fs/binfmt_misc/register
QEMU_LD_PREFIX=/usr/aarch64-linux-gnu exec "$@"
SH
    chmod +x "$work/under-qemu"
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="$work/under-qemu"
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
    # QEMU is some forty times slower, so long simulations and the limits on time are left out. It also needs more
    # memory than the tests of a lack of it allow, and does not pass on that a program is missing.
    test_the_program aarch64-unknown-linux-gnu '' --skip published:: --skip library:: --skip catagolues_census \
        --skip strangers_script --skip overflows_the_stack --skip safety::on_linux --skip without_ffmpeg
}

# The window must show a world of one colour, and then close when it is asked to.
wayland() (
    cargo build --locked
    program=$PWD/target/debug/cellweave
    home=$(mktemp -d)
    cd "$home"
    export HOME="$home" XDG_RUNTIME_DIR="$home" XDG_DATA_HOME="$home" XDG_CONFIG_HOME="$home" WAYLAND_DISPLAY=weston
    unset DISPLAY
    weston --backend=headless-backend.so --use-pixman --debug --width=1400 --height=900 --socket=weston --log=log &
    compositor=$!
    trap 'kill $compositor; rm -rf "$home"' EXIT
    within_a_minute test -S weston
    printf '%s\n' 'ruleset = "B/S012345678"' 'alive_colour = "#12ab34"' '[start]' 'fill = true' >config.toml
    "$program" &
    window=$!
    within_a_minute shows '#12AB34'
    kill $window
    wait $window || [ $? = 143 ]
)

shows() {
    weston-screenshooter && mv wayland-screenshot*.png "$work/wayland.png"
    convert "$work/wayland.png" -format %c histogram:info: | grep -q "$1"
}

within_a_minute() {
    for _ in $(seq 60); do
        "$@" && return
        sleep 1
    done
    echo "error: gave up waiting for: $*" >&2
    return 1
}

[ $# -gt 0 ] || set -- apple windows arm wayland
for platform; do
    echo "== $platform"
    case $platform in
    apple) apple ;;
    windows) windows ;;
    arm) arm ;;
    wayland) wayland ;;
    *)
        echo "error: there is no platform $platform; choose among apple, windows, arm and wayland" >&2
        exit 2
        ;;
    esac
done
echo "All of them work."
