"""Writes tabulated conditions as a Rhai script.

From there a ruleset of Python functions is like any other: it goes into saved runs and pickles, and the program opens
those with no Python. The script makes the same draws in the same order as the functions do.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from ._inputs import Digits
from ._table import Block, Fork, Outcome

ITEMS_IN_A_LINE = 32


def write(keys: Mapping[str, object], tables: Sequence[dict[int, Block]], max_state: int) -> str:
    writers = [_ConditionWriter(number, blocks, max_state) for number, blocks in enumerate(tables, start=1)]
    conditions = ", ".join(writer.name for writer in writers)
    heading = "// Tabulated from Python functions: NEXT holds what becomes of a cell at each of their inputs.\n"
    return "\n".join([heading, *(writer.text() for writer in writers), ruleset_map(keys, conditions)])


def ruleset_map(keys: Mapping[str, object], conditions: str) -> str:
    lines = [f"    {key}: {_literal(value)},\n" for key, value in keys.items()]
    return f"#{{\n{''.join(lines)}    conditions: [{conditions}],\n}}\n"


def _literal(value: object) -> str:
    if isinstance(value, str):
        escaped = (c if c.isprintable() and c not in '"\\' else f"\\U{ord(c):08x}" for c in value)
        return f'"{"".join(escaped)}"'
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    # Rhai wants a decimal point before an exponent.
    return f"{value:.17e}" if isinstance(value, float) and "e" in repr(value) else repr(value)


class _ConditionWriter:
    """An entry above `max_state` stands for a fork, whose draw picks one of its further entries."""

    def __init__(self, number: int, blocks: dict[int, Block], max_state: int) -> None:
        self.name = f"condition_{number}"
        self._number = number
        self._blocks = blocks
        self._states = max_state + 1
        self._forks: dict[Fork, int] = {}

    def text(self) -> str:
        starts = [0] * self._states
        entries: list[int] = []
        for s, block in self._blocks.items():
            starts[s] = len(entries)
            entries += map(self._entry, block.entries)
        constants = self._constant("START", starts) + self._constant("NEXT", entries)
        body = [
            *self._indexing(),
            f"let next = {self._item('NEXT', self._item('START', 's') + ' + index', len(entries))};",
        ]
        if self._forks:
            constants += self._fork_constants()
            body += self._drawing()
        statements = "".join(f"    {line}\n" for line in body)
        return f"{constants}\nfn {self.name}(n, s) {{\n{statements}    next\n}}\n"

    def _entry(self, outcome: Outcome) -> int:
        if not isinstance(outcome, Fork):
            return outcome
        if outcome not in self._forks:
            for further in outcome.outcomes:
                self._entry(further)
            self._forks[outcome] = self._states + len(self._forks)
        return self._forks[outcome]

    def _indexing(self) -> list[str]:
        states_by_digits: dict[Digits, list[str]] = defaultdict(list)
        for s, block in self._blocks.items():
            states_by_digits[block.digits].append(str(s))
        # Rhai wants an arm for the rest, so the largest group is that.
        *others, rest = sorted(states_by_digits, key=lambda digits: len(states_by_digits[digits]))
        if not others:
            return [f"let index = {_index(rest)};"]
        arms = [f"    {' | '.join(states_by_digits[digits])} => {_index(digits)}," for digits in others]
        return ["let index = switch s {", *arms, f"    _ => {_index(rest)},", "};"]

    def _fork_constants(self) -> str:
        starts: list[int] = []
        entries: list[int] = []
        for fork in self._forks:
            starts.append(len(entries))
            entries += map(self._entry, fork.outcomes)
        draws = [fork.draw for fork in self._forks]
        return (
            self._constant("CHANCE", (-1.0 if draw.probability is None else draw.probability for draw in draws))
            + self._constant("LAST_PICK", (draw.high - draw.low for draw in draws))
            + self._constant("FORK_START", starts)
            + self._constant("FORK_NEXT", entries)
        )

    def _drawing(self) -> list[str]:
        depths: dict[Outcome, int] = {}
        for fork in self._forks:
            depths[fork] = 1 + max(depths.get(further, 0) for further in fork.outcomes)
        probability = self._item("CHANCE", "fork")
        last_pick = self._item("LAST_PICK", "fork")
        by_random = f"random(0, {last_pick})"
        by_chance = f"if chance({probability}) {{ {last_pick} }} else {{ 0 }}"
        are_random = {fork.draw.probability is None for fork in self._forks}
        if len(are_random) == 2:
            pick = f"if {probability} < 0.0 {{ {by_random} }} else {by_chance}"
        else:
            pick = by_random if True in are_random else by_chance
        entries = sum(len(fork.outcomes) for fork in self._forks)
        return [
            f"for draw in 0..{max(depths.values())} {{",
            f"    if next >= {self._states} {{",
            f"        let fork = max(next - {self._states}, 0);",
            f"        let pick = {pick};",
            f"        next = {self._item('FORK_NEXT', self._item('FORK_START', 'fork') + ' + pick', entries)};",
            "    }",
            "}",
        ]

    def _constant(self, name: str, values: Iterable[float]) -> str:
        items = [f"{_literal(value)}," for value in values]
        lines = (" ".join(items[start : start + ITEMS_IN_A_LINE]) for start in range(0, len(items), ITEMS_IN_A_LINE))
        return f"const {name}_{self._number} = [\n" + "".join(f"    {line}\n" for line in lines) + "];\n"

    def _item(self, name: str, index: str, length: int | None = None) -> str:
        """With a length, the index is plainly within it, so that the compiler has nothing to warn of."""
        within = index if length is None else f"min({index}, {length - 1})"
        return f"{name}_{self._number}[{within}]"


def _index(digits: Digits) -> str:
    terms = []
    for digit in digits:
        value = f"({digit.question} + {-digit.low})" if digit.low else str(digit.question)
        terms.append(value if digit.stride == 1 else f"{digit.stride} * {value}")
    return " + ".join(terms) or "0"
