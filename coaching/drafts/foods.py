"""The foods that a next step names."""

from coaching.drafts.phrases import PHRASES
from coaching.drafts.policy import POLICY
from coaching.drafts.request import DraftRequest
from coaching.foods.suggest import suggest
from compiler.catalogue import Language

_CHOICE = 8


def name_foods(request: DraftRequest, step: str, seed: int) -> str:
    """Two that fit the customer. Where there is a choice, two unlike ones not named lately."""
    language = request.language
    need = POLICY["topics"]["needs"].get(step, "protein")
    fitting = suggest(request.profile, need, language, seed=seed, count=_CHOICE)
    if not fitting:
        return PHRASES.text(language, "any_food")
    lately = "\n".join(request.recent_replies)
    one, *rest = sorted((_in_a_sentence(name, language) for name in fitting), key=lately.rfind)
    other = next((name for name in rest if not _alike(one, name)), None)
    return PHRASES.text(language, "either", one=one, other=other) if other else one


def _in_a_sentence(name: str, language: Language) -> str:
    lines = PHRASES.text(language, "food_forms").splitlines()
    return dict(line.split(" = ") for line in lines).get(name, name)


def _alike(one: str, other: str) -> bool:
    """Silken tofu or fried tofu is no choice. A Korean name is a compound with no spaces."""
    if one.isascii():
        return one.split()[-1] == other.split()[-1]
    return any(one[at : at + 2] in other for at in range(len(one) - 1))
