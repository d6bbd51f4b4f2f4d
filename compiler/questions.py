"""From an issue to the words that are sent, in steps that cannot be bypassed.

Neither a Question nor a Delivery takes any text. A Question is made of one Issue and a fixed
template, and a Delivery of one Question, so none can be empty, ask two things or name
anything that its issue does not hold.
"""

from dataclasses import dataclass, field

from compiler.catalogue import LANGUAGES, Language
from compiler.issues import Issue
from compiler.wording import CATALOGUE, example, key_of, label


class Unrenderable(Exception):
    """No template fits. The field goes to the coach."""


@dataclass(frozen=True)
class Question:
    issue: Issue
    language: Language
    text: str = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", _fill(self.issue, self.language))


@dataclass(frozen=True)
class Delivery:
    question: Question
    source: str = field(init=False, default="compiler")

    def __post_init__(self) -> None:
        if not isinstance(self.question, Question):
            raise TypeError("only a rendered question can be delivered")

    @property
    def text(self) -> str:
        return self.question.text

    @property
    def field(self) -> str:
        return self.question.issue.field

    @property
    def reason(self) -> str:
        return self.question.issue.reason


def render(issue: Issue, language: Language) -> Question:
    return Question(issue, language)


def _fill(issue: Issue, language: Language) -> str:
    if not isinstance(issue, Issue) or language not in LANGUAGES:
        raise Unrenderable("a question needs one issue and a known language")
    messages = CATALOGUE.messages(language)
    # The sensitive fields have no example, because they are never asked about twice.
    has_example = key_of("example", issue.field, issue.checkin) in messages
    keys = [f"ask.{issue.reason}.{issue.field}", f"ask.{issue.reason}"]
    key = next((key for key in keys if key in messages), None)
    if key is None or not has_example:
        raise Unrenderable(f"no template asks about {issue.field} for {issue.reason}")
    return CATALOGUE.text(
        language,
        key,
        label=label(issue.field, language, issue.checkin, in_sentence=True),
        example=example(issue.field, language, issue.checkin),
    )
