"""The limits of what is read. Those for one JSON value are in `solvers/literals.py`."""

MEGABYTE = 1 << 20
MAX_LINE_BYTES = 64 * MEGABYTE  # enough for the largest grid in its one-line form
MAX_SKIPPED_BYTES = 192 * MEGABYTE  # how far the end of a line over the limit is looked for
MAX_CONTAINERS = 3  # zip or gzip files inside each other
FREE_UNPACKED_BYTES = 256 * MEGABYTE  # any input may unpack to this much
MAX_UNPACKED_RATIO = 200  # a bigger one, to this many times its packed size

BLOCK_RECORDS = 32_768
BLOCK_BYTES = 8 * MEGABYTE
LINE_TOO_LONG = f"the line is longer than the limit of {MAX_LINE_BYTES // MEGABYTE} MB"
BOMB = (
    f"it unpacks to over {FREE_UNPACKED_BYTES // MEGABYTE} MB and over {MAX_UNPACKED_RATIO} "
    "times its size; unpack it first"
)


def is_bomb(packed: int, unpacked: int) -> bool:
    return unpacked > max(FREE_UNPACKED_BYTES, MAX_UNPACKED_RATIO * packed)


class Unreadable(Exception):
    """The rest of a file cannot be read, for this cause."""

    def __init__(self, cause: str, line: int = 0) -> None:
        super().__init__(cause)
        self.line = line
