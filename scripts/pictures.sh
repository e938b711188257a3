#!/bin/sh
# Makes docs/gallery.md and every picture in the manual again. Needs Chromium, ImageMagick, ffmpeg, Xvfb and xdotool, and a
# PYTHON that has this package, matplotlib, pandas and rasterio.
# shellcheck disable=SC2016 # The backticks are Markdown.
set -eu
project=$(cd "$(dirname "$0")/.." && pwd)
cargo build --release --manifest-path "$project/Cargo.toml"
"$project/scripts/build-web.sh"
cellweave=${CARGO_TARGET_DIR:-$project/target}/release/cellweave
pictures=$project/docs/pictures
work=$(mktemp -d)
trap 'kill ${server:-} ${window:-} 2>/dev/null; rm -rf "$work"' EXIT
cd "$work"
export HOME="$work" XDG_CONFIG_HOME="$work" XDG_DATA_HOME="$work" XDG_RUNTIME_DIR="$work"
# The GIF of a ship comes from the Finds page.
rm -f "$pictures"/*.png

# Keeps raw.png under a name, with few enough colours to be small.
keep() {
    name=$1
    shift
    convert raw.png "$@" +repage +dither -colors 255 -strip "PNG8:$pictures/$name.png"
}

{
    printf '# Gallery\n\nThe built-in rulesets. Run one with `cellweave -r NAME`, or pick it on the Library page of the window.\n'
    printf '`scripts/pictures.sh` makes this page and its pictures.\n\n| Picture | Ruleset |\n|---|---|\n'
    "$cellweave" rulesets | while read -r name about; do
        output=-o
        case $name in
            aggregation) flags="-n 2200 --scale 1" ;;
            billiard-balls) flags="-n 60 --size 80x50 --scale 4" ;;
            bosco | embers | epidemic) flags="-n 70" ;;
            city-traffic) flags="-n 4000 --size 160x100" ;;
            critters) flags="-n 600" ;;
            daisyworld) flags="-n 40 --size 160x100" ;;
            dunes) flags="-n 300 --size 320x200 --scale 1" ;;
            eden) flags="-n 350 --size 320x212 --scale 1" ;;
            kawasaki) flags="-n 12000 --size 160x100" ;;
            lockdown) flags="-n 60 --size 160x100" ;;
            mobile-species) flags="-n 3000 --scale 1" ;;
            wa-tor) flags="-n 40 --scale 1" ;;
            wind-tunnel) flags="-n 6000 --size 320x200 --scale 1" ;;
            falling-sand) flags="-n 540 --size 160x100" ;;
            hpp-gas) flags="-n 70 --size 320x200 --scale 1" ;;
            ising | plurality | voter | worms) flags="-n 300 --size 160x100" ;;
            jvn29 | nobili32 | hutton32) flags="-n 400 --size 106x66 --scale 3" ;;
            langtons-ant) flags="-n 11600" ;;
            langtons-loops) flags="-n 700 --size 160x100" ;;
            highlife) flags="-n 84 --size 80x50 --scale 4" ;;
            latitudes) flags="-n 20 --edges globe --size 106x76 --scale 3" ;;
            meadow) flags="-n 4" ;;
            percolation) flags="-n 170" ;;
            quilt) flags="-n 39" ;;
            seeds) flags="-n 60" ;;
            snowflake) flags="-n 29 --edges torus --size 106x76 --scale 3" ;;
            terrain) flags="-n 100 --map earth --crop -12,28,41.3,61.3" ;;
            three-colours | motorway) flags="-n 199 --size 320x1 --scale 1" output=--history ;;
            gray-scott) flags="-n 5000 --scale 1" ;;
            lenia) flags="-n 200 --size 106x66 --scale 3" ;;
            prisoners-dilemma) flags="-n 64 --size 159x99" ;;
            ripples) flags="-n 400 --scale 1" ;;
            segregation) flags="-n 400" ;;
            smoothlife) flags="-n 120 --scale 1" ;;
            wildfire) flags="-n 130 --scale 1" ;;
            wireworld) flags="-n 100 --size 80x50 --scale 4" ;;
            *) flags="-n 300" ;;
        esac
        case $flags in *--scale*) ;; *) flags="$flags --scale 2" ;; esac
        # shellcheck disable=SC2086
        "$cellweave" run -r "$name" $flags $output raw.png >/dev/null
        keep "$name"
        printf '| ![](pictures/%s.png) | `%s`<br>%s |\n' "$name" "$name" "$about"
    done
} >"$project/docs/gallery.md"

for example in europe:300:3 europe-niche:300:3 classroom:0:16 climate:12:5 organisms:600:5 wildfire:45:3; do
    name=${example%%:*} rest=${example#*:}
    "$cellweave" run --example "$name" -n "${rest%:*}" --scale "${rest#*:}" -o raw.png >/dev/null
    keep "example-$name"
done

sed -n '/^```python$/,/^```$/{/^```/!p}' "$project/docs/models.md" | "${PYTHON:-python3}" -
mv study.png raw.png
keep study

Xvfb -displayfd 1 -nolisten tcp -noreset -screen 0 1280x720x24 >display 2>/dev/null &
server=$!
until [ -s display ]; do sleep 0.1; done
DISPLAY=:$(cat display)
export DISPLAY

# Opens a world paused, gives xdotool's commands, and takes a screenshot.
screenshot() {
    echo 'paused = true' >config.toml
    "$cellweave" saved.weave &
    window=$!
    id=$(xdotool search --sync --onlyvisible --name '^cellweave')
    xdotool sleep 2 windowfocus "$id" "$@" sleep 2
    import -window root raw.png
    kill "$window"
    wait "$window" || true
}
"$cellweave" run -n 520 -o saved.weave >/dev/null
screenshot key --repeat 20 --delay 30 space
keep window
"$cellweave" run -r life --size 48x32 --place gosper-gun@4,4 -n 75 -o saved.weave >/dev/null
screenshot key 3 mousemove 632 410
keep why
"$cellweave" run -r gray-scott -n 4000 --smooth -o saved.weave >/dev/null
screenshot mousemove 500 300
keep layers
"$cellweave" run -r reef -n 400 -o saved.weave >/dev/null
screenshot key 6 sleep 1 key shift+m sleep 8
keep script
screenshot key ctrl+f sleep 8
keep finds
for ruleset in lava gray-scott life; do
    "$cellweave" run -r $ruleset -n 300 -o saved.weave >/dev/null
    screenshot key --repeat 8 w mousemove 250 500 mousedown 1 mousemove 450 200 mousemove 700 480 mouseup 1 sleep 2 key 8
done
keep work
"$cellweave" run --example climate -n 6 -o saved.weave >/dev/null
screenshot key Tab
keep ball -crop 680x640+300+40

node "$project/web/pictures.js"
montage phone-?.png -tile 3x1 -geometry 390x844+10+10 -background '#343a4a' raw.png
convert raw.png -strip -depth 8 "PNG24:$pictures/phone.png"

# The README's picture, from those above.
set --
for tile in "lava:Sums of neighbours" "reef:Five states, with spaceships" "langtons-loops:Langton's loops" \
    "langtons-ant:Neighbours by place" "falling-sand:Taking turns" "gray-scott:Real numbers" "lenia:Wide kernels" \
    "example-wildfire:Real maps"; do
    convert "$pictures/${tile%%:*}.png" -resize 320x200^ -gravity center -extent 320x200 "tile-${tile%%:*}.png"
    set -- "$@" -label "${tile#*:}" "tile-${tile%%:*}.png"
done
montage -font DejaVu-Sans -pointsize 17 -fill '#e6e8ee' -background '#14161c' "$@" -tile 4x2 -geometry +6+8 raw.png
convert raw.png -strip -depth 8 "PNG24:$pictures/range.png"

# The README's moving picture. Each tile is a ruleset, its first generation, its stride and further flags.
frames=48
number=0
for tile in "lava 300 1 --size 120x80" "falling-sand 150 6 --size 120x80" "lenia 60 3 --size 60x40 --smooth" \
    "gray-scott 400 60 --size 120x80 --smooth"; do
    # shellcheck disable=SC2086
    set -- $tile
    ruleset=$1 first=$2 stride=$3
    shift 3
    number=$((number + 1))
    "$cellweave" run -r "$ruleset" "$@" -n "$first" -o saved.weave >/dev/null
    "$cellweave" run saved.weave -n $((stride * frames)) --stride "$stride" --frame-size 240x160 -o "$number.gif" >/dev/null
done
ffmpeg -v error -y -i 1.gif -i 2.gif -i 3.gif -i 4.gif -filter_complex \
    'hstack=4,split[a][b];[a]palettegen[colours];[b][colours]paletteuse=dither=none' "$pictures/moving.gif"
