"""The options that routes take in the query, as the schema states them."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema, create_model, model_validator
from starlette.exceptions import HTTPException

from puzzlemill.api import options as checks
from puzzlemill.api.filters import STATUSES, VERDICTS
from puzzlemill.api.options import LARGEST
from puzzlemill.formats.claims.options import REQUIREMENTS
from puzzlemill.formats.input import FORMATS as INPUT_FORMATS
from puzzlemill.formats.layout import all_fields
from puzzlemill.formats.output import FORMATS as OUTPUT_FORMATS
from puzzlemill.solvers import DEFAULT_TIME_LIMIT
from puzzlemill.solvers.kinds import (
    KINDS,
    STORED_NOTATION,
    all_notations,
    all_rules,
    all_wordings,
    goal_rules,
)
from puzzlemill.solvers.literals import Fault
from puzzlemill.web.settings import MOST_PAGE_RESULTS, PAGE_RESULTS, SOLVE_SECONDS

# These types are made at start-up, so a type checker cannot know them.
KindName: Any = Literal[tuple(KINDS)]
FormatName: Any = Literal[INPUT_FORMATS]
Sort: Any = Literal[tuple(all_fields())]
To: Any = Literal[tuple(name for name in OUTPUT_FORMATS if name != "table")]
WordingName: Any = Literal[tuple(all_wordings())]
Moves: Any = Literal[all_notations()]

Count = Annotated[int, Field(ge=0, le=LARGEST - MOST_PAGE_RESULTS)]
AnswerBound = Annotated[int, Field(ge=-LARGEST, le=LARGEST)]
Label = Annotated[str, Field(min_length=1, max_length=checks.LONGEST_LABEL, pattern=r"^[^\x00]*$")]
Seconds = Annotated[
    float,
    Field(ge=0),
    WithJsonSchema({"anyOf": [{"type": "number", "minimum": 0}, {"const": "inf"}]}),
]
# `query_of` checks these, and takes several joined by commas too.
StatusName = Annotated[str, WithJsonSchema({"type": "string", "enum": list(STATUSES)})]
VerdictName = Annotated[str, WithJsonSchema({"type": "string", "enum": list(VERDICTS)})]
AskedFields = Annotated[
    list[Annotated[str, WithJsonSchema({"type": "string", "enum": list(checks.ASKED_FIELDS)})]],
    Field(alias="with", description="Add these fields to the results."),
]
Requirement = Annotated[str, WithJsonSchema({"type": "string", "enum": list(REQUIREMENTS)})]


class Parameters(BaseModel):
    """A misspelt option is refused, so that no batch runs under rules that nobody meant."""

    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _with_hyphens_too(cls, given: dict[str, Any]) -> dict[str, Any]:
        spelt = {name.replace("_", "-"): name for name in cls.model_fields}
        return {spelt.get(name, name): value for name, value in given.items()}

    @model_validator(mode="after")
    def _naming_no_file(self) -> Self:
        """Refuse a goal that is not a board, since the Python API would open it as a file."""
        for rule in goal_rules():
            try:
                if (goal := getattr(self, rule.name, None)) is not None:
                    rule.parsed(goal)
            except Fault as fault:
                raise HTTPException(400, f"{rule.name}: {fault}") from None
        return self


def _rule_fields() -> dict[str, Any]:
    """A parameter for each rule that the kinds declare."""
    fields: dict[str, Any] = {}
    for name, rule in all_rules().items():
        least, most = rule.limits or (None, None)
        if rule.type is bool:
            fields[name] = bool, Field(rule.default, description=rule.help)
        elif rule.choices:
            listed = WithJsonSchema({"type": "string", "enum": list(rule.choices)})
            fields[name] = Annotated[str, listed] | None, Field(None, description=rule.help)
        elif rule.null_word:
            number, word = Annotated[int, Field(ge=least, le=most)], Literal[rule.null_word]
            fields[name] = number | word | None, Field(None, description=rule.help)
        else:
            fields[name] = rule.type | None, Field(None, ge=least, le=most, description=rule.help)
    for keyword, name in checks.negations().items():
        fields[keyword] = bool, Field(False, description=f"The same as {name}=false.")
    return fields


if TYPE_CHECKING:
    RuleParameters = Parameters
else:
    RuleParameters = create_model("RuleParameters", __base__=Parameters, **_rule_fields())


class PuzzleParameters(RuleParameters):
    kind: KindName | None = Field(None, description="Instead of the detected kind.")
    size: str | None = Field(None, description="The shape of flat boards, such as 3x4.")
    column: str | None = Field(None, description="The column or field that holds the puzzle.")
    goal_column: str | None = Field(None, description="The column or field that holds the goal.")
    pairs: bool = Field(False, description="Boards come in twos: a start, then its goal.")
    strict: bool = Field(False, description="A record that needs a repair is invalid.")


class SolveParameters(PuzzleParameters):
    fields: AskedFields = Field([])
    time_limit: float = Field(
        DEFAULT_TIME_LIMIT, ge=0, le=SOLVE_SECONDS, description="Seconds of search."
    )
    moves: Moves = Field(STORED_NOTATION, description="How a board's moves are written.")


class UploadParameters(PuzzleParameters):
    format: FormatName | None = Field(None, description="Instead of the detected format.")
    encoding: str | None = Field(None, description="Instead of the detected text encoding.")
    filename: str | None = Field(None, description="What `source` calls the file. Never opened.")


class CheckParameters(Parameters):
    """Any of these makes the batch a check."""

    answer_column: str | None = Field(None, description="Grade this field; -1 means unsolvable.")
    solution_column: str | None = Field(None, description="Replay the moves in this field.")
    require: list[Requirement] = Field([], description="What is required of every record.")
    moves: Moves | None = Field(None, description="How the moves to be graded are written.")
    extract: bool = Field(False, description="Find the moves or the answer in free text.")
    symmetric: bool = Field(False, description="A turned or mirrored board is a duplicate too.")


class SubmitParameters(CheckParameters, UploadParameters):
    fields: AskedFields = Field([])
    time_limit: Seconds = Field(DEFAULT_TIME_LIMIT, description="Seconds of search a puzzle.")
    name: Label | None = Field(None, description="A name for the batch; not only digits.")
    key: Label | None = Field(None, description="The same key and input give the same batch.")
    priority: int = Field(
        0, ge=-checks.LARGEST_PRIORITY, le=checks.LARGEST_PRIORITY, description="Higher goes first."
    )


class RetryParameters(Parameters):
    time_limit: Seconds | None = Field(None, description="By default the batch's own.")


class StatsParameters(Parameters):
    by: Literal["file"] | None = Field(None, description="Add a check's verdicts for each file.")


class ListParameters(Parameters):
    limit: Count = Field(PAGE_RESULTS, description="At most this many.")


class FilterParameters(Parameters):
    status: list[StatusName] = Field([], description="Any of these.")
    kind: KindName | None = None
    id: str | None = Field(None, description="Your own id of a record.")
    min_answer: AnswerBound | None = None
    max_answer: AnswerBound | None = None
    unproven: bool = Field(False, description="Only what is undecided or not proven optimal.")
    puzzle: str | None = Field(None, description="Only this puzzle.")
    verdict: list[VerdictName] = Field([], description="Any of these, in a batch of `check`.")
    sort: Sort = "position"
    descending: bool = False
    limit: Count | None = Field(
        None,
        description=f"The size of a page: {PAGE_RESULTS} by default, and cut to"
        f" {MOST_PAGE_RESULTS:,}. With `to`, the most results in all.",
    )
    after: Count | None = Field(
        None, description="Only positions above this, or below it with `descending`."
    )
    offset: Count = Field(0, description="Skip this many results.")


class ResultsParameters(FilterParameters):
    to: To | None = Field(None, description="Stream every result in this format, with no pages.")
    wording: WordingName | None = Field(None, description="With to=judge: this judge's lines.")
    moves: Moves = Field(STORED_NOTATION, description="How a board's moves are written.")
