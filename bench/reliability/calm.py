"""Once the faults have stopped, everyone is driven to the end.

The database says whose turn it is. What that person then does, they must find in their own chat.
"""

from random import Random

from bench.reliability.customer import Customer, field_asked
from bench.reliability.people import label
from bench.reliability.world import Stalled, World
from bot.screens.cards import RULE
from compiler import wording
from fakes.telegram.chats import Message
from fakes.telegram.people import BLOCKED
from kkini.golden import ANSWERS
from lifecycle.machines import INVITING, Phase, Stage
from lifecycle.state import Lifecycle

MOST_MOVES = 120


async def finish(world: World, random: Random) -> None:
    """Whoever has not left is active, has a check-in waiting, and gets every reply that is owed."""
    await world.settle()
    staying = [customer for customer in world.cast.customers if not has_left(world, customer)]
    for customer in staying:
        await onboard(world, customer)
    for customer in staying:
        life = world.life(customer)
        if life.blocker or not any(c.waiting for c in world.tx.cycles.newest(life.id, 1)):
            customer.check_in(random)
    await world.settle()
    for customer in staying:
        await onboard(world, customer)  # a check-in can raise a hold
    await empty_desk(world)
    for customer in staying:
        life = world.life(customer)
        if not world.tx.cycles.newest(life.id, 1)[0].sent:
            raise Stalled(f"{customer.name} got no reply to their last check-in")
    resting = (*INVITING[3:], Phase.ACTIVE, Phase.SEALED)
    if stuck := set(world.tx.lifecycles.count_by_phase()) - set(resting):
        raise Stalled(f"a lifecycle is left in {stuck}")
    if any(life.erase for life in world.tx.lifecycles.in_phase(Phase.SEALED, _coach_id(world))):
        raise Stalled("an erasure is unfinished")


def _coach_id(world: World) -> int:
    return world.cast.coach.user.id


def has_left(world: World, customer: Customer) -> bool:
    """Only a tap excuses a missing lifecycle."""
    ends = (label("end"), label("end_and_erase"))
    asked = any(
        (tap.label == label("erase") and tap.message.chat is customer.user.chat)
        or (tap.label in ends and customer.name in tap.shown.text)
        for tap in world.cast.taps
    )
    return asked and not any(life.live for life in world.tx.lifecycles.named(customer.name))


async def onboard(world: World, customer: Customer, until: str | None = None) -> None:
    """Up to the question for the field `until`, or until nothing stands in the way of a reply."""
    if customer.user.chat.closed == BLOCKED:
        customer.user.unblock()
        await world.settle()
    for _ in range(MOST_MOVES):
        life = world.life(customer)
        if life is None:
            await _join(world, customer)
        elif life.asking and until and life.asking.field == until:
            return
        elif life.asking or life.phase is Phase.CUSTOMER_INGRESS_COMMITTED:
            await _answer(world, customer, life)
        elif life.wizard or life.typing:
            await _close_wizard(world, customer)
        elif life.handed:
            await _enter_fields(world, customer, life)
        elif life.holds:
            await _coach_taps(world, await _page(world, customer), "show_holds", "clear")
        elif life.awaiting:
            card = await _coach_taps(world, await _page(world, customer), "show_profile")
            for step in ("accept_reviews", "approve", "activate"):
                if label(step) in card.buttons:
                    await _coach_taps(world, card, step)
        elif life.phase is Phase.ACTIVE:
            return
        else:
            break
    raise Stalled(f"{customer.name} does not get past {life and life.phase}")


async def _join(world: World, customer: Customer) -> None:
    if customer.open_link():
        await world.settle()
    if world.life(customer) is None:
        if any(life.live for life in world.tx.lifecycles.named(customer.name)):
            await _coach_taps(world, await _page(world, customer), "reissue")
        else:
            await _coach_writes(world, f"/invite {customer.name}")


async def _answer(world: World, customer: Customer, life: Lifecycle) -> None:
    prompt, field = customer.prompt(), life.asking and life.asking.field
    if prompt is not None and field_asked(prompt) == field:
        customer.answer(prompt)
        await world.settle()
        after = world.life(customer)
        if (after.revision, after.asking) != (life.revision, life.asking):
            return
    # Only a message that Telegram refused excuses having to ask for the question again.
    calls = (call for call in world.telegram.log if call.chat_id == customer.user.id)
    if not any(call.error or (call.fault and call.fault.name == "BAD_REQUEST") for call in calls):
        raise Stalled(f"{customer.name} sees no question, and {life.asking} is open")
    customer.user.send("/start")
    await world.settle()


async def _close_wizard(world: World, customer: Customer) -> None:
    customer.user.send("/checkin")
    await world.settle()
    customer.tap(label("finish_wizard"), customer.user.last)
    await world.settle()


async def _enter_fields(world: World, customer: Customer, life: Lifecycle) -> None:
    """An issue can lie between two fields, so the golden answer may be needed in another."""
    odd = [f for f in (*life.handed, *ANSWERS) if life.answers.get(f) != ANSWERS[f]]
    field = (odd or life.handed)[0]
    page = await _page(world, customer)
    picker = await _coach_taps(world, page, "show_profile", "change_answer")
    world.cast.coach.tap(wording.label(field, "ko"), picker)
    await world.settle()
    await _coach_writes(world, ANSWERS[field], picker)


async def empty_desk(world: World) -> None:
    coach = world.cast.coach
    for _ in range(MOST_MOVES + 4 * len(world.tx.cycles.all_open())):
        tx = world.tx
        owed = [c for c in tx.cycles.all_open() if tx.lifecycles.get(c.lifecycle_id).live]
        if not owed:
            return
        unknown = next((c for c in owed if c.stage is Stage.DELIVERY_UNKNOWN), None)
        desk = tx.cycles.on_desk(_coach_id(world))
        card = coach.user.chat.messages.get(desk[0].card) if desk else None
        if unknown:
            await _vouch(world)
        elif card is not None and (ways := [b for b in card.buttons if b in _ways_on()]):
            coach.tap(ways[0], card)
            await world.settle()
            if world.tx.cycles.get(desk[0].id) == desk[0]:
                await _ask_for_card(world, card)
        elif card is not None and label("write_draft") in card.buttons:
            coach.write("reply", f"오늘도 잘하셨어요 {world.cast.mark()}", card)
            await world.settle()
        else:
            await _ask_for_card(world, card)
    raise Stalled(f"replies stay open in {[cycle.stage for cycle in owed]}")


def _ways_on() -> tuple[str, str]:
    return label("approve_and_send"), label("send")


async def _ask_for_card(world: World, card: Message | None) -> None:
    """Only a card that was deleted or refused excuses having to ask for the next."""
    calls = [call for call in world.telegram.log if call.chat_id == _coach_id(world)]
    refused = any(call.fault and call.fault.name == "BAD_REQUEST" for call in calls)
    if not refused and not world.cast.coach.has_deleted:
        raise Stalled(f"a reply is owed, and the coach has no card that works: {card}")
    await _coach_writes(world, "/queue")


async def _vouch(world: World) -> None:
    """The coach asks the customer, and so tells the truth."""
    queue = await _coach_writes(world, "/queue")
    if not (unsure := [button for button in queue.buttons if button.startswith("❓")]):
        raise Stalled("an unknown delivery is not in the coach's queue")
    world.cast.coach.tap(unsure[0], queue)
    notice, name = await _response(world), unsure[0].split()[1]
    customer = next(customer for customer in world.cast.customers if customer.name == name)
    text = notice.text.split(RULE)[1].strip()
    arrived = any(message.text == text for message in customer.user.received)
    await _coach_taps(world, notice, "arrived" if arrived else "did_not_arrive")


async def _page(world: World, customer: Customer) -> Message:
    return await _coach_writes(world, f"/customers {customer.name}")


async def _coach_writes(world: World, text: str, to: Message | None = None) -> Message:
    world.cast.coach.user.send(text, to)
    return await _response(world)


async def _response(world: World) -> Message:
    """The first thing that the bot sends or edits; a card may follow it."""
    await world.settle()
    if not (unread := world.cast.coach.user.chat.unread):
        raise Stalled(f"the coach gets no response: {world.cast.coach.user.toasts[-1:]}")
    return unread[0]


async def _coach_taps(world: World, message: Message, *buttons: str) -> Message:
    """Each on the message that the one before it brought."""
    for button in buttons:
        if label(button) not in message.buttons:
            raise Stalled(f"the coach finds no button {button} on {message}")
        world.cast.coach.tap(label(button), message)
        message = await _response(world)
    return message
