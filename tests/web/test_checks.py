"""Checks over HTTP."""

import io
import zipfile

import pytest

from tests.check.running import FIVE, ONE

SHEET = f"board,cost,reply\n{FIVE},5,So: RDLLU\n{ONE},2,Go left\n"


def verdicts(mill, response):
    batch = mill.batch(response.raise_for_status().json()["batch"])
    batch.wait()
    return [result.to_dict().get("verdict") for result in batch.results()]


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return data.getvalue()


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", [None, None]),
        ("answer_column=cost", ["right", "wrong"]),
        ("answer-column=cost&require=moves,unique", ["incomplete", "wrong"]),
        ("solution_column=reply&extract=true&moves=tile", ["right", "right"]),
        ("symmetric=true", ["right", "right"]),
    ],
)
def test_any_option_of_a_check_makes_one(in_process, mill, query, expected):
    assert verdicts(mill, in_process().post(f"/api/batches?{query}", content=SHEET)) == expected


def test_a_judges_output_is_a_field_of_the_form(in_process, mill, tmp_path):
    client = in_process()
    inputs = ("in.zip", zipped({"1.in": FIVE, "2.in": ONE}))
    (tmp_path / "secret.out").write_text("5\n1\n")
    for answers in [
        (str(tmp_path / "secret.out"), b"5\nLURRD\n3\n"),
        ("ann.zip", zipped({"1.out": "5", "2.out": "3"})),
        (None, "5\n3\n"),
    ]:
        response = client.post("/api/batches", files={"file": inputs, "answers": answers})
        assert verdicts(mill, response) == ["right", "wrong"]
    assert client.get("/api/batches/2").json()["student"] == "ann.zip"
    by_file = client.get("/api/batches/2/stats?by=file").json()["by_file"]
    assert list(by_file.values()) == [{"right": 1}, {"wrong": 1}]


def test_what_cannot_be_graded_is_refused(in_process, mill):
    client = in_process()
    for query in ("answer_column=price", "require=luck", "answers=/etc/hostname", "extract=true"):
        assert client.post(f"/api/batches?{query}", content=SHEET).status_code == 400
    field = '--b\r\nContent-Disposition: form-data; name="{}"; filename="a"\r\n\r\n{}\r\n'.format
    cut = client.post(
        "/api/batches",
        content=field("file", FIVE) + field("answers", "5"),
        headers={"Content-Type": "multipart/form-data; boundary=b"},
    )
    assert cut.status_code == 400
    assert mill.batches() == []
