"""Fuzz the readers: python -m tests.reading.fuzz CORPUS -max_total_time=600

It needs the extra `fuzz`. CORPUS is a folder, which is seeded and then grows. Any option of
libFuzzer may follow. A failing input is saved beside CORPUS; name it instead to replay it.
"""

import sys
from importlib import import_module
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["puzzlemill"]):
    from puzzlemill.formats.input.options import READERS

    for name in ["paths", "readers.objects", *(f"readers.{name}" for name in READERS.values())]:
        import_module(f"puzzlemill.formats.input.{name}")

from tests.reading import promises


def main():
    if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    corpus = Path(sys.argv[1])
    if not corpus.is_file():
        corpus.mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(promises.seeds()):
            (corpus / f"seed-{number}").write_bytes(seed)
    defaults = ["-timeout=10", "-max_len=6000", f"-artifact_prefix={corpus}-"]
    atheris.Setup([sys.argv[0], *defaults, *sys.argv[1:]], promises.check)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
