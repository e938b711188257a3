#!/bin/sh
# Makes earth.tif from NOAA's public-domain ETOPO relief at 20 minutes of arc.
# Needs Debian's ferret-datasets and gdal-bin.
set -eu
source=/usr/share/ferret-vis/data/etopo20.cdf
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# The source begins at 20 degrees east, and its last column repeats its first.
gdal_translate -q -srcwin 0 0 480 540 -a_ullr 20 90 180 -90 "$source" "$work/east.tif"
gdal_translate -q -srcwin 480 0 600 540 -a_ullr -180 90 20 -90 "$source" "$work/west.tif"
gdalbuildvrt -q "$work/earth.vrt" "$work/west.tif" "$work/east.tif"
# Whole metres, rounded down so that all that lies below sea level still does.
gdal_calc.py --quiet -A "$work/earth.vrt" --calc 'floor(A)' --type Int16 --outfile "$work/whole.tif"
gdal_translate -q -a_srs EPSG:4326 -a_ullr -180 90 180 -90 -a_nodata none \
    -co COMPRESS=DEFLATE -co PREDICTOR=2 -co ZLEVEL=9 -co BLOCKYSIZE=60 "$work/whole.tif" "$(dirname "$0")/earth.tif"
