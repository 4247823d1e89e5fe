"""The commands of the three job pages, run from the pages themselves.

Each `sh` or `python` block runs in one scratch folder,
and must print the `text` block that follows it, or nothing if none does.
Every command must succeed, unless it is marked `# exits N`.
"""

import re
import shlex
import shutil
import subprocess
import sys

import pytest

from tests import forking
from tests.support import ROOT, missing

BLOCK = re.compile(r"```(sh|python)\n((?:(?!```).)*)```\n(?:\n```text\n(.*?)```)?", re.DOTALL)
EXITS = re.compile(r"^(.*?) +# exits (\d)$", re.MULTILINE)


def printed(language, commands, folder):
    if language == "python":
        commands = (
            f"PYTHONPATH={shlex.quote(str(ROOT))} {shlex.join([sys.executable, '-c', commands])}"
        )
    checked = EXITS.sub(r'status=0; \1 || status=$?; test "$status" = \2', commands)
    program = f'{shlex.join(forking.command())} "$@"'
    script = f"set -e\npuzzlemill() {{ {program}; }}\n{checked}"
    done = subprocess.run(["sh", "-c", script], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, f"{commands}\n{done.stderr}"
    return done.stdout


@pytest.mark.parametrize("page", ["audit", "judge", "levels"])
def test_a_page_does_what_it_says(page, tmp_path):
    if not shutil.which("sh"):
        missing("sh")
    blocks = BLOCK.findall((ROOT / "docs" / f"{page}.md").read_text())
    assert any(shown for *_, shown in blocks)
    for language, commands, shown in blocks:
        assert printed(language, commands, tmp_path) == shown, commands
