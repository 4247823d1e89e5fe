"""Which lines of a judge-style output make up each answer.

An answer is one line, or a length with its moves on the lines below. An empty line may be
decoration, the gap between two answers, or the solution of a board that needs no move. The number
of puzzles tells which.
"""

import re
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import groupby, islice

from puzzlemill.formats.claims.words import LineSort, is_sentence, sort_of

Grouping = Callable[[Iterator[str]], Iterator[str]]

_LETTER_RUN = re.compile("[UDLR]{2,}", re.IGNORECASE)


class AnswerLines:
    """Reads the lines to their end at once, so that their file can be closed.

    With `may_alternate`, a number and moves on the next line may answer two different puzzles.
    With `counts_runs`, a length may count each run of one letter as a single move.
    """

    def __init__(
        self, lines: Iterable[str], puzzles: int, may_alternate: bool, counts_runs: bool
    ) -> None:
        self._copy = tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n")  # noqa: SIM115
        total = last_filled = sentences = paired = runs = 0
        sorts: Counter[LineSort] = Counter()
        is_spaced, any_agrees, before, above = True, False, LineSort.OTHER, ""
        for total, whole in enumerate(lines, 1):
            line = whole.strip().strip("\x1a")
            self._copy.write(line + "\n")
            if line:
                sort = sort_of(line)
                sorts[sort] += 1
                paired += sort is LineSort.MOVES and before is LineSort.SOLVED
                runs += sort is LineSort.MOVES and bool(_LETTER_RUN.fullmatch(line))
                any_agrees |= sort is LineSort.MOVES and _is_length_of(line, above, counts_runs)
                sentences += is_sentence(line)
                is_spaced &= total % 2 == 1
                last_filled, before, above = total, sort, line
        filled = sorts.total()
        groupings: list[Grouping] = []
        if filled > puzzles and sentences:
            groupings = [_below_sentences]
        elif paired == sorts[LineSort.MOVES] == sorts[LineSort.SOLVED] > 0:
            # With a line for each puzzle, only a number that counts the moves below it is a length.
            are_pairs = not may_alternate and (filled < puzzles or any_agrees)
            groupings = [_below_lengths] * (filled > puzzles or are_pairs)
        elif filled > puzzles:
            tried: list[Grouping] = [_below_lengths, partial(_below_lengths, counted=True)]
            # Each line may hold one move, or one row of a board.
            if sorts[LineSort.MOVES] == filled and not runs:
                tried += [_paragraphs, _whole_text]
            groupings = [group for group in tried if self._count(group) == puzzles]
            groupings += [_below_lengths] * (paired == sorts[LineSort.SOLVED] > 0)

        if groupings:
            self.count, self._answers = self._count(groupings[0]), groupings[0](self._lines())
        elif filled < puzzles < total and is_spaced:
            self.count = max((last_filled + 1) // 2, min((total + 1) // 2, puzzles))
            self._answers = islice(self._lines(), 0, None, 2)
        elif filled < puzzles <= total and last_filled <= puzzles:
            self.count, self._answers = puzzles, self._lines()
        else:
            self.count, self._answers = filled, filter(None, self._lines())

    def take(self, count: int) -> list[str]:
        """Fewer, if the file ends first."""
        return list(islice(self._answers, count))

    def as_one(self) -> None:
        """The whole file is one answer, as a model's reply to a single puzzle is."""
        self.count, self._answers = min(self.count, 1), _whole_text(self._lines())

    def close(self) -> None:
        self._copy.close()

    def _lines(self) -> Iterator[str]:
        self._copy.seek(0)
        return (line[:-1] for line in self._copy)

    def _count(self, grouping: Grouping) -> int:
        return sum(1 for _ in grouping(self._lines()))


def _is_length_of(moves: str, length: str, counts_runs: bool) -> bool:
    if length in (str(len(moves)), str(len(moves.split()))):
        return True
    return counts_runs and length == str(sum(1 for _ in groupby(filter(str.isalpha, moves))))


def _whole_text(lines: Iterator[str]) -> Iterator[str]:
    yield "\n".join(lines)


def _paragraphs(lines: Iterator[str]) -> Iterator[str]:
    return ("\n".join(run) for is_filled, run in groupby(lines, bool) if is_filled)


def _below_sentences(lines: Iterator[str]) -> Iterator[str]:
    """Each answer begins with a sentence. Of the lines below it, only moves and boards are kept."""
    answer: list[str] = []
    for line in filter(None, lines):
        if is_sentence(line):
            if answer:
                yield "\n".join(answer)
            answer = [line]
        elif answer and sort_of(line) is LineSort.MOVES:
            answer.append(line)
    if answer:
        yield "\n".join(answer)


def _below_lengths(lines: Iterator[str], counted: bool = False) -> Iterator[str]:
    """With `counted`, a length may also be followed by that many lines of one tile each."""
    answer: list[str] = []
    takes_moves, tiles_left = False, 0
    for line in filter(None, lines):
        sort = sort_of(line)
        if takes_moves and (sort is LineSort.MOVES or (tiles_left and line.isdecimal())):
            answer.append(line)
            tiles_left = 0 if sort is LineSort.MOVES else tiles_left - 1
            continue
        if answer:
            yield from _unless_cut_short(answer, tiles_left)
        answer, takes_moves = [line], sort in (LineSort.SOLVED, LineSort.ZERO)
        tiles_left = int(line) if counted and takes_moves and line.isdecimal() else 0
    yield from _unless_cut_short(answer, tiles_left) if answer else ()


def _unless_cut_short(answer: list[str], tiles_left: int) -> list[str]:
    """Too few numbers for the length above them are more likely answers of their own."""
    return answer if tiles_left else ["\n".join(answer)]
