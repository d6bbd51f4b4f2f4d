"""Which heavy libraries a command loads."""

import subprocess
import sys

HEAVY = {
    *("aiohttp", "aiosqlite", "babel", "highspy", "httpx", "matplotlib", "numpy", "openpyxl"),
    *("prometheus_client", "pydantic", "pydantic_settings", "rapidfuzz", "segno", "telegram"),
    "transitions",
}


def heavy_loaded_by(*arguments: str) -> set[str]:
    """`arguments` are Python's."""
    command = [sys.executable, "-X", "importtime", *arguments]
    trace = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return HEAVY & {line.rpartition("|")[2].strip().split(".")[0] for line in trace.splitlines()}
