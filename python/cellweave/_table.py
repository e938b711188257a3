"""Calls a condition at all its inputs, and keeps the results.

Nothing is known at first about what it asks. Each state's block is filled with the digits found so far, and begun
again whenever the condition asks for another.
"""

from __future__ import annotations

import dis
import reprlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from types import FunctionType
from typing import Any, NamedTuple

from . import _arguments, _probe
from ._error import Error, refusal
from ._inputs import Digits, Stencil, table_size
from ._probe import Draw, N, Probe, Question, Unanswered

Condition = Callable[[int, int], Any]

MAX_ENTRIES = 2**20
MAX_CALLS = 2**21
# About so many calls are made again, to notice a function that does not depend on its inputs alone.
REPEATED_CALLS = 2**14
WRITE_IT_IN_RHAI = "write it as a Rhai script, which needs no table, and give World its path"


class Fork(NamedTuple):
    """A draw, and the outcome of each of its results from the lowest up."""

    draw: Draw
    outcomes: tuple[int | Fork, ...]


Outcome = int | Fork


@dataclass(frozen=True)
class Block:
    """The outcomes for one state of the cell. Those at inputs that cannot occur are 0."""

    digits: Digits
    entries: list[Outcome]


class _Trial(NamedTuple):
    outcome: Outcome
    questions_asked: int


class _NeedsDigit(Exception):
    def __init__(self, question: Question) -> None:
        self.question = question


class Tabulator:
    """Tabulates one condition, which is called `label` in messages."""

    def __init__(self, condition: Condition, label: str, stencil: Stencil) -> None:
        self.next_states: set[int] = set()
        self._condition = condition
        self._label = label
        self._stencil = stencil
        self._probe = Probe(stencil.max_state)
        self._reads_n = _reads_its_first_argument(condition)
        self._entries = 0
        self._calls = 0

    def tabulate(self, states: Iterable[int], is_first: bool) -> dict[int, Block]:
        """Only in the first condition is `s` known to be the state in the middle of the neighbourhood."""
        token = _probe.current.set(self._probe)
        try:
            return {s: self._block(s, centre=s if is_first else None) for s in states}
        finally:
            _probe.current.reset(token)

    def _block(self, s: int, centre: int | None) -> Block:
        digits = self._stencil.with_digit((), N) if self._reads_n else ()
        while self._entries + table_size(digits) <= MAX_ENTRIES:
            try:
                block = self._fill(s, centre, digits)
            except _NeedsDigit as need:
                digits = self._stencil.with_digit(digits, need.question)
            else:
                self._entries += len(block.entries)
                return block
        factors = ", ".join(f"{digit.size} values of {digit.question}" for digit in digits)
        raise refusal(
            f"{self._label} has too many inputs for a table of {MAX_ENTRIES} entries: at s = {s} alone, {factors}",
            WRITE_IT_IN_RHAI,
        )

    def _fill(self, s: int, centre: int | None, digits: Digits) -> Block:
        entries: list[Outcome] = [0] * table_size(digits)
        indices = self._stencil.possible_indices(digits, centre)
        repeats = REPEATED_CALLS // (self._stencil.max_state + 1)
        for number, index in enumerate(indices):
            answers = {digit.question: digit.low + index // digit.stride % digit.size for digit in digits}
            first = self._trial(s, answers)
            entries[index] = first.outcome
            if number < repeats:
                self._repeat(s, answers, first, calls=max(repeats // len(indices), 1))
        return Block(digits, entries)

    def _trial(self, s: int, answers: dict[Question, int]) -> _Trial:
        self._probe.questions_asked = 0
        outcome = self._outcome(s, answers, ())
        return _Trial(outcome, self._probe.questions_asked)

    def _repeat(self, s: int, answers: dict[Question, int], first: _Trial, calls: int) -> None:
        """A function that draws by itself gives other results, and one with a cache asks less."""
        end = self._calls + calls
        while self._calls < end:
            if self._trial(s, answers) != first:
                raise refusal(
                    f"{self._label} does not do the same each time at {_inputs_in_words(s, answers)}",
                    "draw with cellweave.chance or cellweave.random, and cache nothing that calls those, count or at",
                )

    def _outcome(self, s: int, answers: dict[Question, int], results: tuple[int, ...]) -> Outcome:
        """What follows once the first draws have had these results."""
        self._probe.begin(answers, results)
        state = self._call(s)
        if len(self._probe.draws) <= len(results):
            self.next_states.add(state)
            return state
        draw = self._probe.draws[len(results)]
        outcomes = (self._outcome(s, answers, (*results, result)) for result in range(draw.low, draw.high + 1))
        return Fork(draw, tuple(outcomes))

    def _call(self, s: int) -> int:
        probe = self._probe
        self._calls += 1
        # A function that reads n in some roundabout way fails on this, which is better than a wrong table.
        n: Any = probe.answers.get(N)
        returned = None
        try:
            returned = self._condition(n, s)
        except Unanswered:
            pass
        except Exception as error:
            if probe.unknown is None and not probe.has_drawn_too_much():
                cause = str(error) if isinstance(error, Error) else f"{type(error).__name__}: {error}"
                raise Error(f"{self._failure(s)}: {cause}") from error
        if probe.unknown is not None:
            raise _NeedsDigit(probe.unknown)
        if probe.has_drawn_too_much() or self._calls > MAX_CALLS:
            raise refusal(f"{self._label} has too many inputs and draws for a table", WRITE_IT_IN_RHAI)
        state = _arguments.as_whole(returned)
        if state is None:
            raise refusal(
                f"{self._failure(s)}: it returns {reprlib.repr(returned)}",
                "return an integer or a bool in every case; // divides to an integer",
            )
        return min(max(state, 0), self._stencil.max_state)

    def _failure(self, s: int) -> str:
        probe = self._probe
        results = [*probe.results, *(draw.low for draw in probe.draws[len(probe.results) :])]
        drawn = "".join(f", {draw} = {result}" for draw, result in zip(probe.draws, results))
        return f"{self._label} fails at {_inputs_in_words(s, probe.answers)}{drawn}"


def _inputs_in_words(s: int, answers: dict[Question, int]) -> str:
    words = [f"{question} = {answer}" for question, answer in answers.items()]
    words.insert(1 if N in answers else 0, f"s = {s}")
    return ", ".join(words)


def _reads_its_first_argument(function: Condition) -> bool:
    """Python hands `n` over whether it is wanted or not, and a digit for it makes a table many times as large."""
    if not isinstance(function, FunctionType) or function.__code__.co_argcount == 0:
        return True
    code = function.__code__
    name = code.co_varnames[0]
    # One instruction may load two variables.
    operands = (instruction.argval for instruction in dis.get_instructions(code))
    is_loaded = any(name in operand if isinstance(operand, tuple) else name == operand for operand in operands)
    return is_loaded or name in code.co_cellvars or not {"locals", "vars", "eval"}.isdisjoint(code.co_names)
