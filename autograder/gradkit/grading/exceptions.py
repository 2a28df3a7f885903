"""One plain sentence for each common error. It says what the error means, and guesses no cause."""

import re

_SYNTAX = {
    r"expected ':'": "A colon must come right after `else`, or after the condition of `if`, `elif` or `while`, and at the end of `for` and `def`.",
    r"was never closed": "Each bracket that opens must also close.",
    r"unmatched '|does not match opening": "Each closing bracket needs an opening one of its kind.",
    r"Maybe you meant '=='|cannot assign to": "`=` stores a value in a name, and `==` compares.",
    r"forgot a comma": "Two values stand side by side, with no comma or operator between them.",
    r"invalid decimal literal": "A number touches a name. A product needs its `*`, as in `2 * x`.",
    r"'return' outside function": "A line belongs to a function only if it is indented under it.",
    r"expected an indented block": "The lines after a colon must be indented further.",
    r"unexpected indent|unindent does not": "All the lines of a block must start in one column.",
    r"inconsistent use of tabs": "Indent with spaces alone, and with no tabs.",
    r"invalid (non-printable )?character": "Python cannot read this character. Type it, do not paste.",
    r"unterminated .*string": "Each quote that opens a string must also close it.",
    r"positional argument follows": "Arguments with a name, such as `axis=0`, come last.",
    r"invalid syntax": "Python cannot read this line. The cause may also be in the line before.",
}
_NAMES = {
    r"name '(\w+)' is not defined": r"Nothing called `\1` has been assigned or imported here.",
    r"(?:local|free) variable '(\w+)'": (
        r"This function assigns to `\1`, so `\1` is a local variable. It has no value yet at this point."
    ),
    r"module '([\w.]+)' has no attribute '(\w+)'": r"`\1` has nothing called `\2`.",
    r"NoneType": "A value here is None, which is what a function gives when it returns nothing.",
    r"'(builtin_function_or_method|method|function)' object is not subscriptable": (
        "Square brackets index a list or an array. A function is called with round brackets."
    ),
    r"'(builtin_function_or_method|method|function|numpy.ufunc)'(?! object is not callable)": (
        "A function is used here as if it were a value. Round brackets after it would call it."
    ),
    r"'(list|tuple)' object has no attribute '(shape|T|size|ndim|sum|mean|max|min|dot|\w*shape|astype)'": (
        r"This is a Python \1, and only a NumPy array has `\2`."
    ),
    r"'numpy.ndarray' object has no attribute '(append|extend|insert|pop|index)'": (
        r"Python lists have `\1`, but NumPy arrays do not."
    ),
    r"'([\w.]+)' object has no attribute '(\w+)'": r"A value of the type `\1` has no `\2`.",
    r"^KeyError": "The dict has no such key. Its spelling and case must match exactly.",
}
_CALLS = {
    r"'str' object is not callable": "A name in quotes is only text, and cannot be called.",
    r"object is not callable": (
        "Round brackets after a value call it, but this value is not a function."
    ),
    r"Cannot interpret '.*' as a data type|Field elements must be": (
        "A shape is one argument, a tuple such as `(2, 3)`. NumPy reads the next one as a type."
    ),
    r"unexpected keyword argument '(\w+)'|'(\w+)' is an invalid keyword": (
        r"The function has no parameter called `\1\2`."
    ),
    r"takes no keyword arguments": "This function has no options with names, such as `axis`.",
    r"multiple values for|given by name .* and position": "One parameter is given two values.",
    r"missing .*(required|argument)": "The call has fewer arguments than the function needs.",
    r"takes .*arguments?|expected .* arguments?, got": "The call has the wrong number of arguments.",
    r"return arrays must be of ArrayType|output must be an array": (
        "NumPy reads the last argument here as the array to write the result into."
    ),
    r"too many values to unpack": "There are more values on the right than names on the left.",
    r"not enough values to unpack": "There are fewer values on the right than names on the left.",
    r"cannot unpack non-iterable": "There are several names on the left, but only one value.",
    r"^RecursionError": "A function keeps calling itself, directly or through another one.",
}
_SHAPES = {
    r"non-broadcastable output": "An operator such as `+=` cannot change the shape on its left.",
    r"could not broadcast input|cannot assign \d+ input|value array of shape": (
        "The value on the right does not have the shape of the place that it is stored in."
    ),
    r"indexing arrays could not": "Index arrays that are used together must have matching shapes.",
    r"could not be broadcast|cannot be broadcast": (
        "To combine two arrays entry by entry, their sizes must be equal or 1, from the last axis."
    ),
    r"does not have enough dimensions": "`@` multiplies arrays. For a single number, use `*`.",
    r"mismatch in its core dimension|not aligned": (
        "In a matrix product, the last size on the left must equal the first size on the right."
    ),
    r"axis -?\d+ is out of bounds": "The array has no such axis. Axes are counted from 0.",
    r"list assignment index": "Assigning to an index replaces an item. It cannot make a list longer.",
    r"out of bounds for axis|index out of range": (
        "An index is too large. For a length of n, the indices go from 0 to n - 1."
    ),
    r"too many indices": "There are more indices than the array has axes.",
    r"boolean index did not match": "A mask must have the shape of what it selects from.",
    r"invalid index to scalar|'(int|float|numpy.\w+\d+)' object (is not subscriptable|does not support)": (
        "This value is a single number, so it cannot be indexed."
    ),
    r"cannot reshape": "A new shape must hold exactly as many entries as the old one.",
    r"inhomogeneous": "The rows of an array must all have the same length.",
    r"setting an array element with a sequence": "Several values are stored in the place for one.",
    r"must match exactly|same number of dimensions|must have the same shape": (
        "Arrays can be joined only if their other sizes are equal."
    ),
    r"does not result in an equal division": "`np.split` makes only parts of equal length.",
    r"must be square|Incompatible dimensions|must be (at least )?two-dimensional": (
        "A matrix here does not have the shape that this function needs."
    ),
    r"Singular matrix": "This matrix has no inverse.",
    r"zero-size array|empty sequence|iterable argument is empty|from empty list": "It has no entries.",
}
_TYPES = {
    r"truth value of an array": "A single True or False is needed here, and an array holds several.",
    r"only integer scalar arrays": "This needs one whole number, and was given an array.",
    r"converted to (a )?Python scalar": "This needs one number, and was given an array.",
    r"bitwise_xor|for \^": "In Python, a power is written with `**`, not `^`.",
    r"ufunc 'bitwise_(and|or)'|for [&|]": "`&` and `|` join masks, and come before `<` and `>`.",
    r"boolean (subtract|negative)": "A mask holds True and False. Make it numbers before using `-`.",
    r"can only concatenate str": "`+` joins text only to other text.",
    r"can only concatenate": "For a list or a tuple, `+` joins two of the same kind. It does not add entries.",
    r"can't multiply sequence|type\(s\) for .*'(list|tuple)'|unary .*'list'": (
        "A list or tuple is not an array, so Python cannot do arithmetic on its entries at once."
    ),
    r"indices must be .* not str": "A list is indexed by position. Only a dict has names as keys.",
    r"list indices must be .* not tuple": "A list takes one index at a time, unlike an array.",
    r"'(numpy.)?float\d*' object cannot be interpreted|indices must be|only integers, slices|must be of integer": (
        "An index, a size or a count must be an integer. Even 2.0 is not one."
    ),
    r"cannot be interpreted as an integer": "This needs one whole number.",
    r"'(int|float|numpy.\w+\d+)' object is not iterable|iteration over a 0-d": (
        "This needs several values, and was given a single number."
    ),
    r"has no len\(\)|len\(\) of unsized": "`len` needs a list or an array with at least one axis.",
    r"'(tuple|str|range)' object (does not support|doesn't support)": r"A \1 cannot be changed.",
    r"'(generator|zip|map|enumerate|\w*iterator|reversed)' object": (
        "This value gives its items one at a time. It is not a list."
    ),
    r"Cannot cast ufunc": "An operator such as `/=` works in place, and cannot turn integers into floats.",
    r"negative integer powers": "NumPy raises only floats to negative powers, not integers.",
    r"not supported between": "These two types cannot be compared.",
    r"unsupported operand|ufunc .* (did not contain|not supported)": (
        "This operation does not work on values of these types."
    ),
}
_NUMBERS = {
    r"math domain error|expected a (positive|nonnegative) input": (
        "A `math` function got a number outside its range, such as 0 for a logarithm."
    ),
    r"^OverflowError": "The result is too large for a float. e^710 already is.",
    r"^ZeroDivisionError": "A number is divided by 0.",
    r"scale < 0": "A standard deviation cannot be negative.",
    r"negative dimensions": "A size cannot be negative.",
    r"must not be zero|cannot be zero": "A step cannot be 0.",
}
_MEANINGS = _NAMES | _CALLS | _SHAPES | _TYPES | _NUMBERS


def meaning(kind: str, message: str) -> str:
    """Of an exception, or of a fault of the kind "syntax". "" if there is no sentence for it."""
    for pattern, sentence in (_SYNTAX if kind == "syntax" else _MEANINGS).items():
        found = re.search(pattern, f"{kind}: {message}")
        if found:
            return found.expand(sentence)
    return ""
