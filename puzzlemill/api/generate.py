"""Making puzzles: checking what is asked for, and drawing it."""

from __future__ import annotations

import numbers
import re
import secrets
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from puzzlemill.api import options as checks
from puzzlemill.api.progress import Reporter
from puzzlemill.errors import InputError
from puzzlemill.formats.input import with_goal_files
from puzzlemill.formats.output import generated
from puzzlemill.solvers.generator.request import MAX_COUNT, SORTS, Refused, Request, Span
from puzzlemill.solvers.kinds import KINDS, Kind, all_rules, kind_named
from puzzlemill.solvers.literals import Fault, Size, quoted, size_of

if TYPE_CHECKING:
    from puzzlemill.solvers.generator.blocks import Generated

_SPAN = re.compile(r"\s*([0-9]{1,19})\s*(?:-\s*([0-9]{1,19})\s*)?")
_LARGEST_IN_A_SPAN = 10**18
_KINDS_OWN = ("depth", "density", "reason", "one_solution")


def generate(kind: str, *, progress: bool = True, **options: Any) -> Iterator[dict[str, Any]]:
    """The records that `puzzlemill generate` writes, for the same options.

    They are `size`, `count`, `seed`, `unsolvable`, `depth`, `density`, `reason`, `extremes`,
    `one_solution`, `sort`, `workers` and the rules. A range is a text such as "10-20", a pair, or a
    `range`.
    """
    request, reporter = request_of(kind, **options), Reporter(bars=progress)
    if options.get("seed") is None:
        reporter.note(f"seed={request.seed} makes these puzzles again")
    return generated.records(request, blocks_of(request, reporter))


def request_of(
    kind: str,
    size: Any = None,
    count: int | None = None,
    seed: int | None = None,
    unsolvable: float = 0,
    extremes: bool = False,
    sort: str | None = None,
    workers: int | None = None,
    **options: Any,
) -> Request:
    """The options are the rules, and those that only some kinds take."""
    options = with_goal_files(checks.without_negations(options))
    rule_files = options.pop("_rule_files", ())
    options["one_solution"] = options.get("one_solution") or None  # a flag that is off says nothing
    given = {name: value for name, value in options.items() if value is not None}
    if unknown := given.keys() - {*all_rules(), *_KINDS_OWN}:
        raise TypeError(f"unknown option {min(unknown)!r}")
    try:
        chosen = KINDS[kind_named(kind)]
        for name, value in given.items():
            _check_applies(name, value, chosen)
        stated = [rule for rule in chosen.rules if rule.name in given]
        values = {r.name: r.parsed(given[r.name]) for r in stated if r.type is not int}
        smallest, largest, squares = _sizes(chosen, size, values)
        chosen.rules_for(values, smallest)
        fitted = chosen.rules_for(values, largest)
    except Fault as fault:
        raise InputError(str(fault)) from None
    if extremes and (count is not None or unsolvable or given.keys() & _KINDS_OWN):
        raise InputError("--extremes is a fixed set: it takes only --size, the rules and --seed")
    if "reason" in given and not unsolvable:
        raise InputError("--reason is for the unsolvable puzzles: add --unsolvable")
    if sort not in (None, *SORTS):
        raise InputError(f"--sort is {' or '.join(SORTS)}, not {quoted(sort)}")
    if sort == "depth" and "depth" not in given:
        raise InputError("--sort depth needs --depth")
    return Request(
        chosen.name,
        *largest,
        total=checks.whole_number(1 if count is None else count, "--count", 1, MAX_COUNT),
        seed=_seed(seed),
        unsolvable=_fraction(unsolvable),
        rules=fitted if smallest == largest else chosen.rules_of(values),
        ranges={r.name: _span(r.name, given[r.name]) for r in stated if r.type is int},
        depth=_span("depth", given["depth"]) if "depth" in given else None,
        density=_fraction(given["density"]) if "density" in given else None,
        reason=_reason(given["reason"], chosen) if "reason" in given else None,
        one_solution="one_solution" in given,
        smallest=None if smallest == largest else smallest,
        squares=squares,
        extremes=bool(extremes),
        sort=sort,
        workers=checks.cores(workers),
        rule_files=rule_files,
    )


def blocks_of(request: Request, reporter: Reporter) -> Iterator[Generated]:
    """A request may be found impossible only after some of its puzzles have come."""
    from puzzlemill.solvers.generator import blocks
    from puzzlemill.solvers.generator.quota import Observer

    # The bar shows the higher of two counts: a search reports puzzles long before it yields them,
    # while those that come from a table are yielded without being reported.
    counts = {"found": 0, "handed over": 0}

    def add(name: str, count: int) -> None:
        counts[name] += count
        bar.show(min(max(counts.values()), request.total), request.total)

    with reporter.first_use(), reporter.bar("generating") as bar:
        add("found", 0)
        try:
            observer = Observer(lambda count: add("found", count), reporter.warn)
            for block in blocks.generate(request, observer):
                add("handed over", len(block))
                yield block
        except Refused as refusal:
            raise InputError(str(refusal)) from None


def _check_applies(name: str, value: object, chosen: Kind) -> None:
    rule = all_rules().get(name)
    takers = [k.name for k in KINDS.values() if name in k.generator_options or rule in k.rules]
    if chosen.name not in takers:
        flag = rule.option(value).split()[0] if rule else f"--{name.replace('_', '-')}"
        raise Fault(f"{flag} is for {' and '.join(takers)}, not for {chosen.name}")


def _sizes(kind: Kind, size: Any, rules: dict[str, Any]) -> tuple[Size, Size, bool]:
    """The smallest, the largest, and whether only squares are meant."""
    if size is None:
        # A rule that is written as a puzzle, such as a goal, gives the shape.
        drawn = (kind.shape(t) for t in rules.values() if isinstance(t, str) and "/" in t)
        size = next(drawn, kind.default_shape)
    ends = size.split("-", 1) if isinstance(size, str) else [size]
    smallest, largest = size_of(ends[0]), size_of(ends[-1])
    if not (smallest and largest and smallest[0] <= largest[0] and smallest[1] <= largest[1]):
        raise InputError(
            "--size is ROWSxCOLS such as 3x4, a rising range such as 2x2-9x9, "
            f"or 3-5 for squares; not {quoted(size)}"
        )
    if largest[0] * largest[1] > kind.most_cells:
        rows, cols = largest
        raise InputError(f"--size {rows}x{cols} is over the limit of {kind.most_cells:,} cells")
    return smallest, largest, all(str(end).strip().isdigit() for end in ends)


def _span(name: str, value: object) -> Span:
    if isinstance(value, range) and value and value.step == 1:
        value = value[0], value[-1]
    text = "-".join(map(str, value)) if isinstance(value, tuple | list) else str(value)
    if match := _SPAN.fullmatch(text):
        span = Span(int(match[1]), int(match[2] or match[1]))
        if span.least <= span.most <= _LARGEST_IN_A_SPAN:
            return span
    raise InputError(
        f"--{name} is a whole number to 10^18, or a rising range such as 10-20, not {quoted(text)}"
    )


def _seed(value: object) -> int:
    if value is None:
        return secrets.randbelow(10**9)
    if not isinstance(value, numbers.Integral) or int(value) < 0:
        raise InputError(f"--seed is a whole number from 0, not {quoted(value)}")
    return int(value)


def _fraction(value: object) -> float:
    if not isinstance(value, numbers.Real) or not 0 <= float(value) <= 1:
        raise InputError("--unsolvable and --density are numbers from 0 to 1")
    return float(value)


def _reason(value: object, kind: Kind) -> str:
    if (reason := str(value).replace("-", " ")) not in kind.reasons:
        choices = ", ".join(name.replace(" ", "-") for name in kind.reasons)
        raise InputError(f"--reason is one of {choices}; not {quoted(value)}")
    return reason
