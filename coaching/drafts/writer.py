"""The built-in writer: drafts by rules alone."""

from collections.abc import Sequence

from coaching.drafts.groundwork import lay_groundwork
from coaching.drafts.preflight import Preflight
from coaching.drafts.question import Question
from coaching.drafts.request import DraftRequest
from coaching.drafts.runs import Chain, Run
from coaching.drafts.verification import check_against, check_foods, verification_stage
from compiler.catalogue import Language
from compiler.digests import Json, digest


def write(request: DraftRequest) -> Run:
    work = lay_groundwork(request, model_digest=None)
    if isinstance(work, Run):
        return work
    text = work.outline.text
    findings = check_against(text, request, work.facts)
    chain = work.chain.then("template", {"wordings": [line.wording for line in work.outline.lines]})
    chain = chain.then("verification", verification_stage(text, work.facts, work.facts, findings))
    return chain.fail("unverified") if findings else chain.offer("built_in", text, work.attention)


def plan_run(
    text: str,
    *,
    evidence: Json,
    traces: Sequence[Json],
    profile: Json,
    language: Language,
    salt: str,
    held: bool = False,
    numbers: bool = True,
) -> Run:
    """The run of a meal plan. The planner answers for its figures; its foods are checked here."""
    given = {"kind": "plan", "language": language, "held": held, "numbers": numbers, "salt": salt}
    preflight = Preflight(
        question=Question(),
        refusal="held" if held else None,
        cap=0,
        reminder=None,
        note="none",
        numbers=numbers,
        model_digest=None,
    )
    chain = Chain().then("input", given | {"profile_digest": digest(profile)})
    chain = chain.then("preflight", preflight.to_node())
    if preflight.refusal:
        return chain.refuse(preflight.refusal)
    findings = tuple(check_foods(text, profile))
    chain = chain.then("evidence", {"facts": {}, "plan": evidence, "traces": list(traces)})
    chain = chain.then("template", {"wordings": ["plan"]})
    chain = chain.then("verification", verification_stage(text, {}, (), findings))
    return chain.fail("unverified") if findings else chain.offer("built_in", text, ("meal_plan",))
