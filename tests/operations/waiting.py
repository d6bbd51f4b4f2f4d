import asyncio


async def until(holds):
    """For the service's own state, of which neither Telegram nor the record gives a signal."""
    async with asyncio.timeout(10):
        while not holds():
            await asyncio.sleep(0)
