"""Hypothesis strategies that spoil a good document or file a little, which finds more than noise does."""

import copy
import re

from hypothesis import strategies as st

_SCALARS = (
    st.none()
    | st.booleans()
    | st.integers(-3, 70)
    | st.sampled_from([2**31, 2**53, 2**64, -(2**63), 10**30])
    | st.floats()
    | st.text("XO_.%PGo#T- \n\ud800é", max_size=12)
)
JSON_VALUES = st.recursive(
    _SCALARS,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
)


@st.composite
def damaged_document(draw, document):
    """`document` with one or two values, at any depth, replaced, removed or doubled."""
    holder = [copy.deepcopy(document)]
    for _ in range(draw(st.integers(1, 2))):
        parent, key = holder, 0
        while isinstance(parent[key], dict | list) and parent[key] and draw(st.integers(0, 7)):
            parent = parent[key]
            key = draw(st.sampled_from(list(parent) if isinstance(parent, dict) else range(len(parent))))
        value = parent[key]
        change = draw(st.sampled_from(["replace", "nudge", "nudge", "remove", "double"]))
        if change == "remove" and parent is not holder:
            del parent[key]
        elif change == "double" and isinstance(parent, list) and parent is not holder:
            parent.append(copy.deepcopy(value))
        elif change == "nudge" and isinstance(value, int):
            parent[key] = value + draw(st.integers(-3, 3))
        elif change == "nudge" and isinstance(value, str) and value:
            place = draw(st.integers(0, len(value) - 1))
            parent[key] = value[:place] + draw(st.sampled_from([*"XO_.%PGo#T- ", ""])) + value[place + 1 :]
        else:
            parent[key] = draw(JSON_VALUES)
    return holder[0]


@st.composite
def damaged_bytes(draw, data):
    """`data` cut short, or with a few bytes overwritten."""
    place = draw(st.integers(0, len(data) - 1))
    if draw(st.integers(0, 4)) == 0:
        return data[:place]
    patch = draw(st.binary(min_size=1, max_size=4))
    return data[:place] + patch + data[place + len(patch) :]


@st.composite
def damaged_text(draw, text, scraps):
    """`text` with one or two words, numbers or signs replaced by scraps or by others of its own."""
    words = re.findall(r'"[^"\n]*"|[\w.]+|\W', text)
    for _ in range(draw(st.integers(1, 2))):
        place = draw(st.sampled_from([place for place, word in enumerate(words) if word != " "]))
        words[place] = draw(st.sampled_from(scraps) | st.sampled_from(words))
    return "".join(words)
