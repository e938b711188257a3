"""What a run gives beside its cells."""

import math
from dataclasses import dataclass

from ._error import refusal

# As many as `run --until-stable` tries.
PATIENCE = 1_000_000
MAX_ROWS = 10_000_000


@dataclass(frozen=True)
class Stable:
    """How a board has settled.

    Attributes:
        died: No live cell is left.
        period: After how many generations it repeats.
        since: The first generation of its cycle.
        displacement: How far it moves in one period, on the infinite plane.
        description: What it is, as "blinker: oscillator, period 2 (xp2_7)", unless it has died.
    """

    died: bool
    period: int
    since: int
    displacement: tuple[int, int]
    description: str | None


def check_length(generations: int, every: int) -> None:
    if generations // every > MAX_ROWS:
        raise refusal(
            f"that would be {generations // every} rows, past the limit of {MAX_ROWS}",
            f"for 1000 rows, give every={generations // 1000}",
        )


def rows(columns: list[str], lines: list[str]) -> list[dict[str, float]]:
    return [dict(zip(columns, map(_number, line.split(",")), strict=True)) for line in lines]


def _number(text: str) -> float:
    if text.lstrip("-").isdigit():
        return int(text)
    return math.nan if text in ("", "null") else float(text)
