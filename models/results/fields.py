"""The fields of a result. Each is declared here, once, as an attribute of one of three classes.

From these follow the columns of `result_rows`, the inserts, the pages, every writer's columns and
types, the keys to sort by, and the schema of the HTTP API. A new field takes a line in `Asked`, a
migration, and a column of its name in the solvers' `Answers` or in the `Grades` of a check.

A rule needs no line here, since its kind declares it. Only the rules of the first format have
columns of their own. Later ones are stored together, as a JSON object in the column `rules`.

Numbers are never negative. `--help` loads this module, so it imports nothing heavy.
"""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Annotated, Any, get_args

Stored = Mapping[str, list[Any]]  # columns of `result_rows` for some rows, and `file_name`


@dataclass(frozen=True)
class Field:
    """`name` and `type` are taken from the attribute. The rest is stated where it differs."""

    name: str = ""
    type: Any = str  # of a value that is not null: bool, int, float, str or dict
    is_stored: bool = True  # in a column of this name
    is_required: bool = False  # that column is never null
    is_rule: bool = False
    is_long: bool = False  # a text of any length, which counts towards the size of a page
    is_unique: bool = False  # seldom repeated, so not worth a dictionary in Parquet
    empty_is_null: bool = False
    searches_anew: bool = False  # a batch that asks for it uses no stored proof
    takes_more_search: bool = False  # it is filled in after the answer, by `Kind.add_fields`
    needs_check: bool = False  # it describes the solution that a check was given
    derive: Callable[[Stored], list[Any]] | None = None  # if it is not just what is stored
    order: tuple[str, ...] | None = None  # the SQL to sort by, if that is not its own column


def _source(stored: Stored) -> list[str]:
    files, lines = stored["file_name"], stored["line"]
    if files.count(files[0]) != len(files):
        return [f"{file}:{line}" for file, line in zip(files, lines, strict=True)]
    import orjson

    # The same for one file, without a Python loop over the rows.
    numbers = orjson.dumps(lines)[1:-1].decode()
    return f"{files[0]}:{numbers.replace(',', f'{chr(0)}{files[0]}:')}".split("\0")


def _extra(stored: Stored) -> list[str]:
    texts = stored["extra"]
    return [text or "{}" for text in texts] if any(texts) else ["{}"] * len(texts)


def _optimal(stored: Stored) -> list[bool | None]:
    answers, bounds = stored["answer"], stored["lower_bound"]
    if None not in answers and answers == bounds:
        return [True] * len(answers)
    return [None if b is None else a == b for a, b in zip(answers, bounds, strict=True)]


def _solution(stored: Stored) -> list[str | None]:
    answers, solutions = stored["answer"], stored["solution"]
    if None not in answers:
        return solutions
    return [None if a is None else s for a, s in zip(answers, solutions, strict=True)]


_OPTIMAL = "lower_bound = coalesce(answer, -1)"
_SOLUTION = "CASE WHEN status = 'solved' THEN solution END"


@dataclass(frozen=True, slots=True)
class Result:
    """What does not apply is None. The manual's page on output says what each field means."""

    batch: Annotated[int | None, Field(is_required=True, order=())]
    position: Annotated[int, Field(is_required=True, is_unique=True, order=())]
    id: Annotated[str | None, Field(is_long=True, is_unique=True)]
    source: Annotated[
        str, Field(is_stored=False, is_unique=True, derive=_source, order=("batch", "file", "line"))
    ]
    extra: Annotated[dict[str, Any], Field(is_long=True, derive=_extra)]
    kind: Annotated[str | None, Field(empty_is_null=True)]
    puzzle: Annotated[str | None, Field(is_long=True, is_unique=True, empty_is_null=True)]
    goal: Annotated[str | None, Field(is_rule=True, is_long=True, empty_is_null=True)]
    time: Annotated[int | None, Field(is_rule=True)]
    revisit: Annotated[bool | None, Field(is_rule=True)]
    status: Annotated[str, Field(is_required=True)]
    answer: int | None
    optimal: Annotated[bool | None, Field(is_stored=False, derive=_optimal, order=(_OPTIMAL,))]
    lower_bound: int | None
    solution: Annotated[
        str | None,
        Field(is_required=True, is_long=True, is_unique=True, derive=_solution, order=(_SOLUTION,)),
    ]
    message: Annotated[str | None, Field(is_long=True)]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True, slots=True)
class CheckedResult(Result):
    """A result of `check`."""

    verdict: str | None
    duplicate_of: int | None


class Asked:
    """The fields that a batch has only if `--with` names them."""

    next_moves: Annotated[str | None, Field(takes_more_search=True, is_long=True)]
    solution_count: Annotated[int | None, Field(takes_more_search=True)]
    reason: str | None
    nodes: Annotated[int | None, Field(searches_anew=True)]
    seconds: Annotated[float | None, Field(searches_anew=True, is_unique=True)]
    steps: Annotated[int | None, Field(needs_check=True)]
    excess: Annotated[int | None, Field(needs_check=True)]


def _declared_in(owner: type) -> dict[str, Field]:
    fields = {}
    for name, hint in owner.__annotations__.items():
        hint, field = get_args(hint) if hasattr(hint, "__metadata__") else (hint, Field())
        held = dict if getattr(hint, "__origin__", None) is dict else (get_args(hint) or [hint])[0]
        fields[name] = replace(field, name=name, type=held)
    return fields


_GROUPS = [_declared_in(owner) for owner in (Result, CheckedResult, Asked)]
FIELDS, CHECK_FIELDS, ASKED_FIELDS = map(tuple, _GROUPS)  # their names
DECLARED = {name: field for group in _GROUPS for name, field in group.items()}

# Binding None is several times as slow as binding a value, so an insert may give these for null.
NULL_WHEN: dict[str, int | str] = {
    name: "" if field.empty_is_null else -1
    for name, field in DECLARED.items()
    if field.empty_is_null or (field.type in (int, bool) and not field.is_required)
}
