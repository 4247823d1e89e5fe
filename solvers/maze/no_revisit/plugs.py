"""The states of the frontier method, and how one cell changes them.

The frontier is the line between the cells that are decided and the rest. A plug is a pair of
open cells that it parts. A state has two bits for each plug, in their order along the line:

    0  EMPTY    the walk does not cross here
    1  OPENS    } the two ends of a piece of the walk; pieces cannot cross each other,
    2  CLOSES   } so these nest like brackets
    3  ROOTED   the end of the piece that comes from S, or from D

Once S and D are both behind the frontier, the state 0 is a finished walk.
"""

from typing import NamedTuple

from puzzlemill.solvers.kernels import step

EMPTY, OPENS, CLOSES, ROOTED = range(4)
MOST_PLUGS = 31
DEAD = -1


class Site(NamedTuple):
    """A cell as the frontier passes it: its plugs in give way to its plugs out."""

    place: int  # the lowest bit of those plugs
    ins: int
    outs: int
    is_end: bool  # it is S or D
    ends_passed: bool  # both are behind it


@step
def successors(state: int, site: Site) -> tuple[int, int]:
    """The states that follow, or DEAD. If the walk may miss the cell, the first does."""
    taken = plugs_at(state, site.place, site.ins)
    first, second = taken & 3, taken >> 2
    if first and second:
        joined = DEAD if site.is_end else _join(state, site.place, first, second)
        return _with_outs(joined, site, EMPTY), DEAD
    if taken and site.is_end:
        place = site.place if first else site.place + 2
        return _with_outs(_root(state, place, first | second), site, EMPTY), DEAD
    if taken or site.is_end:
        plug = first | second if taken else ROOTED
        one = _with_outs(state, site, plug) if site.outs else DEAD
        return one, _with_outs(state, site, plug << 2) if site.outs == 2 else DEAD
    may_begin = site.outs == 2 and (state != 0 or not site.ends_passed)
    begun = _with_outs(state, site, OPENS | CLOSES << 2) if may_begin else DEAD
    return _with_outs(state, site, EMPTY), begun


@step
def first_misses(state: int, site: Site) -> bool:
    """Whether the first successor leaves the cell out of the walk."""
    return not site.is_end and not plugs_at(state, site.place, site.ins)


@step
def plugs_at(state: int, place: int, count: int) -> int:
    return state >> place & (1 << 2 * count) - 1


@step
def _with_outs(state: int, site: Site, plugs: int) -> int:
    if state == DEAD:
        return DEAD
    below, above = state & (1 << site.place) - 1, state >> site.place + 2 * site.ins
    return below | plugs << site.place | above << site.place + 2 * site.outs


@step
def _join(state: int, place: int, first: int, second: int) -> int:
    """Two pieces meet. Their plugs are left in the state, for `_with_outs` to drop."""
    if first == ROOTED:
        return _root(state ^ ROOTED << place, place + 2, second)
    if second == ROOTED:
        return _root(state, place, first)
    if first == second:  # of two like brackets, the inner one's partner changes its side
        return state ^ 3 << _partner(state, place + 2 if first == OPENS else place, first)
    return state if first == CLOSES else DEAD  # else the piece would close into a loop


@step
def _root(state: int, place: int, plug: int) -> int:
    """A piece meets S or D. If it came from the other, it must be the only piece."""
    if plug == ROOTED:
        return 0 if state == ROOTED << place else DEAD
    return state | ROOTED << _partner(state, place, plug)


@step
def _partner(state: int, place: int, bracket: int) -> int:
    depth = 1
    while depth:
        place += 2 if bracket == OPENS else -2
        plug = state >> place & 3
        depth += (plug == bracket) - (plug == bracket ^ 3)
    return place
