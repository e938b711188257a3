"""The values that questions can have, and which of them can occur together."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from ._probe import Question

Offset = tuple[int, ...]
CENTRE = (0, 0)


@dataclass(frozen=True)
class Digit:
    """One question's part in the index of a table: its answer less `low`, times `stride`."""

    question: Question
    low: int
    size: int
    stride: int


Digits = tuple[Digit, ...]


def table_size(digits: Digits) -> int:
    return math.prod(digit.size for digit in digits)


class Stencil:
    """The neighbours, each with how many times it counts."""

    def __init__(self, multipliers: dict[Offset, int], max_state: int) -> None:
        self.max_state = max_state
        self._multipliers = multipliers
        self._negative = sum(times for times in multipliers.values() if times < 0)
        self._positive = sum(times for times in multipliers.values() if times > 0)
        self._around: dict[Digits, int] = {}

    def with_digit(self, digits: Digits, question: Question) -> Digits:
        if question.name == "at":
            low, high = 0, self.max_state
        else:
            most = self.max_state if question.name == "n" else 1
            low, high = most * self._negative, most * self._positive
        return (*digits, Digit(question, low, high - low + 1, stride=table_size(digits)))

    def possible_indices(self, digits: Digits, centre: int | None) -> list[int]:
        """Those that some cells can give, with the one in the middle in this state, or in any.

        Each cell moves the index by an amount that depends on its state. The indices are a set of bits, which is
        shifted by each such amount and merged, one cell after another.
        """
        if digits not in self._around:
            self._around[digits] = self._bits_of_the_cells_around(digits)
        shifts = self._shifts(digits, self._multipliers.get(CENTRE, 0), CENTRE)
        bits = _spread(self._around[digits], set(shifts) if centre is None else {shifts[centre]})
        packed = np.frombuffer(bits.to_bytes(bits.bit_length() // 8 + 1, "little"), np.uint8)
        indices: list[int] = np.flatnonzero(np.unpackbits(packed, bitorder="little")).tolist()
        return indices

    def _bits_of_the_cells_around(self, digits: Digits) -> int:
        asked = {digit.question.arguments for digit in digits if digit.question.name == "at"}
        cells = (self._multipliers.keys() | asked) - {CENTRE}
        alike = Counter((self._multipliers.get(cell, 0), cell if cell in asked else None) for cell in cells)
        bits = 1
        for (times, cell), number in alike.items():
            shifts = set(self._shifts(digits, times, cell))
            for _ in range(number):
                bits = _spread(bits, shifts)
        return bits

    def _shifts(self, digits: Digits, times: int, cell: Offset | None) -> list[int]:
        """How far one cell moves the index in each of its states."""
        states = np.arange(self.max_state + 1)
        shifts = np.zeros_like(states)
        for digit in digits:
            name, arguments = digit.question
            if name == "n":
                parts = times * states
            elif name == "count":
                parts = times * (states == arguments[0])
            else:
                parts = states * (arguments == cell)
            # Measured from the least, so that no digit ever borrows from the next.
            shifts += (parts - parts.min()) * digit.stride
        return [int(shift) for shift in shifts]


def _spread(bits: int, shifts: set[int]) -> int:
    spread = 0
    for shift in shifts:
        spread |= bits << shift
    return spread
