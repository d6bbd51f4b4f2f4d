import json

import pytest
from typer.testing import CliRunner

from compiler.batch import MAX_LINE_BYTES
from kkini.cli import app

GOOD = {
    "id": "a",
    "language": "ko",
    "reference_date": "2026-08-18",
    "answers": {"height_cm": "키는 180cm"},
}


def line(**changes):
    return json.dumps({**GOOD, **changes}, ensure_ascii=False).encode()


def run(data, *arguments):
    result = CliRunner().invoke(app, ["compile", *arguments], input=data)
    return result.exit_code, [json.loads(row) for row in result.stdout.splitlines()]


def test_a_file_saved_on_windows_is_read(tmp_path):
    path = tmp_path / "answers.jsonl"
    path.write_bytes(b"\xef\xbb\xbf" + line() + b"\r\n\r\n  \r\n" + line(id="b"))
    status, rows = run(b"", str(path))
    assert status == 0
    assert [(row["id"], row["canonical"]) for row in rows] == [
        (id, {"height_cm": "180"}) for id in "ab"
    ]


def test_an_issue_comes_with_its_question():
    _, (row,) = run(line(answers={"height_cm": "180 또는 185"}))
    assert row["visible"] == [row["issues"][0]["id"]]
    assert "키" in row["issues"][0]["question"]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        pytest.param(b"x" * (2 * MAX_LINE_BYTES + 5), "1,048,576 bytes", id="long"),
        pytest.param(b"[" * 100_000, "not JSON", id="deep"),
        (b"{", "not JSON"),
        (b"[]", "not a JSON object"),
        ('{"id": "한글"}'.encode("cp949"), "not UTF-8"),
        (b'{"answers": {"allergies": "egg", "allergies": "no"}}', "given twice"),
        (line(language="fr"), "language"),
        (line(reference_date="18/08/2026"), "reference_date"),
        (line(answers={"heigth": "180"}), "not a field"),
        (line(answers={"height_cm": 180}), "must be text"),
        (line(checkin="80kg"), "either"),
    ],
)
def test_a_bad_line_names_its_cause_and_the_others_still_run(bad, cause):
    status, (first, second) = run(bad + b"\n" + line())
    assert status == 1
    assert cause in first["error"]
    assert second["canonical"] == {"height_cm": "180"}
