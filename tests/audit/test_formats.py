"""The checker's own copies agree with the pages that it was written from."""

import re
from pathlib import Path

import pytest
import rfc8785
from hypothesis import given, settings
from hypothesis import strategies as st

from audit.canonical import NotJson, canonical, parse, same
from audit.record import moves
from audit.record.formats import FORMS

DOCS = Path(__file__).parents[2] / "docs"


def rows(section):
    cells = (line.split("|")[1:-1] for line in section.splitlines() if line.startswith("| `"))
    return [[re.findall(r"`(\w+)`", cell) for cell in row] for row in cells]


def test_the_legal_moves_are_those_of_the_page():
    sections = (DOCS / "states.md").read_text("utf-8").split("\n## ")[1:]
    machines = ((moves.ENGAGEMENT, "prepare"), (moves.CYCLE, "queue"))
    for section, (own, first) in zip(sections, machines, strict=True):
        table = {(trigger, at): to for [trigger], starts, [to] in rows(section) for at in starts}
        assert own == table | {(first, None): re.search(r"\[\*\] --> (\w+)", section)[1]}


def test_the_event_types_are_those_of_the_page():
    section = (DOCS / "formats.md").read_text("utf-8").split("\n## Events")[1].split("\n## ")[0]
    assert set(FORMS) == {kind for row in rows(section) for kind in row[0]}
    assert set(FORMS) >= moves.ENGAGEMENT_TRIGGERS | moves.CYCLE_TRIGGERS


_NUMBERS = st.integers(1 - 2**53, 2**53 - 1) | st.floats(allow_nan=False, allow_infinity=False)
_KEYS = st.text(max_size=3) | st.sampled_from(["a", "B", "\uffff", "😀"])
_JSON = st.recursive(
    st.none() | st.booleans() | _NUMBERS | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_KEYS, inner, max_size=3),
    max_leaves=6,
)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(_JSON)
def test_the_quick_canonical_form_is_rfc_8785(value):
    assert canonical(value) == rfc8785.dumps(value)


def test_every_control_character_is_escaped_as_rfc_8785_says():
    text = "".join(map(chr, range(0x100))) + "\u2028끼니😀"
    assert canonical([text]) == rfc8785.dumps([text])


@pytest.mark.parametrize(
    "raw",
    [b"", b"\xff", b'{"a":1,"a":2}', b"NaN", b"1e999", b'"\\ud800"', b"9" * 20, b"9" * 5000, None]
    + [b"[" * depth + b"]" * depth for depth in (100, 100_000)],
    ids=lambda raw: repr(raw)[:16],
)
def test_json_without_one_meaning_is_refused(raw):
    with pytest.raises(NotJson):
        parse(raw)


def test_true_is_not_one():
    assert not same({"a": [1]}, {"a": [True]})
