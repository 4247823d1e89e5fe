"""Generated puzzles, as records that every reader takes, or in the judges' text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from puzzlemill.formats.output import Layout, WriteOptions, render
from puzzlemill.models.results.fields import Field
from puzzlemill.models.results.page import Page
from puzzlemill.solvers.kinds import KINDS, JudgeLayout, all_rules, rule_column

if TYPE_CHECKING:
    from puzzlemill.solvers.generator.blocks import Generated
    from puzzlemill.solvers.generator.request import Request

_LABEL_TYPES = {"depth": int, "solvable": bool}


def pieces(
    request: Request, blocks: Iterable[Generated], to: str, judges: JudgeLayout
) -> Iterator[bytes]:
    if to == "judge":
        return map(str.encode, _judge_file(_judge_texts(blocks, judges), judges))
    pages = (Page(**_columns(request, block)) for block in blocks)
    first, types = next(pages), _LABEL_TYPES | {n: rule.type for n, rule in all_rules().items()}
    layout = Layout(instead=tuple(Field(name, types.get(name, str)) for name in vars(first)))
    return render(chain([first], pages), WriteOptions(to), layout, lambda _: None)


def records(request: Request, blocks: Iterable[Generated]) -> Iterator[dict[str, Any]]:
    for columns in (_columns(request, block) for block in blocks):
        for row in zip(*columns.values(), strict=True):
            yield dict(zip(columns, row, strict=True))


def judge_files(blocks: Iterable[Generated], layout: JudgeLayout, per_file: int) -> Iterator[bytes]:
    texts = _judge_texts(blocks, layout)
    while some := list(islice(texts, per_file)):
        yield "".join(_judge_file(some, layout)).encode()


def _columns(request: Request, block: Generated) -> dict[str, list[Any]]:
    count, puzzles = len(block), block.puzzles
    columns: dict[str, Any] = {"kind": [request.kind] * count, "puzzle": puzzles.text.to_list()}
    for rule in KINDS[request.kind].rules:
        column = rule_column(puzzles, rule)
        if rule.in_every_result or rule.name in request.ranges or column != rule.default:
            columns[rule.name] = column if isinstance(column, list) else [column] * count
    if block.depth is not None:
        columns["depth"] = [None if depth < 0 else depth for depth in block.depth.tolist()]
    if block.solvable is not None:
        columns["solvable"] = block.solvable.tolist()
    if block.case is not None:
        columns["case"] = block.case
    return columns


def _judge_file(texts: Iterable[str], layout: JudgeLayout) -> Iterator[str]:
    if layout.head:
        texts = list(texts)
        yield layout.head.format(count=len(texts))
    for number, text in enumerate(texts):
        yield layout.gap + text if number else text
    yield layout.end


def _judge_texts(blocks: Iterable[Generated], layout: JudgeLayout) -> Iterator[str]:
    for puzzles in (block.puzzles for block in blocks):
        shapes = puzzles.rows.tolist(), puzzles.cols.tolist()
        yield from map(layout.text, puzzles.text.to_list(), *shapes, puzzles.rules.to_list())
