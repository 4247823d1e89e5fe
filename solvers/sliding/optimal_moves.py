"""Every move that begins an optimal solution, and how many such solutions there are.

The searches keep only one of several equal paths, so they cannot count. Here they are asked only
for depths: a move is optimal if the board after it is one move nearer the goal. Following all such
moves layer by layer, and adding up the ways to each board, counts the solutions.
"""

import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from puzzlemill.solvers.answers import NONE, NOT_KNOWN, Answers, Status
from puzzlemill.solvers.budget import Budget, Interrupted
from puzzlemill.solvers.columns import Array, Labels
from puzzlemill.solvers.puzzles import Puzzles
from puzzlemill.solvers.sliding import complete, lines
from puzzlemill.solvers.sliding.arrays import boards_of, by_shape, goals_at
from puzzlemill.solvers.sliding.gauge import Gauge, OutOfTime
from puzzlemill.solvers.sliding.metrics import MULTI, SINGLE, first_move
from puzzlemill.solvers.sliding.variants import moves
from puzzlemill.solvers.sliding.variants.moves import NO_CELL
from puzzlemill.solvers.sliding.variants.variant import Group, are_multi, groups_in

MOST_SOLUTIONS = 9e18  # a database's integer holds a little more
MOST_TILES = 1 << 26  # in the boards of one layer of a count
TILES_AT_ONCE = 1 << 22  # in the boards that are made and measured together
SECONDS_A_TILE = 2e-8  # roughly, to make and compare such boards
TILES_TOGETHER, SECONDS_TOGETHER = 1 << 16, 0.1  # of the boards that are worked at once
LEAST_SECONDS = 1.0  # for those together, and for one board whose time limit is used up
PIECES = 8  # into which boards are divided that ran out of time together
LONGEST_TURN = 3.0  # seconds, after which the other boards are handed back
MOST_LETTERS = 1_000_000  # of one board's next moves

TOO_LATE = "its optimal moves were not all found in time"
COUNTED_TOO_LATE = "its optimal solutions were not all counted in time"
TOO_MANY = "it has too many optimal solutions to count"


class Layer(NamedTuple):
    """Boards that lie equally far along the optimal solutions of their owners."""

    boards: Array
    owners: Array
    ways: Array  # from the owner to the board. They wrap round where `rough_ways` is too high.
    rough_ways: Array
    blanks: Array
    came_from: Array  # one of the cells where the blank was before


def first_layer(group: Group, depths: Array, solutions: Sequence[str], gauge: Gauge) -> Layer:
    """After each board's optimal first moves. Known solutions, if given, each save a search."""
    count, blanks = len(depths), group.boards.argmin(axis=1)
    start = Layer(
        group.boards,
        np.arange(count),
        np.ones(count, np.int64),
        np.ones(count),
        blanks,
        np.full(count, NO_CELL),
    )
    known = start.came_from
    if len(solutions) and group.variant.cells > complete.MAX_CELLS:
        cols, metric = group.variant.cols, MULTI if group.variant.is_multi else SINGLE
        shifts = dict(zip(group.letters.decode(), (-cols, -1, 1, cols), strict=True))
        firsts = (first_move(solution, metric) if solution else "" for solution in solutions)
        known = blanks + [len(move) * shifts.get(move[:1], 0) for move in firsts]
    return _following(start, depths, gauge, known)


def letters_of(group: Group, layer: Layer) -> tuple[Array, Array]:
    """The last move to each board: the user's letter for it, and its steps."""
    last = layer.came_from, layer.blanks, group.variant.cols
    return np.frombuffer(group.letters, np.uint8)[moves.directions(*last)], moves.lengths(*last)


def _following(layer: Layer, left: Array, gauge: Gauge, known: Array | None = None) -> Layer:
    """`left` is by owner: the moves from these boards to the goal."""
    whose, cells = moves.targets(gauge.variant, layer.blanks, layer.came_from)
    goes_on = left[layer.owners[whose]] > 0
    whose, cells, size = whose[goes_on], cells[goes_on], TILES_AT_ONCE // gauge.variant.cells
    parts = [
        _optimal_among(layer, whose[at : at + size], cells[at : at + size], left, gauge, known)
        for at in range(0, max(len(whose), 1), size)
    ]
    return parts[0] if len(parts) == 1 else Layer(*map(np.concatenate, zip(*parts, strict=True)))


def _optimal_among(
    layer: Layer, whose: Array, cells: Array, left: Array, gauge: Gauge, known: Array | None
) -> Layer:
    """After those of these moves that are optimal."""
    gauge.spend(len(whose) * gauge.variant.cells * SECONDS_A_TILE)
    boards = moves.slid(layer.boards, whose, layer.blanks, cells, gauge.variant.cols)
    is_optimal = np.zeros(len(whose), np.bool_) if known is None else cells == known[whose]
    asked = np.flatnonzero(~is_optimal)
    limits = left[layer.owners[whose[asked]]] - 1
    is_optimal[asked] = gauge.depths(boards[asked], limits, are_floors=True) <= limits
    whose = whose[is_optimal]
    inherited = layer.owners[whose], layer.ways[whose], layer.rough_ways[whose]
    return Layer(boards[is_optimal], *inherited, cells[is_optimal], layer.blanks[whose])


def _counts(layer: Layer, depths: Array, gauge: Gauge) -> Array:
    """From the first layer on. NONE where they are too many."""
    counts, rough, left = (depths == 0).astype(np.int64), np.zeros(len(depths)), depths - 1
    while len(layer.owners):
        if layer.boards.size > MOST_TILES:
            raise OutOfTime
        arrived = left[layer.owners] == 0
        np.add.at(counts, layer.owners[arrived], layer.ways[arrived])
        np.add.at(rough, layer.owners[arrived], layer.rough_ways[arrived])
        layer, left = _merged(_following(layer, left, gauge)), left - 1
    return np.where(rough < MOST_SOLUTIONS, counts, NONE)


def _merged(layer: Layer) -> Layer:
    """With each board once. Hashes only bring equal boards together, so a clash does no harm."""
    if not len(layer.owners):
        return layer
    salt = np.random.default_rng(0).integers(-(2**63), 2**63, layer.boards.shape[1])
    order = np.argsort(layer.boards @ salt + layer.owners)
    layer = Layer(*(column[order] for column in layer))
    differs = (layer.boards[1:] != layer.boards[:-1]).any(axis=1) | (np.diff(layer.owners) != 0)
    firsts = np.flatnonzero(np.append(True, differs))
    ways, rough = (np.add.reduceat(column, firsts) for column in (layer.ways, layer.rough_ways))
    merged = Layer(*(column[firsts] for column in layer))
    return merged._replace(ways=ways, rough_ways=np.minimum(rough, MOST_SOLUTIONS))


def have_one_solution(group: Group, depths: Array, gauge: Gauge) -> Array:
    """Far less work than a count, since a board is dropped at its first choice of moves."""
    layer, left = first_layer(group, depths, (), gauge), depths - 1
    has_one = np.ones(len(depths), np.bool_)
    while len(layer.owners):
        has_one &= np.bincount(layer.owners, minlength=len(depths)) < 2
        layer = Layer(*(column[has_one[layer.owners]] for column in layer))
        layer, left = _following(layer, left, gauge), left - 1
    return has_one


class _Found(NamedTuple):
    """By row of the answers."""

    next_moves: Array
    counts: Array
    messages: Array
    is_done: Array


def add_fields(
    puzzles: Puzzles, answers: Answers, names: Collection[str], budget: Budget
) -> Answers:
    """See `Kind.add_fields`."""
    is_done = (answers.status != Status.SOLVED) | (answers.answer != answers.lower_bound)
    texts, messages = np.full(len(answers), NOT_KNOWN, object), answers.message.to_list()
    counts = np.where(answers.status == Status.UNSOLVABLE, 0, NONE)
    found = _Found(texts, counts, np.array(messages, object), is_done.copy())
    proven, began = np.flatnonzero(~is_done), time.monotonic()
    with suppress(Interrupted):
        for _ in _work(puzzles, proven, answers, "solution_count" in names, budget, found):
            if budget.hands_back and time.monotonic() - began > LONGEST_TURN:
                break
    answers = replace(
        answers,
        next_moves=Labels.of(found.next_moves.tolist()),
        solution_count=found.counts,
        message=Labels.of(found.messages.tolist()),
    )
    done = np.flatnonzero(found.is_done)
    return Answers.gather(len(answers), [(done, answers.take(done))])


def _work(
    puzzles: Puzzles, rows: Array, answers: Answers, counts: bool, budget: Budget, found: _Found
) -> Iterator[None]:
    """Fills in `found`, and pauses whenever some more boards are done."""
    for places, height, width in by_shape(puzzles.take(rows)):
        if min(height, width) == 1:
            _of_lines(puzzles, rows[places], height, width, found)
            yield None
            continue
        for group in groups_in(puzzles, rows[places], height, width):
            effort = (
                answers.seconds[group.places] / SECONDS_TOGETHER + height * width / TILES_TOGETHER
            )
            cuts = np.flatnonzero(np.diff(np.cumsum(effort).astype(np.int64))) + 1
            waiting = np.split(np.arange(len(effort)), cuts)[::-1]
            while waiting:
                some = waiting.pop()
                part = group._replace(places=group.places[some], boards=group.boards[some])
                try:
                    _of_group(part, answers.take(part.places), counts, budget, found)
                except OutOfTime:
                    if len(some) > 1:
                        waiting += np.array_split(some, min(len(some), PIECES))
                        continue
                    has_moves = found.next_moves[part.places[0]] != NOT_KNOWN
                    found.messages[part.places] = COUNTED_TOO_LATE if has_moves else TOO_LATE
                found.is_done[part.places] = True
                yield None


def _of_group(group: Group, answers: Answers, counts: bool, budget: Budget, found: _Found) -> None:
    left = budget.time_limit - answers.seconds[0] if len(answers) == 1 else 0
    gauge = Gauge(group.variant, budget, max(left, LEAST_SECONDS))
    layer = first_layer(group, answers.answer, answers.solution.to_list(), gauge)
    each: list[list[str]] = [[] for _ in group.places]
    for owner, letter, steps in zip(
        *map(np.ndarray.tolist, (layer.owners, *letters_of(group, layer))), strict=True
    ):
        each[owner].append(chr(letter) * steps)
    found.next_moves[group.places] = [" ".join(sorted(firsts)) for firsts in each]
    if counts:
        found.counts[group.places] = _counts(layer, answers.answer, gauge)
        found.messages[group.places[found.counts[group.places] == NONE]] = TOO_MANY


def _of_lines(puzzles: Puzzles, places: Array, rows: int, cols: int, found: _Found) -> None:
    boards, is_multi = boards_of(puzzles.text.take(places), rows, cols), are_multi(puzzles, places)
    goals, goal_of = goals_at(puzzles, places, rows, cols)
    shifts, is_best = lines.best_shifts(boards, goals[goal_of], is_multi)
    found.counts[places], found.is_done[places] = is_best.sum(axis=1), True
    for at, place in enumerate(places.tolist()):
        firsts = shifts[at, is_best[at]] if is_multi[at] else np.sign(shifts[at, is_best[at]])
        if np.abs(firsts).sum() > MOST_LETTERS:
            found.messages[place] = "its optimal moves are too many to list"
        else:
            found.next_moves[place] = " ".join(sorted(lines.steps(boards, one) for one in firsts))
