"""What a condition may ask, and the made-up cell that answers while it is being tabulated."""

from contextvars import ContextVar
from functools import lru_cache
from numbers import Integral
from typing import NamedTuple

from . import _arguments
from ._error import refusal

MAX_OFFSET = 500
# On the ways in which the draws of one call can fall, and on their number.
MAX_BRANCHES = 2**16
MAX_DRAWS = 64


class Question(NamedTuple):
    """An input beside the cell's own state. It prints as Rhai spells it."""

    name: str
    arguments: tuple[int, ...] = ()

    def __str__(self) -> str:
        return f"{self.name}({', '.join(map(str, self.arguments))})" if self.arguments else self.name


N = Question("n")


class Draw(NamedTuple):
    """A call of `chance`, which has a probability, or of `random`. Its result is from `low` to `high`."""

    probability: float | None
    low: int
    high: int

    def __str__(self) -> str:
        return f"random({self.low}, {self.high})" if self.probability is None else f"chance({self.probability:g})"


class Unanswered(BaseException):
    """Ends a call that cannot go on. The probe says why, in case the condition has caught this."""


class Probe:
    """One call's answers, and what it has asked beyond them."""

    def __init__(self, max_state: int) -> None:
        self.max_state = max_state
        self.questions_asked = 0
        self.begin({}, ())

    def begin(self, answers: dict[Question, int], results: tuple[int, ...]) -> None:
        """`results` are those of the first draws. Later ones give their lowest."""
        self.answers = answers
        self.results = results
        self.draws: list[Draw] = []
        self.branches = 1
        self.unknown: Question | None = None

    def ask(self, question: Question) -> int:
        self.questions_asked += 1
        answer = self.answers.get(question)
        if answer is None:
            self.unknown = question
            raise Unanswered
        return answer

    def draw(self, draw: Draw) -> int:
        number = len(self.draws)
        self.draws.append(draw)
        self.branches *= draw.high - draw.low + 1
        if self.has_drawn_too_much():
            raise Unanswered
        return self.results[number] if number < len(self.results) else draw.low

    def has_drawn_too_much(self) -> bool:
        return self.branches > MAX_BRANCHES or len(self.draws) > MAX_DRAWS


current: ContextVar[Probe] = ContextVar("probe")


def _probe(function: str) -> Probe:
    probe = current.get(None)
    if probe is None:
        raise refusal(f"{function}() has no cell to answer for", "call it inside a function that is given to Ruleset")
    return probe


def count(state: int) -> int:
    """In a condition: how many neighbours are in a state; under a matrix, the sum of their entries."""
    probe = _probe("count")
    question = _count_question(state)
    return probe.ask(question) if 0 <= state <= probe.max_state else 0


def at(dx: int, dy: int) -> int:
    """In a condition: the old state of the cell at an offset, through the edges. y grows downwards."""
    return _probe("at").ask(_place_question(dx, dy))


# The same few are asked for each entry of a table, and checking them anew would take most of the time.
@lru_cache(maxsize=1024)
def _count_question(state: int) -> Question:
    return Question("count", (_arguments.whole("the state to count", state, -_arguments.LARGEST),))


@lru_cache(maxsize=1024)
def _place_question(dx: int, dy: int) -> Question:
    offset = _arguments.whole("dx", dx, -MAX_OFFSET, MAX_OFFSET), _arguments.whole("dy", dy, -MAX_OFFSET, MAX_OFFSET)
    return Question("at", offset)


def chance(p: float) -> bool:
    """In a condition: true with probability `p`. Each call is a fresh draw, from the world's seed."""
    probability = min(max(_arguments.number("a probability", p), 0.0), 1.0)
    return bool(_probe("chance").draw(Draw(probability, low=int(probability == 1), high=int(probability > 0))))


def random(low: int, high: int) -> int:
    """In a condition: an integer from `low` to `high`, both included. Each call is a fresh draw."""
    if not isinstance(low, Integral) or not isinstance(high, Integral):
        raise refusal("random() draws an integer between two integers", "for a probability, call chance(p)")
    low = _arguments.whole("the low end", low, -_arguments.LARGEST)
    return _probe("random").draw(Draw(None, low, _arguments.whole("the high end", high, low)))
