import pytest
from typer.testing import CliRunner

from kkini.cli import app

LIST = "이름,1회제공량(g),열량(kcal),단백질(g)\n달빛도시락,400,600,40\n구름바,10,500,\n"


@pytest.fixture
def kkini(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("KKINI_DATA_DIR", raising=False)
    (tmp_path / "mine.csv").write_text(LIST, "cp949")
    return lambda *words: CliRunner().invoke(app, ["foods", *words])


def test_an_imported_list_is_private_and_can_be_searched(kkini, tmp_path):
    report = kkini("import", "mine.csv").stdout
    assert "Imported 1 foods and left out 1." in report and "Row 3: “구름바”" in report
    found = kkini("search", "달빛").stdout.splitlines()[1].split()
    assert found[:7] == ["150.0", "?", "10.0", "?", "400", "g", "달빛도시락"]
    paths = (tmp_path / "data", *(tmp_path / "data").rglob("*"))
    assert [path.stat().st_mode & 0o777 for path in paths] == [0o700, 0o700, 0o600]


def test_a_second_import_replaces_the_first_unless_it_fails(kkini, tmp_path):
    kkini("import", "mine.csv")
    (tmp_path / "mine.csv").write_text("nothing,useful\n1,2\n")
    failed = kkini("import", "mine.csv")
    assert failed.exit_code == 1 and "No columns for the name" in failed.stderr
    assert kkini("search", "달빛").exit_code == 0
    (tmp_path / "mine.csv").write_text(LIST.replace("달빛", "별빛"), "utf-8")
    kkini("import", "mine.csv")
    found = kkini("search", "빛도시락").stdout
    assert "별빛" in found and "달빛" not in found


def test_a_missing_file_is_named(kkini):
    result = kkini("import", "gone.csv")
    assert result.exit_code == 1 and "gone.csv" in result.stderr


def test_search_works_with_nothing_imported_and_forgives_a_slip(kkini):
    assert kkini("search", "김치찌게").stdout.splitlines()[1].endswith("김치찌개")
