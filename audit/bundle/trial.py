"""One run of one branch, with the window that the matrix claims for it."""

from dataclasses import dataclass

from audit.bundle.run import Run
from audit.canonical import Json
from audit.findings import Check
from audit.shapes import TEXT


@dataclass(frozen=True)
class Trial:
    check: Check
    run: Run
    before: int
    after: int
    case: Json  # None in the first branch
    fixture: Json

    def window_is(self, *kinds: str) -> None:
        self.check.equal("the window", list(kinds), self.run.types(self.before, self.after))

    def ends_the_run(self) -> None:
        self.check.equal("after (the last revision)", len(self.run.events), self.after)

    def has_no(self, kind: str) -> None:
        self.check.equal(f"{kind} events", 0, len(self.run.all(kind)))

    def label(self, button: str) -> str:
        return str(self.fixture["buttons"][button])

    def shown(self, who: str, revision: int) -> Json:
        """The first call that shows the case's text."""
        self.check.fits("the case's shown", self.case["shown"], TEXT, stop=True)
        calls = self.run.showing(self.case["shown"], who, revision=revision)
        return self.run.first(f"calls to the {who} with the case's text at {revision}", calls)

    def act(self, act: str, revision: int) -> Json:
        acts = self.run.find("act", act=act, revision=revision)
        return self.run.only(f"{act} acts at revision {revision}", acts)

    def in_order(self, what: str, *lines: Json) -> None:
        numbers = [line["n"] for line in lines]
        found = f"the lines {', '.join(map(str, numbers))}"
        self.check.that(numbers == sorted(set(numbers)), what, "that order", found)
