"""Results made by hand, and the bytes that they become."""

import json

from puzzlemill.formats.output import Layout, WriteOptions, render
from puzzlemill.models.results.fields import CHECK_FIELDS, FIELDS
from puzzlemill.models.results.page import Page

BOARD = {
    **dict.fromkeys(FIELDS + CHECK_FIELDS),
    "batch": 1,
    "position": 1,
    "source": "boards.txt:1",
    "extra": {},
    "kind": "sliding",
    "puzzle": "4 1 2/5 0 3",
    "goal": "blank-last",
    "status": "solved",
    "answer": 5,
    "optimal": True,
    "lower_bound": 5,
    "solution": "LURRD",
}
NO_ANSWER = dict.fromkeys(["answer", "optimal", "lower_bound", "solution"])
UNSOLVABLE = {**BOARD, **NO_ANSWER, "puzzle": "1 2 3/5 4 0", "status": "unsolvable"}


def pages_of(results, size=1000):
    for start in range(0, len(results), size):
        part = results[start : start + size]
        columns = {key: [result[key] for result in part] for key in BOARD}
        columns["extra"] = [json.dumps(extra, separators=(",", ":")) for extra in columns["extra"]]
        yield Page(**columns)


def layout_of(results, **others):
    return Layout({name: set() for result in results for name in result["extra"]}, **others)


def written(results, to, *, size=1000, notes=None, checked=False, **options):
    note = (notes if notes is not None else []).append
    layout = layout_of(results, checked=checked)
    return b"".join(render(pages_of(results, size), WriteOptions(to, **options), layout, note))
