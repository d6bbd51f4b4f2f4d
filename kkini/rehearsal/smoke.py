"""Shows that the installed `kkini compile` and `kkini demo` start: that the wheel lacks no file.

python -m kkini.rehearsal.smoke
"""

import asyncio
import json
import re
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import aiohttp

from kkini.golden import GOLDEN
from kkini.rehearsal.checks import Broken, check, same

DEADLINE = 60  # real seconds


@asynccontextmanager
async def _kkini(*arguments: str) -> AsyncIterator[Process]:
    script = Path(sys.executable).with_name("kkini")
    process = await asyncio.create_subprocess_exec(script, *arguments, stdin=PIPE, stdout=PIPE)
    try:
        async with asyncio.timeout(DEADLINE):
            yield process
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()


async def _compile() -> None:
    request = {key: GOLDEN[key] for key in ("language", "reference_date", "answers")}
    async with _kkini("compile") as process:
        output, _ = await process.communicate(json.dumps(request).encode())
    same("the exit code of `kkini compile`", process.returncode, 0)
    same("the golden values", json.loads(output)["canonical"], GOLDEN["canonical"])


async def _demo() -> None:
    async with _kkini("demo", "--port", "0") as process, aiohttp.ClientSession() as browser:
        assert process.stdout is not None
        urls = re.findall(r"http://127\.0\.0\.1:\d+", (await process.stdout.readline()).decode())
        check(urls, "`kkini demo` did not name its page")
        async with browser.get(urls[0]) as page:
            same("the status of the demo's page", page.status, 200)
        process.terminate()
        same("the exit code of `kkini demo`", await process.wait(), 0)


if __name__ == "__main__":
    try:
        asyncio.run(_compile())
        asyncio.run(_demo())
    except Broken as problem:
        sys.exit(f"The installed commands do not work: {problem}.")
    print("kkini compile and kkini demo start.")
