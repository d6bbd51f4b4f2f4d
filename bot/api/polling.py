"""Long polling. The offset moves, and so confirms a batch, only after that batch's commit."""

from bot.api.client import Client
from bot.api.ingress import Ingress
from bot.api.updates import ALLOWED_UPDATES
from bot.clock import wait
from compiler.digests import Json
from lifecycle.store.database import DiskFailure

POLL_SECONDS = 25  # under the client's read timeout


async def poll(client: Client, ingress: Ingress) -> None:
    # Telegram remembers the last list of kinds that anyone gave, so ours always goes along.
    # The first call names no offset, and later ones never a maximum: ids can go backwards.
    params: Json = {"timeout": POLL_SECONDS, "allowed_updates": ALLOWED_UPDATES}
    may_have_webhook = True
    while True:
        asked_at = ingress.clock.now()
        try:
            if may_have_webhook:
                await client.call("deleteWebhook")
                await ingress.reached(asked_at)
                may_have_webhook = False
            batch = await client.call("getUpdates", params)
            if not isinstance(batch, list):
                raise TypeError("the answer is no list of updates")
        except DiskFailure:
            raise
        except Exception as error:
            may_have_webhook |= "webhook" in str(error).lower()
            await ingress.back_off(error)
            continue
        if (last := await ingress.receive(batch)) is not None:
            params["offset"] = last + 1
        else:
            params.pop("offset", None)  # all before it is confirmed; kept, it could drop lower ids
        await ingress.reached(asked_at)
        if batch and last is None:  # junk with no id stays until the next update confirms it
            await wait(ingress.clock, 1)
