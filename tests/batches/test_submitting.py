"""Keys, and loads that do not reach their end."""

import io
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from sqlalchemy import func, select, update

import puzzlemill
from puzzlemill.models import loads
from puzzlemill.models.schema import batches, metadata
from tests.batches.samples import MIXED, outcomes, small_boards


def rows_left(mill):
    with mill._database.read() as connection:
        count = select(func.count())
        return {t.name for t in metadata.tables.values() if connection.scalar(count.select_from(t))}


def test_the_same_key_gives_the_same_batch(mill):
    first = mill.submit(MIXED, key="k")
    assert mill.submit(MIXED, key="k").id == first.id
    first.wait()
    assert mill.submit(MIXED, key="k").id == first.id
    assert len(mill.batches()) == 1


def test_a_key_refuses_other_input(mill):
    mill.submit(MIXED, key="k")
    renamed = [{**MIXED[0], "id": "z"}, *MIXED[1:]]
    for other, options in ((MIXED[1:], {}), (renamed, {}), (MIXED, {"goal": "blank-first"})):
        with pytest.raises(puzzlemill.InputError, match="other input"):
            mill.submit(other, key="k", **options)


def test_submits_that_race_with_one_key_agree(mill):
    boards = small_boards(2000)
    with ThreadPoolExecutor(4) as pool:
        ids = set(pool.map(lambda _: mill.submit(boards, key="k").id, range(4)))
    assert len(ids) == 1
    assert mill.batch().wait().done == 2000


def test_a_load_that_was_cut_short_says_so_and_is_redone_by_its_key(mill):
    load = loads.begin(mill._database, None, "k", 0, 10)
    with mill._database.write() as connection:
        connection.execute(update(batches).values(load_expires_at=0))
    assert mill.batch().status().state == "loading"
    with pytest.raises(puzzlemill.PuzzlemillError, match="cut short"):
        mill.batch().wait()
    batch = mill.submit(MIXED, key="k")
    assert (batch.id, batch.wait().done) == (load.batch, len(MIXED))
    assert not loads.extend(mill._database, load, [], {})


def test_an_input_that_breaks_off_stores_nothing(mill):
    def breaking():
        yield from small_boards(100) * 700
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        mill.submit(breaking())
    for nothing in ([], "no-such-file.csv"):
        with pytest.raises(puzzlemill.InputError):
            mill.submit(nothing)
    assert rows_left(mill) == set()


def test_delete_leaves_no_row_and_frees_the_key(mill):
    batch = mill.submit(small_boards(100) * 300, key="k")
    batch.wait()
    batch.delete()
    assert rows_left(mill) == set()
    assert mill.submit(MIXED, key="k").id > batch.id


def test_what_python_may_hand_in(tmp_path):
    path = tmp_path / "one.txt"
    path.write_text("1 2/0 3\n")
    board = [[1, 2], [0, 3]]
    sources = [path, str(path), [path], io.BytesIO(b"1 2/0 3"), np.array([board]), iter([board])]
    with puzzlemill.connect() as mill:
        for source in (*sources, {"board": board}):
            batch = mill.submit(source)
            batch.wait()
            assert outcomes(batch.results()) == [("solved", 1)]
        for options in ({"name": "12"}, {"time_limit": -1}, {"priority": 2**40}, {"key": ""}):
            with pytest.raises(puzzlemill.InputError):
                mill.submit([board], **options)
        with pytest.raises(TypeError, match="gaol"):
            mill.submit([board], gaol="snail")
