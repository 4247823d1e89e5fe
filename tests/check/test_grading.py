"""The parts that work in bulk or without a proof, against plain versions of them."""

import json
import random
from itertools import pairwise

import numpy as np
import pytest

from puzzlemill.formats.claims.spool import Spool
from puzzlemill.solvers.answers import Answer, Answers, Status
from puzzlemill.solvers.columns import Labels
from puzzlemill.solvers.maze.kind import REVISIT, TIME
from puzzlemill.solvers.puzzles import Puzzle, Puzzles
from puzzlemill.solvers.rules import rules_text
from puzzlemill.solvers.sliding.goals import goal_tiles, text_of, tiles_of
from puzzlemill.solvers.sliding.kind import GOAL
from puzzlemill.solvers.sliding.replay import WORTH_A_KERNEL
from puzzlemill.worker.records import Records
from puzzlemill.worker.verdicts import grade
from puzzlemill.worker.verdicts import replays as replays_of

STEPS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}
OPPOSITE = dict(zip("UDLR", "DURL", strict=True))


def records_of(puzzles, claims=None):
    lines, texts = np.arange(len(puzzles)), claims and list(map(json.dumps, claims))
    return Records(Puzzles.of(puzzles), Labels.repeat("a", len(puzzles)), lines, claim=texts)


def slid(tiles, cols, letter):
    """The board after a move and the tile that moved, or None."""
    blank = tiles.index(0)
    row, col = blank // cols + STEPS[letter][0], blank % cols + STEPS[letter][1]
    if not (0 <= row < len(tiles) // cols and 0 <= col < cols):
        return None
    tile = tiles[row * cols + col]
    return tuple({0: tile, tile: 0}.get(other, other) for other in tiles), tile


def attempt(chance):
    """A board, moves that mostly lead home, and what comes of them."""
    rows, cols = chance.choice([(1, 4), (4, 1), (2, 3), (3, 3), (3, 5)])
    name = chance.choice(["blank-last", "blank-first", "snail"])
    tiles = goal = goal_tiles(name, rows, cols)
    letters = []
    for letter in chance.choices("UDLR", k=chance.randrange(12)):
        if moved := slid(tiles, cols, letter):
            tiles = moved[0]
            letters.insert(0, OPPOSITE[letter])
    board = Puzzle("sliding", text_of(tiles, cols), rows, cols, rules_text({GOAL: name}))
    if chance.random() < 0.5:
        letters.insert(chance.randint(0, len(letters)), chance.choice("UDLR"))
    numbers = []
    for letter in letters:
        if not (moved := slid(tiles, cols, letter)):
            break
        tiles = moved[0]
        numbers.append(moved[1])
    is_legal = len(numbers) == len(letters)
    far = [t for t in range(len(tiles) + 2) if t not in neighbours(tiles, cols)]
    written = {
        "blank": "".join(letters),
        "tile": "".join(map(OPPOSITE.get, letters)),
        "numbers": str(numbers if is_legal else [*numbers, chance.choice(far)]),
    }
    moves = chance.choice(list(written))
    outcome = (len(numbers), is_legal and tiles == goal, is_legal)
    return board, {"solution": written[moves], "moves": moves}, outcome


def neighbours(tiles, cols):
    return [moved[1] for letter in STEPS if (moved := slid(tiles, cols, letter))]


@pytest.mark.parametrize("count", [WORTH_A_KERNEL - 1, WORTH_A_KERNEL])
def test_replays_agree_with_a_naive_one(count):
    chance = random.Random(count)
    boards, claims, outcomes = zip(*(attempt(chance) for _ in range(count)), strict=True)
    replays = replays_of(Puzzles.of(boards), list(claims))
    assert [(r.length, r.arrived, not r.fault) for r in replays] == list(outcomes)
    assert {outcome[1:] for outcome in outcomes} == {(True, True), (False, True), (False, False)}


BETWEEN_3_AND_7 = Answer(Status.SOLVED, 7, 3, "LRLURRD")
AT_LEAST_5 = Answer(Status.UNDECIDED, lower_bound=5)


@pytest.mark.parametrize(
    ("truth", "claim", "verdict"),
    [
        *((BETWEEN_3_AND_7, {"answer": n}, "unknown") for n in (3, 5, 7)),
        *((BETWEEN_3_AND_7, {"answer": n}, "wrong") for n in (-1, 1, 4, 9)),
        (BETWEEN_3_AND_7, {"solution": "LURRD"}, "unknown"),
        (BETWEEN_3_AND_7, {"solution": "LRLURRD"}, "unknown"),
        (BETWEEN_3_AND_7, {"solution": "LRLRLURRD"}, "longer"),
        (BETWEEN_3_AND_7, {"solvable": True}, "right"),
        (AT_LEAST_5, {"answer": 3}, "wrong"),
        (AT_LEAST_5, {"answer": 5}, "unknown"),
        (AT_LEAST_5, {"answer": 5, "solution": "LURRD"}, "right"),
        (AT_LEAST_5, {"solution": "LRLURRD"}, "unknown"),
        (AT_LEAST_5, {"solution": "D"}, "illegal"),
        (AT_LEAST_5, {"solvable": True}, "right"),
        (AT_LEAST_5, {"answer": -1}, "wrong"),
        (Answer(Status.FAILED), {"answer": -1, "solution": "LURRD"}, "wrong"),
        (Answer(Status.FAILED), {"answer": -1}, "unknown"),
    ],
)
def test_without_a_proof_nothing_is_guessed(truth, claim, verdict):
    records = records_of([Puzzle("sliding", "4 1 2/5 0 3", 2, 3)], [claim])
    assert grade(records, Answers.of([truth])).verdict == [verdict]


def test_duplicates_agree_with_a_dictionary(tmp_path):
    chance = random.Random(1)
    puzzles = [attempt(chance)[0] for _ in range(1500)]
    puzzles += [
        Puzzle("maze", "SD/", 1, 2, rules_text({TIME: n % 40, REVISIT: n % 3 == 0}))
        for n in range(300)
    ]
    puzzles += [Puzzle("", "nonsense", 0, 0, valid=False)] * 5
    chance.shuffle(puzzles)
    first_of, expected = {}, []
    for position, puzzle in enumerate(puzzles, 1):
        expected.append(first_of.get(puzzle, 0) if puzzle.valid else 0)
        first_of.setdefault(puzzle, position)
    cuts = pairwise([0, 1, 700, 701, len(puzzles)])
    spool = Spool((records_of(puzzles[start:end]) for start, end in cuts), tmp_path)
    for _ in range(2):
        assert [first for _, firsts in spool for first in firsts.tolist()] == expected


def test_twins_agree_with_a_search_for_a_renaming(tmp_path):
    def twins(tiles, goal, rows, cols):
        cells = np.arange(rows * cols).reshape(rows, cols)
        for image in (np.rot90(side, n) for side in (cells, cells.T) for n in range(4)):
            name_of = {goal[cell]: goal[at] for at, cell in enumerate(image.flat)}
            if image.shape == cells.shape and name_of[0] == 0:
                yield tuple(name_of[tiles[cell]] for cell in image.flat)

    chance = random.Random(2)
    puzzles = [attempt(chance)[0] for _ in range(1500)]
    first_of, expected = {}, []
    for position, puzzle in enumerate(puzzles, 1):
        shape = puzzle.rows, puzzle.cols
        goal = goal_tiles(GOAL.of(puzzle.rules), *shape)
        key = shape, puzzle.rules, frozenset(twins(tiles_of(puzzle.text), goal, *shape))
        expected.append(first_of.get(key, 0))
        first_of.setdefault(key, position)
    spool = Spool([records_of(puzzles[:700]), records_of(puzzles[700:])], tmp_path, symmetric=True)
    assert [first for _, firsts in spool for first in firsts.tolist()] == expected
    assert len(first_of) < len(set(puzzles))
