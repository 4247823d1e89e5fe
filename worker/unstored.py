"""Solving chunks on threads with no database, and giving the answers in order."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from functools import partial
from typing import NamedTuple

import numpy as np

from puzzlemill.models.errors import ErrorClass, classify
from puzzlemill.solvers.answers import Answers, Status
from puzzlemill.solvers.budget import Budget
from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.kinds import KINDS
from puzzlemill.solvers.pool import Pool, result
from puzzlemill.solvers.puzzles import Puzzles
from puzzlemill.solvers.search import Search
from puzzlemill.worker import turn
from puzzlemill.worker.chunk import Chunk

# How far the threads may run ahead of one slow puzzle.
AHEAD_CHUNKS = 512
AHEAD_BYTES_PER_CORE = 2 << 20

Progress = Callable[[int, Search], None]  # a puzzle's position, and the state of its long search


class _Turn(NamedTuple):
    puzzles: Puzzles
    answers: Answers
    searches: dict[int, Future[Search]]  # by row
    rest: list[tuple[Array, Future[_Turn]]]


def solve_in_order(
    chunks: Iterable[Chunk],
    time_limit: float,
    cores: int,
    added: Sequence[str] = (),
    on_progress: Progress = lambda _position, _search: None,
) -> Iterator[tuple[Chunk, Answers]]:
    """`on_progress` is called on the solving threads, one call at a time."""

    def take_turn(puzzles: Puzzles, positions: Array, budget: Budget) -> _Turn:
        answers = turn.with_fields(puzzles, turn.solve(puzzles, budget), added, budget)
        budget.raise_if_cancelled()
        searches = {}
        is_handed_back = (answers.status == Status.PENDING) & ~answers.search.equals("")
        for row in np.flatnonzero(is_handed_back).tolist():
            puzzle, report = puzzles[row], partial(on_progress, int(positions[row]))
            search = Search.from_json(answers.search[row])
            searches[row] = pool.search(KINDS[puzzle.kind].searcher(puzzle), search, report)
        rest = [
            (rows, pool.submit(partial(take_turn, puzzles.take(rows), positions[rows])))
            for rows in turn.remainder(answers)
        ]
        return _Turn(puzzles, answers, searches, rest)

    def collect(future: Future[_Turn]) -> Answers:
        puzzles, answers, searches, rest = result(future)
        later = [(rows, collect(piece)) for rows, piece in rest]
        for row, search in searches.items():
            finish = partial(
                turn.with_fields, puzzles.take(np.array([row])), _answer_of(search), added
            )
            later.append((np.array([row]), result(pool.submit(finish))))
        return Answers.gather(len(answers), [(np.arange(len(answers)), answers), *later])

    ahead: deque[tuple[Chunk, Future[_Turn]]] = deque()
    with Pool(cores, time_limit, turn.TURN_SECONDS) as pool:
        for chunk in chunks:
            job = partial(take_turn, chunk.records.puzzles, chunk.position)
            ahead.append((chunk, pool.submit(job)))
            while ahead and (_is_done(ahead[0][1]) or _is_full(ahead, cores)):
                first, future = ahead.popleft()
                yield first, collect(future)
        for chunk, future in ahead:
            yield chunk, collect(future)


def _is_done(future: Future[_Turn]) -> bool:
    if not future.done():
        return False
    _, _, searches, rest = future.result()
    return all(map(Future.done, searches.values())) and all(_is_done(one) for _, one in rest)


def _is_full(ahead: deque[tuple[Chunk, Future[_Turn]]], cores: int) -> bool:
    size = sum(len(chunk.records.puzzles.text.data) for chunk, _ in ahead)
    return len(ahead) > cores and (len(ahead) > AHEAD_CHUNKS or size > AHEAD_BYTES_PER_CORE * cores)


def _answer_of(search: Future[Search]) -> Answers:
    try:
        return Answers.of([result(search).result()])
    except Exception as error:
        if classify(error) is not ErrorClass.PUZZLES:
            raise
        return turn.failure(error)
