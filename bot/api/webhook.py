"""Updates by webhook. Any 2xx confirms one, so that answer comes only after its commit."""

import hmac
import json
from urllib.parse import urlsplit

from aiohttp import web
from telegram.error import BadRequest

from bot.api.client import Client
from bot.api.ingress import NOTED_EVERY, Ingress
from bot.api.updates import ALLOWED_UPDATES
from bot.clock import wait
from bot.settings import CannotRun
from compiler.digests import Json

LARGEST_BODY = 1024 * 1024
SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"


def secret_of(token: str) -> str:
    """The same after a restart, so that what Telegram posts meanwhile is not turned away."""
    return hmac.new(token.encode(), b"kkini webhook", "sha256").hexdigest()


def make_app(ingress: Ingress, url: str, secret: str) -> web.Application:
    async def receive(request: web.Request) -> web.Response:
        given = request.headers.get(SECRET_HEADER, "").encode(errors="replace")
        if not hmac.compare_digest(given, secret.encode()):
            raise web.HTTPForbidden
        try:
            update = json.loads(await request.read())
        except (ValueError, RecursionError):
            return web.Response()  # refused, it would come again and block its chat
        await ingress.receive([update])
        return web.Response()

    app = web.Application(client_max_size=LARGEST_BODY)
    app.router.add_post(urlsplit(url).path or "/", receive)
    return app


async def keep_set(client: Client, ingress: Ingress, url: str, secret: str) -> None:
    """Sets the webhook, and again whenever Telegram or another program has dropped it."""
    params = {"url": url, "secret_token": secret, "allowed_updates": ALLOWED_UPDATES}
    ours = False
    while True:
        asked_at = ingress.clock.now()
        try:
            info = await client.call("getWebhookInfo") if ours else {"url": ""}
            if info["url"] != url:
                await client.call("setWebhook", params)
        except Exception as error:
            if isinstance(error, BadRequest) and not ours and error.__cause__ is None:
                raise CannotRun(f"KKINI_WEBHOOK_URL: Telegram says: {error.message}") from None
            await ingress.back_off(error)
            continue
        if ours and info["url"] != url:
            await ingress.report_rival()
        ours = True
        if failure := failure_of(info, asked_at):  # we reach Telegram, but it does not reach us
            ingress.missed(failure)
        else:
            await ingress.reached(asked_at)
        await wait(ingress.clock, NOTED_EVERY)


def failure_of(info: Json, now: float) -> str | None:
    """From `getWebhookInfo`, which remembers an error long after it has passed."""
    recent = now - info.get("last_error_date", 0) <= NOTED_EVERY
    return info.get("last_error_message") if recent and info.get("pending_update_count") else None
