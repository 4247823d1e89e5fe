"""Making puzzles: checking what is asked for, and drawing it."""

from __future__ import annotations

import math
import re
import secrets
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from puzzlemill.api.options import without_negations
from puzzlemill.api.progress import Reporter
from puzzlemill.errors import InputError
from puzzlemill.formats.reading import ReadOptions
from puzzlemill.solvers.generator.request import Refused, Request, Span
from puzzlemill.solvers.kinds import KINDS, Kind, all_rules, kind_named
from puzzlemill.solvers.literals import Fault, Size, quoted

if TYPE_CHECKING:
    from puzzlemill.solvers.generator.blocks import Generated

_SPAN = re.compile(r"\s*([0-9]{1,19})\s*(?:-\s*([0-9]{1,19})\s*)?")
_LARGEST_IN_A_SPAN = 10**18


def request_of(
    kind: str, size: str | None, count: int, seed: int | None, unsolvable: float, **options: Any
) -> Request:
    """The options are `depth`, `density` and the rules. A rule that is a number may be a range."""
    given = {name: v for name, v in without_negations(options).items() if v is not None}
    try:
        chosen = KINDS[kind_named(kind)]
        for name, value in given.items():
            _check_applies(name, value, chosen)
        if math.isnan(unsolvable + given.get("density", 0)):
            raise Fault("--unsolvable and --density are numbers from 0 to 1")
        stated = [rule for rule in chosen.rules if rule.name in given]
        ranges = {r.name: _span(r.name, given[r.name]) for r in stated if r.type is int}
        values = {r.name: r.parsed(given[r.name]) for r in stated if r.type is not int}
        shape = _shape(chosen, size, values)
        for rule in chosen.rules:
            if rule.fit:
                values[rule.name] = rule.fit(values.get(rule.name, rule.default), *shape)
    except Fault as fault:
        raise InputError(str(fault)) from None
    return Request(
        chosen.name,
        *shape,
        count,
        secrets.randbelow(10**9) if seed is None else seed,
        unsolvable,
        chosen.rules_of(values),
        ranges,
        _span("depth", given["depth"]) if "depth" in given else None,
        given.get("density"),
    )


def blocks_of(request: Request, reporter: Reporter) -> Iterator[Generated]:
    """A request may be found impossible only after some of its puzzles have come."""
    from puzzlemill.solvers.generator import blocks

    done = 0
    with reporter.first_use(), reporter.bar("generating") as bar:
        bar.show(done, request.total)
        try:
            for block in blocks.generate(request):
                bar.show(done := done + len(block.puzzles), request.total)
                yield block
        except Refused as refusal:
            raise InputError(str(refusal)) from None


def _check_applies(name: str, value: object, chosen: Kind) -> None:
    rule = all_rules().get(name)
    takers = [k.name for k in KINDS.values() if name in k.generator_options or rule in k.rules]
    if chosen.name not in takers:
        flag = rule.option(value).split()[0] if rule else f"--{name}"
        raise Fault(f"{flag} is for {' and '.join(takers)}, not for {chosen.name}")


def _shape(kind: Kind, size: str | None, rules: dict[str, Any]) -> Size:
    """Without a size, a rule that is written as a puzzle, such as a goal, gives the shape."""
    drawn = (kind.shape(text) for text in rules.values() if isinstance(text, str) and "/" in text)
    rows, cols = ReadOptions(size=size).shape or next(drawn, kind.default_shape)
    if rows * cols > kind.most_cells:
        raise InputError(f"--size {rows}x{cols} is over the limit of {kind.most_cells:,} cells")
    return rows, cols


def _span(name: str, text: str) -> Span:
    if match := _SPAN.fullmatch(text):
        span = Span(int(match[1]), int(match[2] or match[1]))
        if span.least <= span.most <= _LARGEST_IN_A_SPAN:
            return span
    raise InputError(
        f"--{name} is a whole number to 10^18, or a rising range such as 10-20, not {quoted(text)}"
    )
