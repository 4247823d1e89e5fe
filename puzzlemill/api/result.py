"""Results as objects. `models/results/fields.py` declares their fields."""

import functools
from collections.abc import Iterator
from dataclasses import make_dataclass
from typing import Any

from puzzlemill.formats.exact_json import parse_objects, printable_float
from puzzlemill.formats.layout import Layout, all_fields
from puzzlemill.models.results.fields import CHECK_FIELDS, FIELDS, CheckedResult, Result
from puzzlemill.models.results.page import Page

__all__ = ["CheckedResult", "Result", "result_class", "results_in"]


def results_in(page: Page, layout: Layout) -> Iterator[Result]:
    columns = {name: page.column(name) for name in layout.ours}
    columns["extra"] = parse_objects(page.extra, printable_float)
    return map(result_class(tuple(columns)), *columns.values())


@functools.cache
def result_class(names: tuple[str, ...]) -> type[Result]:
    """`Result` or `CheckedResult`, or a subclass if there are further fields among the names."""
    base = CheckedResult if set(CHECK_FIELDS) <= set(names) else Result
    fields = all_fields()
    further = [(n, fields[n].type | None, None) for n in names if n not in FIELDS + CHECK_FIELDS]
    if not further:
        return base
    namespace = {
        "__doc__": "With the rules that its batch uses, and the fields that it asked for.",
        # Pickle cannot find a class by name that was made at run time.
        "__reduce__": lambda result: (_rebuilt, (result.to_dict(),)),
    }
    name = f"Extended{base.__name__}"
    return make_dataclass(name, further, bases=(base,), namespace=namespace, frozen=True)


def _rebuilt(fields: dict[str, Any]) -> Result:
    return result_class(tuple(fields))(**fields)


def _picture(result: Result) -> str | None:
    from puzzlemill.api.pictures import as_svg

    return None if result.status == "invalid" or not result.puzzle else as_svg(result)


# How a notebook draws a result. It is set here, since the store knows nothing of the kinds.
Result._repr_svg_ = _picture  # type: ignore[attr-defined]
