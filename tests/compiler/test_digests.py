import rfc8785
from hypothesis import given, settings
from hypothesis import strategies as st

from compiler.digests import canonical_json

SCALARS = st.one_of(
    st.none(),
    st.booleans(),
    st.integers(1 - 2**53, 2**53 - 1),
    st.floats(allow_nan=False, allow_infinity=False),
    st.text(),
)
KEYS = st.text("abAB_1") | st.text()
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner) | st.dictionaries(KEYS, inner), max_leaves=8
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(VALUES)
def test_the_quick_path_gives_the_bytes_of_rfc_8785(value):
    assert canonical_json(value) == rfc8785.dumps(value)


def test_every_control_character_is_escaped_the_same_way():
    text = "".join(map(chr, range(0x2100)))
    assert canonical_json({"text": text}) == rfc8785.dumps({"text": text})
