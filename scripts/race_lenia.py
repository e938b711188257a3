"""Races the built-in Lenia, at radius 13 on 512 x 512, against the same model by numpy's FFT. Each has one thread.

Usage: python3 scripts/race_lenia.py target/release/cellweave
Needs `pip install numpy`. Only stepping is timed.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

SIDE = 512
RADIUS = 13
GENERATIONS = 40
TRIES = 5

Floats = NDArray[np.float32]


def ring_spectrum() -> NDArray[np.complex64]:
    distance = np.minimum(np.arange(SIDE), SIDE - np.arange(SIDE))
    out = np.hypot(distance[:, None], distance[None, :]) / RADIUS
    ring = np.maximum(4 * out * (1 - out), 0) ** 4
    return np.asarray(np.fft.rfft2(ring / ring.sum()), dtype=np.complex64)


def by_fft(life: Floats) -> tuple[float, Floats]:
    """All in 32 bits, as cellweave is."""
    spectrum = ring_spectrum()
    started = time.perf_counter()
    for _ in range(GENERATIONS):
        fullness = np.fft.irfft2(np.fft.rfft2(life) * spectrum)
        growth = 2 * np.exp(-0.5 * ((fullness - 0.15) / 0.015) ** 2) - 1
        life = np.asarray(np.clip(life + 0.1 * growth, 0, 1), dtype=np.float32)
    return time.perf_counter() - started, life


def by_cellweave(program: str, generations: int, file: Path) -> tuple[float, Floats]:
    flags = f"-r lenia --size {SIDE}x{SIDE} -n {generations} --threads 1 --json".split()
    summary = json.loads(subprocess.check_output([program, "run", *flags, "-o", file]))
    return summary["seconds"], np.load(file).astype(np.float32)


def race(program: str, file: Path) -> None:
    _, start = by_cellweave(program, 0, file)
    laps = [(by_cellweave(program, GENERATIONS, file), by_fft(start)) for _ in range(TRIES)]
    (_, our_board), (_, their_board) = laps[0]
    gap = np.abs(our_board - their_board).max()
    if gap > 0.01 or not our_board.any():
        sys.exit(f"the two boards differ by up to {gap:.3f}, or are empty")
    ours, theirs = (min(seconds for seconds, _ in side) for side in zip(*laps))
    billions = SIDE * SIDE * GENERATIONS / 1e9
    print(f"In 10^9 cells/s: numpy {billions / theirs:.3f}, cellweave {billions / ours:.3f}; {theirs / ours:.2f}x")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        race(str(Path(sys.argv[1]).resolve()), Path(scratch) / "life.npy")
