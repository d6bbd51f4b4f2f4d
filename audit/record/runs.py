"""A run record, checked against docs/drafts.md."""

from audit.canonical import Json, digest
from audit.findings import Check, show
from audit.record.formats import RUN_SHAPES
from audit.shapes import ANY, CODE, COUNT, DATE, DIGEST, FLAG, INTEGER, TEXT, Shape
from audit.traces.holders import EVIDENCE, check_evidence

_LABEL = {"shape": RUN_SHAPES, "text": (TEXT, None), "reason": (CODE, None)}
RUN = _LABEL | {
    "format": "kkini.run/1",
    "root": DIGEST,
    "stages": [{"name": CODE, "payload": {"*": ANY}, "previous": (DIGEST, None), "digest": DIGEST}],
}
_OPENING = ["input", "preflight", "evidence"]
_STAGES = {  # before `final_label`
    "model": [*_OPENING, "prompt", "raw_output", "parsed_claims", "verification"],
    "built_in": [*_OPENING, "template", "verification"],
    "refused": _OPENING[:2],
}
_FAILURES = {  # by the last stage that was reached
    "prompt": (
        *("daily_cap", "no_consent", "timeout", "unreachable", "rate_limited", "unauthorized"),
        *("not_found", "rejected", "server_error", "bad_reply", "empty", "cut_off"),
    ),
    "raw_output": ("bad_reply", "empty"),
    "verification": "unverified",
}
_SIGNS = "present asks broad bounded contradicts instructs sensitive medical danger"
_STATES = "danger medical contradiction counted broad question remark none"
_INPUT = {
    "language": ("ko", "en"),
    "numbers": FLAG,
    "held": FLAG,
    "salt": TEXT,
    "profile_digest": DIGEST,
    "*": ANY,
}
_PAYLOADS: dict[str, Shape] = {
    "input": (
        _INPUT
        | {"kind": ("daily", "weekly"), "today": DATE, "answering": [DATE], "limited": FLAG}
        | dict.fromkeys(("targets_digest", "days_digest", "replies_digest"), DIGEST),
        _INPUT | {"kind": "plan"},
    ),
    "preflight": {
        "node_version": 1,
        "question_state": tuple(_STATES.split()),
        "classifier": dict.fromkeys(_SIGNS.split(), FLAG) | {"count": (INTEGER, None)},
        "answer_contract": {
            "guard": ("verify", "refuse"),
            "cap_resolved": COUNT,
            "cap_applied": FLAG,
            "refusal": (
                None,
                "danger",
                "held",
                "medical",
                "nothing_logged",
                "no_rule",
                "bad_input",
            ),
        },
        "prompt_contract": {
            "reminder_enabled": FLAG,
            "reminder_injected": FLAG,
            "template_id": (None, "scope", "contradiction"),
        },
        "evidence_contract": {
            "figures": FLAG,
            "note": ("none", "shared", "withheld"),
            "note_characters": COUNT,
        },
        "policy_refs": {
            "policy_digest": DIGEST,
            "model_profile_digest": (DIGEST, None),
            "mode": ("built_in", "model"),
        },
    },
    "evidence": EVIDENCE,
    "template": {"wordings": [TEXT]},
    "prompt": {"model": TEXT, "reminders": [TEXT], "data": ANY, "messages_digest": DIGEST},
    "raw_output": {"text": TEXT, "characters": COUNT},
    "parsed_claims": {"claims": [{"text": TEXT, "evidence": [TEXT]}]},
    "verification": {"passed": FLAG, "figures": [TEXT], "findings": [{"code": TEXT, "*": ANY}]},
    "final_label": _LABEL | {"attention": [ANY]},
}


def check_run(check: Check, run: Json) -> bool:
    """Says whether the record is well-formed enough to be compared with its event."""
    if not check.fits("run", run, RUN):
        return False
    previous = None
    for stage in run["stages"]:
        what = f"run, stage {stage['name']}"
        check.equal(f"{what}: previous", previous, stage["previous"])
        previous = stage["digest"]
        link = {key: stage[key] for key in ("name", "payload", "previous")}
        check.equal(f"{what}: digest", digest(link), previous)
    check.equal("run.root", previous, run["root"])
    stages = {stage["name"]: stage["payload"] for stage in run["stages"]}
    if _has_its_stages(check, run) and all(
        check.fits(f"run.{name}", payload, _PAYLOADS[name]) for name, payload in stages.items()
    ):
        _check_outcome(check, run, stages)
        _check_writing(check, run, stages)
    return True


def _has_its_stages(check: Check, run: Json) -> bool:
    names = [stage["name"] for stage in run["stages"]]
    if run["shape"] == "failed":
        reached = max(len(names) - 1, len(_OPENING))
        allowed = [_STAGES[shape][:reached] for shape in ("model", "built_in")]
    else:
        allowed = [_STAGES[run["shape"]]]
    legal = any(names == [*stages, "final_label"] for stages in allowed)
    found = ", ".join(map(show, names[:10])) or "none"
    return check.that(legal, "run.stages", f"those of a {run['shape']} run", found)


def _check_outcome(check: Check, run: Json, stages: dict[str, Json]) -> None:
    for key in _LABEL:
        check.agrees(f"run.{key}", "that of final_label", stages["final_label"][key], run[key])
    shape, contract = run["shape"], stages["preflight"]["answer_contract"]
    refused = shape == "refused"
    check.equal("run.preflight guard", "refuse" if refused else "verify", contract["guard"])
    check.that(refused or not stages["input"]["held"], "a run under a hold", "refused", shape)
    check.fits("run.text", run["text"], TEXT if shape in ("model", "built_in") else None)
    if refused:
        check.fits("run.reason", run["reason"], CODE)
        check.agrees("run.reason", "the preflight's refusal", contract["refusal"], run["reason"])
    elif shape == "failed":
        check.fits("run.reason", run["reason"], _FAILURES.get(list(stages)[-2], CODE))
    else:
        check.fits("run.reason", run["reason"], None)
    if stages["input"]["kind"] == "plan":
        check.that("prompt" not in stages, "a plan", "no model", "a prompt")


def _check_writing(check: Check, run: Json, stages: dict[str, Json]) -> None:
    if "evidence" in stages:
        check_evidence(check, stages["evidence"])
    for stage, mode in (("prompt", "model"), ("template", "built_in")):
        if stage in stages:
            check.equal("run.preflight mode", mode, stages["preflight"]["policy_refs"]["mode"])
    if verdict := stages.get("verification"):
        check.equal("run.verification.passed", not verdict["findings"], verdict["passed"])
        check.equal("run.verification.passed", run["text"] is not None, verdict["passed"])
        unknown = set(verdict["figures"]) - stages["evidence"]["facts"].keys()
        check.equal("stated figures that are not in the evidence", 0, len(unknown))
    if run["shape"] == "model":
        claims = [claim["text"] for claim in stages["parsed_claims"]["claims"]]
        check.agrees("run.text", "the claims, joined", "\n\n".join(claims), run["text"])
        cap = stages["preflight"]["answer_contract"]["cap_resolved"]
        check.that(len(claims) <= cap, "claims", f"at most {cap}", str(len(claims)))
