"""Files in, files out."""

from collections.abc import Callable

Note = Callable[[str], object]  # tells the user one line
