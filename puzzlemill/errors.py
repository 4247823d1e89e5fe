"""Every error that puzzlemill raises. All layers import this module, and it imports none."""


class PuzzlemillError(Exception):
    """Something went wrong, and the message says what in one line."""


class Unavailable(PuzzlemillError):
    """A server or the disk refuses for now. The same call may work later."""


class Unusable(Unavailable):
    """A server or this machine refuses, and will until somebody mends it."""


class BadRows(PuzzlemillError):
    """The database refuses these very rows, and would take others."""


class DamagedChunk(PuzzlemillError):
    """A stored chunk cannot be turned back into its puzzles."""


class InputError(PuzzlemillError, ValueError):
    """The input or an option cannot be used at all."""


class NotFound(PuzzlemillError, LookupError):
    """There is no such batch or result."""


class WaitTimeout(PuzzlemillError, TimeoutError):
    """The batch was not finished in the time given. It goes on, or can be taken up again."""
