"""The job that fetches a file of past days from Telegram, and imports all of it or none."""

from datetime import date
from functools import partial

from bot.api.client import Client
from bot.engine import Work
from bot.worker import Worker
from coaching.days import Day
from coaching.files.history import read_history
from coaching.files.problem import FileProblem
from compiler.catalogue import Language
from compiler.digests import Json
from lifecycle.daily import checkins
from lifecycle.store.tx import Commit, Tx
from lifecycle.work import Intent, Job

DOWNLOAD_TRIES = 3


class Importing:
    def __init__(self, commit: Commit, client: Client, worker: Worker) -> None:
        self._commit = commit
        self._client = client
        self._worker = worker

    def begin(self, tx: Tx, job: Job) -> Work | None:
        life = tx.lifecycles.get(job.lifecycle_id)
        if job.attempts >= DOWNLOAD_TRIES:
            _tell_importer(tx, job, "import_failed", cause="not_fetched")
            return None
        language = life.language if job.args["chat"] == life.chat_id else tx.policy.language
        return partial(self._read_file, job, life.day_at(tx.now), language)

    async def _read_file(self, job: Job, today: date, language: Language) -> None:
        data = await self._client.download(job.args["file"])
        read = await self._worker.run(partial(_read, data, today, job.args["options"], language))
        await self._commit(lambda tx: _finish_import(tx, job, read))


def _read(data: bytes, today: date, options: Json, language: Language) -> list[Day] | Json:
    try:
        return read_history(data, today=today, **options)
    except FileProblem as problem:
        return {"cause": problem.cause, "why": problem.describe(language)}


def _finish_import(tx: Tx, job: Job, read: list[Day] | Json) -> None:
    life = tx.lifecycles.get(job.lifecycle_id)
    if life.live and isinstance(read, dict):
        _tell_importer(tx, job, "import_failed", **read)
    elif life.live and isinstance(read, list):
        checkins.import_days(tx, life, read)
        _tell_importer(
            tx, job, "imported", count=len(read), days=[str(read[0].on), str(read[-1].on)]
        )
    tx.jobs.finish(job)


def _tell_importer(tx: Tx, job: Job, kind: str, **args: object) -> None:
    tx.outbox.add(Intent(job.args["chat"], kind, job.args | args, job.lifecycle_id))
