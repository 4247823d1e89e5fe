"""Files and folders that a command writes to."""

import contextlib
import io
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import BinaryIO

import click

from puzzlemill.errors import InputError, PuzzlemillError
from puzzlemill.formats.guard import Guard


def file_named(option: str | None) -> Path | None:
    """The file that `-o` names. None is standard output."""
    return None if option is None or option == "-" else Path(option)


def format_for(
    to: str | None, file: Path | None, extensions: Mapping[str, Sequence[str]], for_judge: bool
) -> str | None:
    """`--to`, else the format of the file's extension, else the judges' if an option implies it."""
    if to is None and file is not None:
        to = next((name for name, ends in extensions.items() if file.suffix.lower() in ends), None)
        if to is None and not for_judge:
            known = ", ".join(ends[0] for ends in extensions.values() if ends)
            raise InputError(f"the name {file} gives no format: end it in {known}, or add --to")
    if to == "parquet" and file is None and sys.stdout.isatty():
        raise InputError("Parquet is not for a terminal: add -o FILE")
    return to or ("judge" if for_judge else None)


def check_harmless(file: Path | None, guard: Guard, option: str = "-o") -> None:
    """Refuse to write over a file that the guard knows. None is standard output."""
    victim = guard.protects(file or sys.stdout)
    if victim is None:
        return
    if file is not None:
        raise click.UsageError(f"{option} would write over {victim}; choose another place")
    # In `solve . > new.csv` the shell has put an empty file among the inputs. Writing it is safe.
    if guard.is_database(sys.stdout) or os.fstat(sys.stdout.fileno()).st_size:
        raise click.UsageError(f"standard output would write over {victim}; send it elsewhere")


def check_writable(file: Path | None, folder: Path | None) -> None:
    """Fail now, and not after an hour of solving."""
    if folder is not None:
        with writing(folder):
            nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
            tempfile.TemporaryFile(dir=nearest).close()
    if file is not None:
        with writing(file):
            if file.is_dir():
                raise PuzzlemillError(f"cannot write {file}: it is a folder; see --out-dir")
            if file.exists() and not os.access(file, os.W_OK):
                raise PuzzlemillError(f"cannot write {file}: it is read-only")
            if not _is_stream(file):
                tempfile.TemporaryFile(dir=os.path.dirname(os.path.realpath(file))).close()


def write_to(file: Path | None, pieces: Iterable[bytes]) -> None:
    with writing(file or "standard output"), _opened(file) as stream:
        for piece in pieces:
            stream.write(piece)
        stream.flush()


@contextlib.contextmanager
def _opened(file: Path | None) -> Iterator[BinaryIO]:
    """A file appears whole or not at all."""
    if file is None:
        sys.stdout.flush()
        if isinstance(sys.stdout.buffer, io.RawIOBase):
            # Under PYTHONUNBUFFERED a write may take only some of its bytes, and raise nothing.
            with open(sys.stdout.fileno(), "wb", closefd=False) as whole_writes:
                yield whole_writes
        else:
            yield sys.stdout.buffer
    elif _is_stream(file):
        with file.open("ab") as stream:
            yield stream
    else:
        target = Path(os.path.realpath(file))
        draft = target.with_name(f".puzzlemill-{os.urandom(6).hex()}")
        try:
            with draft.open("xb") as stream:
                if target.exists():
                    shutil.copymode(target, draft)
                yield stream
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _is_stream(file: Path) -> bool:
    """A pipe or a device must be written to, never replaced."""
    is_descriptor = str(file).startswith(("/dev/std", "/dev/fd/"))
    return is_descriptor or (file.exists() and not file.is_file())


@contextlib.contextmanager
def writing(place: Path | str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # the reader has had enough, which click takes quietly
    except OSError as error:
        raise PuzzlemillError(f"cannot write {place}: {error.strerror or error}") from None
