"""Give a result the types that the reference's has, so that its callers can rely on them.

A form is plain data: "f", "i" or "b" for an array of that kind, "number", "" for anything else,
a dict of forms, or a list of "list" or "tuple" and then the forms of the items. In such a list, a
single form serves all items.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from gradkit.core.values import to_wire

_SEQUENCES = {"list": list, "tuple": tuple}
_DTYPES = {"f": np.float64, "i": np.int64, "b": np.bool_}


def form_of(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: form_of(item) for key, item in zip(to_wire(value.keys()), value.values())}
    if isinstance(value, list | tuple):
        forms = [form_of(item) for item in value]
        if all(form == forms[0] for form in forms):
            forms = forms[:1]
        return ["list" if isinstance(value, list) else "tuple", *forms]
    if isinstance(value, np.ndarray) and value.dtype.kind in _DTYPES:
        return value.dtype.kind
    return "number" if isinstance(value, float) else ""


def conform(value: Any, form: Any) -> Any:
    """`value` in that form, as far as it fits."""
    if not form or value is None:
        return value
    try:
        if isinstance(form, dict):
            if not isinstance(value, Mapping):
                return value
            return {key: conform(item, form.get(key, "")) for key, item in value.items()}
        if isinstance(form, list):
            kind, *forms = form
            items = list(value)
            if len(forms) != len(items):
                forms = [forms[0] if len(forms) == 1 else ""] * len(items)
            return _SEQUENCES[kind](map(conform, items, forms))
        return _as_numbers(to_wire(value), form)
    except (TypeError, ValueError):
        return value


def _as_numbers(value: Any, form: str) -> Any:
    array = np.asarray(value, dtype=float)
    if form == "number":
        return array.ravel()[0] if array.size == 1 else array
    converted: Any = array.astype(_DTYPES[form], copy=False)
    if form != "f" and not np.array_equal(converted, array):
        converted = array
    return converted[()] if converted.ndim == 0 else converted
