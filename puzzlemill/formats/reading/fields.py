"""A record's fields: which holds the puzzle, which are rules, and which are the user's."""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

from puzzlemill.formats.reading import values
from puzzlemill.formats.reading.limits import Fault
from puzzlemill.formats.reading.recognising import is_puzzle
from puzzlemill.formats.reading.record import Record, build, invalid
from puzzlemill.formats.reading.solutions import MARKS_OF_A_RESULT
from puzzlemill.formats.reading.source import Origin
from puzzlemill.formats.reading.spelling import folded, quoted
from puzzlemill.models.page import CHECK_FIELDS, FIELDS

SYNONYMS = ("board", "grid", "puzzle")
USUAL_NAMES = (
    *("state", "tiles", "init", "start", "initial", "maze"),
    *("initial_state", "init_state", "start_state", "initial_board", "start_board"),
)
RULES = ("kind", "goal", "time", "revisit", "size")
RESULT_FIELDS = frozenset((*FIELDS, *CHECK_FIELDS))
EXPORTED = "exported_"  # before the name of a result's own field, where `check` is to grade it

_GOAL_LIKE = ("goal_state", "goal_board", "target_state", "target_board", "final_state", "goal_0")


class Roles(NamedTuple):
    """The names that mean something to us, as this record spells them."""

    puzzles: tuple[str, ...]  # each field that may hold the puzzle, the synonyms first
    id: str | None
    rules: dict[str, str]
    goal_like: str | None


@functools.lru_cache(maxsize=256)
def roles_of(names: tuple[str, ...], column: str | None) -> Roles:
    spelled = {folded(name): name for name in reversed(names)} | {name: name for name in names}
    if column is not None:
        wanted = [column if column in names else folded(column)]
    else:
        wanted = [*SYNONYMS, *USUAL_NAMES]
    puzzles = tuple(spelled[name] for name in wanted if name in spelled)
    free = {key: name for key, name in spelled.items() if name not in puzzles}
    rules = {rule: free[rule] for rule in RULES if rule in free}
    goal_like = next((free[name] for name in _GOAL_LIKE if name in free), None)
    return Roles(puzzles, free.get("id"), rules, goal_like)


def is_result(names: Any) -> bool:
    return all(name in names for name in MARKS_OF_A_RESULT)


def from_value(value: Any, line: int, origin: Origin) -> Record:
    """From a JSON value: a record, or a bare puzzle."""
    if not isinstance(value, dict):
        return build(value, line, origin)
    if is_result(value) and origin.options.column in (None, "puzzle"):
        extra = value.get("extra")
        added = {name: item for name, item in value.items() if name not in RESULT_FIELDS}
        return from_result(value, (extra if isinstance(extra, dict) else {}) | added, line, origin)
    roles = roles_of(tuple(value), origin.options.column)
    try:
        name = _puzzle_field(value, roles.puzzles, origin)
    except Fault as fault:
        extra = {name: item for name, item in value.items() if name != roles.id}
        identity = None if roles.id is None else value[roles.id]
        return _with_fields(invalid("", line, fault), identity, extra)
    others = dict(value)
    return from_parts(others.pop(name), others, roles, line, origin)


def from_parts(
    puzzle: object, others: dict[str, Any], roles: Roles, line: int, origin: Origin
) -> Record:
    """From a puzzle and the record's other fields, which it uses up."""
    own = {rule: others[name] for rule, name in roles.rules.items()}
    record = build(puzzle, line, origin, own)
    for rule, name in roles.rules.items():
        if rule not in own and (rule != "kind" or record.puzzle.kind):
            del others[name]
    if roles.goal_like and "goal" not in roles.rules and origin.options.goal is None:
        field = quoted(roles.goal_like)
        origin.remark_once(f"{field} is not taken as the goal; name it `goal`, or give --goal")
    return _with_fields(record, None if roles.id is None else others.pop(roles.id), others)


def from_result(result: dict[str, Any], extra: dict[str, Any], line: int, origin: Origin) -> Record:
    """From one of our own results."""
    if result["status"] == "invalid":
        kind = result.get("kind")
        cause = result.get("message") or "this was invalid when it was exported"
        known = kind if kind in ("sliding", "mirrors", "maze") else ""
        record = invalid(result["puzzle"], line, cause, known)
    else:
        own = {rule: result[rule] for rule in RULES if rule in result and rule in RESULT_FIELDS}
        record = build(result["puzzle"], line, origin, own)
    graded = {EXPORTED + name: result.get(name) for name in origin.options._graded}
    return _with_fields(record, result.get("id"), extra | graded)


def choose(names: Sequence[str], holding: Sequence[str]) -> str:
    """Among the fields that might hold the puzzle, given those that do."""
    best = [name for name in holding if folded(name) in SYNONYMS] or holding
    if len(best) > 1:
        both = " and ".join(map(quoted, best[:2]))
        raise Fault(f"both {both} hold a puzzle; name one with --column")
    return best[0] if best else names[0]


def _puzzle_field(record: dict[str, Any], names: Sequence[str], origin: Origin) -> str:
    if len(names) == 1:
        return names[0]
    if names:
        filled = [name for name in names if record[name] not in (None, "")] or list(names)
        # A broken `board` must not give way to a sound `state`, but a title in `puzzle` may.
        drawn = [name for name in filled if build(record[name], 0, origin.muted()).puzzle.kind]
        drawn = [name for name in drawn if len(str(record[name])) > 3]
        return choose(filled, drawn)
    if origin.options.column is not None:
        raise Fault(f"the record has no field {quoted(origin.options.column)}")
    likely = next((name for name, value in record.items() if is_puzzle(value)), None)
    advice = f"try --column {quoted(likely)}" if likely else "name another with --column"
    raise Fault(f"the record has no field `board`, `grid` or `puzzle`; {advice}")


def _with_fields(record: Record, identity: object, extra: dict[str, Any]) -> Record:
    name = None
    try:
        name = values.id_text(values.simple(identity))
        kept = values.simple(extra) if extra else None
    except Fault as fault:
        return invalid(record.puzzle.text, record.line, fault, record.puzzle.kind)._replace(id=name)
    return Record(record.puzzle, record.line, name, kept, record.message, record.top_blank)
