"""What intake and the worker must agree on about source: its text, and what it may import."""

import codecs
import io
import re
import sys
import tokenize
from collections.abc import Container

_SLOW_CODECS = ("punycode", "idna")  # no editor saves in these, and hostile text can stall them


def to_text(source: bytes) -> str:
    """Honour a coding line. Bytes that do not fit the encoding spoil only themselves."""
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(source).readline)
        if codecs.lookup(encoding).name in _SLOW_CODECS:
            raise LookupError(encoding)
        text = source.decode(encoding, errors="replace")
    except (SyntaxError, LookupError, ValueError):
        text = source.decode("utf-8-sig", errors="replace")
    return re.sub("\r\n?", "\n", text)


def is_allowed(package: str, packages: Container[str] = ()) -> bool:
    """`packages` are those that an assignment adds."""
    return package == "numpy" or package in packages or package in sys.stdlib_module_names
