"""All that an assignment's `public.py` imports. Students get both, so neither solves anything."""

from typing import Any

from gradkit.core.compare import agrees, to_array
from gradkit.core.suite import Array, BrokenError, Call
from gradkit.kinds.training.models import require_network

__all__ = ["Array", "BrokenError", "Call", "agrees", "arrays", "require_network"]


def arrays(value: Any, call: Call, form: str, count: int | None = None) -> list[Array]:
    """`value` as a list of float arrays. If it is anything else, say that it should be `form`."""
    is_sequence = isinstance(value, list) or getattr(value, "ndim", 0) > 0
    items = [to_array(item) for item in value] if is_sequence else [None]
    found = [item for item in items if item is not None]
    if len(found) != len(items) or count not in (None, len(found)):
        actual = "None" if call.value is None else "something else"
        raise BrokenError("wrong-form", f"Expected {form}, but got {actual}.", call)
    return found
