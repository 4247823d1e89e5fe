"""The pattern tables and the automaton, against plain searches."""

import itertools
import math
from collections import deque

import numpy as np
import pytest

from puzzlemill.solvers.sliding.patterns import orders
from puzzlemill.solvers.sliding.patterns.automaton import (
    ALLOWED_SHIFT,
    STATE_SHIFT,
    build_automaton,
)
from puzzlemill.solvers.sliding.patterns.indexing import build_index
from puzzlemill.solvers.sliding.patterns.pdbgen import build_pattern, transposed
from puzzlemill.solvers.sliding.patterns.plans import (
    full_plan,
    plan_of,
    starter_plan,
    tiling_plan,
    tilings,
)
from puzzlemill.solvers.sliding.symmetry import MOVES, Frame, orientation_of
from tests.sliding.reference import after, breadth_first, neighbours


def order_of(sequence):
    return sum(
        math.factorial(place) * sum(other > tile for other in sequence[:place])
        for place, tile in enumerate(sequence)
    )


def pattern_distances(goal, cols):
    """Tiles outside the pattern are -1, and move for free."""
    distances, queue = {goal: 0}, deque([goal])
    while queue:
        board = queue.popleft()
        for moved in neighbours(board, cols):
            cost = moved[board.index(0)] > 0
            if distances[board] + cost < distances.get(moved, math.inf):
                distances[moved] = distances[board] + cost
                (queue.append if cost else queue.appendleft)(moved)
    return distances


@pytest.mark.parametrize(
    "drawing",
    [".aa/aab/bbb", "aab/a.b/abb", "bab/a.a/bab/bbb", "b.bb/bbab/babb/bbba", "ab/aa/.a/ab"],
)
def test_every_entry_matches_a_plain_search(drawing):
    marks, cols = drawing.replace("/", ""), drawing.index("/")
    rows, cells = len(marks) // cols, len(marks)
    pattern = plan_of(Frame(rows, cols, marks.index(".")), [drawing], 2).patterns[0]
    index = build_index(rows, cols, pattern.tiles + 1)
    bits = build_pattern(pattern, index, lambda _: None)["bits"]
    goal = tuple({".": 0, "a": cell + 1, "b": -1}[mark] for cell, mark in enumerate(marks))
    for board, distance in pattern_distances(goal, cols).items():
        upper, lower = divmod(sum(1 << at for at in range(cells) if board[at] > 0), 1 << cells // 2)
        fours, cell = divmod(board.index(0), 4)
        entry = index["high"][pattern.tiles, upper] + index["low"][lower] + fours
        first, regions = divmod(int(index["blocks"].flat[entry]), 8**4)
        word, bit = divmod(first + regions // 8**cell % 8, 64)
        order = order_of([tile for tile in board if tile > 0])
        assert int(bits[order, word]) >> bit & 1 == distance >> 1 & 1


def test_the_two_halves_of_a_sequence_add_up_to_its_order():
    halves, ranks = orders.half_orders(), []
    for sequence in itertools.permutations(range(8)):
        high, low = divmod(sum(tile << 3 * place for place, tile in enumerate(sequence)), 4096)
        ranks.append(int(halves[0, low]) + int(halves[1, high]))
        assert ranks[-1] == order_of(sequence)
    assert sorted(ranks) == list(range(40320))


def test_transposing_bits():
    matrix = np.random.default_rng(1).integers(-(2**63), 2**63, (700, 3))
    bits, image = (
        np.unpackbits(m.view(np.uint8), axis=1, bitorder="little")
        for m in (matrix, transposed(matrix))
    )
    assert np.array_equal(image[:, :700], bits.T)
    assert not image[:, 700:].any()


@pytest.mark.parametrize(("rows", "cols", "blank"), [(3, 3, 0), (3, 3, 4), (4, 3, 1), (4, 4, 5)])
def test_the_automaton_leaves_one_shortest_run_to_each_board(rows, cols, blank):
    machine = build_automaton(rows, cols, 12, lambda _: None)
    start = tuple((cell - blank) % (rows * cols) for cell in range(rows * cols))
    level, reached = [(start, int(machine["starts"][blank]))], []
    for length in range(13):
        assert all(board.index(0) == state >> 2 & 31 for board, state in level)
        reached += [(board, length) for board, _ in level]
        level = [
            (after(board, cols, letter), int(machine["next"][state >> STATE_SHIFT, move]))
            for board, state in level
            for move, letter in enumerate(MOVES)
            if state >> ALLOWED_SHIFT + 3 - move & 1
        ]
    assert sorted(reached) == sorted(breadth_first(start, cols, 12).items())


def tiles_of(group):
    return sum(1 << cell for cell, to in enumerate(group.image) if group.pattern.mask >> to & 1)


SHAPES = [(r, c) for r in range(2, 13) for c in range(2, r + 1) if 13 <= r * c <= 25]


@pytest.mark.parametrize(("rows", "cols"), SHAPES)
def test_every_view_splits_the_tiles_without_overlap(rows, cols):
    cells = rows * cols
    for frame in {
        orientation_of(np.roll(range(cells), n).reshape(rows, cols)).frame for n in range(cells)
    }:
        tiled = [tiling_plan(frame)._replace(views=tilings(frame))] if cells == 25 else []
        for plan in full_plan(frame), starter_plan(frame), *tiled:
            assert plan.views
            for view in plan.views:
                masks = [1 << frame.home, *map(tiles_of, view)]
                assert sum(masks) == np.bitwise_or.reduce(masks) == (1 << cells) - 1
                assert max(pattern.tiles for pattern, _ in view) <= orders.MOST_TILES
                assert len(view) <= 6
