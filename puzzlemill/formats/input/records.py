"""From a value that a reader found to a record.

    from_line    a line of text: a record in JSON, or a puzzle perhaps after a label
    from_value   a JSON value or a row: finds the field that holds the puzzle
    from_bare    a value without named fields: the puzzle, perhaps with a label or its goal
    from_fields  tells the rules and the id from the user's own fields
    from_puzzle  finds the kind, and has it parse the puzzle
    with_rules   gives the puzzle its rules
    with_goal    gives it a goal that the file holds somewhere else

A reader starts at the one that suits what it has.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from puzzlemill.formats.input import recognition, values
from puzzlemill.formats.input.exports import EXPORTED, is_result
from puzzlemill.formats.input.limits import LINE_TOO_LONG
from puzzlemill.formats.input.origin import Origin
from puzzlemill.formats.input.roles import RESULT_FIELDS, Roles, choose, result_fields, roles_of
from puzzlemill.solvers.kinds import (
    KINDS,
    Assumption,
    Doubt,
    GoalFault,
    Kind,
    ParseContext,
    Parsed,
    all_rules,
    kind_named,
    shared_rules,
)
from puzzlemill.solvers.literals import (
    Fault,
    is_empty,
    load_json,
    plain,
    quoted,
    size_of,
    storable,
    written,
)
from puzzlemill.solvers.puzzles import Puzzle
from puzzlemill.solvers.rules import NULL, Rule, joined
from puzzlemill.worker.records import Records

_OBJECT = re.compile(r"\{\s*[\"'}A-Za-z]")
_ENCODED_TWICE = re.compile(r'"\s*[\[{][^"]*\\"')
_LINES_TRIED_AS_PAIRS = 30  # without --pairs, only to name that option

# A record's own `kind`, `size` and rules, by name. Those that are obeyed are taken out of it.
Stated = dict[str, Any]


class Pending(NamedTuple):
    """A puzzle that is valid under some goals only. It is kept, since `with_goal` may bring one."""

    puzzle: Puzzle
    assumption: Assumption | None
    doubt: Doubt | None
    as_written: str


class Record(NamedTuple):
    puzzle: Puzzle
    line: int
    id: str | None = None
    extra: dict[str, Any] | None = None
    message: str | None = None
    assumption: Assumption | None = None
    part: str = ""  # follows the file's name, for a sheet of a workbook
    has_goal: bool = False  # from `with_goal`
    pending: Pending | None = None


Item = Record | Records  # what a reader yields: one record, or a run that was read in bulk


def from_line(line: str, number: int, origin: Origin) -> Record:
    """A JSON record, or a puzzle with or without a label."""
    if _OBJECT.match(line):
        try:
            return from_value(load_json(line), number, origin)
        except Fault as fault:
            return invalid(line, number, fault)
    if _ENCODED_TWICE.match(line):
        with suppress(Fault):
            return from_line(load_json(line).strip(), number, origin)
    line = plain(line)
    label = recognition.label_of(line)
    record = from_bare(recognition.unlabelled(line), number, origin)
    if label and (label[1] or "").strip().isdigit():
        return record._replace(id=label[1].strip())
    return record


def from_value(value: Any, line: int, origin: Origin) -> Record:
    """From a record with named fields, or a bare puzzle."""
    if not isinstance(value, dict):
        return from_bare(value, line, origin)
    if is_result(value, origin.options):
        shared = [r.name for r in shared_rules() if r.accepts(value.get(r.name) or r.default)]
        extra, ours = value.get("extra"), result_fields(value, RESULT_FIELDS.union(shared))
        added = {name: item for name, item in value.items() if name not in ours}
        return from_result(value, (extra if isinstance(extra, dict) else {}) | added, line, origin)
    roles = roles_of(tuple(value), origin.options.column, origin.options.goal_column)
    try:
        name = _puzzle_field(value, roles.puzzles, origin)
    except Fault as fault:
        extra = {name: item for name, item in value.items() if name != roles.id}
        identity = None if roles.id is None else value[roles.id]
        return _with_fields(invalid("", line, fault), identity, extra)
    others = dict(value)
    return from_fields(others.pop(name), others, roles, line, origin)


def from_bare(value: object, line: int, origin: Origin) -> Record:
    record = from_puzzle(value, line, origin)
    if record.puzzle.valid:
        return record
    if isinstance(value, str) and value.startswith('{"'):  # a record that was encoded twice
        with suppress(Fault):
            return from_value(load_json(value), line, origin)
        return record
    if (origin.options.pairs or line <= _LINES_TRIED_AS_PAIRS) and (
        two := recognition.two_puzzles(value, or_goal=True)
    ):
        if not origin.options.pairs:
            origin.remark_once(
                "a record holds two puzzles; if the second is the goal, give --pairs"
            )
            return record
        pair = with_goal(from_puzzle(two[0], line, origin), two[1], origin)
        # A flat goal may look like a pair, of half its size.
        is_one_goal = record.pending and not pair.puzzle.valid and recognition.is_unusual_pair(*two)
        return record if is_one_goal else pair
    if labelled := recognition.with_label(value, origin.options.unusual_goal):
        return _with_fields(from_puzzle(labelled[0], line, origin), None, {"label": labelled[1]})
    return record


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
        record = from_puzzle(result["puzzle"], line, origin, stated)._replace(has_goal=True)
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
    if roles.goal:
        record = with_goal_field(record, others, roles, origin)
    if roles.lookalikes:
        remark_on_lookalikes(record, roles, origin)
    return _with_fields(record, None if roles.id is None else others.pop(roles.id), others)


def from_puzzle(value: object, line: int, origin: Origin, stated: Stated | None = None) -> Record:
    stated = {} if stated is None else stated
    size = size_of(stated["size"]) if "size" in stated else None
    context, kind = ParseContext(size, origin.options.shape, origin.remark_once), None
    doubt = None
    try:
        if is_empty(named := stated.pop("kind", None)):
            kind = KINDS[origin.options.kind] if origin.options.kind else recognition.kind_of(value)
        else:
            kind = KINDS[kind_named(named)]
        if is_empty(value):
            raise Fault("the puzzle is empty")
        if kind is None:
            *others, last = (known.noun for known in KINDS.values())
            raise Fault(f"{quoted(value)} is not {', '.join(others)} or {last}")
        doubt = (parsed := kind.parse(value, context)).doubt
        record = with_rules(kind, parsed, line, origin, stated)
        if doubt or has_unusual_goal(record.puzzle):
            pending = Pending(record.puzzle, parsed.assumption, doubt, written(value))
            record = _judged(record, pending, origin)
        for rule in kind.rules if record.puzzle.valid else ():
            if not rule.shares_field:
                stated.pop(rule.name, None)
        return record
    except Fault as fault:
        return invalid(value, line, _first_cause(fault, doubt), kind.name if kind else "")
    finally:
        if context.used_own_size:
            del stated["size"]


def with_rules(kind: Kind, parsed: Parsed, line: int, origin: Origin, stated: Stated) -> Record:
    """Raises `Fault` if a rule is missing or cannot be used."""
    text, rows, cols, assumption, _ = parsed
    clauses = []
    for rule in kind.rules:
        value = rule_value(rule, stated.get(rule.name), origin)
        if value is None:
            option = f"--{rule.name.replace('_', '-')} {rule.metavar or 'VALUE'}"
            raise Fault(f"{kind.noun} needs a {rule.name}: give {option}, or a field `{rule.name}`")
        clauses.append(rule.clause(rule.fit(value, rows, cols) if rule.fit else value))
    puzzle = Puzzle(kind.name, text, rows, cols, joined(clauses))
    return Record(puzzle, line, None, None, None, assumption)


def with_goal(record: Record, goal: object, origin: Origin, found_in: str = "") -> Record:
    """The record under this goal, or invalid if the goal does not fit it.

    `found_in` names the place of a goal that no option pointed to. The user is told of such a
    goal, and an option wins over it.
    """
    pending, rule = record.pending, goal_rule_of(record, or_pending=True)
    puzzle = pending.puzzle if pending else record.puzzle
    if rule is None:
        return record
    if found_in and rule.name in origin.options.rules:
        origin.remark_once(f"--{rule.name} is used in place of {found_in}")
        return record
    try:
        value = rule.parsed(goal)
        value = rule.fit(value, puzzle.rows, puzzle.cols) if rule.fit else value
    except Fault as fault:
        return refused(record, _first_cause(fault, pending.doubt if pending else None))
    kind = KINDS[puzzle.kind]
    puzzle = puzzle._replace(
        rules=kind.rules_of(kind.rule_values(puzzle.rules) | {rule.name: value})
    )
    if pending or not kind.is_usual_goal(value):
        pending = pending or Pending(puzzle, record.assumption, None, written(puzzle.text))
        record = _judged(record, pending._replace(puzzle=puzzle), origin)
        if not record.puzzle.valid:
            return record
    if found_in:
        origin.remark_once(f"the {rule.name} is taken from {found_in}")
    origin.states_goals = True
    return record._replace(puzzle=puzzle, has_goal=True)


def has_unusual_goal(puzzle: Puzzle) -> bool:
    if not puzzle.rules:
        return False
    kind = KINDS[puzzle.kind]
    return kind.goal_rule is not None and not kind.is_usual_goal(kind.goal_rule.of(puzzle.rules))


def _judged(record: Record, pending: Pending, origin: Origin) -> Record:
    """The record with the pending puzzle, as valid or invalid as the goal in its rules makes it."""
    puzzle, assumption, doubt, as_written = pending
    kind = KINDS[puzzle.kind]
    try:
        if kind.goal_rule and has_unusual_goal(puzzle):
            kind.check_against(puzzle.text, kind.goal_rule.of(puzzle.rules))
        elif doubt and not origin.options._is_goal:
            raise Fault(doubt.fault)
    except Fault as fault:
        record = record._replace(puzzle=puzzle._replace(text=as_written))
        return refused(record, fault)._replace(pending=pending)
    for note in doubt.notes if doubt else ():
        origin.remark_once(note)
    message = record.message if record.puzzle.valid else None
    return record._replace(puzzle=puzzle, message=message, assumption=assumption, pending=pending)


def _first_cause(fault: Fault, doubt: Doubt | None) -> object:
    return doubt.fault if doubt and not isinstance(fault, GoalFault) else fault


def with_goal_field(record: Record, fields: dict[str, Any], roles: Roles, origin: Origin) -> Record:
    """A field that --goal-column names must hold a goal. One found by its name need not."""
    name, *more = roles.goal
    goal = [fields.get(cell) for cell in roles.goal] if more else fields[name]
    if is_empty(goal):
        return record
    if origin.options.goal_column:
        return with_goal(record, goal, origin)
    place = f"the fields from {quoted(name)} on" if more else f"the field {quoted(name)}"
    taken = with_goal(record, goal, origin, place)
    if taken.puzzle.valid or not record.puzzle.valid:
        return taken
    origin.remark_once(f"no goal is taken from {place} where it is no board of the same tiles")
    return record


def lacks_goal(record: Record, origin: Origin) -> bool:
    """Whether --goal-column promised it a goal, and it has neither that nor one from an option."""
    rule = goal_rule_of(record) if origin.options.goal_column else None
    return rule is not None and not record.has_goal and rule.name not in origin.options.rules


def goal_rule_of(record: Record, or_pending: bool = False) -> Rule[str] | None:
    takes_one = record.puzzle.valid or (or_pending and record.pending)
    return KINDS[record.puzzle.kind].goal_rule if takes_one else None


def remark_on_lookalikes(record: Record, roles: Roles, origin: Origin) -> None:
    kind, options = KINDS.get(record.puzzle.kind), origin.options
    for field, name in roles.lookalikes.items():
        rule = all_rules().get(name)
        if kind is None or name in options.rules or (rule and rule not in kind.rules):
            continue
        if rule is None:
            advice = "" if options.size else "name it `size`, as in 3x4, or give --size"
        elif rule is kind.goal_rule:
            advice = "" if record.has_goal else f"if it is, give --goal-column {quoted(field)}"
        else:
            advice = f"that is the field `{name}`"
        if advice:
            origin.remark_once(f"{quoted(field)} is not taken as the {name}; {advice}")


def rule_value(rule: Rule[Any], stated: object, origin: Origin) -> Any:
    """The record's own value, else the option's, else the default; but see `Rule.shares_field`."""
    given = origin.options.rules.get(rule.name, rule.default)
    if stated is None or is_empty(stated):
        return given
    if rule.shares_field:
        return _shared_value(rule, stated, given, origin)
    value = rule.parsed(stated)
    if given == NULL != value and rule.null_word:
        origin.remark_once(f"--{rule.name} {rule.null_word} is not used where a record has its own")
    return value


def _shared_value(rule: Rule[Any], stated: object, given: Any, origin: Origin) -> Any:
    try:
        value = rule.parsed(stated)
    except Fault:
        return given
    if rule.name not in origin.options.rules:
        origin.remark_once(f"the {rule.name} is taken from the field `{rule.name}`")
        return value
    if value != given:
        origin.remark_once(f"--{rule.name} is used in place of the field `{rule.name}`")
    return given


def invalid(value: object, line: int, cause: object, kind: str = "") -> Record:
    # `LineReader` puts these words in place of a line that is over the limit.
    if isinstance(value, str) and value[:200].strip() == LINE_TOO_LONG:
        value, cause = "", LINE_TOO_LONG
    puzzle = Puzzle(kind, written(value), 0, 0, valid=False)
    return Record(puzzle, line, message=storable(str(cause)))


def refused(record: Record, cause: object) -> Record:
    """The record as an invalid one, which keeps its id and the user's fields."""
    failed = invalid(record.puzzle.text, record.line, cause, record.puzzle.kind)
    return failed._replace(id=record.id, extra=record.extra, part=record.part)


def repaired(record: Record, warning: str, origin: Origin) -> Record:
    """The record with a warning that it was mended, or invalid under `--strict`."""
    if origin.options.strict:
        return refused(record, f"{warning} (refused by --strict)")
    origin.remark("repair", warning, record.line)
    return record._replace(message=warning)


def count_of(item: Item) -> int:
    return 1 if isinstance(item, Record) else len(item)


def _puzzle_field(record: dict[str, Any], names: Sequence[str], origin: Origin) -> str:
    if len(names) == 1:
        return names[0]
    if names:
        filled = [name for name in names if record[name] not in (None, "")] or list(names)
        # A faulty puzzle in `board` wins over a valid one in `state`; a title in `puzzle` does not.
        long = [name for name in filled if len(str(record[name])) > 3]
        drawn = [name for name in long if from_puzzle(record[name], 0, origin.muted()).puzzle.kind]
        return choose(filled, drawn)
    if origin.options.column is not None:
        raise Fault(f"the record has no field {quoted(origin.options.column)}")
    goal = origin.options.unusual_goal
    likely = next((n for n, value in record.items() if recognition.is_puzzle(value, goal)), None)
    advice = f"try --column {quoted(likely)}" if likely else "name another with --column"
    raise Fault(f"the record has no field `board`, `grid` or `puzzle`; {advice}")


def _with_fields(record: Record, identity: object, extra: dict[str, Any]) -> Record:
    name = None
    try:
        name = values.id_text(values.simple(identity))
        kept = values.simple(extra) if extra else None
    except Fault as fault:
        return refused(record, fault)._replace(id=name)
    return Record(record.puzzle, record.line, name, kept, *record[4:])
