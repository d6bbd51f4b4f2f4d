"""Consents, each asked for by itself. Only the one for a model can be declined and go on."""

from compiler.fields import FIELD_NAMES
from lifecycle.acts import move, record, require, tell_coach, tell_customer
from lifecycle.intake import asking
from lifecycle.machines import Phase
from lifecycle.state import Lifecycle
from lifecycle.store.tx import Tx

REQUIRED = ("general", "health")


def pending(tx: Tx, life: Lifecycle) -> str | None:
    if life.phase is not Phase.CUSTOMER_INGRESS_COMMITTED:
        return None
    missing = [name for name in REQUIRED if not life.consents.get(name)]
    if tx.policy.has_model and "model" not in life.consents:
        missing.append("model")
    return next(iter(missing), None)


def answer(tx: Tx, life: Lifecycle, name: str, given: bool, notice: str) -> None:
    """`notice` is the digest of the text that the customer read."""
    joining = life.phase is Phase.CUSTOMER_INGRESS_COMMITTED
    require(name == pending(tx, life) if joining else name == "model" and life.live)
    require(life.consents.get(name) != given)
    life.consents[name] = given
    record(tx, life, "consent", name=name, given=given, notice=notice)
    if not joining:
        return
    if name in REQUIRED and not given:
        tell_customer(tx, life, "consent_needed")
        tell_coach(tx, life, "consent_declined")
    else:
        go_on(tx, life)


def go_on(tx: Tx, life: Lifecycle) -> None:
    if pending(tx, life):
        tell_customer(tx, life, "consent", once=f"consent:{life.id}")
    else:
        life.reference_date = life.day_at(tx.now)
        move(tx, life, "collect")
        asking.ask(tx, life, FIELD_NAMES[0], first=True)
