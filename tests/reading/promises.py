"""What must hold for any bytes at all, and the inputs from which fuzzing starts."""

import gzip
import json
import re
from collections import Counter

import numpy as np

from puzzlemill.errors import InputError
from puzzlemill.formats.input import FORMATS
from puzzlemill.solvers.kinds import KINDS
from tests.reading.both_paths import both_ways
from tests.reading.files import npy, parquet, pddl, xlsx, zipped
from tests.reading.support import BIG, SMALL, A, B, drawn, flat, nested, read, read_python, tiles

OPTIONS = [
    *[{}] * 16,
    *({"format": name} for name in FORMATS),
    *({"kind": kind} for kind in ("sliding", "mirrors", "maze")),
    *({"size": size} for size in ("3x2", "1x4", "4x1")),
    *({"name": name} for name in ("a.csv", "a.json")),
    {"column": "t"},
    {"pairs": True},
    {"goal_column": "target"},
    {"time": "shortest"},
    {"goal": "1 2 3 4 0 5"},
    {"goal": "1 2 3/? ? ?/? ? ?"},
    {"goal": "1 1 1/2 2 2/3 3 0"},
    {"time": 3, "revisit": False, "strict": True},
]
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def check(data):
    """The first byte picks the options, and the rest is the file."""
    options = OPTIONS[data[0] % len(OPTIONS)] if data else {}
    try:
        reading, _ = both_ways(lambda: read(data[1:], **options), least=2)
    except InputError as error:
        assert "\n" not in str(error)
        return
    assert reading.rows
    for row in reading.rows:
        assert row.line > 0
        assert not _UNSTORABLE.search(f"{row.puzzle.text}{row.file}{row.id}{row.message}")
        assert row.puzzle.valid or row.message
        assert row.extra.keys() <= reading.fields.keys()
    for puzzle in {row.puzzle for row in reading.rows if row.puzzle.valid}:
        _check_sound(puzzle)


def _check_sound(puzzle):
    lines = puzzle.text.removesuffix("/").split("/")
    rows = [line.split(" ") if puzzle.kind == "sliding" else line for line in lines]
    assert list(map(len, rows)) == [puzzle.cols] * puzzle.rows
    if puzzle.kind == "sliding":
        _check_tiles(tiles(puzzle.text), KINDS["sliding"].goal_rule.of(puzzle.rules))
    record = {"kind": puzzle.kind, "puzzle": puzzle.text}
    record |= KINDS[puzzle.kind].rule_values(puzzle.rules)
    assert read_python([record], time="shortest").rows[0].puzzle == puzzle


def _check_tiles(board, goal):
    wanted = flat(goal).split()
    if "?" not in wanted and len(set(wanted)) == len(wanted):
        assert sorted(board) == list(range(len(board)))
        return
    assert (len(board), board.count(0), min(board)) == (len(wanted), 1, 0)
    assert Counter(int(tile) for tile in wanted if tile != "?") <= Counter(board)


def seeds():
    records = [{"id": at, "board": nested(A), "goal": "snail", "x": [1.5]} for at in range(8)]
    texts = [
        f"8\n{A}\n" + f"{B}\n" * 7,
        "".join(f"{at} {flat(BIG)}\n" for at in range(8)),
        f"board = {nested(SMALL)}\n" * 8,
        "123405786\n13425786\n" + "1 2 3 4 x 5\n" * 7,
        f"# This puzzle is solvable\n3\n{drawn(A)}\n2 3\n{drawn(SMALL)}{drawn(BIG)}",
        "2 3 4\nS.X\n..D\n" * 6 + "3 2 1\nS..\n…\n0 0 0\n",
        "2 2\n.#\n#.\n" * 6,
        ".#\n#.\n\nSD\n..\n",
        "\n".join(map(json.dumps, records)),
        f'{{"id":"a","board":"{A}","n":1}}\n' * 8 + '{"grid":["SD"],"time":1,"size":"1x2"}',
        json.dumps(records),
        json.dumps({"goal": "snail", "levels": [nested(A), B]}, indent=1),
        "Title\nid;board;size\n" + f'a;"{SMALL}";2x3\n' * 8,
        "t0,t1,t2,t3,cost\n" + "1,2,3,0,9\n" * 8,
        f"position,id,source,puzzle,status,lower_bound,extra.id\n1,'=a,a:1,{A},solved,2,[1]\n",
    ]
    aimed = [{"board": A, "goal_state": B, "target": flat(B), "rows": 3}] * 8
    texts += [
        "4\n" + f"{A}\n{B}\n" * 4,
        f"Start:\n{drawn(A)}Goal:\n{drawn(B)}END\n",
        f"Depth 2\n{A}\n{A} easy\n{A} -> {B}\n1234 5786\ngoal = {B}\n",
        f"8\n-1\n{drawn(A)}",
        f"*\n{drawn(A).replace('0', '*')}",
        drawn(A, B).replace("0", " "),
        drawn(A, B).replace(" ", ",").replace("0", ""),
        '["123405786", 2]\n' * 8,
        "\n".join(map(json.dumps, aimed)),
        "\n".join(json.dumps(json.dumps(record)) for record in aimed),
        json.dumps(json.dumps({"goal_state": B, "levels": [A, {"board": A}]})),
        "2 2\nstarting positions for each tile:\n1 0 2 3\ngoal positions:\n0 1 2 3\n",
        pddl(SMALL, "1 2 3/4 5 0"),
        pddl(SMALL, "1 2 3/4 5 0", named=True),
        '{"board": "2 2 2/1 1 1/3 3 0", "goal": "123/???/???", "metric": "mtm"}\n' * 8,
        "Start:\n2 2 2\n1 1 1\n3 3 0\nGoal:\n1 2 3\n? ? ?\n? ? ?\n",
        "3 5 2\n#####\n#S E#\n#####\n2 3 3\nS#F\n...\n",
    ]
    files = [text.encode() for text in texts]
    files += [texts[12].encode("utf-16"), f"编号,board\n一,{A}".encode("gbk")]
    files += [gzip.compress(files[0], mtime=0), zipped({"1.in": A, "2.in": texts[6]})]
    files += [npy(np.array([nested(A)] * 8, np.uint8)), npy(np.array([A, B]))]
    files += [parquet(board=[tiles(A)] * 8, id=range(8)), xlsx(sheet=[["board"], [A]])]
    return [b"\0" + file for file in files]
