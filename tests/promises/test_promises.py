"""Programs written for a release still work, and its databases open whole and can be finished.

A failure here is a broken promise: mend the code, and leave the record as it is.
"""

import os
import sys

import pytest

from tests.promises.record import RELEASES, read, replay, restore

pytestmark = pytest.mark.core
each_release = pytest.mark.parametrize("release", sorted(RELEASES.iterdir()), ids=lambda p: p.name)


def differences(old, new, place):
    """Where `new` departs from `old`. An object may have gained keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old:
            yield from differences(old[key], new.get(key, ...), f"{place} [{key}]")
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, pair in enumerate(zip(old, new, strict=True)):
            yield from differences(*pair, f"{place} [{index}]")
    elif type(old) is not type(new) or old != new:
        yield f"{place}\n  was {old!r}\n  now {'missing' if new is ... else repr(new)}"


def broken(recorded, folder):
    steps = [step for step, _ in recorded]
    replayed = replay(sys.executable, steps, folder, os.environ["PUZZLEMILL_DATABASE_URL"])
    pairs = zip(recorded, replayed, strict=True)
    return [line for (step, old), (_, new) in pairs for line in differences(old, new, step)]


@each_release
@pytest.mark.parametrize("part", ["commands", "python", "routes"])
def test_old_work_gets_old_output(release, part, tmp_path):
    found = broken(read(release / f"{part}.jsonl"), tmp_path)
    assert not found, "\n".join(found)


@each_release
def test_an_old_database_opens_whole_and_is_finished(release, database_url, tmp_path):
    restore(release, database_url)
    found = broken(read(release / f"{database_url.split(':')[0]}.jsonl"), tmp_path)
    assert not found, "\n".join(found)


def test_each_sort_of_change_is_noticed(tmp_path):
    judge = "run solve '1 2/0 3' --to judge"
    true = [
        [judge, {"exit": 0, "stdout": ["1", ""]}],
        ["status status 1 --to json", {"json": [{"state": "done"}]}],
    ]
    false = [
        [judge, {"exit": 3, "stdout": ["1", ""]}],
        [judge, {"exit": 0, "stdout": ["2", ""]}],
        [judge, {"exit": 0, "stdout": ["1"]}],
        ["status status 1 --to json", {"json": [{"a_key_that_is_gone": None}]}],
        ["py puzzlemill.solve('1 2/0 3').optimal", 1],
        ["py puzzlemill.a_name_that_is_gone", None],
    ]
    found = broken(true + false, tmp_path)
    assert len(found) == len(false)
    assert all(line.startswith(step) for line, (step, _) in zip(found, false, strict=True))
