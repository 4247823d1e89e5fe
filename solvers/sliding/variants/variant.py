"""A board's rules in a standard form, so that rules which differ only in names share their tables.

Tiles that may take each other's places form a *class*. The blank is class 0. The numbers that the
goal names become the classes 1, 2, ... in the order in which they first appear. Tiles that it does
not name are the last class. The board is turned or mirrored so that it is no wider than tall, and
of those images the one with the lowest goal is taken.
"""

import functools
import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from puzzlemill.solvers.columns import Array
from puzzlemill.solvers.puzzles import Puzzles
from puzzlemill.solvers.sliding import solvability
from puzzlemill.solvers.sliding.arrays import boards_of, goals_at, groups
from puzzlemill.solvers.sliding.goals import ANY
from puzzlemill.solvers.sliding.kind import METRIC
from puzzlemill.solvers.sliding.metrics import MULTI
from puzzlemill.solvers.sliding.symmetry import images, letters_for, orientation_of

MOST_ENTRIES = 1 << 28  # of a complete table: enough for a 4x4 board with each row's tiles alike


class Variant(NamedTuple):
    rows: int
    cols: int
    goal: tuple[int, ...]  # by cell: the class that must end there, or ANY
    counts: tuple[int, ...]  # by class: how many tiles of it a board holds
    is_multi: bool

    @property
    def cells(self) -> int:
        return self.rows * self.cols

    @property
    def is_distinct(self) -> bool:
        """Whether no two tiles are of one class."""
        return len(self.counts) == self.cells

    @property
    def is_ordinary(self) -> bool:
        return self.is_distinct and not self.is_multi and ANY not in self.goal

    @property
    def is_loose(self) -> bool:
        """Whether many tiles have a choice of cells, being alike or unnamed."""
        return 4 * len(self.counts) <= 3 * self.cells

    @property
    def is_halved(self) -> bool:
        """Whether parity rules out half of the boards, which its table then leaves out."""
        return self.is_distinct and self.goal.count(ANY) < 2

    @property
    def table_size(self) -> int:
        """The entries of its complete table. Above MOST_ENTRIES, any higher number."""
        total, held = 1, max(self.counts)
        for count in sorted(self.counts)[:-1]:
            held += count
            total *= math.comb(held, count)
            if total > 2 * MOST_ENTRIES + 1:
                break
        return total >> self.is_halved

    @property
    def has_table(self) -> bool:
        return self.table_size <= MOST_ENTRIES

    @property
    def step(self) -> int:
        """From one possible length to the next.

        A single move takes the blank to the other colour of a chessboard. So if the blank has one
        cell to end on, all solutions of a board are even or all are odd.
        """
        return 1 if self.is_multi or 0 not in self.goal else 2

    @property
    def reach(self) -> int:
        """The most tiles that one move slides."""
        return max(self.rows, self.cols) - 1 if self.is_multi else 1

    def goal_array(self) -> Array:
        return np.array(self.goal, np.uint16)

    def spare(self) -> Array:
        """The classes of the tiles that end on the cells with a `?`, in rising order."""
        goal = self.goal_array()
        named = np.bincount(goal[goal != ANY], minlength=len(self.counts))
        return np.repeat(np.arange(len(self.counts), dtype=np.uint16), self.counts - named)

    def first_goal(self) -> Array:
        """One of the flat boards that meet the goal."""
        board = self.goal_array()
        board[board == ANY] = self.spare()
        return board


class Mapping(NamedTuple):
    """How a user's boards are brought into a variant, and how moves come back."""

    variant: Variant
    cells: Array  # for each cell of the variant, the user's cell
    classes: Array  # by the user's tile. The last also stands for every higher tile.
    letters: bytes  # for each of the moves U, L, R and D in the variant, the user's letter

    def enter(self, boards: Array) -> Array:
        """From the user's flat boards."""
        return self.classes.take(boards[..., self.cells], mode="clip")


class Group(NamedTuple):
    """Some of the boards that were given, all of one variant."""

    variant: Variant
    letters: bytes  # as in `Mapping`
    places: Array  # among those given
    boards: Array  # flat, as classes


def mapping_for(goal: Array, board: Array, is_multi: bool) -> Mapping:
    """For a goal (rows, cols), and any board that holds the tiles to be brought there."""
    named = np.unique(goal[(goal != ANY) & (goal != 0)])
    highest = int(named.max(initial=0))
    best: Mapping | None = None
    for image in images(*goal.shape):
        if len(image) == max(goal.shape):
            wanted = goal.ravel()[image.ravel()]
            tiles, firsts = np.unique(wanted, return_index=True)
            classes = np.full(highest + 2, len(named) + 1, np.uint16)
            classes[[0, *named[np.argsort(firsts[np.isin(tiles, named)])]]] = range(len(named) + 1)
            renamed = np.where(wanted == ANY, ANY, classes.take(wanted, mode="clip"))
            counts = np.bincount(classes.take(board.ravel(), mode="clip"))
            tiles_and_counts = tuple(renamed.tolist()), tuple(counts.tolist())
            variant = Variant(len(image), len(image[0]), *tiles_and_counts, is_multi)
            if best is None or variant < best.variant:
                best = Mapping(variant, image.ravel(), classes, letters_for(image, goal.shape[1]))
    assert best
    return best


def sample_board(goal: Array) -> Array:
    """The goal, with the lowest numbers that it does not use in place of each `?`."""
    board = goal.copy()
    board[goal == ANY] = np.setdiff1d(np.arange(goal.size + 1), goal)[: (goal == ANY).sum()]
    return board


def are_ordinary(goals: Array) -> Array:
    """For goals (n, rows, cols): whether each has neither alike tiles nor a `?`."""
    tiles = np.sort(goals.reshape(len(goals), -1))
    ordinary: Array = (tiles == np.arange(tiles.shape[1])).all(axis=1)
    return ordinary


def are_multi(puzzles: Puzzles, places: Array) -> Array:
    names = puzzles.rules.names
    if METRIC.name not in "".join(names):  # there may be thousands, each with a goal of its own
        return np.zeros(len(places), np.bool_)
    return np.array([METRIC.of(rules) == MULTI for rules in names])[puzzles.rules.codes[places]]


def groups_in(puzzles: Puzzles, places: Array, rows: int, cols: int) -> Iterator[Group]:
    """For the puzzles at these places, which all have this shape."""
    boards = boards_of(puzzles.text.take(places), rows, cols).reshape(len(places), -1)
    goals, goal_of = goals_at(puzzles, places, rows, cols)
    for group in groups_of(boards, goals, goal_of, are_multi(puzzles, places)):
        yield group._replace(places=places[group.places])


def groups_of(boards: Array, goals: Array, goal_of: Array, is_multi: Array) -> Iterator[Group]:
    """For flat boards, each with its index among the goals (n, rows, cols) and its metric."""
    flat_goals, is_ordinary = goals.reshape(len(goals), -1), are_ordinary(goals)
    # Ordinary goals differ only in where the blank is, so any number of them is renamed at once.
    keys = np.where(is_ordinary, flat_goals.argmin(axis=1), ~np.arange(len(goals)))
    found = defaultdict(list)
    for places in groups(2 * keys[goal_of] + is_multi):
        first, metric = goal_of[places[0]], bool(is_multi[places[0]])
        if is_ordinary[first]:
            used, own = np.unique(goal_of[places], return_inverse=True)
            orientation = orientation_of(goals[first])
            variant = _distinct(*orientation.frame, metric)
            classes = variant.goal_array()[orientation.homes(flat_goals[used])]
            entered = classes[own[:, None], boards[places][:, orientation.cells]]
            found[variant, orientation.letters].append((places, entered))
            continue
        for same in _with_like_tiles(boards[places], flat_goals[first]):
            mapping = mapping_for(goals[first], boards[places[same[0]]], metric)
            entered = mapping.enter(boards[places[same]])
            found[mapping.variant, mapping.letters].append((places[same], entered))
    for key, parts in found.items():
        places, entered = map(np.concatenate, zip(*parts, strict=True))
        yield Group(*key, places, np.ascontiguousarray(entered))


def solvable(variant: Variant, boards: Array) -> Array:
    """For flat boards of classes, with two or more columns.

    Moves reach half of the orders of distinct tiles. Swapping two tiles leads to the other half,
    so if two are alike, every arrangement is reached.
    """
    if not variant.is_distinct:
        return np.ones(len(boards), np.bool_)
    goal, shape = variant.first_goal(), (variant.rows, variant.cols)
    boards = boards.reshape(-1, *shape)
    can = solvability.solvable(boards, goal.reshape(shape))
    if len(free := np.flatnonzero(variant.goal_array() == ANY)) > 1:
        # Distinct tiles leave at most two such cells: for the blank, and for one unnamed tile.
        goal[free] = goal[free[::-1]]
        can |= solvability.solvable(boards, goal.reshape(shape))
    return can


def are_goals(variant: Variant, boards: Array) -> Array:
    goal = variant.goal_array()
    met: Array = ((boards == goal) | (goal == ANY)).all(axis=-1)
    return met


@functools.lru_cache(maxsize=64)
def _distinct(rows: int, cols: int, home: int, is_multi: bool) -> Variant:
    goal = (*range(1, home + 1), 0, *range(home + 1, rows * cols))
    return Variant(rows, cols, goal, (1,) * len(goal), is_multi)


def _with_like_tiles(boards: Array, goal: Array) -> list[Array]:
    """Under a goal with a `?`, boards may differ in how many copies of a named tile they hold."""
    if ANY not in goal:
        return [np.arange(len(boards))]
    is_named = np.zeros(ANY + 1, np.bool_)
    is_named[goal] = True
    held = np.sort(boards * is_named[boards])
    if (held == held[0]).all():
        return [np.arange(len(boards))]
    return groups(np.unique(held, axis=0, return_inverse=True)[1].ravel())
