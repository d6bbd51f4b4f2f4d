"""What the service settles before it takes an update: whose bot it is, and who its coaches are."""

import logging

from bot.api import outcomes
from bot.api.client import Client
from bot.screens import help
from bot.settings import CannotRun, Settings
from compiler.catalogue import LANGUAGES
from compiler.digests import Json
from lifecycle.state import Coach
from lifecycle.store.tx import Tx

TRIES = 3

log = logging.getLogger("kkini.startup")


async def identify(client: Client, settings: Settings, known: Json | None) -> Json:
    """A bot that is known already starts even while Telegram is out of reach."""
    assert settings.bot_token is not None
    for _ in range(TRIES):
        try:
            me = await client.call("getMe")
            return {"id": int(me["id"]), "username": str(me["username"])}
        except Exception as error:
            if outcomes.token_refused(error):
                raise CannotRun(
                    "KKINI_BOT_TOKEN: Telegram does not accept this token."
                    " Copy it again from @BotFather."
                ) from None
    if known and settings.bot_token.get_secret_value().startswith(f"{known['id']}:"):
        return known
    raise CannotRun(
        f"KKINI_TELEGRAM_URL: no Bot API answers at {settings.telegram_url}."
        " Check the address and the network."
    )


def bind_bot(tx: Tx, bot: Json) -> None:
    """Chats, message ids and files belong to one bot, and mean nothing to another."""
    known = tx.meta.get("bot")
    if known and known["id"] != bot["id"]:
        if tx.events.cursor():
            raise CannotRun(
                f"KKINI_BOT_TOKEN: this is the token of @{bot['username']}, but the data folder"
                f" belongs to @{known['username']}. Use that bot's token, or another folder."
            )
        tx.inbox.prune(float("inf"), float("inf"))  # the ids of its updates mean nothing either
    tx.meta.set("bot", bot)


def seat_coaches(tx: Tx, owner_ids: tuple[int, ...]) -> list[int]:
    """The setting, where it is given, is the whole list; otherwise whoever claimed the bot."""
    for id in owner_ids:
        if tx.coaches.find(id) is None:
            tx.coaches.add(Coach(id=id))
    for coach in tx.coaches.all():
        coach.active = coach.id in owner_ids if owner_ids else coach.claimed
        if not coach.active and tx.lifecycles.of_coach(coach.id, limit=1):
            log.warning("A coach who has customers is not in KKINI_OWNER_IDS; nobody answers them")
    return [coach.id for coach in tx.coaches.active()]


async def set_menus(client: Client, settings: Settings, coaches: list[int]) -> None:
    menus = [
        help.menu("customer", settings.language),
        *(help.menu("customer", language, language_code=language) for language in LANGUAGES),
        *(help.chat_menu("coach", settings.language, id) for id in coaches),
    ]
    for method, params in menus:
        await client.send(method, params)  # a coach with no chat yet gets theirs at /start
