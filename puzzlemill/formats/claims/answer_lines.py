"""Which lines of a judge-style output are answers.

An empty line may be decoration, the gap between two answers, or the solution of a board that
needs no move. The number of puzzles tells which.
"""

import tempfile
from collections.abc import Iterator
from itertools import islice
from typing import IO

from puzzlemill.formats.claims.words import is_sentence
from puzzlemill.formats.reading.origin import Origin
from puzzlemill.formats.reading.text import Source


class AnswerLines:
    """Reads the stream to its end at once, so that it can be closed."""

    def __init__(self, stream: IO[bytes], origin: Origin, puzzles: int) -> None:
        self._copy = tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n")  # noqa: SIM115
        total = filled = sentences = last_filled = 0
        is_spaced = True
        for total, whole in enumerate(Source(stream, origin).lines(), 1):
            line = whole.strip().strip("\x1a")
            self._copy.write(line + "\n")
            if line:
                filled += 1
                last_filled = total
                sentences += is_sentence(line)
                is_spaced &= total % 2 == 1
        self._copy.seek(0)
        lines: Iterator[str] = (line[:-1] for line in self._copy)
        if sentences and filled > puzzles:
            self.count = sentences
            self._lines: Iterator[str] = filter(is_sentence, lines)
        elif filled < puzzles < total and is_spaced:
            self.count = max((last_filled + 1) // 2, min((total + 1) // 2, puzzles))
            self._lines = islice(lines, 0, None, 2)
        elif filled < puzzles <= total and last_filled <= puzzles:
            self.count, self._lines = puzzles, lines
        else:
            self.count, self._lines = filled, filter(None, lines)

    def take(self, count: int) -> list[str]:
        """Fewer, if the file ends first."""
        return list(islice(self._lines, count))

    def close(self) -> None:
        self._copy.close()
