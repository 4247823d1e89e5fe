"""Reports: how far a batch has got, what it holds, how a check scored, and who works."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, NamedTuple

from puzzlemill.models.results.page import STATUSES, VERDICTS, Page

if TYPE_CHECKING:
    from puzzlemill.models.batches import BatchRow
    from puzzlemill.solvers.search import Search

RECENT_BATCHES = 20
FINISHED = ("done", "cancelled")
DECIDED = ("solved", "unsolvable")
LONG_SEARCH_SECONDS = 5
FAULTS = tuple(verdict for verdict in VERDICTS if verdict != "right")


@dataclass(frozen=True)
class _Report:
    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class SearchStatus(_Report):
    """A puzzle that has been searched for over five seconds, and has no result yet."""

    position: int
    answer: int | None  # the best so far
    solution: str | None
    lower_bound: int
    nodes: int
    seconds: float  # summed over all cores
    seconds_left: float | None  # by the clock, to a proof or to the time limit

    @staticmethod
    def of(position: int, search: Search, cores: int) -> SearchStatus:
        estimate = search.seconds_left()
        left = min(search.allowance, math.inf if estimate is None else estimate) / max(cores, 1)
        answer, solution = (search.answer, search.solution) if search.answer >= 0 else (None, None)
        effort = search.nodes, search.seconds, None if math.isinf(left) else left
        return SearchStatus(position, answer, solution, search.bound, *effort)


@dataclass(frozen=True)
class BatchStatus(_Report):
    batch: int
    name: str | None
    state: str
    total: int
    done: int
    counts: dict[str, int]  # by status
    priority: int
    time_limit: float | None  # None for no limit
    created_at: str  # ISO 8601, in UTC
    started_at: str | None
    finished_at: str | None
    rate: float | None  # results a second, lately
    seconds_left: float | None
    message: str | None
    student: str | None = None  # whose answers a check graded
    searches: list[SearchStatus] = field(default_factory=list)


@dataclass(frozen=True)
class BatchStats(_Report):
    batch: int
    total: int
    done: int
    counts: dict[str, int]  # by status
    kinds: dict[str, int]
    unproven: int  # solved, but not proven optimal
    histogram: dict[str, dict[int, int]]  # kind -> answer -> count
    verdicts: dict[str, int]  # empty, unless the batch is a `check`
    duplicates: int
    surplus: int = 0  # answers that a `check` was given beyond its last puzzle
    # These three are for a check that asked for `steps` or `excess`.
    steps: dict[str, int | float] | None = None  # count, sum and mean
    excess: dict[str, int | float] | None = None
    by_depth: dict[str, dict[int, dict[str, Any]]] | None = None  # kind -> optimum -> figures
    by_file: dict[str, dict[str, int]] | None = None  # input file -> verdict -> count, if asked for


@dataclass(frozen=True)
class WorkerStatus(_Report):
    name: str
    host: str
    version: str
    slots: int
    busy: int
    tables: list[str]
    batch: int | None  # the only one that it works, if it is embedded


class Score(NamedTuple):
    """How one set of answers did in a check."""

    batch: int | None
    total: int
    counts: Mapping[str, int]  # by status
    verdicts: Mapping[str, int]
    duplicates: int
    surplus: int = 0
    state: str = "done"
    path: str | None = None  # of the --answers
    student: str | None = None
    by_file: Mapping[str, Mapping[str, int]] | None = None

    @staticmethod
    def of(stats: BatchStats, status: BatchStatus) -> Score:
        counted = (stats.total, stats.counts, stats.verdicts, stats.duplicates, stats.surplus)
        return Score(stats.batch, *counted, status.state, None, status.student, stats.by_file)

    @property
    def right(self) -> int:
        return self.verdicts.get("right", 0)

    @property
    def passed(self) -> bool:
        all_right = self.right == self.total and not self.surplus
        return all_right and all_decided(self.counts, self.state)


def sums_by_depth(tallies: Mapping[str, int]) -> dict[str, Any]:
    """The `steps`, `excess` and `by_depth` of `BatchStats`, from the facet `depth`."""
    overall: Counter[str] = Counter()
    groups: defaultdict[tuple[str, int], Counter[str]] = defaultdict(Counter)
    for label, count in tallies.items():
        kind, depth, what = label.split()
        overall[what] += count
        if int(depth) >= 0:
            groups[kind, int(depth)][what] = count
    by_depth: dict[str, dict[int, dict[str, Any]]] = {}
    for (kind, optimum), counts in sorted(groups.items()):
        verdicts = {verdict: counts[verdict] for verdict in VERDICTS if counts[verdict]}
        figures = {"total": sum(verdicts.values()), "verdicts": verdicts, **_sums(counts)}
        by_depth.setdefault(kind, {})[optimum] = figures
    return {**_sums(overall), "by_depth": by_depth or None}


def _sums(counts: Counter[str]) -> dict[str, Any]:
    sums: dict[str, Any] = {}
    for name in ("steps", "excess"):
        count, total = counts[f"{name}:count"], counts[f"{name}:sum"]
        sums[name] = {"count": count, "sum": total, "mean": total / count} if count else None
    return sums


def count_by_file(counts: dict[str, dict[str, int]], page: Page) -> None:
    """Add a page's verdicts to the counts of each input file."""
    files = (source.rpartition(":")[0] for source in page.source)
    for (file, verdict), count in Counter(zip(files, page.verdict, strict=True)).items():
        of_file = counts.setdefault(file, {})
        if verdict:
            of_file[verdict] = of_file.get(verdict, 0) + count


def all_decided(counts: Mapping[str, int], state: str = "done") -> bool:
    return state == "done" and not any(n for status, n in counts.items() if status not in DECIDED)


def status_of(row: BatchRow, counts: dict[str, int]) -> BatchStatus:
    rate = _rate(row)
    left = (row.total - row.done) / rate if rate and row.state == "running" else None
    return BatchStatus(
        batch=row.id,
        name=row.name,
        state=row.state,
        total=row.total,
        done=row.done,
        counts=by_status(counts),
        priority=row.priority,
        time_limit=row.time_limit,
        created_at=_moment(row.created_at) or "",
        started_at=_moment(row.started_at),
        finished_at=_moment(row.finished_at),
        rate=rate,
        seconds_left=left and round(left, 1),
        message=_cut_short(row),
        student=(row.outline or {}).get("student"),
    )


def by_status(counts: dict[str, int]) -> dict[str, int]:
    return {status: counts.get(status, 0) for status in STATUSES}


def _rate(row: BatchRow) -> float | None:
    if row.older_at is None or row.state not in ("running", "done"):
        return None
    seconds = (row.finished_at or row.now) - row.older_at
    return float(f"{(row.done - row.older_done) / seconds:.4g}") if seconds > 0 else None


def _moment(seconds: float | None) -> str | None:
    if seconds is None:
        return None
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def _cut_short(row: BatchRow) -> str | None:
    if row.state != "loading" or row.load_expires_at > row.now:
        return None
    advice = "submit it again with the same --key" if row.key else "delete it and submit again"
    return f"its submit was cut short; {advice}"
