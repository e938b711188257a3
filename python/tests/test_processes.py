"""Threads, signals, other processes, and scripts that run away."""

import copy
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from cellweave import Error, Ruleset, World, chance
from numpy.testing import assert_array_equal

FOREVER = 10**15
HILLS = np.random.default_rng(0).normal(500, 100, (30, 40))


def test_other_threads_run_meanwhile_and_ctrl_c_stops_at_a_whole_generation():
    world = World("forest-fire", size=(256, 256))
    start = world.copy()
    # A job in a shell's background begins with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)

    def step_another_and_interrupt():
        World("life").step(10)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Timer(0.1, step_another_and_interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        world.step(FOREVER)
    assert world.generation > 0
    assert_array_equal(world.cells, start.step(world.generation).cells)


@pytest.fixture
def alarm():
    def set_off(handler):
        signal.signal(signal.SIGALRM, lambda *_: handler())
        signal.setitimer(signal.ITIMER_REAL, 0.3)

    yield set_off
    signal.signal(signal.SIGALRM, signal.SIG_DFL)


def test_a_signal_handler_that_uses_the_world_is_refused_and_does_not_hang(alarm):
    world = World("forest-fire")
    alarm(lambda: world.generation)
    with pytest.raises(Error, match="signal handler"):
        world.step(FOREVER)


def test_a_film_that_is_interrupted_keeps_its_frames(alarm):
    world = World("forest-fire")
    alarm(sys.exit)
    with pytest.raises(SystemExit):
        world.film("fire.gif", 100_000)
    World("forest-fire").film("whole.gif", world.generation)
    assert Path("fire.gif").read_bytes() == Path("whole.gif").read_bytes()


def test_threads_take_turns_with_one_world():
    world = World("life", random=0.3)
    threads = [threading.Thread(target=lambda: [world.step(5).cells for _ in range(50)]) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert world.generation == 1000


@pytest.mark.parametrize(
    ("top", "message"),
    [("loop {}", "limit|operations"), ("let all = []; loop { all.push(blob(4_000_000)); }", "limit|large")],
)
def test_a_runaway_script_is_an_error(top, message):
    Path("runaway.rhai").write_text(top + " #{ conditions: [|n, s| s] }")
    with pytest.raises(Error, match=message):
        World("runaway.rhai")


WORLDS = {
    "chance": lambda: World("forest-fire", seed=4, params={"growth": 0.05}, edges="klein"),
    "lambda": lambda: World(Ruleset([lambda n, s: chance(n / 7)]), random=0.5),
    "layers": lambda: World("wildfire", layers={"height": HILLS, "fuel": np.full(HILLS.shape, 2)}),
    "map": lambda: World("terrain", map=HILLS, sea_level=400),
    "plane": lambda: World("life", edges="infinite", place="acorn@-70,9"),
    "organisms": lambda: World("meadow", params={"organisms.count": 20}),
    "rust": lambda: World("excitable", params={"recovery": 5}),
}


@pytest.mark.parametrize("name", WORLDS)
def test_a_pickle_and_a_copy_have_the_same_future_under_any_config(name):
    world = WORLDS[name]().step(5)
    if name == "layers":
        world.show = "fuel"
    Path("config.toml").write_text("seed = 9\nedges = 'rim'\n[start]\nfill = true\n[organisms]\n")
    others = [pickle.loads(pickle.dumps(world)), copy.deepcopy(world)]
    world.step(7)
    for other in others:
        other.step(7)
        assert (repr(other), other.origin, other._repr_png_()) == (repr(world), world.origin, world._repr_png_())
        assert_array_equal(other.cells, world.cells)


def board_after(ruleset, seed):
    return World(ruleset, size=(1024, 1024), random=0.5, seed=seed).step(20).cells


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_workers_give_the_same_boards_after_the_parent_has_used_its_threads(method, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent)
    jobs = [(Ruleset([lambda n, s: chance(n / 8)]), seed) for seed in range(2)]
    expected = [board_after(*job) for job in jobs]
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert_array_equal(pool.starmap_async(board_after, jobs).get(timeout=60), expected)
        with pytest.raises(Error, match="no ruleset"):
            pool.apply(board_after, ("nothing", 0))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux heeds this limit")
def test_the_interpreter_outlives_a_world_that_it_has_no_memory_for():
    code = """
import resource, cellweave
world = cellweave.World("B3/S23", size=(60000, 60000), place="block@0,0")
resource.setrlimit(resource.RLIMIT_DATA, (100 << 20, 100 << 20))
for attempt in [world.step, world.copy, lambda: world.cells]:
    try:
        attempt()
    except cellweave.Error as error:
        print("not enough memory" in str(error))
"""
    child = subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True)
    assert child.stdout == "True\n" * 3


HUNGRY = """
import cellweave
assert cellweave.World("life", size=(8, 8), place="glider@1,1").step(4).population == 5
open("hungry.rhai", "w").write('let text = "x"; loop { text += text }')
try:
    cellweave.World("hungry.rhai")
except cellweave.Error as error:
    print("memory limit" in str(error))
"""


def test_scripts_are_capped_inside_a_program_that_is_no_python():
    Path("qgis").touch()
    code = f"import sys; sys.executable = {str(Path('qgis').resolve())!r}\n{HUNGRY}"
    assert subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True).stdout == "True\n"


@pytest.mark.skipif(os.name == "nt", reason="it stands a shell script in for Python")
def test_scripts_are_capped_under_a_python_that_needs_its_home():
    stand_in = Path("bin", "python{}.{}".format(*sys.version_info))
    stand_in.parent.mkdir()
    stand_in.write_text(f'''#!/bin/sh
"{sys.executable}" "$1" -c 'import sys; sys.exit(sys.flags.ignore_environment)' && exec "{sys.executable}" "$@"
''')
    stand_in.chmod(0o755)
    code = f"import sys; sys.base_exec_prefix = {os.getcwd()!r}\n{HUNGRY}"
    assert subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True).stdout == "True\n"
