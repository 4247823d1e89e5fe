"""What the names of a record's fields mean: which holds the puzzle, the id, or a rule."""

import functools
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from puzzlemill.models.results.fields import CHECK_FIELDS, FIELDS
from puzzlemill.solvers.kinds import KINDS, Kind, all_rules, goal_rules
from puzzlemill.solvers.literals import Fault, folded, is_empty, quoted

SYNONYMS = ("board", "grid", "puzzle")  # the documented names of the field that holds the puzzle
RESULT_FIELDS = frozenset((*FIELDS, *CHECK_FIELDS))
_USUAL_NAMES = (
    *("state", "tiles", "init", "start", "initial"),
    *("initial_state", "init_state", "start_state", "initial_board", "start_board"),
)
_SIZE_LOOKALIKES = ("rows", "cols", "columns", "width", "height", "shape", "n_rows", "n_cols")
_NUMBERED = re.compile(r"(.*?)_?([0-9]{1,5})")


class Roles(NamedTuple):
    """The fields of a record that mean something to us, as that record spells their names."""

    puzzles: tuple[str, ...]  # each that may hold the puzzle, the synonyms first
    id: str | None
    stated: dict[str, str]  # the field for `kind`, for `size` and for each rule
    goal: tuple[str, ...]  # the goal's field under another name, or a field for each of its cells
    lookalikes: dict[str, str]  # fields that are not used, each with what it seems meant for


def roles_of(names: tuple[str, ...], column: str | None, goal_column: str | None = None) -> Roles:
    """`column` names the puzzle's field. If it is None, the usual names are tried."""
    return _roles_of(names, column, goal_column, tuple(KINDS.values()))


@functools.lru_cache(maxsize=256)
def _roles_of(
    names: tuple[str, ...], column: str | None, goal_column: str | None, _kinds: tuple[Kind, ...]
) -> Roles:
    """The kinds are part of the cache's key, since one may be registered at any time."""
    spelled = {folded(name): name for name in reversed(names)} | {name: name for name in names}
    wanted = puzzle_names() if column is None else [column if column in names else folded(column)]
    goal = _fields_named(goal_column, spelled) if goal_column else ()
    puzzles = tuple(spelled[n] for n in wanted if n in spelled and spelled[n] not in goal)
    free = {key: name for key, name in spelled.items() if name not in puzzles}
    stated = {name: free[name] for name in ("kind", *all_rules(), "size") if name in free}
    for rule in goal_rules():
        if goal_column:
            stated.pop(rule.name, None)
        elif rule.name not in stated:
            aliased = [name for key, name in free.items() if key.replace("_", "") in rule.aliases]
            goal = goal or tuple(aliased[:1]) or _fields_named(rule.name, free)
    meant = {"size": _SIZE_LOOKALIKES} | {n: rule.lookalikes for n, rule in all_rules().items()}
    lookalikes = {
        free[key]: name
        for name, keys in meant.items()
        for key in keys
        if key in free and name not in stated and free[key] not in goal
    }
    return Roles(puzzles, free.get("id"), stated, goal, lookalikes)


def _fields_named(wanted: str, spelled: dict[str, str]) -> tuple[str, ...]:
    """The field of that name, or else those such as `goal_0` to `goal_8`, in order."""
    if field := spelled.get(wanted) or spelled.get(folded(wanted)):
        return (field,)
    stem = folded(wanted).removesuffix("_")
    found = ((_NUMBERED.fullmatch(key), name) for key, name in spelled.items())
    numbered = {int(parts[2]): name for parts, name in found if parts and parts[1] == stem}
    return tuple(numbered[at] for at in sorted(numbered)) if len(numbered) > 3 else ()


def puzzle_names() -> list[str]:
    """The names under which a puzzle is found without `--column`."""
    of_kinds = (name for kind in KINDS.values() for name in kind.field_names)
    return list(dict.fromkeys([*SYNONYMS, *_USUAL_NAMES, *of_kinds]))


def result_fields(result: dict[str, Any], always: frozenset[str]) -> frozenset[str]:
    """The fields of a result that are ours. Some rules are exported only where they are used.

    The field of a rule that shares it with the user is ours only if it is among `always`.
    """
    kind = KINDS.get(str(result.get("kind")))
    return always.union(
        name
        for name, rule in all_rules().items()
        if not rule.shares_field
        and (is_empty(result.get(name, 0)) or (kind and rule in kind.rules))
    )


def choose(names: Sequence[str], holding: Sequence[str]) -> str:
    """The puzzle's field, among those `holding` what looks like one, or else the first name."""
    best = [name for name in holding if folded(name) in SYNONYMS] or holding
    if len(best) > 1:
        both = " and ".join(map(quoted, best[:2]))
        raise Fault(f"both {both} hold a puzzle; name one with --column")
    return best[0] if best else names[0]
