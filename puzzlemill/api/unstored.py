"""A whole input solved with no database: what `--no-store` runs."""

import tempfile
from collections import Counter
from collections.abc import Generator, Iterable, Iterator, Sequence
from typing import Any

from puzzlemill.api.inputs import NO_PUZZLE
from puzzlemill.api.progress import Reporter, SearchLines, ticking
from puzzlemill.api.status import LONG_SEARCH_SECONDS, Score, SearchStatus, count_by_file
from puzzlemill.errors import InputError
from puzzlemill.formats.output import Layout
from puzzlemill.models.results.page import Page
from puzzlemill.solvers.search import Search
from puzzlemill.worker.chunk import Chunk, pack, unpack
from puzzlemill.worker.chunker import Numbering
from puzzlemill.worker.outline import Outliner
from puzzlemill.worker.records import Records
from puzzlemill.worker.result_rows import unstored_page
from puzzlemill.worker.unstored import solve_in_order

SPOOL_BYTES = 32 << 20


class UnstoredBatch:
    """The input is read to its end first, since a CSV header names every field of the user's."""

    def __init__(
        self,
        records: Iterable[Records],
        time_limit: float,
        reporter: Reporter,
        fields: Sequence[str] = (),
    ) -> None:
        self.counts: Counter[str] = Counter()
        self._verdicts: Counter[Any] = Counter()
        self._duplicates = 0
        self._by_file: dict[str, dict[str, int]] = {}
        self._time_limit, self._reporter = time_limit, reporter
        self._spool = tempfile.SpooledTemporaryFile(SPOOL_BYTES)  # noqa: SIM115
        self._sizes: list[int] = []
        numbering, outliner = Numbering(), Outliner(fields)
        for chunk in outliner.watch(numbering.chunks(reporter.counted(records), time_limit)):
            self._sizes.append(self._spool.write(pack(chunk).payload))
        if not numbering.total:
            raise InputError(NO_PUZZLE)
        self.total = numbering.total
        self.layout = Layout.of([outliner.outline()], self.total)

    def pages(self, cores: int) -> Generator[Page, None, None]:
        """Solve the batch, which can be done only once. `counts` grows as the pages come."""
        searches: dict[int, Search] = {}  # the long ones, by position

        def on_progress(position: int, search: Search) -> None:
            if search.seconds > LONG_SEARCH_SECONDS:
                searches[position] = search
                if search.is_finished or not search.allowance:
                    del searches[position]

        def draw() -> None:
            done = self.counts.total()
            open_ = sorted(each for each in searches.copy().items() if each[0] > done)
            bar.show(done, self.total)
            lines.show([SearchStatus.of(*each, cores // len(open_)) for each in open_])

        reporter = self._reporter
        with (
            self._spool,
            reporter.first_use(),
            reporter.bar("solving") as bar,
            SearchLines(reporter.bar) as lines,
        ):
            bar.show(0, self.total)
            added = list(self.layout.added)
            solved = solve_in_order(self._chunks(), self._time_limit, cores, added, on_progress)
            for chunk, answers in ticking(solved, draw) if bar.visible else solved:
                page = unstored_page(chunk, answers, added)
                self.counts.update(page.status)
                if self.layout.checked:
                    self._verdicts.update(page.verdict)
                    count_by_file(self._by_file, page)
                    self._duplicates += len(page) - page.duplicate_of.count(None)
                draw()
                yield page

    def score(self) -> Score:
        """A check's score. It is complete only once all of `pages` has been read."""
        return Score(
            None, self.total, self.counts, self._verdicts, self._duplicates, by_file=self._by_file
        )

    def _chunks(self) -> Iterator[Chunk]:
        self._spool.seek(0)
        for size in self._sizes:
            yield unpack(self._spool.read(size))
