"""A world is the program's, with arrays for files."""

import json
import os
import pickle
import shutil
import struct
import subprocess
from pathlib import Path

import cellweave
import numpy as np
import pytest
from cellweave import Error, World
from numpy.testing import assert_array_equal

GLIDER = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]])
BOARD = np.random.default_rng(1).integers(0, 3, (6, 9))
LAYERED = """#{
    layers: #{
        fuel: #{ range: [0, 3] },
        heat: #{ conditions: [|n, s| s + layer("fuel")] },
        risk: #{ derive: |n, s| 2 * layer("heat") },
    },
    max_zone: 1,
    zone_rule: |x, y| layer("fuel") == 3,
    conditions: [|n, s, zone| zone],
}"""


@pytest.fixture
def layered():
    path = Path("layered.rhai")
    path.write_text(LAYERED)
    return path


@pytest.mark.parametrize(
    ("flags", "settings"),
    [
        ("", {}),
        (
            "-r forest-fire --seed 7 --set growth=0.05",
            {"ruleset": "forest-fire", "seed": 7, "params": {"growth": 0.05}},
        ),
        ("-r B36/S23:K30*,20 --random 0.4", {"ruleset": "B36/S23:K30*,20", "random": 0.4}),
        ("-r excitable --size 90x70 --edges mirror", {"ruleset": "excitable", "size": (90, 70), "edges": "mirror"}),
        ("-r lava --update random", {"ruleset": "lava", "update": "random"}),
        ("-r falling-sand", {"ruleset": "falling-sand"}),
        ("-r life --edges infinite --place acorn@5,5", {"ruleset": "life", "edges": "infinite", "place": "acorn@5,5"}),
        ("-r terrain --map earth --crop -20,0,40,60", {"ruleset": "terrain", "map": "earth", "crop": (-20, 0, 40, 60)}),
        ("-r meadow --set organisms.count=30", {"ruleset": "meadow", "params": {"organisms.count": 30}}),
    ],
)
def test_a_seed_gives_the_programs_board_and_its_files(program, flags, settings):
    program(f"run {flags} -n 40 -o theirs.npy -o theirs.weave -o theirs.png").check_returncode()
    world = World(**settings).step(25).step(15)
    assert_array_equal(world.cells, np.load("theirs.npy"))
    for extension in ["weave", "png"]:
        world.save(f"ours.{extension}")
        assert Path(f"ours.{extension}").read_bytes() == Path(f"theirs.{extension}").read_bytes()
    assert_array_equal(cellweave.open("theirs.weave").step(9).cells, world.step(9).cells)


@pytest.mark.parametrize(
    "flags", ["-r lief", "-r life --size 9x9 --place glider@8,8", "-r lava --set x=1", "-r bad.rhai"]
)
def test_a_fault_has_the_programs_message(program, flags):
    Path("bad.rhai").write_text("#{ conditions: [|n, s| 5 / n] }")
    words = flags.split()
    settings = {"size": (9, 9), "place": words[-1]} if "--place" in words else {}
    with pytest.raises(Error) as raised:
        World(words[1], params={"x": 1} if "--set" in words else None, **settings)
    told = program(f"run {flags}").stderr.removeprefix("error: ").strip()
    assert str(raised.value) == told.replace("--size and --edges", "size= and edges=")


@pytest.mark.parametrize(
    "board",
    [BOARD.astype(dtype) for dtype in ["u1", "i1", ">i2", "u8", "f2", "f4", ">f8", "longdouble"]]
    + [np.asfortranarray(BOARD), np.repeat(BOARD, 2, axis=1)[:, ::2], BOARD[::-1].copy()[::-1], BOARD.tolist()],
)
def test_any_numeric_array_goes_in(board):
    assert_array_equal(World("forest-fire", cells=board).cells, BOARD)
    world = World("forest-fire", size=(9, 6))
    world.cells = board
    assert_array_equal(world.cells, BOARD)


def test_a_link_is_the_programs_and_opens_again(program):
    link = World("lava", seed=7).step(30).link()
    assert link == program("run -r lava --seed 7 -n 30 --link").stdout.strip()
    painted = World("life", cells=np.eye(9))
    link = painted.link("https://example.org/")
    assert link.startswith("https://example.org/#run=")
    assert_array_equal(cellweave.open(link).cells, painted.cells)


def test_an_array_that_went_in_is_not_shared():
    board = np.zeros((4, 4), bool)
    world = World("life", cells=board)
    board[0, 0] = True
    assert world.population == 0


def test_a_write_to_what_came_out_is_refused():
    world = World("gray-scott", size=(8, 8))
    for array in [world.cells, *world.layers.values()]:
        with pytest.raises(ValueError, match="read-only"):
            array[1, 1] = 1
    with pytest.raises(cellweave.Error, match="set_params"):
        world.params["feed"] = 0.01
    with pytest.raises(cellweave.Error, match="set_params"):
        world.params.update(feed=0.01)
    assert json.loads(json.dumps(world.params)) == pickle.loads(pickle.dumps(world.params)) == world.params


def test_a_seed_that_can_change_nothing_is_warned_of():
    with pytest.warns(UserWarning, match="no chance"):
        World("life").seed = 5


def test_a_trap_in_a_script_is_warned_of():
    Path("r.rhai").write_text("#{ conditions: [|n, s| -s ** 2] }")
    with pytest.warns(UserWarning, match="r.rhai, line 1"):
        World("r.rhai")


def test_no_config_is_read_unless_it_is_named():
    Path("config.toml").write_text("seed = 9")
    assert [World("life").seed, World("life", config="config.toml").seed] == [0, 9]


@pytest.mark.parametrize(
    ("board", "message"),
    [
        (BOARD.T, r"shape \(9, 6\), but the world is 9 wide and 6 high"),
        (np.stack([BOARD, BOARD]), "no board's"),
        (np.where(BOARD == 2, 256, BOARD), "is 256, which is not a state"),
        (BOARD + 1, "3"),
        (-BOARD, "is -1, which is not a state"),
        (BOARD / 2, r"cells\[0, 0\] is 0.5"),
        (np.ma.masked_equal(BOARD, 1), "masked"),
        (BOARD * 1j, "not plain numbers"),
        ([[1], [1, 0]], "equally long"),
    ],
)
def test_a_wrong_array_is_refused_and_changes_nothing(board, message):
    world = World("forest-fire", cells=BOARD)
    with pytest.raises(Error, match=message):
        world.cells = board
    assert_array_equal(world.cells, BOARD)
    with pytest.raises(Error, match=message):
        World("forest-fire", size=(9, 6), cells=board)


@pytest.mark.parametrize(
    "settings",
    [
        {"ruleset": lambda n, s: s},
        {"size": (0, 5)},
        {"size": "5x5"},
        {"size": (10**9, 10**9)},
        {"edges": "tours"},
        {"seed": -1},
        {"params": {"growth": "much"}},
        {"params": {"growth": float("nan")}},
        {"random": 35},
        {"cells": "missing.rle"},
        {"cells": BOARD, "map": np.zeros((20, 20))},
        {"crop": (1, 2)},
    ],
)
def test_a_wrong_argument_is_an_error(settings):
    with pytest.raises(Error):
        World(**{"ruleset": "forest-fire", **settings})


def test_a_box_on_the_plane_is_written_back_where_it_was():
    world = World("life", cells=GLIDER, edges="infinite")
    x, y = world.origin
    world.step(4e9)
    assert world.origin == (x + 10**9, y + 10**9)
    world.cells = world.cells[::-1, ::-1]
    assert world.step(4e9).origin == (x, y)


def test_params_change_and_the_cells_stay(program):
    world = World("forest-fire", seed=3).step(10)
    world.save("before.weave")
    for wrong in [{"growth": 5}, {"grwoth": 0.01}]:
        with pytest.raises(Error, match="growth"):
            world.set_params(**wrong)
    world.set_params(growth=0.09)
    assert world.params == {"growth": 0.09, "lightning": 0.00003}
    program("run before.weave --set growth=0.09 -n 10 -o theirs.npy").check_returncode()
    assert_array_equal(world.step(10).cells, np.load("theirs.npy"))


def test_layers_are_given_read_and_written(layered):
    fuel = BOARD + 1
    world = World(layered, layers={"fuel": fuel}).step()
    assert_array_equal(world.cells, fuel == 3)
    with pytest.warns(UserWarning, match="values are missing"):
        world.layers["heat"] = np.ma.masked_equal(BOARD, 0)
    assert_array_equal(world.step().layers["risk"], np.where(BOARD == 0, np.nan, 2 * (BOARD + fuel)))
    assert {name: values.dtype for name, values in world.layers.items()} == {"fuel": "i8", "heat": "f4", "risk": "f4"}
    world.show = "fuel"
    world.save("fuel.npy")
    assert_array_equal(np.load("fuel.npy"), fuel)


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("fuel", BOARD + 2, "not in the range"),
        ("risk", BOARD, "derived"),
        ("feul", BOARD, "fuel"),
        ("heat", BOARD.T, "9"),
    ],
)
def test_a_wrong_layer_is_refused(layered, name, values, message):
    with pytest.raises(Error, match=message):
        World(layered, cells=BOARD > 0).layers[name] = values
    with pytest.raises(Error, match=message):
        World(layered, cells=BOARD > 0, layers={"fuel": BOARD, name: values})


def test_notes_are_warnings_at_the_callers_line():
    with pytest.warns(UserWarning, match="fell on water") as caught:
        world = World("life", map=BOARD, sea_level=1, cells=np.ones_like(BOARD))
    assert caught[0].filename == __file__
    assert_array_equal(world.cells, BOARD >= 1)


def test_an_input_is_not_saved_over(layered):
    np.save("fuel.npy", BOARD)
    with pytest.raises(Error, match="this run's layer"):
        World(layered, layers={"fuel": "fuel.npy"}).save("fuel.npy")


@pytest.mark.parametrize(("size", "pixels"), [((40, 20), (800, 400)), ((8192, 4096), (1024, 512))])
def test_a_notebook_gets_a_picture_that_fits(size, pixels):
    png = World("life", size=size)._repr_png_()
    assert (png[1:4], struct.unpack(">II", png[16:24])) == (b"PNG", pixels)


def test_a_film_is_the_programs(program):
    program("run -r life --edges infinite --place glider@0,0 -n 21 --stride 4 -o theirs.gif").check_returncode()
    world = World("life", edges="infinite", place="glider@0,0")
    world.film("ours.gif", 21, stride=4)
    assert (world.generation, Path("ours.gif").read_bytes()) == (21, Path("theirs.gif").read_bytes())


@pytest.mark.skipif(not shutil.which("ffprobe"), reason="ffmpeg is not installed")
def test_a_video_has_its_frames_at_the_chosen_size():
    World("gray-scott", preset="mitosis", smooth=True).film("spots.webm", 30, stride=10, frame_size=(320, 180))
    entries = ["-show_entries", "stream=width,height,nb_read_frames", "-of", "csv"]
    facts = subprocess.check_output(["ffprobe", "-v", "error", "-count_frames", *entries, "spots.webm"], text=True)
    assert facts.strip() == "stream,320,180,4"


@pytest.mark.filterwarnings("ignore:.*only software")
def test_on_a_gpu_it_keeps_its_boards_through_a_change_of_params():
    try:
        on_the_gpu = World("lava", (40, 30), kernel="gpu")
    except Error as error:
        if "there is no GPU" not in str(error) or "CI" in os.environ:
            raise
        pytest.skip("there is no GPU")
    plain = World("lava", (40, 30))
    for world in (on_the_gpu, plain):
        world.step(5)
        world.set_params(spark=100)
        world.step(5)
    assert on_the_gpu.kernel == "gpu"
    assert_array_equal(on_the_gpu.cells, plain.cells)
