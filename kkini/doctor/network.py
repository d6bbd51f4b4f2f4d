"""Checks of Telegram and the model, at the configured addresses. Neither takes an update."""

import asyncio
import time

from bot.api import outcomes, webhook
from bot.api.client import Client
from bot.model import ModelClient, ModelFailed
from bot.service import Outside, model_of
from bot.settings import Settings
from compiler.digests import Json
from kkini.doctor.finding import Finding, note, ok, problem

TELEGRAM_SECONDS = 15
_PROBE = [{"role": "user", "content": 'Reply with exactly this JSON object: {"ok": true}'}]
_MODEL_REMEDIES = {
    "unauthorized": "Check KKINI_MODEL_KEY.",
    "not_found": "Check KKINI_MODEL_NAME, and that KKINI_MODEL_URL is the API's base.",
    "unreachable": "Check KKINI_MODEL_URL, and that the server is running.",
    "timeout": "Raise KKINI_MODEL_TIMEOUT, or choose a quicker model.",
    "rate_limited": "Check the account's quota, or try again later.",
}


async def examine(settings: Settings, bound: Json | None, running: bool) -> list[Finding]:
    findings = await _telegram(settings, bound, running)
    if model := model_of(settings, Outside()):
        findings.append(await _model(model))
    return findings


async def _telegram(settings: Settings, bound: Json | None, running: bool) -> list[Finding]:
    if settings.bot_token is None:
        return [problem("KKINI_BOT_TOKEN is not set.", "`kkini run` shows how to get one.")]
    token, url = settings.bot_token.get_secret_value(), settings.telegram_url
    try:
        async with asyncio.timeout(TELEGRAM_SECONDS), Client.open(token, url) as client:
            me, info = await client.call("getMe"), await client.call("getWebhookInfo")
            return [_token(me, bound), _delivery(info, settings.webhook_url, running)]
    except Exception as error:  # its message may hold the token
        if outcomes.token_refused(error):
            remedy = "Copy KKINI_BOT_TOKEN again from @BotFather."
            return [problem("Telegram does not accept the token.", remedy)]
        return [
            problem(f"No Bot API answers at {url}.", "Check KKINI_TELEGRAM_URL and the network.")
        ]


def _token(me: Json, bound: Json | None) -> Finding:
    if bound and bound["id"] != me["id"]:
        return problem(
            f"The token is @{me['username']}'s, but the data is @{bound['username']}'s.",
            "Put that bot's token into KKINI_BOT_TOKEN, or use another KKINI_DATA_DIR.",
        )
    return ok(f"Telegram accepts the token of @{me['username']}.")


def _delivery(info: Json, wanted: str | None, running: bool) -> Finding:
    way = "webhook" if wanted else "polling"
    if info["url"] != (wanted or ""):
        if not running:
            return note(
                f"Telegram is not set up for {way} as configured.", "`kkini run` does that."
            )
        return problem(
            f"Telegram is not set up for {way} as configured.",
            "Restart the bot. If this comes back, another program uses the token: revoke it.",
        )
    if wanted and running and (failure := webhook.failure_of(info, time.time())):
        return problem(
            f"Telegram cannot deliver to the webhook: {failure}.",
            "Check that KKINI_WEBHOOK_URL has a valid certificate and leads to"
            " KKINI_WEBHOOK_LISTEN, path and all.",
        )
    return ok(f"Updates come by {way}. Waiting at Telegram: {info['pending_update_count']}.")


async def _model(model: ModelClient) -> Finding:
    try:
        await model.complete(_PROBE)
    except ModelFailed as failure:
        remedy = _MODEL_REMEDIES.get(failure.reason, "Check the model's server and its log.")
        return problem(f"The model gave no reply ({failure.reason}).", remedy)
    finally:
        await model.close()
    return ok("The model answers.")
