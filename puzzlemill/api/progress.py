"""How long work tells the user what it is doing: notes, warnings and progress bars."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from contextlib import ExitStack, contextmanager
from itertools import chain, repeat
from typing import Any, NamedTuple, TypeVar

from puzzlemill import waits
from puzzlemill.api.status import SearchStatus
from puzzlemill.worker.loops import repeating

BAR_DELAY_SECONDS = 0.5
MOST_SEARCH_LINES = 8

Block = TypeVar("Block", bound=Sized)

_log = logging.getLogger("puzzlemill")


class Bar(ExitStack):
    """A progress bar on standard error. It appears only once the work has lasted a moment."""

    def __init__(self, label: str, visible: bool, **style: Any) -> None:
        super().__init__()
        self._label, self.visible = label, visible
        self._style = {"unit": " puzzles", **style}
        self._drawn: Any = None

    def show(self, done: float, total: float | None = None) -> None:
        if self._drawn is None and self.visible:
            from tqdm import tqdm

            self._drawn = tqdm(
                desc=self._label,
                total=total,
                initial=done,
                delay=BAR_DELAY_SECONDS,
                unit_scale=(total or done) >= 10_000,
                miniters=0,
                smoothing=0,
                leave=False,
                dynamic_ncols=True,
                **self._style,
            )
            self.callback(self._drawn.close)
        if self._drawn is not None:
            self._drawn.total = total
            self._drawn.update(done - self._drawn.n)

    def relabel(self, label: str) -> None:
        self._label = label
        if self._drawn is not None:
            self._drawn.set_description_str(label, refresh=False)
        self.show(0)


class SearchLines(ExitStack):
    """Under a bar, a line for each of the first few long searches."""

    def __init__(self, bar: Callable[..., Bar]) -> None:
        super().__init__()
        self._bar = bar
        self._lines: list[Bar] = []

    def show(self, searches: Sequence[SearchStatus]) -> None:
        texts = [_in_words(search) for search in searches[:MOST_SEARCH_LINES]]
        if more := len(searches) - len(texts):
            texts.append(f"and {more:,} more long searches")
        while len(self._lines) < len(texts):
            self._lines.append(self.enter_context(self._bar("", bar_format="{desc}")))
        for line, text in zip(self._lines, chain(texts, repeat("")), strict=False):
            line.relabel(text)


def ticking(blocks: Iterator[Block], tick: Callable[[], None]) -> Iterator[Block]:
    """The same blocks. While one is awaited, and only then, a thread calls `tick` now and again."""
    while True:
        with repeating(tick, BAR_DELAY_SECONDS):
            block = next(blocks, None)
        if block is None:
            return
        yield block


def _in_words(search: SearchStatus) -> str:
    best = "no solution yet" if search.answer is None else f"best {search.answer}"
    left = "" if search.seconds_left is None else f", about {duration(search.seconds_left)} left"
    effort = f"{search.nodes:,} nodes in {duration(search.seconds)}"
    return f"#{search.position}: {best}, at least {search.lower_bound}; {effort}{left}"


def duration(seconds: float) -> str:
    for size, unit in ((31_557_600, "years"), (86_400, "days"), (3_600, "h"), (60, "min")):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{seconds:.0f} s"


class Reporter(NamedTuple):
    """By default, messages go to the logger `puzzlemill`."""

    note: Callable[[str], Any] = _log.info
    warn: Callable[[str], Any] = _log.warning
    bars: bool = True

    def bar(self, label: str, **style: Any) -> Bar:
        """Visible only where a person is watching: on a terminal, or in a notebook."""
        watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
        return Bar(label, self.bars and watched, **style)

    @contextmanager
    def clock(self, label: str) -> Iterator[None]:
        """For work that has no count to show: the time that it has taken so far."""
        with self.bar(label, bar_format="{desc}: {elapsed}") as bar:
            if bar.visible:
                bar.enter_context(repeating(lambda: bar.show(0), BAR_DELAY_SECONDS))
            yield

    def counted(self, blocks: Iterable[Block], label: str = "reading") -> Iterator[Block]:
        """The same blocks, under a bar that counts their rows."""
        with self.bar(label) as bar:
            count = 0
            for block in blocks:
                bar.show(count := count + len(block))
                yield block

    @contextmanager
    def first_use(self) -> Iterator[None]:
        """Report the waits that come only once: building a table, and compiling a solver."""
        bars: dict[str, Bar] = {}

        def show(name: str, fraction: float) -> None:
            if name not in bars:
                self.note(f"building the table {name}, once for this machine")
                bars[name] = self.bar(name, bar_format="{l_bar}{bar}| {elapsed}<{remaining}")
            bars[name].show(fraction, 1.0)
            if fraction >= 1:
                bars.pop(name).close()

        waits.watch_builds(show)
        earlier = waits.watch(self.note)
        try:
            yield
        finally:
            waits.watch_builds(None)
            waits.watch(earlier)
            for bar in list(bars.values()):
                bar.close()
