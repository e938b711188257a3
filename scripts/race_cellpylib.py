"""Races a five-state lambda on a torus of 256 x 256 against CellPyLib, and against the same rule in numpy.

Usage: python3 scripts/race_cellpylib.py
Needs `pip install . cellpylib`. Only stepping is timed, and each peer's board is checked against cellweave's.
"""

import sys
import time
from collections.abc import Callable

import cellpylib
import cellweave
import numpy as np
from numpy.typing import NDArray

SIDE = 256

Board = NDArray[np.uint8]
Stepper = Callable[[Board, int], Callable[[], Board]]


def rule(n: int, s: int) -> int:
    return (s + 1) % 5 if n % 5 == (s + 2) % 5 or n > 24 else s


RULESET = cellweave.Ruleset([rule], max_state=4)


def in_one_call(board: Board, generations: int) -> Callable[[], Board]:
    world = cellweave.World(RULESET, cells=board, edges="torus")
    return lambda: world.step(generations).cells


def reading_each_generation(board: Board, generations: int) -> Callable[[], Board]:
    world = cellweave.World(RULESET, cells=board, edges="torus")
    return lambda: [world.step().cells for _ in range(generations)][-1]


def in_cellpylib(memoize: bool) -> Stepper:
    def apply(around: NDArray[np.int64], cell: tuple[int, int], generation: int) -> int:
        s = int(around[1, 1])
        return rule(int(around.sum()) - s, s)

    def prepare(board: Board, generations: int) -> Callable[[], Board]:
        history = board[None].astype(np.int32)
        return lambda: cellpylib.evolve2d(history, generations + 1, apply, memoize=memoize)[-1]

    return prepare


def sums(board: Board) -> Board:
    """Of each cell's 3 x 3, the cell included."""
    padded = np.pad(board, 1, mode="wrap")
    across = padded[:, :-2] + padded[:, 1:-1] + padded[:, 2:]
    total: Board = across[:-2] + across[1:-1] + across[2:]
    return total


def numpy_as_written(s: Board) -> Board:
    n = sums(s) - s
    return np.where((n % 5 == (s + 2) % 5) | (n > 24), (s + 1) % 5, s)


TABLE = np.array([rule(total - s, s) for total in range(37) for s in range(5)], dtype=np.uint8)


def numpy_by_table(s: Board) -> Board:
    return TABLE.take(sums(s) * np.uint8(5) + s)


def in_numpy(step: Callable[[Board], Board]) -> Stepper:
    def run(board: Board, generations: int) -> Board:
        for _ in range(generations):
            board = step(board)
        return board

    return lambda board, generations: lambda: run(board, generations)


def seconds_each(stepper: Stepper, start: Board, generations: int) -> float:
    expected = cellweave.World(RULESET, cells=start, edges="torus").step(generations).cells
    times = []
    for _ in range(3):
        run = stepper(start, generations)
        started = time.perf_counter()
        board = run()
        times.append(time.perf_counter() - started)
        if not np.array_equal(board, expected):
            sys.exit("the boards differ")
    return min(times) / generations


def race() -> None:
    start = np.random.default_rng(0).integers(0, 5, (SIDE, SIDE), dtype=np.uint8)
    world = cellweave.World(RULESET, cells=start, edges="torus").step(2000)
    print(f"{(world.cells != world.step().cells).mean():.0%} of the cells still change in generation 2000")
    at_once = seconds_each(in_one_call, start, 2000)
    one_by_one = seconds_each(reading_each_generation, start, 2000)
    print(f"cellweave: {at_once * 1e6:.1f} µs a generation in one call, {one_by_one * 1e6:.1f} µs reading each")
    for name, stepper, generations in [
        ("CellPyLib", in_cellpylib(memoize=False), 5),
        ("CellPyLib, memoised", in_cellpylib(memoize=True), 20),
        ("numpy, as written", in_numpy(numpy_as_written), 2000),
        ("numpy, by a table", in_numpy(numpy_by_table), 2000),
    ]:
        theirs = seconds_each(stepper, start, generations)
        print(f"{name}: {theirs * 1e6:.0f} µs; {theirs / at_once:.1f}x and {theirs / one_by_one:.1f}x")


if __name__ == "__main__":
    race()
