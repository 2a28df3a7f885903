"""Plain data over a pipe: JSON for the structure, then the raw bytes of its arrays.

Every JSON object stands for something that JSON lacks, such as an array or a dict. Decoding runs
no code and allocates in proportion to the bytes received, whatever they are.
"""

import json
import math
import os
import struct
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gradkit.core.tables import Column, Table
from gradkit.core.tensors import Tensor

MAGIC = b"\0gk1"
HEADER = struct.Struct("<4sII")  # magic, length of the JSON, length of the arrays
MAX_JSON = 1 << 21
MAX_DEPTH = 16
MAX_KEYS = 100_000  # in one dict
_LONG = 64  # A longer text or list of numbers travels as raw bytes, outside the limit on JSON.
_AS_IN_JSON = {type(None), bool, int, float}
_DTYPES: dict[str, np.dtype[Any]] = {
    "f": np.dtype("<f8"),
    "i": np.dtype("<i8"),
    "b": np.dtype(bool),
}


class WireError(Exception):
    """The bytes are not a message."""


class TooLargeError(WireError):
    """The message is over its size limit."""


class HungUpError(WireError):
    """The other end is gone. The argument is any text that it left behind."""


@dataclass(frozen=True)
class Rng:
    """Arrives as a fresh Generator. `shared` ones with equal seeds arrive as a single Generator."""

    seed: int
    shared: bool = False


@dataclass(frozen=True)
class Opaque:
    """A value that is not plain data, by the name of its type."""

    kind: str


@dataclass(frozen=True)
class Handle:
    """A function that stays with the sender. A worker gets a proxy that calls back."""

    name: str


def is_numbers(value: Any) -> bool:
    """Whether this is a list of Python's own numbers, which can be handled all at once."""
    if type(value) is not list or not value or type(value[0]) not in (float, int):
        return False
    return set(map(type, value)) <= {float, int}


def is_sendable_shape(shape: Sequence[int]) -> bool:
    """An empty array with long axes takes no bytes, but would become a huge list."""
    return len(shape) <= MAX_DEPTH and (all(shape) or math.prod(n or 1 for n in shape) <= 1000)


def encode(message: Any) -> bytes:
    blobs: list[bytes] = []

    def to_json(value: Any) -> Any:
        if isinstance(value, (list, tuple)):
            if len(value) > _LONG and _fits_an_array(value):
                return {"list": to_json(np.array(value))}
            return [item if type(item) in _AS_IN_JSON else to_json(item) for item in value]
        if isinstance(value, np.ndarray):
            kind = value.dtype.kind
            blobs.append(value.astype(_DTYPES[kind], copy=False).tobytes())
            if isinstance(value, Tensor):
                return {"tensor": [{kind: value.shape}, value.torch_dtype, value.requires_grad]}
            return {kind: value.shape}
        if isinstance(value, str):
            if len(value) <= _LONG:
                return value
            blobs.append(value.encode(errors="surrogatepass"))
            return {"text": len(blobs[-1])}
        if value is None or isinstance(value, float | int):
            return value
        if isinstance(value, dict):
            return {"dict": [to_json(list(value)), to_json(list(value.values()))]}
        if isinstance(value, Table):
            parts = [
                [list(vars(each).values()) for each in part]
                for part in (value.index, value.columns)
            ]
            return {"table": to_json([value.is_series, *parts])}
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, bytes):
            blobs.append(value)
            return {"bytes": len(value)}
        if isinstance(value, Rng):
            return {"rng": [value.seed, value.shared]}
        if isinstance(value, Opaque):
            return {"opaque": value.kind}
        if isinstance(value, Handle):
            return {"function": value.name}
        if callable(value):
            return {"function": value.__name__}
        raise TypeError(f"a {type(value).__name__} cannot be sent to a worker")

    text = json.dumps(to_json(message), check_circular=False, separators=(",", ":"))
    blob = b"".join(blobs)
    return HEADER.pack(MAGIC, len(text), len(blob)) + text.encode() + blob


def _fits_an_array(items: list[Any] | tuple[Any, ...]) -> bool:
    """Whether an array would give back the same items, of the same types."""
    types = set(map(type, items))
    return types in ({float}, {bool}) or (types == {int} and max(map(abs, items)) < 1 << 63)


def decode(frame: bytes, function: Callable[[str], Any] = Opaque) -> Any:
    """The message in `frame`. Its arrays are read-only; `function` resolves a function's name."""
    offset, items_left = (
        0,
        len(frame) // 8 + MAX_JSON,
    )  # A bool is one byte here, and eight in a list.

    def take(size: int) -> int:
        nonlocal offset
        if not 0 <= size <= len(frame) - offset:
            raise ValueError("an array runs past the end")
        offset += size
        return offset - size

    def special(marker: dict[str, Any]) -> Any:
        nonlocal items_left
        ((tag, detail),) = marker.items()
        if tag in _DTYPES:
            if not (all(type(n) is int and n >= 0 for n in detail) and is_sendable_shape(detail)):
                raise ValueError("not a shape")
            size = math.prod(detail)
            return np.ndarray(detail, _DTYPES[tag], frame, take(size * _DTYPES[tag].itemsize))
        if tag == "bytes":
            return frame[take(detail) : offset]
        if tag == "text":
            return frame[take(detail) : offset].decode(errors="surrogatepass")
        if tag == "list" and isinstance(detail, np.ndarray) and detail.ndim == 1:
            items_left -= len(detail)
            if items_left < 0:
                raise TooLargeError
            return detail.tolist()
        if tag == "dict":
            return _to_dict(*detail)
        if tag == "table":
            is_series, index, columns = detail
            levels = [Column(*fields) for fields in index]
            return Table(is_series is True, levels, [Column(*fields) for fields in columns])
        if tag == "tensor":
            return Tensor.of(*detail)
        if tag == "rng":
            return Rng(int(detail[0]), bool(detail[1]))
        if tag in ("opaque", "function") and isinstance(detail, str):
            return Opaque(detail[:60]) if tag == "opaque" else function(detail[:60])
        raise ValueError("unknown marker")

    try:
        magic, text_size, blob_size = HEADER.unpack_from(frame)
        offset = HEADER.size + text_size
        if magic != MAGIC or offset + blob_size != len(frame):
            raise ValueError("wrong header")
        return json.loads(frame[HEADER.size : offset].decode("ascii"), object_hook=special)
    except (struct.error, ValueError, TypeError, LookupError, OverflowError, RecursionError):
        raise WireError("not a message") from None


def _to_dict(keys: Any, items: Any) -> dict[int | str, Any]:
    if not (isinstance(keys, list) and isinstance(items, list) and len(keys) <= MAX_KEYS):
        raise ValueError("not a dict")
    if not all(type(key) is str or (type(key) is int and abs(key) < 1 << 63) for key in keys):
        raise ValueError("not a key")
    return dict(zip(keys, items, strict=True))


def is_plain(value: Any, depth: int = 0) -> bool:
    """Whether a decoded value is safe to walk and to turn into floats."""
    if isinstance(value, (np.ndarray, float)):
        return True
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        items = (item for item in value if type(item) is not float)
        return depth < MAX_DEPTH and all(is_plain(item, depth + 1) for item in items)
    if isinstance(value, bytes | Handle):
        return False
    return not isinstance(value, int) or abs(value) < 1 << 63


class Channel:
    """Messages over a pair of file descriptors, with an allowance for the bytes received."""

    def __init__(self, reader: int, writer: int, allowance: float = math.inf) -> None:
        self.reader, self.writer, self.allowance = reader, writer, allowance

    def send(self, *message: Any) -> None:
        rest = memoryview(encode(message))
        try:
            while rest:
                rest = rest[os.write(self.writer, rest) :]
        except OSError:
            pass  # The other end is gone, and `receive` will say how it went.

    def receive(self, function: Callable[[str], Any] = Opaque) -> Any:
        header = self._read(HEADER.size)
        if len(header) < HEADER.size or not header.startswith(MAGIC):
            # After a crash, the interpreter writes its traceback here.
            crashed = header.startswith(b"Fatal Python")
            raise HungUpError(self._read(1 << 13).decode(errors="replace") if crashed else "")
        _, text_size, blob_size = HEADER.unpack(header)
        self.allowance -= HEADER.size + text_size + blob_size
        if self.allowance < 0 or (text_size > MAX_JSON and self.allowance < math.inf):
            raise TooLargeError
        return decode(header + self._read(text_size + blob_size), function)

    def _read(self, size: int) -> bytes:
        chunks = []
        while size and (chunk := os.read(self.reader, min(size, 1 << 16))):
            chunks.append(chunk)
            size -= len(chunk)
        return b"".join(chunks)
