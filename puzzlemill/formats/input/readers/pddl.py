"""Sliding-tile planning problems in PDDL.

The domain is not read, so predicates are known by their form. A tile's place is a fact such as
`(at t1 x2 y1)`, with a coordinate on each axis, or `(at t1 p_1_2)`, with a named cell. Facts about
two coordinates or two cells, such as `(inc x1 x2)` and `(neighbor p_1_1 p_1_2)`, give the grid.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator

from puzzlemill.formats.input.limits import Unreadable
from puzzlemill.formats.input.records import Item, Record, from_puzzle, invalid, with_goal
from puzzlemill.formats.input.text import Source
from puzzlemill.solvers.literals import Fault, natural_order, quoted
from puzzlemill.solvers.sliding.kind import Sliding

Fact = tuple[str, ...]  # a predicate and its arguments
Cell = tuple[str, ...]  # a name, or two coordinates

_DEFINITION = re.compile(r"\(\s*define\s*\(\s*(problem|domain)\b")
_SECTION = re.compile(r"\(\s*:(\w+)")
_FACT = re.compile(r"\(([^()]*)\)")
_LOGIC = re.compile(r"\(\s*(not|or|imply|forall|exists)[\s(]")
_BLANK = re.compile("blank|empty|clear|free|hole|gap")
_ROW_NAME = re.compile(r"(p_?)?(r|row|y)[\d_-]")


def detect(source: Source) -> bool:
    top = re.sub(";.*", "", source.head[:8000]) if "(" in source.head[:8000] else ""
    return bool(re.search(rf"^\s*{_DEFINITION.pattern}", top.lower(), re.M))


def read(source: Source) -> Iterator[Item]:
    source.detected("PDDL")
    before, *parts = _DEFINITION.split(re.sub(";.*", "", source.whole_text().lower()))
    if "problem" not in parts[::2]:
        raise Unreadable("it holds no PDDL problem; a domain is not needed, and no option reads it")
    line = 1 + before.count("\n")
    for what, body in zip(parts[::2], parts[1::2], strict=True):
        if what == "problem":
            yield _record(body, line, source)
        line += body.count("\n")


def _record(problem: str, line: int, source: Source) -> Record:
    name, *parts = _SECTION.split(problem)
    sections = dict(zip(parts[::2], parts[1::2], strict=True))
    try:
        if problem.count(")") < problem.count("(") + 2:
            raise Fault("a bracket is never closed")
        if logic := _LOGIC.search(sections.get("goal", "")):
            raise Fault(f"its goal uses {quoted(logic[1])}")
        board, goal = _boards(_facts(sections.get("init", "")), _facts(sections.get("goal", "")))
    except Fault as fault:
        cause = f"this is no sliding-tile problem that can be read, with any option: {fault}"
        return invalid(name.strip(") \t\n"), line, cause, Sliding.name)
    record = from_puzzle(board, line, source, {"kind": Sliding.name})
    return with_goal(record, goal, source, "the problem")


def _facts(section: str) -> list[Fact]:
    stated = re.sub(r"\(\s*not\s*\([^()]*\)", "", section)
    return [fact for text in _FACT.findall(stated) if (fact := tuple(text.split()))]


def _boards(start: list[Fact], goal: list[Fact]) -> list[list[list[str]]]:
    """The rows of the start and of the goal."""
    forms = Counter((fact[0], len(fact)) for fact in goal if len(fact) in (3, 4))
    placing = [form for form, _ in forms.most_common() if not _BLANK.search(form[0])]
    if not placing:
        raise Fault("its goal places no tile")
    predicate, length = placing[0]
    binary = (fact for fact in start if len(fact) == 3 and not _BLANK.search(fact[0]))
    links: set[Fact] = {fact[1:] for fact in binary if fact[0] != predicate}
    if not links:
        raise Fault("it does not say which cells are neighbours")
    linked = {name for link in links for name in link}
    states = [_contents(facts, predicate, length, linked) for facts in (start, goal)]
    grid = _grid_of(states[0].keys() | states[1].keys(), links)
    names = sorted(set(states[0].values()) - {""}, key=natural_order)
    cells = sum(map(len, grid))
    if len(names) == cells:  # the blank is written as a tile: `t0`, or else the last
        zero = names.pop(0 if re.search(r"(?<!\d)0+$", names[0]) else -1)
        states = [{c: "" if name == zero else name for c, name in s.items()} for s in states]
    if len(names) != cells - 1 or sum(map(bool, states[0].values())) != cells - 1:
        raise Fault(f"{cells} cells need {cells - 1} tiles, each in one place")
    numbers = {name: str(number) for number, name in enumerate(["", *names])}
    if strangers := set(states[1].values()) - numbers.keys():
        raise Fault(f"{quoted(min(strangers))} is in the goal, but not at the start")
    return [_drawn(state, grid, numbers) for state in states]


def _drawn(
    state: dict[Cell, str], grid: list[list[Cell]], numbers: dict[str, str]
) -> list[list[str]]:
    """A single cell that is left open holds what is left over. Several are drawn as `?`."""
    left = [numbers[name] for name in numbers.keys() - state.values()]
    unstated = left[0] if len(left) == 1 else "?"
    return [[numbers[state[cell]] if cell in state else unstated for cell in row] for row in grid]


def _contents(facts: list[Fact], predicate: str, length: int, linked: set[str]) -> dict[Cell, str]:
    """The name of the tile in each cell that the facts mention. The blank's name is empty."""
    contents: dict[Cell, str] = {}
    for name, *arguments in facts:
        if name == predicate and len(arguments) == length - 1:
            tile_is_last = arguments[0] in linked and arguments[-1] not in linked
            tile = arguments.pop(-1 if tile_is_last else 0)
            if contents.setdefault(tuple(arguments), tile) != tile:
                raise Fault(f"two tiles are at {quoted(' '.join(arguments))}")
    for name, *arguments in facts:
        if _BLANK.search(name) and len(arguments) == length - 2 and linked.issuperset(arguments):
            contents[tuple(arguments)] = ""
    return {cell: "" if _BLANK.search(tile) else tile for cell, tile in contents.items()}


def _grid_of(cells: Collection[Cell], links: set[Fact]) -> list[list[Cell]]:
    if all(len(cell) == 1 for cell in cells):
        names = {name for (name,) in cells}.union(*links)
        return [[(name,) for name in row] for row in _laid_out(names, links)]
    first, second = (_axis({cell[at] for cell in cells}, links) for at in (0, 1))
    if _ROW_NAME.match(first[0]):
        return [[(row, col) for col in second] for row in first]
    return [[(col, row) for col in first] for row in second]


def _axis(names: set[str], links: set[Fact]) -> list[str]:
    rows = _laid_out(names, {link for link in links if names.issuperset(link)})
    if len(rows) > 1:
        raise Fault("its coordinates do not follow each other in a line")
    return rows[0]


def _laid_out(names: set[str], links: set[Fact]) -> list[list[str]]:
    """The rectangle in which just the linked names are neighbours.

    The distances from the two top corners fix the row and column of each name.
    """
    near: dict[str, set[str]] = {name: set() for name in sorted(names, key=natural_order)}
    for one, other in links:
        near[one].add(other)
        near[other].add(one)
    fewest = min(map(len, near.values()))
    first, *corners = (name for name in near if len(near[name]) == fewest)
    from_left = _distances(first, near)
    opposite = max(from_left, key=from_left.__getitem__)
    right = next((name for name in corners if name != opposite and name in from_left), opposite)
    from_right, width = _distances(right, near), from_left[right] + 1
    places = {}
    for name, distance in from_left.items():
        col = (distance - from_right[name] + width - 1) // 2
        places[distance - col, col] = name
    height = len(names) // width
    sides = {
        frozenset((name, places[beside]))
        for (row, col), name in places.items()
        for beside in ((row + 1, col), (row, col + 1))
        if beside in places
    }
    is_whole = places.keys() == {(row, col) for row in range(height) for col in range(width)}
    if not is_whole or len(places) < len(names) or sides != set(map(frozenset, links)):
        raise Fault("its cells are not joined as those of a rectangle are")
    return [[places[row, col] for col in range(width)] for row in range(height)]


def _distances(start: str, near: dict[str, set[str]]) -> dict[str, int]:
    distances, queue = {start: 0}, [start]
    for name in queue:
        for other in sorted(near[name] - distances.keys()):
            distances[other] = distances[name] + 1
            queue.append(other)
    return distances
