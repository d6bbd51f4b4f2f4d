"""The branches of the cleanup."""

import asyncio

from compiler.digests import Json
from kkini.rehearsal import moves
from kkini.rehearsal.checks import one, same
from kkini.rehearsal.fixture import Case
from kkini.rehearsal.run import Run
from lifecycle.ending import cleanup
from lifecycle.state import Lifecycle
from lifecycle.store.tx import Tx


async def failed_cleanup(run: Run, case: Case) -> Json:
    assert case.shown is not None
    await moves.join(run)
    before, obstacle = run.revision, run.settings.folder.archive("any").parent
    obstacle.touch()  # a file in the folder's place stops root too, as no permission would
    run.transcript.act("obstruct")
    run.errors_expected = True
    await moves.end_coaching(run)
    run.window(before, *moves.CLEANUP[:2], "fail_cleanup")
    one("notices of the failure", run.calls(run.coach, case.shown, revision=run.revision))
    obstacle.unlink()
    run.transcript.act("clear")
    await moves.outlast_retries(run)
    moves.sealed(run)
    return run.window(before, *moves.CLEANUP[:2], "fail_cleanup", *moves.CLEANUP[2:])


async def two_cleanups(run: Run, case: Case) -> Json:
    await moves.join(run)
    before, commit = run.revision, run.service.engine.commit

    def request(tx: Tx) -> Lifecycle:
        cleanup.request(tx, run.life(tx), "coach")
        return run.life(tx)

    async def call(caller: int) -> Json:
        phase = await run.service.chores.cleanup.run((await commit(request)).id)
        result = {"phase": phase, "receipt": run.read(run.life).journal.get("receipt")}
        run.transcript.act("cleanup", {"caller": caller}, result)
        return result

    results = await asyncio.gather(call(1), call(2))
    await run.settle()
    moves.sealed(run)
    receipt = {"phase": "SEALED", "receipt": run.event("seal")["blobs"]["receipt"]}
    same("what the callers got", list(results), [receipt, receipt])
    return run.window(before, *moves.CLEANUP)
