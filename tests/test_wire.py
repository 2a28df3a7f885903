"""The reply decoder, and all that reads replies, against whatever a worker might send."""

import contextlib
import json
import pickle

import numpy as np
import pytest
from hypothesis import example, given, seed, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from gradkit.core import wire
from gradkit.execution import messages
from gradkit.grading.question import grade_question
from helpers import with_body

shapes = array_shapes(min_dims=0, max_dims=4, min_side=0, max_side=3)
scalars = (
    st.none() | st.booleans() | st.integers(-(2**62), 2**62) | st.floats() | st.text(max_size=5)
)
keys = st.text(max_size=3) | st.integers(-9, 9)
long_values = st.text(min_size=60, max_size=300) | st.builds(
    lambda items, times: items * times, st.lists(scalars, max_size=2), st.integers(10, 70)
)
values = st.recursive(
    scalars | long_values | arrays(st.sampled_from([float, np.int64, bool]), shapes),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=8,
)
markers = st.sampled_from(
    ["f", "i", "b", "bytes", "rng", "opaque", "function", "dict", "list", "text", "other"]
)
any_json = st.recursive(
    scalars | st.integers(),
    lambda inner: st.lists(inner, max_size=6) | st.dictionaries(markers, inner, max_size=2),
)


def frame(text, blob=b""):
    return wire.HEADER.pack(wire.MAGIC, len(text), len(blob)) + text + blob


def survives(data):
    with contextlib.suppress(wire.WireError):
        for outcome in messages.unpack(wire.decode(data)).outcomes:
            assert wire.is_plain(outcome.to_reply(100).value)


def done(value, fault=None):
    return ["Done", [[value, fault, [], False, "", [], 0]]]


def spelt_out(value):
    """Every type, shape and number in a value, without the encoder's help."""
    if isinstance(value, np.ndarray):
        return "array", value.dtype.kind, value.shape, repr(value.tolist())
    if isinstance(value, dict):
        return "dict", [(repr(key), spelt_out(item)) for key, item in value.items()]
    return [spelt_out(item) for item in value] if isinstance(value, list) else repr(value)


@seed(1)
@settings(max_examples=300)
@given(values)
@example("\ud800" * 99)
@example([True] * 70 + [1])
def test_values_survive_the_trip(value):
    assert spelt_out(wire.decode(wire.encode(value))) == spelt_out(value)


@settings(max_examples=500)
@given(st.binary(max_size=60), st.binary(max_size=20))
def test_arbitrary_bytes_raise_only_wire_errors(text, blob):
    survives(text)
    survives(frame(text, blob))


@settings(max_examples=500)
@given(any_json, st.binary(max_size=64))
@example({"f": []}, bytes(8))
def test_arbitrary_json_raises_only_wire_errors(value, blob):
    survives(frame(json.dumps(value).encode(), blob))
    survives(frame(json.dumps(done(value, value)).encode(), blob))


@settings(max_examples=300)
@given(values, st.data())
def test_damaged_replies_raise_only_wire_errors(value, data):
    damaged = bytearray(wire.encode(done(value)))
    damaged[data.draw(st.integers(0, len(damaged) - 1))] = data.draw(st.integers(0, 255))
    survives(bytes(damaged))


@pytest.mark.parametrize(
    "text",
    [b"[" * 100_000, b'{"f":[1000000000,1000000000]}', b'{"f":[1000000000,0]}', b'{"bytes":-1}'],
    ids=["deep", "huge", "huge and empty", "negative"],
)
def test_small_messages_cannot_ask_for_much(text):
    with pytest.raises(wire.WireError):
        wire.decode(frame(text))


@pytest.mark.parametrize(
    "data",
    [
        ["Used"],
        ["Used", 1],
        ["Used", "f", "g"],
        ["Again", True],
        ["Other"],
        done(b"x"),
        done({"k": 2**63}),
    ],
)
def test_a_message_with_a_wrong_field_is_refused(data):
    with pytest.raises(wire.WireError):
        messages.unpack(wire.decode(wire.encode(data)))


@pytest.mark.parametrize(
    "name",
    [
        "entropy",
        "minibatches",
        "gradient_descent",
        "train_test_split",
        "diagnose_fit",
        "train_logistic",
        "init_params",
        "network_loss",
    ],
)
@settings(max_examples=30)
@given(value=values)
def test_any_returned_value_is_the_students_fault_and_not_ours(course, grader, name, value):
    body = f"import pickle; return pickle.loads({pickle.dumps(value)!r})"
    program = grader.edited(with_body(course, name, body))
    assert grade_question(grader.grading(program, "sample-01"), name, 10)["score"] == 0


verbs = st.sampled_from(sorted(messages._PARSERS))
names = st.sampled_from(["ripple", "optimize", "minibatches", "timeout", "syntax", 0, 1, True])
faults = st.tuples(names, names, st.lists(st.tuples(names, names, names) | values, max_size=2))
replies = st.tuples(
    values,
    st.none() | faults,
    st.lists(st.integers()),
    st.booleans(),
    st.text(),
    st.just([]),
    st.integers(),
)
well_formed = st.one_of(
    st.tuples(st.sampled_from(["Done", "Stopped"]), st.lists(replies, max_size=40)),
    st.tuples(st.just("Note"), faults),
    st.tuples(st.just("BeginStatement"), st.tuples(names, names)),
    st.tuples(st.just("RunFunction"), names, st.lists(values, max_size=2), names),
)
forgeries = (
    values
    | well_formed
    | st.tuples(verbs, st.lists(names | values | st.lists(replies, max_size=40), max_size=3)).map(
        lambda pair: [pair[0], *pair[1]]
    )
)


@settings(max_examples=100)
@given(message=forgeries)
@example(message=[np.zeros(0), None])
def test_any_forged_message_is_the_students_fault_and_not_ours(course, grader, message):
    body = f"""
    import os, sys
    os.write(sys.meta_path[0].tell.__self__.channel.writer, {wire.encode(message)!r})
    """
    program = grader.edited(with_body(course, "gradient_descent", body))
    assert (
        grade_question(grader.grading(program, "sample-01"), "gradient_descent", 10)["score"] == 0
    )
