"""Python functions step as they read, and draw as the same script does."""

import functools
import itertools
import random as python_random
from pathlib import Path

import cellweave
import numpy as np
import pytest
from cellweave import Error, Ruleset, World, at, chance, count, random
from numpy.testing import assert_array_equal


def soup(max_state, seed=0):
    return np.random.default_rng(seed).integers(0, max_state + 1, (24, 30))


def shifted(board, dx, dy):
    return np.roll(board, (-dy, -dx), axis=(0, 1))


@pytest.mark.parametrize("seed", range(12))
def test_a_random_rule_steps_as_numpy_works_it_out(seed):
    rng = np.random.default_rng(seed)
    states = int(rng.integers(2, 6))
    matrix = rng.integers(-1, 3, (3, 3))
    dx, dy = rng.integers(-2, 3, 2)
    first, second = rng.integers(-1, states + 1, (2, 7, 7))
    conditions = [
        lambda n, s: first[n % 7, count((s + 1) % states) % 7],
        lambda n, s: second[s, at(dx, dy)] if seed % 2 else second[s, n % 7],
    ]
    board = soup(states - 1, seed)
    world = World(Ruleset(conditions, states - 1, matrix), cells=board, edges="torus")
    for _ in range(3):
        around = [(matrix[y + 1, x + 1], shifted(board, x, y)) for x, y in itertools.product([-1, 0, 1], repeat=2)]
        n = sum(times * cells for times, cells in around)
        following = sum(times * (cells == (board + 1) % states) for times, cells in around)
        s = first[n % 7, following % 7].clip(0, states - 1)
        board = second[s, shifted(board, dx, dy) if seed % 2 else n % 7].clip(0, states - 1)
        assert_array_equal(world.step().cells, board)


@pytest.mark.parametrize(
    ("keys", "conditions", "rhai"),
    [
        ({"max_state": 4, "neighbourhood": "von_neumann"}, [lambda n, s: (n + s) % 5], "|n, s| (n + s) % 5"),
        ({"neighbourhood": "hex"}, [lambda n, s: np.where(n == 2, 1, 0)], "|n, s| n == 2"),
        ({"neighbourhood": "circle", "radius": 6}, [lambda n, s: n % 3 == 0], "|n, s| n % 3 == 0"),
        ({"max_state": 15}, [lambda n, s: s + (count(s + 1) > 0)], "|n, s| if count(s + 1) > 0 { s + 1 } else { s }"),
        ({"max_state": 2}, [lambda n, s: chance(n / 10)], "|n, s| chance(n / 10.0)"),
        (
            {"max_state": 3},
            [lambda n, s: random(1, 3) if chance(1e-7 + count(2) / 8) else s, lambda n, s: s - chance(0.2)],
            (
                "|n, s| if chance(1.0e-7 + count(2) / 8.0) { random(1, 3) } else { s }, "
                "|n, s| if chance(0.2) { s - 1 } else { s }"
            ),
        ),
        (
            {"max_state": 2},
            [lambda n, s: at(random(-1, 1), 0) if chance(s / 2) or chance(0.3) else at(0, 1)],
            "|n, s| if chance(s / 2.0) || chance(0.3) { at(random(-1, 1), 0) } else { at(0, 1) }",
        ),
    ],
)
def test_a_seed_gives_the_board_of_the_same_script(program, keys, conditions, rhai):
    written = "".join(f"{key}: {value!r}, ".replace("'", '"') for key, value in keys.items())
    Path("same.rhai").write_text(f"#{{ {written} conditions: [{rhai}] }}")
    settings = {"cells": soup(keys.get("max_state", 1)), "edges": "torus", "seed": 5}
    world = World(Ruleset(conditions, **keys), **settings).step(2)
    expected = World("same.rhai", **settings).step(4).cells
    assert 0 < expected.mean() < world.max_state
    world.save("run.weave")
    assert_array_equal(world.step(2).cells, expected)
    program("run run.weave -n 2 -o theirs.npy").check_returncode()
    assert_array_equal(np.load("theirs.npy"), expected)


def test_life_is_saved_under_the_name_that_golly_knows():
    World(Ruleset([lambda n, s: n == 3 or (s and n == 2)], name='my "life"\n'), random=0.3).save("life.rle")
    assert "rule = B3/S23" in Path("life.rle").read_text()
    assert "life" in repr(cellweave.open("life.rle"))


def test_an_exception_comes_back_with_its_inputs():
    with pytest.raises(Error, match=r"condition 2 fails at n = 7, s = 1, count\(2\) = 3: ZeroDivision") as raised:
        Ruleset([lambda n, s: 1, lambda n, s: 1 // (n - 7) if count(2) == 3 else 0], max_state=2)
    assert isinstance(raised.value.__cause__, ZeroDivisionError)


def test_inputs_that_no_board_gives_are_not_tried():
    seen = set()

    def condition(n, s):
        seen.add((n, s, count(1), at(1, 0), at(0, 0)))
        return 0

    Ruleset([condition], max_state=2, neighbourhood="von_neumann")
    boards = itertools.product(range(3), repeat=5)
    assert seen == {(sum(around), s, around.count(1), around[0], s) for s, *around in boards}


def test_a_condition_that_catches_everything_is_still_read():
    def condition(n, s):
        try:
            return at(1, 0)
        except BaseException:  # noqa: BLE001
            return 0

    assert_array_equal(World(Ruleset([condition]), cells=soup(1), edges="torus").step().cells, shifted(soup(1), 1, 0))


def test_n_counts_as_an_input_only_where_it_is_read():
    assert World(Ruleset([lambda n, s: at(0, 1)], max_state=20, radius=100), size=(8, 8)).max_state == 20
    within = Ruleset([lambda n, s: any(n == wanted for wanted in [0])])
    assert World(within, size=(4, 4)).step().population == 16


def forever(n, s):
    while chance(0.5):
        pass


@pytest.mark.parametrize(
    ("conditions", "keys", "message"),
    [
        ([lambda n, s: sum(at(dx, 0) for dx in range(30))], {"max_state": 4}, "(?s)too many inputs.*Rhai"),
        ([lambda n, s: n], {"max_state": 255, "radius": 40}, "(?s)too many inputs.*Rhai"),
        ([forever], {}, "returns None|Rhai"),
        ([lambda n, s: random(0, 10**9)], {}, "(?s)draws.*Rhai"),
        ([lambda n, s: n / 2], {}, "n = 1, s = 0: it returns 0.5"),
        ([lambda n, s: python_random.random() < 0.01], {}, "cellweave.chance"),
        ([functools.cache(lambda n, s: count(2) > 0)], {"max_state": 2}, "cache"),
        ([lambda n, s: random(0.0, 1.0) < 0.3], {}, "chance"),
        ([lambda n: n], {}, "TypeError"),
        ([lambda n, s: at(501, 0)], {}, "dx cannot be 501"),
        (lambda n, s: s, {}, "a list of functions"),
        ([lambda n, s: s], {"max_state": 256}, "1 to 255"),
        ([lambda n, s: s], {"neighbourhood": "moor"}, "moore"),
        ([lambda n, s: s], {"neighbourhood": [[1, 1]]}, "odd"),
        ([lambda n, s: s], {"colours": ["black", "blurple"]}, "blurple"),
    ],
)
def test_what_cannot_be_a_table_is_refused_with_the_reason(conditions, keys, message):
    with pytest.raises(Error, match=message):
        Ruleset(conditions, **keys)


def test_a_question_needs_a_condition():
    with pytest.raises(Error, match="inside a function"):
        count(1)
