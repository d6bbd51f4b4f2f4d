"""A run record in the coach's words: what was decided, and where each figure came from."""

from collections.abc import Iterator
from decimal import Decimal

from coaching.drafts.runs import Run
from coaching.drafts.verification import WORDING, Finding, describe_finding
from coaching.pack import describe_trace
from compiler.catalogue import Language
from compiler.digests import Json

LONGEST = 3_400


def explain(run_json: Json, language: Language) -> str:
    """Raises `BrokenRun` rather than explain a record that was changed."""
    run = Run.from_json(run_json)
    sections = {
        "preflight": _preflight(run.payload("preflight"), language),
        "checks": _checks(run, language),
        "figures": _figures(run, language),
        "workings": _workings(run, language),
    }
    lines = list(_headline(run, language))
    for name, section in sections.items():
        if points := [f"· {point}" for point in dict.fromkeys(section)]:
            lines += ["", WORDING.text(language, f"why.{name}"), *points]
    text = "\n".join(lines)
    if len(text) <= LONGEST:
        return text
    return text[:LONGEST].rpartition("\n")[0] + "\n" + WORDING.text(language, "why.more")


def describe_reason(reason: str, language: Language) -> str:
    return _text_or_other(language, "reason", reason)


def describe_attention(point: str, language: Language) -> str:
    """A short phrase for one of `Run.attention`."""
    return WORDING.text(language, f"attention.{point}")


def _text_or_other(language: Language, group: str, name: str) -> str:
    known = f"{group}.{name}" in WORDING.messages(language)
    return WORDING.text(language, f"{group}.{name if known else 'other'}")


def _headline(run: Run, language: Language) -> Iterator[str]:
    if run.reason:
        yield describe_reason(run.reason, language)
    else:
        yield WORDING.text(language, f"why.{run.shape}", name=run.payload("prompt").get("model"))
    if run.attention:
        points = ", ".join(describe_attention(point, language) for point in run.attention)
        yield WORDING.text(language, "why.attention", points=points)


def _preflight(node: Json, language: Language) -> Iterator[str]:
    answer, evidence = node["answer_contract"], node["evidence_contract"]
    yield WORDING.text(language, f"why.state.{node['question_state']}")
    if answer["cap_applied"]:
        yield WORDING.text(language, "why.cap", cap=answer["cap_resolved"])
    if node["prompt_contract"]["reminder_injected"]:
        yield WORDING.text(language, "why.reminder")
    if node["policy_refs"]["mode"] == "model" and evidence["note"] != "none":
        yield WORDING.text(language, f"why.note.{evidence['note']}")
    if not evidence["figures"]:
        yield WORDING.text(language, "why.no_numbers")


def _checks(run: Run, language: Language) -> Iterator[str]:
    verification = run.payload("verification")
    if verification.get("passed"):
        is_plan = "plan" in run.payload("evidence")
        yield WORDING.text(language, "why.plan_passed" if is_plan else "why.passed")
    for finding in verification.get("findings", ()):
        yield describe_finding(Finding(**finding), language)


def _figures(run: Run, language: Language) -> Iterator[str]:
    for name in run.payload("verification").get("figures", ()) if run.text else ():
        fact = run.payload("evidence")["facts"][name]
        amount = WORDING.text(language, f"unit.{fact['unit']}", value=f"{Decimal(fact['value']):,}")
        source = WORDING.text(language, f"source.{fact['source']}")
        label = _label(name, language)
        yield WORDING.text(language, "why.figure", name=label, amount=amount, source=source)


def _label(name: str, language: Language) -> str:
    """`protein_gap` is an aspect of protein; `protein_low_days` is a tally."""
    subject, _, aspect = name.partition("_")
    if f"aspect.{aspect}" in WORDING.messages(language):
        subject = WORDING.text(language, f"fact.{subject}")
        return WORDING.text(language, f"aspect.{aspect}", name=subject)
    return _text_or_other(language, "fact", name)


def _workings(run: Run, language: Language) -> Iterator[str]:
    for trace in run.payload("evidence")["traces"] if run.text else ():
        yield from describe_trace(trace, language)
