"""kkini as a process of its own, pointed at the stand-in Telegram on loopback."""

import asyncio
import os
import sys
from contextlib import asynccontextmanager
from pathlib import Path

ROOT = Path(__file__).parent.parent


@asynccontextmanager
async def kkini(*arguments, cwd, settings=None, **streams):
    """No setting comes from the machine that runs the tests. It is killed on the way out."""
    environment = {name: v for name, v in os.environ.items() if not name.startswith("KKINI_")}
    environment |= {"KKINI_TELEGRAM_URL": "http://127.0.0.1:9", "KKINI_HEALTH_LISTEN": "off"}
    environment |= {f"KKINI_{name.upper()}": str(v) for name, v in (settings or {}).items()}
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "kkini", *arguments),
        cwd=cwd,
        env=environment | {"PYTHONPATH": str(ROOT)},
        **{"stdin": asyncio.subprocess.DEVNULL} | streams,
    )
    try:
        yield process
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()
