"""Both ends of a stand-in on linked objects, joined in one process."""

import sys
import weakref
from types import ModuleType

import numpy as np
import pytest

from gradkit.core.values import from_wire, to_wire
from gradkit.execution.worker.mirror import QUESTION, Mirror


class Node:
    __module__ = "nodes"

    def __init__(self, **attributes):
        vars(self).update(attributes)


@pytest.fixture
def stand_in(monkeypatch):
    """Make a function run at the reference's end. The attributes that cross join `.sent`."""
    module = ModuleType("nodes")
    module.Node, module.__loader__ = Node, object()
    monkeypatch.setitem(sys.modules, "nodes", module)
    student, reference = Mirror(module.__loader__, 1), Mirror(module.__loader__, -1)

    def make(function):
        def carried(message):
            call.sent += [name for _, name, _ in message["changes"]]
            return from_wire(to_wire(message), {})

        def call(*args):
            return student.call(QUESTION, args, {})

        call.sent = []
        student.send = lambda message: carried(reference.answer(carried(message), function))
        reference.send = lambda message: carried(student.answer(carried(message)))
        return call

    return make


def test_both_ends_forget_a_graph_that_the_student_lets_go(stand_in):
    copies = []

    def wrap(node):
        copies.append(weakref.ref(node))
        return Node(parent=node, rule=lambda: node.data)

    call, leaf = stand_in(wrap), Node(data=1.0)
    node = Node(data=2.0, parent=leaf)
    result, original = call(node), weakref.ref(node)
    del node
    assert result.rule() == 2 and result.parent is original()
    del result
    assert original() is None
    assert call(leaf).parent is leaf and copies[0]() is None


def test_a_function_keeps_the_arguments_that_it_was_made_from(stand_in):
    call = stand_in(lambda node: lambda: node.rule() + 1)
    assert call(Node(rule=lambda: 41))() == 42


def test_only_what_has_changed_is_sent_again(stand_in):
    def double(node):
        node.grad *= 2

    call, node = stand_in(double), Node(data=np.ones(3), grad=np.ones(3))
    call(node)
    node.grad += 1
    call(node)
    assert node.grad.tolist() == [6, 6, 6]
    assert call.sent == ["data", "grad", "grad", "grad", "grad"]


def test_a_numpy_number_keeps_its_methods(stand_in):
    assert stand_in(lambda number: number.sum() + 1)(np.float64(2)).shape == ()
