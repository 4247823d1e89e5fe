import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzlemill.solvers import kinds
from puzzlemill.solvers.answers import NONE, Status
from puzzlemill.solvers.maze.kind import TIME
from puzzlemill.solvers.maze.replay import walk_cells
from tests.grids import naive
from tests.grids.naive import maze, solve

HALL = "S.../.X../...D"


@pytest.mark.parametrize(("count", "rows", "times"), [(1000, (1, 7), 16), (150, (60, 73), 80)])
def test_random_mazes_agree_with_stepping_every_walk(count, rows, times):
    """From 64 rows on, a maze is laid out in bands."""
    dice = random.Random(1)
    shapes = [(dice.randint(*rows), dice.randint(2, 7)) for _ in range(count)]
    texts = [naive.random_text(dice, *shape, dice.random() ** 2 / 2, "X", "SD") for shape in shapes]
    mazes = [maze(text, dice.randrange(times)) for text in texts]
    answers = solve(mazes)
    for one, answer in zip(mazes, answers, strict=True):
        if naive.has_walk_with_revisits(one):
            assert answer[:3] == (Status.SOLVED, TIME.of(one.rules), NONE)
            naive.assert_walks(one, answer.solution)
            assert kinds.replay(one, answer.solution) == (TIME.of(one.rules), True, "")
        else:
            assert (answer.status, answer.solution) == (Status.UNSOLVABLE, "")
    assert sum(answer.status == Status.SOLVED for answer in answers) > count / 6


@pytest.mark.parametrize(("text", "time"), [("SD", 0), ("SXD", 2), ("SX/XD", 10**18), ("S./XD", 3)])
def test_mazes_without_a_walk(text, time):
    answers = solve([maze(text, time), maze(text, time, revisit=False)])
    assert [answer.status for answer in answers] == [Status.UNSOLVABLE] * 2


def test_a_repeat_is_written_only_for_a_long_time():
    plain, repeated, longest = solve([maze("S.D", time) for time in (10_000, 10_002, 10**18)])
    assert plain.solution == "RR" + "LR" * 4999
    assert repeated.solution == "RR(LR)*5000"
    assert kinds.replay(maze("S.D", 10**18), longest.solution) == (10**18, True, "")


def test_a_serpentine_is_walked_to_its_end_and_drawn_small():
    bends = ["X" * 200 + ".", "." + "X" * 200]
    rows = [bends[row // 2 % 2] if row % 2 else "." * 201 for row in range(201)]
    text = "S" + "/".join(rows)[1:-1] + "D"
    mazes = [maze(text, 101 * 200 + 200 + spare) for spare in (-2, 0, 2)]
    short, exact, longer = solve(mazes)
    assert short.status == Status.UNSOLVABLE and "(" not in exact.solution
    naive.assert_walks(mazes[1], exact.solution)
    naive.assert_walks(mazes[2], longer.solution)
    lines = list(kinds.draw(mazes[2], longer.solution))
    assert len(lines) < 200 and max(map(len, lines)) <= 100


@pytest.mark.parametrize(
    ("time", "revisit", "solution", "length", "arrived", "fault"),
    [
        (5, True, "d d, r r r", 5, True, ""),
        (7, True, "(R)*3(DU)*1(LL)*0DD", 7, True, ""),
        (7, True, "RRRDD", 5, False, ""),
        (5, True, "RRRDL", 5, False, ""),
        (5, True, "RRRDDUD", 5, False, "the time is up after 5 steps"),
        (10**18, True, "(RL)*" + "9" * 30, 10**18, False, "the time is up"),
        (10**18, True, f"(RLR)*{10**17}", 9, False, "R from 1,4 leaves the maze"),
        (5, True, "U", 0, False, "U from 1,1 leaves the maze"),
        (5, True, "DL", 1, False, "L from 2,1 leaves the maze"),
        (5, True, "RD", 1, False, "D from 1,2 meets the wall at 2,2"),
        (5, True, "RRx", 2, False, "'x' is not a step"),
        (5, True, "(RL)*" + "9" * 5000, 0, False, "is not a step"),
        (7, False, "RL", 1, False, "L from 1,2 enters 1,1 a second time"),
        (7, False, "DDRRRUD", 5, False, "a walk ends where it reaches D"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_replay_names_a_fault(time, revisit, solution, length, arrived, fault):
    replayed = kinds.replay(maze(HALL, time, revisit), solution)
    assert replayed[:2] == (length, arrived)
    assert fault in replayed.fault and bool(fault) == bool(replayed.fault)


def test_a_repeat_replays_as_its_letters_do():
    dice = random.Random(2)
    for _ in range(3000):
        one = maze(naive.random_text(dice, 9, 9, 0.05, "X", "SD"), 30, dice.random() < 0.8)
        letters, times = "".join(dice.choices("UDLR", k=dice.randint(1, 5))), dice.randrange(12)
        repeated = kinds.replay(one, f"({letters})*{times}R")
        assert repeated == kinds.replay(one, letters * times + "R")


@given(st.text() | st.text("UDLR()*19 "), st.booleans())
def test_replay_survives_any_text(text, revisit):
    replayed = kinds.replay(maze(HALL, 10**18, revisit), text)
    assert not (replayed.arrived and replayed.fault)


def test_the_walk_is_drawn():
    lines = list(kinds.draw(maze(HALL, 7, revisit=False), "DDRRURD"))
    assert "S . . .\nv X > v\n> > ^ D" in "\n".join(lines)
    assert lines[-5:-3] == ["1-2. down to 3,1", "3-4. right to 3,3"]
    pieces = walk_cells(maze("S.D", 10**18), "(R)*2(LR)*499999999999999999")
    assert [cols.tolist() for _, cols in pieces] == [[1, 2, 3], [3, 2, 3]]
