"""The options that routes take in the query, as the schema states them."""

from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema, model_validator

from puzzlemill.api import options as checks
from puzzlemill.api.filters import LARGEST
from puzzlemill.formats import reading, writing
from puzzlemill.formats.writing.wordings import WORDINGS
from puzzlemill.models.page import CHECK_FIELDS, FIELDS
from puzzlemill.models.query import STATUSES, VERDICTS
from puzzlemill.solvers import DEFAULT_TIME_LIMIT
from puzzlemill.solvers.kinds import KINDS
from puzzlemill.solvers.maze.kind import MAX_TIME
from puzzlemill.solvers.sliding.notation import NOTATIONS
from puzzlemill.web.settings import MOST_PAGE_RESULTS, PAGE_RESULTS, SOLVE_SECONDS

if TYPE_CHECKING:
    Kind = str
    Format = str
    Sort = str
    To = str
    Wording = str
    Moves = str
else:
    Kind = Literal[tuple(KINDS)]
    Format = Literal[reading.FORMATS]
    Sort = Literal[FIELDS + CHECK_FIELDS]
    To = Literal[tuple(name for name in writing.FORMATS if name != "table")]
    Wording = Literal[tuple(WORDINGS)]
    Moves = Literal[NOTATIONS]

Count = Annotated[int, Field(ge=0, le=LARGEST - MOST_PAGE_RESULTS)]
Answer = Annotated[int, Field(ge=-LARGEST, le=LARGEST)]
Label = Annotated[str, Field(min_length=1, max_length=checks.LONGEST_LABEL, pattern=r"^[^\x00]*$")]
Seconds = Annotated[
    float,
    Field(ge=0),
    WithJsonSchema({"anyOf": [{"type": "number", "minimum": 0}, {"const": "inf"}]}),
]
# `query_of` checks these, and takes several joined by commas too.
Status = Annotated[str, WithJsonSchema({"type": "string", "enum": list(STATUSES)})]
Verdict = Annotated[str, WithJsonSchema({"type": "string", "enum": list(VERDICTS)})]


class Options(BaseModel):
    """A misspelt option is refused, lest a batch run under rules that nobody meant."""

    model_config = ConfigDict(extra="forbid")

    @model_validator(mode="before")
    @classmethod
    def _with_hyphens_too(cls, given: dict[str, Any]) -> dict[str, Any]:
        spelt = {name.replace("_", "-"): name for name in cls.model_fields}
        return {spelt.get(name, name): value for name, value in given.items()}


class Rules(Options):
    kind: Kind | None = Field(None, description="Instead of the detected kind.")
    size: str | None = Field(None, description="The shape of flat boards, such as 3x4.")
    column: str | None = Field(None, description="The column or field that holds the puzzle.")
    goal: str | None = Field(None, description="blank-last, blank-first, snail, or a board.")
    time: int | None = Field(None, ge=0, le=MAX_TIME, description="For mazes that give none.")
    revisit: bool = Field(True, description="Whether a maze's walk may enter a cell again.")
    no_revisit: bool = Field(False, description="The same as revisit=false.")
    strict: bool = Field(False, description="A record that needs a repair is invalid.")


class Solving(Rules):
    time_limit: float = Field(
        DEFAULT_TIME_LIMIT, ge=0, le=SOLVE_SECONDS, description="Seconds of search."
    )


class Reading(Rules):
    format: Format | None = Field(None, description="Instead of the detected format.")
    encoding: str | None = Field(None, description="Instead of the detected text encoding.")
    filename: str | None = Field(None, description="What `source` calls the file. Never opened.")


class Submitting(Reading):
    time_limit: Seconds = Field(DEFAULT_TIME_LIMIT, description="Seconds of search a puzzle.")
    name: Label | None = Field(None, description="A name for the batch; not only digits.")
    key: Label | None = Field(None, description="The same key and input give the same batch.")
    priority: int = Field(
        0, ge=-checks.LARGEST_PRIORITY, le=checks.LARGEST_PRIORITY, description="Higher goes first."
    )


class Retrying(Options):
    time_limit: Seconds | None = Field(None, description="By default the batch's own.")


class Listing(Options):
    limit: Count = Field(PAGE_RESULTS, description="At most this many.")


class Filters(Options):
    status: list[Status] = Field([], description="Any of these.")
    kind: Kind | None = None
    id: str | None = Field(None, description="Your own id of a record.")
    min_answer: Answer | None = None
    max_answer: Answer | None = None
    unproven: bool = Field(False, description="Only what is undecided or not proven optimal.")
    puzzle: str | None = Field(None, description="Only this puzzle.")
    verdict: list[Verdict] = Field([], description="Any of these, in a batch of `check`.")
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


class Fetching(Filters):
    to: To | None = Field(None, description="Stream every result in this format, with no pages.")
    wording: Wording | None = Field(None, description="With to=judge: this judge's lines.")
    moves: Moves = Field("blank", description="How a board's moves are written.")
