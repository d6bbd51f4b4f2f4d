"""How `kkini verify` grows with one customer's history: python -m bench.verify [CYCLES ...]

The real bot makes one cycle, from check-in to delivery. It is repeated under new ids, and the chain
is hashed again. Each check runs in a process of its own, which reads its memory from Linux's /proc.
"""

import asyncio
import logging
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.audit import practice
from tests.audit.forgery import forged

_MEASURE = """
import re, sys, time
from pathlib import Path
from audit.verify import verify
start = time.process_time()
report = verify(Path(sys.argv[1]))
seconds = time.process_time() - start
assert report.ok, report.findings
peak = int(re.search(r"VmHWM:\\s+(\\d+)", Path("/proc/self/status").read_text())[1]) / 1024
print(f"{report.deliveries} cycles, {report.events} events: {seconds:.1f} s of CPU,",
      f"{seconds / report.events * 1000:.2f} ms an event, peak {peak:.1f} MB")
"""


def repeat_first_cycle(folder: Path, lifecycle: str, times: int) -> None:
    with forged(folder, lifecycle, alone=True) as chain:
        first = chain.find("queue")
        queue, *rest = (event for event in chain.events if event["cycle"] == first["cycle"])
        del chain.events[chain.events.index(first) :]
        for number in range(times):
            checkin = queue | {"blobs": {"checkin": chain.store({"number": number})}}
            chain.events += [event | {"cycle": f"{number:016x}"} for event in (checkin, *rest)]


if __name__ == "__main__":
    logging.disable(logging.WARNING)  # the practice has faults on purpose
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "data")
        ids = asyncio.run(practice.live_through(folder))
        for cycles in map(int, sys.argv[1:] or (500, 5000)):
            repeat_first_cycle(folder, ids.active, cycles)
            subprocess.run([sys.executable, "-c", _MEASURE, folder], check=True)
