"""From a value that a reader found to a record.

    from_value   a JSON value or a row: finds the field that holds the puzzle
    from_fields  tells the rules and the id from the user's own fields
    from_puzzle  finds the kind, and has it parse the puzzle
    with_rules   gives the puzzle its rules

Each calls only those below it, and a reader starts at the one that suits what it has.
"""

import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

from puzzlemill.formats.reading import values
from puzzlemill.formats.reading.exports import EXPORTED, is_result
from puzzlemill.formats.reading.limits import LINE_TOO_LONG
from puzzlemill.formats.reading.origin import Origin
from puzzlemill.formats.reading.recognition import is_puzzle, kind_of
from puzzlemill.models.results.fields import CHECK_FIELDS, FIELDS
from puzzlemill.solvers.kinds import (
    KINDS,
    Assumption,
    Kind,
    ParseContext,
    Parsed,
    all_rules,
    kind_named,
)
from puzzlemill.solvers.literals import Fault, folded, is_empty, quoted, size_of, storable, written
from puzzlemill.solvers.puzzles import Puzzle
from puzzlemill.solvers.rules import Rule, rules_text
from puzzlemill.worker.records import Records

SYNONYMS = ("board", "grid", "puzzle")  # the documented names of the field that holds the puzzle
RESULT_FIELDS = frozenset((*FIELDS, *CHECK_FIELDS))
_USUAL_NAMES = (
    *("state", "tiles", "init", "start", "initial"),
    *("initial_state", "init_state", "start_state", "initial_board", "start_board"),
)

# A record's own `kind`, `size` and rules, by name. Those that are obeyed are taken out of it.
Stated = dict[str, Any]


class Record(NamedTuple):
    puzzle: Puzzle
    line: int
    id: str | None = None
    extra: dict[str, Any] | None = None
    message: str | None = None
    assumption: Assumption | None = None
    part: str = ""  # follows the file's name, for a sheet of a workbook


Item = Record | Records  # what a reader yields: one record, or a run that was read in bulk


class Roles(NamedTuple):
    """The fields of a record that mean something to us, as that record spells their names."""

    puzzles: tuple[str, ...]  # each that may hold the puzzle, the synonyms first
    id: str | None
    stated: dict[str, str]  # the field for `kind`, for `size` and for each rule
    lookalikes: dict[str, str]  # for a rule that has no field, one that seems meant for it


def from_value(value: Any, line: int, origin: Origin) -> Record:
    """From a record with named fields, or a bare puzzle."""
    if not isinstance(value, dict):
        return from_puzzle(value, line, origin)
    if is_result(value, origin.options):
        extra, ours = value.get("extra"), result_fields(value, RESULT_FIELDS)
        added = {name: item for name, item in value.items() if name not in ours}
        return from_result(value, (extra if isinstance(extra, dict) else {}) | added, line, origin)
    roles = roles_of(tuple(value), origin.options.column)
    try:
        name = _puzzle_field(value, roles.puzzles, origin)
    except Fault as fault:
        extra = {name: item for name, item in value.items() if name != roles.id}
        identity = None if roles.id is None else value[roles.id]
        return _with_fields(invalid("", line, fault), identity, extra)
    others = dict(value)
    return from_fields(others.pop(name), others, roles, line, origin)


def from_result(result: dict[str, Any], extra: dict[str, Any], line: int, origin: Origin) -> Record:
    """From one of our own results, and the user's fields that it carried."""
    kind = KINDS.get(str(result.get("kind")))
    if result["status"] == "invalid":
        cause = result.get("message") or "this was invalid when it was exported"
        record = invalid(result["puzzle"], line, cause, kind.name if kind else "")
    else:
        stated = {"kind": result.get("kind")}
        for name, rule in all_rules().items():
            is_null = name in result and is_empty(result[name])
            stated[name] = rule.null_word if is_null else result.get(name)
        record = from_puzzle(result["puzzle"], line, origin, stated)
    graded = {EXPORTED + name: result.get(name) for name in origin.options._graded}
    return _with_fields(record, result.get("id"), extra | graded)


def from_fields(
    puzzle: object, others: dict[str, Any], roles: Roles, line: int, origin: Origin
) -> Record:
    """From a puzzle and the record's other fields. What is left of `others` is the user's."""
    stated = {name: others[field] for name, field in roles.stated.items()}
    record = from_puzzle(puzzle, line, origin, stated)
    for name, field in roles.stated.items():
        if name not in stated and (name != "kind" or record.puzzle.kind):
            del others[field]
    for name, field in roles.lookalikes.items():
        if name not in origin.options.rules:
            advice = f"name it `{name}`, or give --{name}"
            origin.remark_once(f"{quoted(field)} is not taken as the {name}; {advice}")
    return _with_fields(record, None if roles.id is None else others.pop(roles.id), others)


def from_puzzle(value: object, line: int, origin: Origin, stated: Stated | None = None) -> Record:
    stated = {} if stated is None else stated
    size = size_of(stated["size"]) if "size" in stated else None
    context, kind = ParseContext(size, origin.options.shape, origin.remark_once), None
    try:
        if is_empty(named := stated.pop("kind", None)):
            kind = KINDS[origin.options.kind] if origin.options.kind else kind_of(value)
        else:
            kind = KINDS[kind_named(named)]
        if is_empty(value):
            raise Fault("the puzzle is empty")
        if kind is None:
            *others, last = (known.noun for known in KINDS.values())
            raise Fault(f"{quoted(value)} is not {', '.join(others)} or {last}")
        return with_rules(kind, kind.parse(value, context), line, origin, stated)
    except Fault as fault:
        return invalid(value, line, fault, kind.name if kind else "")
    finally:
        if context.used_own_size:
            del stated["size"]


def with_rules(kind: Kind, parsed: Parsed, line: int, origin: Origin, stated: Stated) -> Record:
    """Raises `Fault` if a rule is missing or cannot be used."""
    text, rows, cols, assumption = parsed
    chosen = {}
    for rule in kind.rules:
        value = rule_value(rule, stated.get(rule.name), origin)
        if value is None:
            option = f"--{rule.name.replace('_', '-')} {rule.metavar or 'VALUE'}"
            raise Fault(f"{kind.noun} needs a {rule.name}: give {option}, or a field `{rule.name}`")
        chosen[rule] = rule.fit(value, rows, cols) if rule.fit else value
    for rule in kind.rules:
        stated.pop(rule.name, None)
    puzzle = Puzzle(kind.name, text, rows, cols, rules_text(chosen))
    return Record(puzzle, line, assumption=assumption)


def rule_value(rule: Rule[Any], stated: object, origin: Origin) -> Any:
    """The record's own value, else the option's, else the default."""
    if is_empty(stated):
        return origin.options.rules.get(rule.name, rule.default)
    return rule.parsed(stated)


def invalid(value: object, line: int, cause: object, kind: str = "") -> Record:
    # `LineReader` puts these words in place of a line that is over the limit.
    if isinstance(value, str) and value[:200].strip() == LINE_TOO_LONG:
        value, cause = "", LINE_TOO_LONG
    puzzle = Puzzle(kind, written(value), 0, 0, valid=False)
    return Record(puzzle, line, message=storable(str(cause)))


def repaired(record: Record, warning: str, origin: Origin) -> Record:
    """The record with a warning that it was mended, or invalid under `--strict`."""
    if origin.options.strict:
        cause = f"{warning} (refused by --strict)"
        return invalid(record.puzzle.text, record.line, cause, record.puzzle.kind)
    origin.remark("repair", warning, record.line)
    return record._replace(message=warning)


def count_of(item: Item) -> int:
    return 1 if isinstance(item, Record) else len(item)


def roles_of(names: tuple[str, ...], column: str | None) -> Roles:
    """`column` names the puzzle's field. If it is None, the usual names are tried."""
    return _roles_of(names, column, tuple(KINDS.values()))


@functools.lru_cache(maxsize=256)
def _roles_of(names: tuple[str, ...], column: str | None, _kinds: tuple[Kind, ...]) -> Roles:
    """The kinds are part of the cache's key, since one may be registered at any time."""
    spelled = {folded(name): name for name in reversed(names)} | {name: name for name in names}
    wanted = puzzle_names() if column is None else [column if column in names else folded(column)]
    puzzles = tuple(spelled[name] for name in wanted if name in spelled)
    free = {key: name for key, name in spelled.items() if name not in puzzles}
    stated = {name: free[name] for name in ("kind", *all_rules(), "size") if name in free}
    lookalikes = {
        rule.name: free[name]
        for rule in all_rules().values()
        for name in reversed(rule.lookalikes)
        if name in free and rule.name not in stated
    }
    return Roles(puzzles, free.get("id"), stated, lookalikes)


def puzzle_names() -> list[str]:
    """The names under which a puzzle is found without `--column`."""
    of_kinds = (name for kind in KINDS.values() for name in kind.field_names)
    return list(dict.fromkeys([*SYNONYMS, *_USUAL_NAMES, *of_kinds]))


def result_fields(result: dict[str, Any], always: frozenset[str]) -> frozenset[str]:
    """The fields of a result that are ours. Some rules are exported only where they are used."""
    kind = KINDS.get(str(result.get("kind")))
    unused = (name for name in all_rules() if is_empty(result.get(name, 0)))
    return always.union(unused, (rule.name for rule in (kind.rules if kind else ())))


def choose(names: Sequence[str], holding: Sequence[str]) -> str:
    """The puzzle's field, among those `holding` what looks like one, or else the first name."""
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
        # A faulty puzzle in `board` wins over a valid one in `state`; a title in `puzzle` does not.
        drawn = [
            name for name in filled if from_puzzle(record[name], 0, origin.muted()).puzzle.kind
        ]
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
    return Record(record.puzzle, record.line, name, kept, record.message, record.assumption)
