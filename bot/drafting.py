"""The jobs that write: drafts, meal plans, and the model's advice and proposals.

Each begins inside a round. What takes long, a model's call or a plan's solver, is returned as
work for after the commit, and ends in a commit of its own.
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from urllib.parse import urlsplit

from bot import planning
from bot.engine import Work
from bot.model import ModelClient, ModelFailed
from bot.settings import Settings
from bot.worker import Worker
from coaching.drafts import advice, advisor, proposals, writer
from coaching.drafts.chat import Messages
from coaching.drafts.privacy import without_name
from coaching.drafts.request import DraftRequest
from coaching.drafts.runs import Run
from compiler.digests import Json
from lifecycle.daily import chat
from lifecycle.intake import reconciliation
from lifecycle.replies import drafts
from lifecycle.state import Cycle, Lifecycle
from lifecycle.store.tx import Commit, Tx
from lifecycle.targets import profile_of, reconciled
from lifecycle.work import Job

CALLS_AT_ONCE = 4
TRIES = 2  # of a job that fails by a fault of ours; then the coach is asked to write

log = logging.getLogger("kkini.drafting")


class Drafting:
    def __init__(
        self, commit: Commit, worker: Worker, model: ModelClient | None, settings: Settings
    ) -> None:
        self._commit = commit
        self._worker = worker
        self._model = model
        host = urlsplit(settings.model_url or "").hostname or ""
        self._profile = advisor.ModelProfile(settings.model_name or "", host)
        self._calls = asyncio.Semaphore(CALLS_AT_ONCE)

    def generate(self, tx: Tx, job: Job) -> Work | None:
        cycle = tx.cycles.get(job.subject)
        life = tx.lifecycles.get(cycle.lifecycle_id)
        if not drafts.begin(tx, life, cycle):
            return None
        if job.attempts >= TRIES:
            drafts.give_up(tx, cycle.id, cycle.generation, "error")
            return None
        request = drafts.take_up(tx, life, cycle)
        if cycle.kind == "plan":
            order = planning.order_for(tx, life, cycle)
            return partial(self._plan, order, cycle.id, cycle.generation)
        if cycle.kind == "shopping":
            drafts.finish(tx, cycle.id, cycle.generation, planning.shopping_run(tx, life, cycle))
        elif drafts.may_use_model(tx, life) and not cycle.order.get("built_in"):
            return self._prompt(tx, life, cycle, request)
        else:
            drafts.finish(tx, cycle.id, cycle.generation, writer.write(request))
        return None

    def _prompt(self, tx: Tx, life: Lifecycle, cycle: Cycle, request: DraftRequest) -> Work | None:
        voice = drafts.coach_voice(tx, life.coach_id)
        prompt = advisor.prepare(_anonymous(request, life.name), self._profile, voice)
        if not isinstance(prompt, Run) and drafts.spend_model_call(tx):
            return partial(self._draft, prompt, life.id, cycle.id, cycle.generation)
        run = prompt if isinstance(prompt, Run) else advisor.fail(prompt, "daily_cap")
        drafts.finish(tx, cycle.id, cycle.generation, run)
        return None

    async def _draft(self, prompt: advisor.Prompt, life: str, cycle: str, generation: int) -> None:
        try:
            run = advisor.finish(prompt, await self._ask(life, prompt.messages, prompt.schema))
        except ModelFailed as failure:
            run = advisor.fail(prompt, failure.reason)
        await self._commit(lambda tx: drafts.finish(tx, cycle, generation, run))

    async def _plan(self, order: planning.Order, cycle: str, generation: int) -> None:
        made = await self._worker.run(partial(planning.make, order))
        await self._commit(lambda tx: planning.finish(tx, order, cycle, generation, made))

    async def _ask(self, life: str, messages: Messages, schema: Json | None = None) -> str:
        """Consent may have been withdrawn while the call waited for its turn."""
        assert self._model is not None
        async with self._calls:
            if not await self._commit(lambda tx: drafts.may_use_model(tx, tx.lifecycles.get(life))):
                raise ModelFailed("no_consent")
            try:
                return await self._model.complete(messages, schema)
            except ModelFailed as failure:
                log.warning("The model gave no reply: %s", failure.reason)
                raise

    def advise(self, tx: Tx, job: Job) -> Work | None:
        life = tx.lifecycles.get(job.lifecycle_id)
        if job.attempts or not drafts.may_use_model(tx, life) or not drafts.spend_model_call(tx):
            return None
        profile = without_name(reconciled(tx, life).canonical, life.name)
        messages = advice.onboarding_messages(profile, tx.policy.language)

        def store(raw: str, tx: Tx) -> None:
            reconciliation.store_advice(tx, tx.lifecycles.get(life.id), advice.read_advice(raw))

        return partial(self._consult, life.id, messages, store)

    def propose(self, tx: Tx, job: Job) -> Work | None:
        life = tx.lifecycles.get(job.lifecycle_id)
        if job.attempts or not drafts.may_use_model(tx, life):
            return None
        text = without_name(tx.blobs.get(life, job.args["message"]), life.name)["text"]
        profile = without_name(profile_of(tx, life), life.name)
        messages = proposals.proposal_messages(text, profile, life.language)
        if messages is None or not drafts.spend_model_call(tx):
            return None

        def store(raw: str, tx: Tx) -> None:
            verdict = proposals.judge(raw)
            chat.store_proposal(tx, tx.lifecycles.get(life.id), verdict.to_json(), verdict.fields)

        return partial(self._consult, life.id, messages, store)

    async def _consult(
        self, life: str, messages: Messages, store: Callable[[str, Tx], None]
    ) -> None:
        """Nothing waits for these opinions, so a failed call is simply let go."""
        with suppress(ModelFailed):
            await self._commit(partial(store, await self._ask(life, messages)))


def _anonymous(request: DraftRequest, name: str) -> DraftRequest:
    days = (replace(day, values=without_name(day.values, name)) for day in request.days)
    return replace(request, days=tuple(days))
