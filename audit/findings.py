"""What a check found. Nothing here prints a person's words, figures, name or Telegram id."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass, field

from audit.canonical import Json, NotJson, parse_canonical, same
from audit.shapes import CODE, Shape, kind_of, misfit

MOST_FINDINGS = 200  # kept in a report; the rest are counted


@dataclass(frozen=True)
class Finding:
    where: str
    what: str
    expected: str
    found: str

    def __str__(self) -> str:
        return f"{self.where}: {self.what}: expected {self.expected}, found {self.found}"


class CannotCheck(Exception):
    """A finding after which there is nothing more to check."""

    def __init__(self, where: object, what: str, expected: str, found: str) -> None:
        self.finding = Finding(str(where), what, expected, found)
        super().__init__(str(self.finding))


@dataclass
class Report:
    findings: list[Finding] = field(default_factory=list)
    more_findings: int = 0
    lifecycles: int = 0
    events: int = 0
    blobs: int = 0
    runs: int = 0
    deliveries: int = 0  # with a receipt from Telegram
    archives: int = 0
    chain_only: list[str] = field(default_factory=list)  # erased, so no blob could be checked
    notes: list[str] = field(default_factory=list)  # worth knowing, but no fault

    @property
    def ok(self) -> bool:
        return not self.findings

    @property
    def total_findings(self) -> int:
        return len(self.findings) + self.more_findings

    @contextmanager
    def stopping(self, where: str = "") -> Iterator[None]:
        """Turns what ends a check early into a finding, under `where` if that is given."""
        try:
            yield
        except CannotCheck as problem:
            own, *rest = astuple(problem.finding)
            self.at(f"{where}, {own}" if where and where != own else own).fail(*rest)
        except OSError as error:
            self.at(str(error.filename or "a file")).fail("reading", "access", str(error.strerror))

    def at(self, where: str) -> "Check":
        return Check(self, where)


@dataclass(frozen=True)
class Check:
    """Adds findings about one place. Each test says whether it passed."""

    report: Report
    where: str

    def fail(self, what: str, expected: str, found: str) -> None:
        if len(self.report.findings) < MOST_FINDINGS:
            self.report.findings.append(Finding(self.where, what, expected, found))
        else:
            self.report.more_findings += 1

    def that(self, holds: object, what: str, expected: str, found: str) -> bool:
        if not holds:
            self.fail(what, expected, found)
        return bool(holds)

    def equal(self, what: str, expected: Json, found: Json) -> bool:
        """For codes, counts and digests, which the finding quotes."""
        if same(expected, found):
            return True
        if isinstance(expected, dict) and isinstance(found, dict):
            for key in sorted(expected.keys() | found.keys()):
                if key in expected and key in found:
                    self.equal(f"{what}.{show_key(key)}", expected[key], found[key])
                else:
                    sides = (
                        show(side[key]) if key in side else "no such key"
                        for side in (expected, found)
                    )
                    self.fail(f"{what}.{show_key(key)}", *sides)
        elif isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
            for index, pair in enumerate(zip(expected, found, strict=True)):
                self.equal(f"{what}[{index}]", *pair)
        else:
            self.fail(what, show(expected), show(found))
        return False

    def agrees(self, what: str, source: str, expected: Json, found: Json) -> bool:
        """For values that may be personal: the finding names their source instead."""
        return self.that(same(expected, found), what, source, "another value")

    def fits(self, what: str, value: Json, shape: Shape, *, stop: bool = False) -> bool:
        if found := misfit(value, shape, what):
            self._fail_or_stop(stop, *found)
        return not found

    def parse(
        self, what: str, raw: object, shape: Shape, *, canonical: bool = False, stop: bool = False
    ) -> Json:
        """The value if it is JSON of that shape, or else None."""
        try:
            value, written = parse_canonical(raw)
        except NotJson as error:
            self._fail_or_stop(stop, what, "JSON", str(error))
            return None
        if canonical:
            self.that(raw == written, what, "RFC 8785 JSON", "JSON written another way")
        return value if self.fits(what, value, shape, stop=stop) else None

    def _fail_or_stop(self, stop: bool, what: str, expected: str, found: str) -> None:
        if stop:
            raise CannotCheck(self.where, what, expected, found)
        self.fail(what, expected, found)


def show(value: Json) -> str:
    if type(value) is int or CODE.test(value):
        return str(value)
    if isinstance(value, list):
        return f"a list of {len(value)}"
    return kind_of(value)


def show_key(key: str) -> str:
    return key if CODE.test(key.replace("/", "")) else "…"


def place(lifecycle: Json, revision: int | None = None) -> str:
    return f"lifecycle {show(lifecycle)}" + (f", revision {revision}" if revision else "")
