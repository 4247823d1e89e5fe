"""Whatever is written reads back, and the bulk path agrees with the careful one."""

import csv
import io
import json
import random

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from puzzlemill.solvers.sliding.goals import goal_tiles, text_of
from puzzlemill.solvers.sliding.kind import GOAL
from tests.reading import promises
from tests.reading.both_paths import both_ways
from tests.reading.files import parquet
from tests.reading.support import INVALID, drawn, flat, nested, read, read_python, tiles

SHAPES = [(2, 2), (2, 3), (3, 2), (3, 3), (2, 5), (3, 4), (4, 4), (6, 6), (11, 10)]


def random_boards(rng, shape, count):
    rows, cols = shape
    shuffled = (rng.sample(range(rows * cols), rows * cols) for _ in range(count))
    return [
        "/".join(" ".join(map(str, board[at : at + cols])) for at in range(0, len(board), cols))
        for board in shuffled
    ]


def random_grid(rng, kind):
    rows, cols = rng.randint(1, 5), rng.randint(2, 5)
    cells = rng.choices(".#" if kind == "mirrors" else ".X", k=rows * cols)
    if kind == "maze":
        for letter, at in zip("SD", rng.sample(range(rows * cols), 2), strict=True):
            cells[at] = letter
    lines = ["".join(cells[at : at + cols]) for at in range(0, len(cells), cols)]
    header = f"{rows} {cols}" + f" {rng.randrange(50)}" * (kind == "maze")
    return "\n".join([header, *lines, ""]), "/".join(lines) + "/" * (rows == 1)


def lines(spell):
    return lambda boards: "".join(f"{spell(at, board)}\n" for at, board in enumerate(boards))


def table(header, cells):
    def write(boards):
        text = io.StringIO()
        csv.writer(text).writerows([header(boards[0]), *map(cells, range(len(boards)), boards)])
        return text.getvalue()

    return write


def record(at, board):
    return {"id": at, "state": nested(board), "goal": "snail", "n": [at / 2, None][at % 2]}


WITH_SHAPE = {
    "one-line": lines(lambda at, board: board),
    "nested": lines(lambda at, board: f"board = {nested(board)}"),
    "indexed": lines(lambda at, board: f"{at}. {board}"),
    "x": lines(
        lambda at, board: "/".join(" ".join(str(t or "x") for t in r) for r in nested(board))
    ),
    "jsonl": lines(lambda at, board: json.dumps({"id": f"b{at}", "board": board})),
    "plain jsonl": lines(lambda at, board: json.dumps({"grid": nested(board), "id": at, "n": -at})),
    "jsonl with fields": lines(lambda at, board: json.dumps(record(at, board))),
    "json": lambda boards: json.dumps(list(map(record, range(len(boards)), boards))),
    "csv": table(lambda _: ["id", "board", "goal"], lambda at, board: [at, board, "snail"]),
    "csv with quotes": table(lambda _: ["n", "board"], lambda at, board: ['"é', nested(board)]),
    "rows": lambda boards: drawn(*boards),
    "rows apart": lambda boards: drawn(*boards, gap="\n\n"),
}
FLAT = {
    "flat": lines(lambda at, board: flat(board)),
    "tile columns": table(
        lambda board: ["id", *(f"t{at}" for at in range(len(tiles(board))))],
        lambda at, board: [at, *tiles(board)],
    ),
}
FORMS = WITH_SHAPE | FLAT
SLIPS = [*'0123456789 x/,.-#"\n\r[]{}:', "", "", "é", "00", "1000", "\n\n", "9" * 20]
FUZZ_SEEDS = promises.seeds()
seeds = st.integers(0, 2**32)


def damaged(rng, text, times):
    """The first lines are spared, so that the format is still detected."""
    for _ in range(times):
        at = rng.randrange(len(text) // 4, len(text))
        text = text[:at] + rng.choice(SLIPS) + text[at + rng.randrange(2) :]
    return text


@pytest.mark.parametrize("form", FORMS)
@settings(max_examples=20)
@given(seeds, st.sampled_from(SHAPES), st.integers(1, 5), st.sampled_from(["utf-8", "utf-16"]))
def test_boards_read_back(form, seed, shape, count, encoding):
    boards = random_boards(random.Random(seed), shape, count)
    size = "{}x{}".format(*shape) if form in FLAT else None
    assert read(FORMS[form](boards).encode(encoding), size=size).puzzles == boards


@pytest.mark.parametrize("form", [form for form in FORMS if not form.startswith("rows")])
@settings(max_examples=12)
@given(seeds, st.sampled_from(SHAPES[:-1]), st.sampled_from([0, 3, 12]))
def test_both_paths_read_the_same_boards(form, seed, shape, slips):
    rng = random.Random(seed)
    boards = random_boards(rng, shape, 120)
    text = damaged(rng, FORMS[form](boards), slips)
    size = "{}x{}".format(*shape) if form in FLAT else None
    got, taken = both_ways(lambda: read(text, size=size))
    if not slips:
        assert (got.puzzles, taken) == (boards, len(boards))


@pytest.mark.parametrize("shape", SHAPES)
def test_both_paths_read_the_same_arrays(shape):
    boards = random_boards(random.Random(1), shape, 100)
    array = np.array([nested(board) for board in boards])
    array[[10, 40, 70], 0, 0] = -1, array[40, 0, 1], array[70, 0, 0] + 256
    file = parquet(board=array.tolist(), n=range(100))
    for source in (array, array.astype(float), array.tolist(), file):
        reader = read if isinstance(source, bytes) else read_python
        got, taken = both_ways(lambda: reader(source))  # noqa: B023 (called at once)
        assert taken == sum(map(str.__eq__, got.puzzles, boards)) == 97


@settings(max_examples=40)
@given(seeds, st.sampled_from(["maze", "mirrors"]), st.sampled_from(["\n", "\r\n"]), st.booleans())
def test_both_paths_read_the_same_grids(seed, kind, line_end, is_damaged):
    rng = random.Random(seed)
    texts, forms = zip(*(random_grid(rng, kind) for _ in range(200)), strict=True)
    text = rng.choice(["", "\n"]).join(texts)
    for _ in range(6 * is_damaged):
        at = rng.randrange(len(text) // 4, len(text))
        text = text[:at] + rng.choice([*".#XSD3 \n", ""]) + text[at + 1 :]
    got, taken = both_ways(lambda: read(text.replace("\n", line_end), revisit=False))
    if not is_damaged:
        assert got.puzzles == list(forms)
        assert taken > 190


@pytest.mark.parametrize("form", ["one-line", "jsonl", "csv with quotes"])
def test_no_record_is_lost_between_blocks(form):
    boards = random_boards(random.Random(2), (3, 3), 500) * 80
    got = read(FORMS[form](boards))
    assert got.puzzles == boards
    assert np.ptp(np.diff(got.column("line"))) == 0


@settings(max_examples=300)
@given(seeds)
def test_damaged_files_keep_every_promise(seed):
    rng = random.Random(seed)
    data = bytearray(rng.choice(FUZZ_SEEDS))
    data[0] = rng.randrange(256)
    for _ in range(rng.randrange(6)):
        at = rng.randrange(1, len(data))
        data[at : at + rng.randrange(3)] = rng.choice(
            [rng.choice(SLIPS).encode(), rng.randbytes(1)]
        )
    promises.check(bytes(data))


@settings(max_examples=300)
@given(seeds, st.sampled_from([(3, 3), (4, 4)]), st.sampled_from(["\n", "\n\n"]))
def test_a_broken_grid_is_one_invalid_result(seed, shape, gap):
    rng = random.Random(seed)
    boards = random_boards(rng, shape, 5)
    place, row = rng.randrange(1, 5), rng.randrange(shape[0])
    rows = boards[place].split("/")
    rest = rows[row].partition(" ")[2]
    rows[row : row + 1] = rng.choice(
        [[], [rest], [f"77 {rest}"], [f"{rows[row]} 1"], [f"? {rest}"]]
    )
    assume(sorted(flat("/".join(rows)).split()) != list("012345"))  # a sound, smaller board
    text = drawn(*boards[:place], "/".join(rows), *boards[place + 1 :], gap=gap)
    boards[place] = INVALID
    got = read(f"5\n{text}")
    if gap == "\n" and len(rows) < shape[0]:  # the next board's first row may fill the place
        assert (len(got.rows), got.puzzles.count(INVALID)) == (5, 1)
    else:
        assert got.puzzles == boards


GOAL_FORMS = {
    "jsonl": lambda pairs: "".join(json.dumps({"board": b, "goal": g}) + "\n" for b, g in pairs),
    "json": lambda pairs: json.dumps([{"board": nested(b), "Goal": g} for b, g in pairs]),
    "csv": lambda pairs: "board,goal\n" + "".join(f'{b},"{g}"\n' for b, g in pairs),
}


@pytest.mark.parametrize("form", GOAL_FORMS)
@pytest.mark.parametrize("spell", [str, flat, nested])
@pytest.mark.parametrize("shape", [(2, 2), (3, 3), (4, 4)])
def test_a_goal_on_each_record_is_read_in_bulk(form, spell, shape):
    rng = random.Random(3)
    boards, goals = random_boards(rng, shape, 200), random_boards(rng, shape, 200)
    stated = list(map(spell, goals))
    stated[10:14] = "Snail", "", spell(text_of(range(shape[0] ** 2), shape[1])), flat(goals[13])
    stated[100], stated[150] = spell(goals[100].replace("2", "1")), "1 2 3/4 5 0"
    got, taken = both_ways(lambda: read(GOAL_FORMS[form](zip(boards, stated, strict=True))))
    assert [at for at, text in enumerate(got.puzzles) if text == INVALID] == [100, 150]
    assert [GOAL.of(row.puzzle.rules) for row in got.rows[10:13]] == [
        "snail",
        "blank-last",
        "blank-first",
    ]
    assert goal_tiles(GOAL.of(got.rows[199].puzzle.rules), *shape) == tuple(tiles(goals[199]))
    assert taken == 198
