"""Text that replaces one method of a class that has been defined already."""

import textwrap


def assignment(name: str, code: str) -> str:
    """`name` is "Class.method", and `code` defines the method under its own name."""
    owner, _, method = name.partition(".")
    # super() looks for __class__, which a function outside a class would lack.
    return (
        f"def _method(__class__):\n{textwrap.indent(textwrap.dedent(code).rstrip(), '    ')}\n"
        f"    return {method}\n\n\n{name} = _method({owner})\n"
    )
