"""Record a release: its databases, and what it gives for the steps under `steps/`.

    python -m tests.promises.record PYTHON

PYTHON is that of an installation of the release with its `test` extra. A record is made once and
never edited. It holds its own steps, so those files may change; files under `inputs/` may not.
"""

import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import psycopg

from tests import servers

HERE = Path(__file__).parent
RELEASES = HERE / "releases"
LEASE_SECONDS = 2


def replay(python, steps, folder, url, **env):
    """Each step with what it gave. The steps run in a copy of the inputs under `folder`."""
    work, outputs = shutil.copytree(HERE / "inputs", folder / "work"), folder / "outputs.jsonl"
    done = subprocess.run(
        [python, HERE / "replay.py", outputs],
        input="\n".join(steps),
        cwd=work,
        env={**os.environ, "PUZZLEMILL_DATABASE_URL": url, **env},
        stderr=subprocess.PIPE,
        text=True,
        timeout=900,
    )
    (folder / "stderr").write_text(done.stderr)
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr[-4000:]
    return read(outputs)


def read(outputs):
    return [json.loads(line) for line in outputs.read_text().splitlines()]


def restore(release, url):
    """Put the release's database at `url`, where there is an empty one."""
    # As if time had passed, even on a machine whose clock is behind the record's.
    expire = (
        "UPDATE chunks SET expires_at = 0 WHERE expires_at > 0; UPDATE workers SET expires_at = 0"
    )
    if url.startswith("sqlite"):
        shutil.copy(release / "sqlite.db", url.removeprefix("sqlite:///"))
        with closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as connection:
            connection.executescript(expire)
    else:
        with psycopg.connect(url) as connection:
            connection.execute((release / "postgresql.sql").read_text(encoding="utf-8"))
            connection.execute(f"RESET search_path; {expire}")


def save(url, release):
    if url.startswith("sqlite"):
        with (
            closing(sqlite3.connect(url.removeprefix("sqlite:///"))) as source,
            closing(sqlite3.connect(release / "sqlite.db")) as copy,
        ):
            source.backup(copy)
    else:
        command = ["pg_dump", "--no-owner", "--no-privileges", "--rows-per-insert=100", url]
        dump = subprocess.check_output(command, encoding="utf-8")
        # Without its comments and the commands for psql, any client can run it.
        plain = re.sub(r"^(--.*|\\(un)?restrict .*|)\n", "", dump, flags=re.M)
        (release / "postgresql.sql").write_text(plain, encoding="utf-8")


def record(python, scratch, postgres):
    def new_url(database):
        if database == "postgresql":
            return postgres.new_database()
        return f"sqlite:///{tempfile.mkdtemp(dir=scratch)}/puzzlemill.db"

    def take(name, url, **env):
        lines = (HERE / "steps" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
        steps = [line for line in lines if line and not line.startswith("#")]
        folder = Path(tempfile.mkdtemp(dir=scratch))
        replay(python, steps, folder, url, PUZZLEMILL_TABLES=str(folder / "tables"), **env)
        return folder / "outputs.jsonl"

    release = scratch / "release"
    release.mkdir()
    for part in ("commands", "python", "routes"):
        shutil.copy(take(part, new_url("sqlite")), release / f"{part}.jsonl")
    for database in ("sqlite", "postgresql"):
        take("fill", url := new_url(database), PUZZLEMILL_LEASE_SECONDS=str(LEASE_SECONDS))
        save(url, release)
        time.sleep(2 * LEASE_SECONDS)
        restore(release, url := new_url(database))
        shutil.copy(take("finish", url), release / f"{database}.jsonl")
    return release


def main(python):
    for name in [name for name in os.environ if name.startswith("PUZZLEMILL_")]:
        del os.environ[name]
    ask = [python, "-P", "-c", "import puzzlemill; print(puzzlemill.__version__)"]
    target = RELEASES / subprocess.check_output(ask, text=True).strip()
    if target.exists():
        sys.exit(f"{target} is already recorded")
    with tempfile.TemporaryDirectory() as scratch, servers.Postgres() as postgres:
        shutil.copytree(record(python, Path(scratch), postgres), target)


if __name__ == "__main__":
    main(os.path.abspath(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__))
