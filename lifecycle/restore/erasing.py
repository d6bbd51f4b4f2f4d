"""Erasures, carried out at once on a database that no service is running on."""

from collections.abc import Set

from lifecycle import outbox
from lifecycle.ending import cleanup, erasure
from lifecycle.observer import Observer
from lifecycle.status import lifecycles_in
from lifecycle.store.database import Store
from lifecycle.store.folder import StoreError
from lifecycle.store.tx import Tx

_NOTICES = ("erased", "customer_erased")  # they hold a name or a chat's id


async def apply(store: Store, ids: Set[str]) -> int:
    """Returns how many of them the database still held."""
    chats = await store.commit(lambda tx: _request(tx, ids))
    controller = cleanup.Cleanup(store.folder, store.commit, Observer(store), _no_tasks)
    for id in chats:
        await controller.run(id)
    await store.commit(lambda tx: _sweep(tx, chats))
    for id in ids:
        erasure.remove_archive(store.folder, id)
    if chats:
        await store.scrub()
    return len(chats)


async def _no_tasks(_: str) -> int:
    return 0


def _request(tx: Tx, ids: Set[str]) -> dict[str, int | None]:
    lives = [life for life in lifecycles_in(tx) if life.id in ids and not life.erased]
    if lives:
        outbox.recover(tx)  # cleanup would wait for a send in flight
    for life in lives:
        cleanup.request_erasure(tx, life, "restore")
    return {life.id: life.chat_id for life in lives}


def _sweep(tx: Tx, chats: dict[str, int | None]) -> None:
    for id in chats:
        if not tx.lifecycles.get(id).erased:
            raise StoreError(f"Lifecycle {id} could not be erased.")
    for intent in tx.outbox.all():
        if intent.kind in _NOTICES:
            tx.outbox.remove(intent)
    gone = {chat for chat in chats.values() if chat and not tx.lifecycles.in_chat(chat)}
    while arrivals := [arrival for arrival in tx.inbox.heads() if arrival.chat_id in gone]:
        for arrival in arrivals:
            tx.inbox.discard(arrival)
