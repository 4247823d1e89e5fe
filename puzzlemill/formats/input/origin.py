"""Where records come from, and the notes about it that go to standard error."""

from __future__ import annotations

import re
from collections import Counter

from puzzlemill.formats import Note
from puzzlemill.formats.input.options import ReadOptions
from puzzlemill.solvers.literals import storable

_REMARKS_A_TOPIC = 3
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


class Notes:
    """Passes on the first few notes on each topic, and at the end says how many more came."""

    def __init__(self, note: Note) -> None:
        self._note = note
        self._topics: Counter[str] = Counter()
        self._last: dict[str, str] = {}

    def say(self, topic: str, text: str) -> None:
        self._topics[topic] += 1
        if self._topics[topic] <= _REMARKS_A_TOPIC:
            self._write(text)
        else:
            self._last[topic] = text

    def close(self) -> None:
        for topic, text in self._last.items():
            others = self._topics[topic] - _REMARKS_A_TOPIC - 1
            self._write(f"{text} (and {others:,} more like it)" if others else text)

    def _write(self, text: str) -> None:
        self._note(_CONTROL.sub("?", storable(text)))


class Origin:
    """A file, or what stands for one: standard input, arguments, or Python objects."""

    def __init__(self, name: str, options: ReadOptions, notes: Notes) -> None:
        self.name = storable(name)
        self.options = options
        self.notes = notes
        self.comments = ""  # the file's first comments, which may hint at its rules
        self.declared: dict[str, set[str]] = {}  # a Parquet file's types of its fields
        self.count: int | None = None  # the number of puzzles that the file states at its top
        self.states_goals = False  # if so, no hint about the goal is given
        self._said: set[str] = set()

    @property
    def suffix(self) -> str:
        name = self.name.lower().removesuffix(".gz")
        return name[name.rfind(".") :] if "." in name else ""

    def remark(self, topic: str, text: str, line: int = 0) -> None:
        self.notes.say(topic, f"{self.name}:{line}: {text}" if line else f"{self.name}: {text}")

    def remark_once(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            self.remark(text, text)

    def detected(self, what: str) -> None:
        self.remark_once(f"read as {what}")

    def compare_count(self, stated: int | None, found: int, advice: str = "") -> None:
        if stated is not None and stated != found:
            said = f"the count at the top is {stated:,}, but the file has {found:,}"
            self.remark("count", said + advice)

    def add_comment(self, text: str) -> None:
        if len(self.comments) < 2000:
            self.comments += text[:200] + "\n"

    def muted(self) -> Origin:
        """A copy that says nothing, for trying out a way to read the file."""
        return Origin(self.name, self.options, Notes(lambda _: None))
