"""The ceiling: kkini's own transport, with nothing decided and nothing stored."""

import asyncio

from bench.speed import peers
from bot.api.client import Client
from bot.api.polling import POLL_SECONDS


async def main() -> None:
    url, token = peers.address()
    params = {"timeout": POLL_SECONDS}
    async with Client.open(token, url) as client, asyncio.TaskGroup() as sends:
        while True:
            for update in await client.call("getUpdates", params):
                params["offset"], message = update["update_id"] + 1, update["message"]
                reply = {"chat_id": message["chat"]["id"], "text": message["text"]}
                sends.create_task(client.send("sendMessage", reply))


if __name__ == "__main__":
    asyncio.run(main())
