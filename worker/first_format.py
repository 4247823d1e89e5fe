"""What format 0001 stored of a puzzle's rules: three columns, filled for every kind.

Its queued chunks must still run, and its stored proofs must still be found.
"""

from collections.abc import Mapping

import numpy as np

from puzzlemill.solvers.columns import Array, Labels
from puzzlemill.solvers.kinds import KINDS
from puzzlemill.solvers.puzzles import Puzzle

# Each column, with what it held for a puzzle that has no such rule.
COLUMNS: dict[str, object] = {"goal": "", "time": -1, "revisit": True}


def rules_in(labels: Mapping[str, Labels], arrays: Mapping[str, Array]) -> Labels:
    """The column of rules for the columns of a chunk's payload."""
    kinds = np.where(arrays["valid"], labels["kind"].to_list(), "").tolist()
    columns = [labels[n].to_list() if n in labels else arrays[n].tolist() for n in COLUMNS]
    rows = list(zip(kinds, *columns, strict=True))
    texts = {
        row: row[0] and KINDS[row[0]].rules_of(dict(zip(COLUMNS, row[1:], strict=True)))
        for row in set(rows)
    }
    return Labels.of([texts[row] for row in rows])


def proof_key(puzzle: Puzzle) -> str:
    """A puzzle under the rules of that format has the key it had then. Later rules add to it."""
    kind = KINDS[puzzle.kind]
    values = kind.rule_values(puzzle.rules)
    columns = [values.pop(name, absent) for name, absent in COLUMNS.items()]
    later = filter(None, [kind.rules_of(values)])
    return "\n".join(map(str, (puzzle.kind, *columns, puzzle.text, *later)))
