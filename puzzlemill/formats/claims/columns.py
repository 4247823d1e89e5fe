"""Claims that stand in the records' own fields."""

from collections.abc import Collection

from puzzlemill.errors import InputError
from puzzlemill.formats.claims import words
from puzzlemill.formats.claims.options import CheckOptions
from puzzlemill.formats.exact_json import parse_objects
from puzzlemill.formats.input.exports import EXPORTED
from puzzlemill.formats.layout import PREFIX, column_of
from puzzlemill.solvers.literals import folded, quoted
from puzzlemill.worker.records import Claim, Records

_NAMES_SHOWN = 12


class ClaimColumns:
    def __init__(self, options: CheckOptions, fields: Collection[str]) -> None:
        answer, solution = options.answer_column, options.solution_column
        self._extract = options.extract
        self._answer = None if answer is None else _field("--answer-column", answer, fields)
        self._solution = None if solution is None else _field("--solution-column", solution, fields)

    def claims(self, records: Records) -> list[Claim]:
        claims: list[Claim] = [{} for _ in range(len(records))]
        if self._answer is None and self._solution is None:
            return claims
        fields = parse_objects([extra or "{}" for extra in records.extra or [None] * len(records)])
        if self._solution is not None:
            read = words.extracted_solution if self._extract else words.solution_in
            claims = list(map(read, column_of(fields, self._solution)))
        if self._answer is not None:
            for claim, cell in zip(claims, column_of(fields, self._answer), strict=True):
                if self._extract:
                    answer = words.extracted_answer(cell)
                    if taken := "; ".join(filter(None, (answer.get("taken"), claim.get("taken")))):
                        answer["taken"] = taken
                    claim.update(answer)
                else:
                    claim["answer"] = words.answer_in(cell)
        return claims


def _field(option: str, wanted: str, fields: Collection[str]) -> str:
    alike = [name for name in fields if folded(name) == folded(wanted)]
    alike = alike if len(alike) == 1 else []
    for name in (wanted, wanted.removeprefix(PREFIX), *alike, EXPORTED + wanted):
        if name in fields:
            return name
    shown = ", ".join(map(quoted, list(fields)[:_NAMES_SHOWN]))
    more = ", ..." if len(fields) > _NAMES_SHOWN else ""
    known = f"the fields are {shown}{more}" if fields else "the records have none but the puzzle"
    raise InputError(f"{option}: no record has a field {quoted(wanted)}; {known}")
