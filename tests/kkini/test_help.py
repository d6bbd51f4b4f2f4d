from bench.speed.imports import heavy_loaded_by


def test_help_loads_no_heavy_library():
    assert heavy_loaded_by("-m", "kkini", "--help") == set()


def test_a_heavy_library_would_be_seen():
    assert heavy_loaded_by("-c", "import aiosqlite") == {"aiosqlite"}
