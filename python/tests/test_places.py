"""Rasters from rasterio and xarray are taken as their files are, and GDAL reads back the same place."""

import pickle

import cellweave
import numpy as np
import pytest
import rasterio
import rioxarray
import xarray as xr
from cellweave import World

SLOPE = "#{ max_state: 9, layers: #{ height: #{ range: [-99.0, 99.0] }, dx: #{ start_rule: |x, y| DX } } }"
SLOPE = "const DX = cell_width();" + SLOPE
UTM = rasterio.Affine(30, 0, 500_000, 0, -20, 4_100_000)
HEIGHTS = np.arange(12, dtype="int16").reshape(3, 4)
ALBERS = "+proj=aea +lat_1=40 +lat_2=50 +lon_0=11 +ellps=GRS80"


def write(name, values=HEIGHTS, transform=UTM, crs="EPSG:32633", scale=1, **profile):
    with rasterio.open(
        name, "w", "GTiff", width=4, height=3, count=1, dtype=values.dtype, transform=transform, crs=crs, **profile
    ) as dataset:
        dataset.write(values, 1)
        dataset.scales = [scale]
    return name


READERS = [rasterio.open, rioxarray.open_rasterio, lambda path: rioxarray.open_rasterio(path, mask_and_scale=True)]


@pytest.mark.filterwarnings("ignore:.*values are missing")
@pytest.mark.parametrize("read", READERS)
@pytest.mark.parametrize(
    "profile",
    [
        {},
        {"nodata": 5, "scale": 0.5},
        {"transform": rasterio.Affine(0.5, 0, 10, 0, 0.25, 40), "crs": "EPSG:4326"},
        {"crs": ALBERS},
    ],
)
def test_a_raster_in_memory_is_as_its_file(read, profile):
    path = write("in.tif", **profile)
    of_file = World(SLOPE, layers={"height": path})
    with read(path) as raster:
        world = pickle.loads(pickle.dumps(World(SLOPE, layers={"height": raster})))
    for name in ["height", "dx"]:
        assert np.array_equal(world.layers[name], of_file.layers[name], equal_nan=True)
    assert world.transform == of_file.transform
    world.save("out.tif")
    write("again.tif", world.cells, world.transform, world.crs)
    for name in ["out.tif", "again.tif"]:
        with rasterio.open(path) as before, rasterio.open(name) as after:
            assert sorted(after.bounds) == sorted(before.bounds)
            assert after.crs.to_dict() == before.crs.to_dict()


def test_cells_and_a_map_keep_their_place_and_can_be_cropped():
    east = (500_060, 4_099_940, 500_120, 4_100_000)
    with rasterio.open(write("in.tif", HEIGHTS % 7)) as dataset:
        world = World(SLOPE, cells=dataset, crop=east)
        with pytest.warns(UserWarning, match="`height` has no file"):
            on_a_map = World(SLOPE, map=dataset, sea_level=2.5, crop=east)
        assert np.array_equal(World(SLOPE, cells=dataset.read()).cells, HEIGHTS % 7)
    assert np.array_equal(world.cells, (HEIGHTS % 7)[:, 2:])
    assert (world.transform, world.crs) == ((30, 0, 500_060, 0, -20, 4_100_000), "EPSG:32633")
    assert on_a_map.transform == world.transform
    assert np.array_equal(on_a_map.water, (HEIGHTS % 7)[:, 2:] < 2.5)
    assert not world.water.any()


def test_an_xarray_is_turned_north_up_unless_its_coordinates_only_count():
    by_columns = xr.DataArray(HEIGHTS.T, {"lon": [13.5, 12.5, 11.5, 10.5], "lat": [40.5, 41.5, 42.5]}, ["lon", "lat"])
    world = World(SLOPE, layers={"height": by_columns})
    assert np.array_equal(world.layers["height"], HEIGHTS[::-1, ::-1])
    assert (world.transform, world.crs) == ((1, 0, 10, 0, -1, 43), "EPSG:4326")
    world.layers["height"] = 2 * by_columns
    assert np.array_equal(world.layers["height"], 2 * HEIGHTS[::-1, ::-1])

    world = World(SLOPE, layers={"height": xr.DataArray(HEIGHTS, {"y": range(3), "x": range(4)}, ["y", "x"])})
    assert np.array_equal(world.layers["height"], HEIGHTS)
    assert (world.transform, world.crs) == (None, None)


def test_what_lies_elsewhere_or_on_no_grid_is_refused():
    here = rioxarray.open_rasterio(write("here.tif"))
    there = here.assign_coords(x=here.x + 30)
    closed = rasterio.open("here.tif")
    closed.close()
    for layers, message in [
        ({"height": here, "dx": there}, "lies at"),
        ({"height": here, "dx": here.rio.write_crs(32632)}, "EPSG:32632"),
        ({"height": here.assign_coords(x=[1, 2, 4, 8])}, "no one size"),
        ({"height": here.to_dataset(name="height")}, "several variables"),
        ({"height": closed}, "closed"),
    ]:
        with pytest.raises(cellweave.Error, match=message):
            World(SLOPE, layers=layers)
    with pytest.raises(cellweave.Error, match="the world's grid"):
        World(SLOPE, layers={"height": here}).layers["dx"] = there
