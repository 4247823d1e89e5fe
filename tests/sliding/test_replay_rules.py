"""Replay, notations and drawing under the metric multi, with alike tiles and with `?` goals."""

from itertools import groupby
from random import Random

import pytest

from puzzlemill.solvers.kinds import KINDS, Replay, Written
from puzzlemill.solvers.puzzles import Puzzle, Puzzles
from puzzlemill.solvers.sliding.notation import NOTATIONS
from puzzlemill.solvers.sliding.replay import legal_replays
from tests.sliding.reference import STEPS, after, one_line

SLIDING = KINDS["sliding"]


def board(text, goal="blank-last", metric="single"):
    rules = SLIDING.rules_of({"goal": goal, "metric": metric})
    return Puzzle("sliding", text, *SLIDING.shape(text), rules)


def graded(puzzle, text, notation="blank"):
    [replay] = SLIDING.replay_written(Puzzles.of([puzzle]), [Written(text, notation)])
    return replay


MULTI = board("0 1 2/4 5 3", metric="multi")
ALIKE = board("1 0 1/2 2 2", "1 1 0/2 2 2")
ALIKE_MULTI = board("0 1 1/2 2 2", "1 1 0/2 2 2", "multi")
GAP = board("0 2 1 1/2 2 2 2", "2 1 1 0/2 2 2 2", "multi")
TOP_ROW = board("1 0 3/4 2 5", "1 2 3/? ? ?")
AMBIGUOUS = "tile 1 is ambiguous, since 2 of them can move; write "


@pytest.mark.parametrize(
    ("puzzle", "text", "legal", "expected"),
    [
        (MULTI, "RRD", "RRD", (2, True)),
        (MULTI, "RLRRD", "RLRRD", (4, True)),
        (MULTI, "R2 D", "RRD", (2, True)),
        (MULTI, "RRR", "", (0, False, "R takes the blank off the last column")),
        (MULTI, "RRDLLL", "RRD", (2, False, "L takes the blank off the first column")),
        (MULTI, "RRU", "RR", (1, False, "U takes the blank off the top row")),
        (MULTI, "1 2 3", "RRD", (2, True)),
        (MULTI, "2 3", "RRD", (2, True)),
        (MULTI, "2 left, 3 up", "RRD", (2, True)),
        (MULTI, "2LL 3U", "RRD", (2, True)),
        (MULTI, "2LLL", "", (0, False, "tile 2 can move LL, not LLL")),
        (MULTI, "2 3 1", "RRD", (2, False, "tile 1 is not in line with the blank")),
        (MULTI, "120453 123450", "RRD", (2, True)),
        (MULTI, "102453 120453 123450", "RRD", (2, True)),
        (
            MULTI,
            "120453 210453",
            "RR",
            (1, False, "the next board is not one move from the one before"),
        ),
        (board(MULTI.text), "2 3", "", (0, False, "tile 2 is not next to the blank")),
        (
            board(MULTI.text),
            "120453 123450",
            "",
            (0, False, "the next board is not one move from the one before"),
        ),
        (ALIKE, "R", "R", (1, True)),
        (ALIKE, "1L", "R", (1, True)),
        (ALIKE, "1", "", (0, False, AMBIGUOUS + "1R or 1L")),
        (ALIKE, "1U", "", (0, False, "tile 1 can move R or L, not U")),
        (ALIKE_MULTI, "1L 1L", "RR", (1, True)),
        (ALIKE_MULTI, "1LL", "RR", (1, True)),
        (ALIKE_MULTI, "1", "", (0, False, AMBIGUOUS + "1L or 1LL")),
        (GAP, "1L", "", (0, False, AMBIGUOUS + "1LL or 1LLL")),
        (TOP_ROW, "D", "D", (1, True)),
        (TOP_ROW, "DL", "DL", (2, True)),
        (TOP_ROW, "DU", "DU", (2, False)),
        (board(TOP_ROW.text, "1 2 3/0 ? ?"), "D", "D", (1, False)),
    ],
)
def test_moves_are_counted_and_faulted_by_the_rules(puzzle, text, legal, expected):
    assert graded(puzzle, text) == Replay(*expected)
    assert SLIDING.legal_part(puzzle, Written(text, "blank")) == legal


def test_a_slide_of_too_many_tiles_is_told_from_one_of_none():
    assert graded(MULTI, "L3", "compact") == Replay(0, False, "too few tiles can move L")
    assert graded(MULTI, "L2D", "compact") == Replay(1, False, "no tile can move D")


def test_a_short_claim_cannot_fill_the_memory_with_long_slides():
    row = board(one_line(tuple(range(2000)), 2000), metric="multi")
    assert "too long to follow" in graded(row, "1999 1 " * 1000).fault


def random_walks(count):
    """Each puzzle with the steps of a walk on it, and what a replay of them must find."""
    random = Random(1)
    for _ in range(count):
        rows, cols = random.choice([(1, 4), (4, 1), (2, 3), (3, 4)])
        names = random.choice([range(1, 12), [1, 2, 30] * 4])
        start = tuple(random.sample([0, *names[: rows * cols - 1]], rows * cols))
        steps, (row, col) = "", divmod(start.index(0), cols)
        for letter in random.choices("UDLR", k=random.randrange(12)):
            down, right = STEPS[letter]
            if 0 <= row + down < rows and 0 <= col + right < cols:
                steps, row, col = steps + letter, row + down, col + right
        end = after(start, cols, steps)
        goal = [random.choice([tile, tile, "?"]) for tile in random.choice([start, end])]
        metric = random.choice(["single", "multi"])
        length = len(list(groupby(steps)) if metric == "multi" else steps)
        arrived = all(wanted in ("?", tile) for wanted, tile in zip(goal, end, strict=True))
        yield board(one_line(start, cols), one_line(goal, cols), metric), steps, (length, arrived)


@pytest.mark.parametrize("notation", NOTATIONS)
def test_what_we_write_reads_back(notation):
    for puzzle, steps, expected in random_walks(400):
        text = SLIDING.in_notation(puzzle.text, steps, notation)
        assert SLIDING.legal_part(puzzle, Written(text, notation)) == steps
        assert graded(puzzle, text, notation) == Replay(*expected)


def test_the_kernel_agrees_and_leaves_only_faults_to_be_explained():
    cases = []
    for puzzle, steps, _ in random_walks(400):
        tiles = [
            t.rstrip("UDLR") for t in SLIDING.in_notation(puzzle.text, steps, "numbers").split()
        ]
        cases += [(puzzle, (steps, "blank")), (puzzle, (steps, "tile"))]
        cases += [(puzzle, (" ".join(some), "numbers")) for some in (tiles, tiles[1::2])]
    puzzles, solutions = zip(*cases, strict=True)
    slow = [graded(puzzle, *solution) for puzzle, solution in cases]
    assert any("ambiguous" in replay.fault for replay in slow)
    assert legal_replays(Puzzles.of(puzzles), solutions) == [None if r.fault else r for r in slow]


@pytest.mark.parametrize(
    ("text", "stored", "rewritten"),
    [
        ("0 10 2/4 5 3", "D R RR", ["D R RR", "L LL U", "2 4 10", "L L2 U"]),
        ("0 1 1/1 2 2", "D R RR", ["D R RR", "L LL U", "1L 1LL 1U", "L L2 U"]),
    ],
)
def test_next_moves_are_sorted_anew_in_each_notation(text, stored, rewritten):
    assert [SLIDING.next_moves_in_notation(text, stored, n) for n in NOTATIONS] == rewritten
    puzzle = board(text, "? ? ?/? ? ?", "multi")
    for notation, moves in zip(NOTATIONS, rewritten, strict=True):
        read = [SLIDING.legal_part(puzzle, Written(move, notation)) for move in moves.split()]
        assert sorted(read) == stored.split()


def test_lengths_share_parity_only_if_single_steps_take_the_blank_to_one_cell():
    puzzles = [board(MULTI.text), ALIKE, board(TOP_ROW.text, "1 2 3/0 ? ?"), TOP_ROW, MULTI]
    assert [SLIDING.lengths_share_parity(p.rules) for p in puzzles] == [True] * 3 + [False] * 2


def test_the_first_move_is_a_whole_slide():
    assert SLIDING.after_first_move(MULTI, "RRD") == (MULTI._replace(text="1 2 0/4 5 3"), "D")
    assert SLIDING.after_first_move(board(MULTI.text), "RRD") == (board("1 0 2/4 5 3"), "RD")


@pytest.mark.parametrize(
    ("goal", "one", "other", "are_twins"),
    [
        ("1 2 3/? ? ?/? ? ?", "2 1 3/4 5 6/7 8 0", "1 3 2/6 5 4/0 8 7", True),
        ("1 2 3/? ? ?/? ? ?", "2 1 3/4 5 6/7 8 0", "2 4 7/1 5 8/3 6 0", False),
        ("1 1 1/2 0 2/3 3 3", "0 1 1/1 2 2/3 3 3", "1 1 1/3 2 2/0 3 3", True),
        ("1 1 1/2 0 2/3 3 3", "0 1 1/1 2 2/3 3 3", "0 1 3/1 2 3/1 2 3", False),
        ("1 ?/? 0", "0 2/3 1", "0 3/2 1", True),
        ("1 ?/2 0", "0 1/3 2", "0 3/1 2", False),
    ],
)
def test_a_turn_makes_twins_only_if_it_keeps_the_goal(goal, one, other, are_twins):
    keys = SLIDING.symmetry_keys(Puzzles.of([board(text, goal, "multi") for text in (one, other)]))
    assert (keys[0] == keys[1]) == are_twins


def test_a_slide_is_drawn_as_one_step():
    assert list(SLIDING.draw(MULTI, "RRD"))[3:] == [
        "1. RR (tiles 1 2)    2. D (tile 3)",
        "1 2 _                1 2 3",
        "4 5 3                4 5 _",
    ]
    row = board(one_line(tuple(range(30)), 30), metric="multi")
    lines = list(SLIDING.draw(row, ("R" * 29 + "L" * 29) * 500))
    assert lines[3].startswith("1. R29 (29 tiles)") and max(map(len, lines)) <= 100
    assert lines[-3].startswith("1,000. L29") and lines[-2].startswith(" _  1  2")


def test_a_goal_without_a_name_is_drawn():
    assert list(SLIDING.draw(TOP_ROW, None))[2:] == ["", "The goal:", "1 2 3", "? ? ?"]
