"""Races Life on one thread against lifelib's tile engine, `upattern`, on the same soup.

Usage: python3 scripts/race_lifelib.py target/release/cellweave
Needs `pip install python-lifelib numpy` and g++. Only C++ can reach `upattern`, so a small driver is compiled.
"""

import importlib
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

SIDE = 2048
GENERATIONS = 1000
SOUP = ["run", "-r", "life", "--size", f"{SIDE}x{SIDE}", "--random", "0.35", "--seed", "1"]
DRIVER = """
#include <chrono>
#include <iostream>
#include <iterator>
#include "upattern.h"

int main() {
    apg::upattern<apg::VTile28, 28> plane;
    plane.insertPattern(std::string(std::istreambuf_iterator<char>(std::cin), {}));
    auto started = std::chrono::steady_clock::now();
    plane.advance(0, 0, GENERATIONS);
    std::chrono::duration<double> time = std::chrono::steady_clock::now() - started;
    std::cout << time.count() << " " << plane.totalPopulation();
}
"""


def measure(once: Callable[[], float]) -> float:
    """The best of five means, each over at least half a second."""
    means = []
    for _ in range(5):
        times = [once()]
        while sum(times) < 0.5:
            times.append(once())
        means.append(sum(times) / len(times))
    return min(means)


def race(program: str, folder: Path) -> None:
    lifelib = importlib.import_module("lifelib")
    lifelib.reset_tree("b3s23", throw_error=True)
    driver, soup = folder / "driver", folder / "soup.rle"
    flags = ["-O3", "-march=native", "-std=c++11", "-w", f"-DGENERATIONS={GENERATIONS}", "-I", lifelib.__path__[0]]
    subprocess.run(["g++", *flags, "-x", "c++", "-", "-o", driver], input=DRIVER, text=True, check=True)
    subprocess.check_output([program, *SOUP, "--edges", "infinite", "-o", soup])
    cells = "".join(line for line in soup.read_text().splitlines() if not line.startswith(("#", "x")))

    def run(edges: str, field: str) -> float:
        flags = ["--edges", edges, "--threads", "1", "-n", str(GENERATIONS), "--json"]
        return float(json.loads(subprocess.check_output([program, *SOUP, *flags]))[field])

    def peer() -> float:
        seconds, population = subprocess.check_output([driver], input=cells, text=True).split()
        if int(population) != expected:
            sys.exit(f"lifelib ends with {population} cells, and cellweave with {expected}")
        return float(seconds)

    expected = run("infinite", "population")
    theirs, ours = measure(peer), measure(lambda: run("torus", "seconds"))
    work = SIDE * SIDE * GENERATIONS / 1e9
    print(f"10^9 cells/s on one thread: lifelib {work / theirs:.1f}, cellweave {work / ours:.1f}; {theirs / ours:.2f}x")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        race(sys.argv[1], Path(temporary))
