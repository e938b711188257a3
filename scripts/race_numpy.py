"""Races the built-in wildfire against the same model in numpy: 100 seeds of 300 generations on 200 x 200, to a map.

Usage: python3 scripts/race_numpy.py target/release/cellweave
Needs `pip install numpy`. cellweave's times are of the whole command, and numpy's of the model alone.
"""

import math
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

SIDE = 200
SEEDS = 100
GENERATIONS = 300
WORLD = ["-r", "wildfire", "--size", f"{SIDE}x{SIDE}"]
BURNING, BURNT = 1, 2
OFFSETS = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1) if dx or dy]

Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]
Spread = Callable[[Floats, Mask, Mask, np.random.Generator], Mask]


def window(dx: int, dy: int) -> tuple[slice, slice]:
    """Each cell's neighbour at an offset, in an array with a margin of one."""
    return slice(1 + dy, 1 + dy + SIDE), slice(1 + dx, 1 + dx + SIDE)


def chances(fuel: NDArray[np.uint8], height: Floats) -> Floats:
    """For each offset, the chance that a cell catches fire from that neighbour. They are worked out only once."""
    level = 0.58 * np.array([0.0, 0.7, 1.0, 1.4])[fuel]
    padded = np.pad(height, 1)
    each = []
    for dx, dy in OFFSETS:
        wind = math.exp(0.045 * 9 + 0.131 * 9 * (math.cos(math.atan2(-dx, dy) - math.radians(70)) - 1))
        slope = np.degrees(np.arctan((height - padded[window(dx, dy)]) / (30 * math.hypot(dx, dy))))
        each.append(np.minimum(level * wind * np.exp(0.078 * slope), 1))
    return np.array(each, dtype=np.float32)


def spread_everywhere(catches: Floats, burning: Mask, unburnt: Mask, random: np.random.Generator) -> Mask:
    """As it is usually written, in whole arrays."""
    escapes = np.ones((SIDE, SIDE), dtype=np.float32)
    for chance, offset in zip(catches, OFFSETS):
        escapes *= 1 - chance * burning[window(*offset)]
    return unburnt & (random.random((SIDE, SIDE), dtype=np.float32) >= escapes)


def spread_at_the_front(catches: Floats, burning: Mask, unburnt: Mask, random: np.random.Generator) -> Mask:
    """Tuned for this model: only the cells beside the fire are worked out."""
    across = burning[:, :-2] | burning[:, 1:-1] | burning[:, 2:]
    ys, xs = np.divmod(np.flatnonzero(unburnt & (across[:-2] | across[1:-1] | across[2:])), SIDE)
    dxs, dys = np.array(OFFSETS).T[:, :, None]
    escapes = np.prod(1 - catches[:, ys, xs] * burning[1 + ys + dys, 1 + xs + dxs], axis=0)
    lit = np.zeros((SIDE, SIDE), dtype=np.bool_)
    lit[ys, xs] = random.random(len(ys), dtype=np.float32) >= escapes
    return lit


def burn_probability(spread: Spread, start: NDArray[np.uint8], catches: Floats) -> NDArray[np.float64]:
    hits = np.zeros((SIDE, SIDE))
    for seed in range(SEEDS):
        random = np.random.default_rng(seed)
        burning = np.pad(start == BURNING, 1)
        unburnt = start != BURNING
        for _ in range(GENERATIONS):
            if not burning.any():
                break
            lit = spread(catches, burning, unburnt, random)
            unburnt &= ~lit
            burning[window(0, 0)] = lit
        hits += ~unburnt & ~burning[window(0, 0)]
    return hits / SEEDS


def best_time(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return min(times)


def race(program: str, folder: Path) -> None:
    def first(layer: str) -> Path:
        subprocess.check_output([program, "run", *WORLD, "--show", layer, "-o", folder / "first.npy"])
        return folder / "first.npy"

    def sweep(*flags: str) -> None:
        runs = ["--seeds", str(SEEDS), "-n", str(GENERATIONS), "--probability", f"{BURNT}={folder / 'burnt.npy'}"]
        subprocess.check_output([program, "sweep", *WORLD, *runs, *flags])

    start = np.load(first("cells"))
    catches = chances(np.load(first("fuel")), np.load(first("height")))
    all_threads, one_thread = best_time(sweep), best_time(lambda: sweep("--threads", "1"))
    print(f"cellweave: {all_threads:.2f} s on all threads, {one_thread:.2f} s on one")
    ours = np.load(folder / "burnt.npy")
    for name, spread in [("in whole arrays", spread_everywhere), ("at the front", spread_at_the_front)]:
        gap = np.abs(burn_probability(spread, start, catches) - ours).mean()
        if gap > 0.04:
            sys.exit(f"the two maps differ by {gap:.3f} on average")
        theirs = best_time(lambda: burn_probability(spread, start, catches))  # noqa: B023
        print(f"numpy {name}: {theirs:.2f} s; {theirs / all_threads:.2f}x and {theirs / one_thread:.2f}x")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        race(str(Path(sys.argv[1]).resolve()), Path(scratch))
