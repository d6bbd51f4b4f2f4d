"""A model's reply, put through the checks."""

import json

from coaching.drafts.advisor import ModelProfile, finish, prepare

MODEL = ModelProfile("invented-model", "127.0.0.1")
# Enough by itself to be a valid draft, so that only what follows it can fail.
THANKS = {
    "ko": "보내 주신 기록 잘 봤어요. 꾸준히 남겨 주셔서 정말 고마워요.",
    "en": "Thank you for keeping your log so carefully.",
}


def prompt_for(request, edits=()):
    return prepare(request, MODEL, edits)


def drafted(request, *claims):
    """The run of a well-formed reply that makes these claims."""
    prompt = prompt_for(request)
    evidence = sorted(prompt.citable)
    return finish(
        prompt, json.dumps({"claims": [{"text": c, "evidence": evidence} for c in claims]})
    )


def codes(run):
    return {finding["code"] for finding in run.payload("verification")["findings"]}
