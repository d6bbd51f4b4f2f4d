import asyncio
import time

import pytest

from fakes.clock import FakeClock, SkippingClock


def test_timers_fire_in_order_and_each_at_its_own_time():
    clock, fired = FakeClock(100), []
    for when in (130, 110, 500):
        clock.call_at(when, lambda: fired.append(clock.now()))
    clock.call_at(115, lambda: clock.call_at(120, lambda: fired.append(clock.now())))
    clock.call_at(200, lambda: fired.append("cancelled")).cancel()
    clock.advance(50)
    assert (fired, clock.now(), clock.next_due()) == ([110, 120, 130], 150, 500)


async def test_an_overdue_timer_fires_soon_and_once():
    clock, fired, done = FakeClock(100), [], asyncio.Event()
    clock.call_at(90, lambda: fired.append(clock.now()))
    clock.call_at(100, done.set)
    assert fired == []
    await asyncio.wait_for(done.wait(), 5)
    clock.advance(1)
    assert (fired, clock.next_due()) == ([100], None)


@pytest.mark.parametrize("clock", [FakeClock(100), SkippingClock()])
def test_no_clock_goes_back(clock):
    with pytest.raises(ValueError, match="cannot go back"):
        clock.advance(-1)


async def test_a_skip_fires_what_it_passes_and_brings_the_rest_nearer():
    clock, passed, near = SkippingClock(), asyncio.Event(), asyncio.Event()
    clock.call_at(clock.now() + 3600, passed.set)
    clock.call_at(clock.now() + 86_400.02, near.set)
    clock.advance(86_400)
    assert passed.is_set()
    await asyncio.wait_for(near.wait(), 5)
    assert clock.now() > time.time() + 86_000
