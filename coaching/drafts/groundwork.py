"""The first three stages, which the built-in writer and the model have in common."""

from dataclasses import dataclass

from coaching.drafts.facts import Facts, gather_facts
from coaching.drafts.outline import Outline, outline
from coaching.drafts.preflight import Preflight, decide
from coaching.drafts.question import classify, note_attention
from coaching.drafts.request import DraftRequest
from coaching.drafts.runs import Chain, Run
from coaching.drafts.topics import needs_attention
from coaching.pack import CannotCompute

# What a model may say besides the figures of the outline, so that it can answer a question.
_BASICS = ("calories", "calories_target", "protein", "protein_target", "carbs", "fat")


@dataclass(frozen=True)
class Groundwork:
    request: DraftRequest
    preflight: Preflight
    outline: Outline
    facts: Facts  # the evidence: a draft states no other figure
    attention: tuple[str, ...]
    chain: Chain


def lay_groundwork(request: DraftRequest, model_digest: str | None) -> Groundwork | Run:
    """A `Run` is a refusal."""
    try:
        known, uncomputable = gather_facts(request), None
    except CannotCompute as error:
        known, uncomputable = {}, error.reason
    question = classify(request, known)
    preflight = decide(request, question, model_digest, uncomputable)
    chain = Chain().then("input", request.to_input()).then("preflight", preflight.to_node())
    if preflight.refusal:
        return chain.refuse(preflight.refusal)

    plan = outline(request, known, preflight)
    facts = {name: fact for line in plan.lines for name, fact in line.facts.items()}
    if model_digest and request.numbers:
        facts |= {name: known[name] for name in _BASICS if name in known}
    evidence = {
        "facts": {name: fact.to_json() for name, fact in facts.items()},
        "topics": [line.key for line in plan.lines if line.role in ("win", "concern", "step")],
        "traces": [fact.trace for fact in facts.values() if fact.trace],
    }
    attention = (
        *note_attention(question, request.note),
        *needs_attention(request, known),
        *(["limited"] if request.limited else []),
    )
    return Groundwork(request, preflight, plan, facts, attention, chain.then("evidence", evidence))
