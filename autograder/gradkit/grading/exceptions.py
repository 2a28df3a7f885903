"""One plain sentence for each common error. It says what the error means, and guesses no cause."""

import re

_SYNTAX = {
    r"expected ':'": "A line that opens a block ends with a colon. `else` takes no condition, but `elif` does.",
    r"was never closed": "Each bracket that opens must also close.",
    r"unmatched '|does not match opening": "Each closing bracket needs an opening one of its kind.",
    r"Maybe you meant '=='|perhaps you meant .==": "`=` stores a value in a name, and `==` compares.",
    r"cannot assign to|illegal expression for augmented": "A value cannot be stored in this place.",
    r"forgot a comma": "Two values stand side by side, with no comma or operator between them.",
    r"invalid decimal literal": "A number touches a letter or `_`. A product needs `*`, as in `2 * x`.",
    r"'return' outside function": "A line belongs to a function only if it is indented under it.",
    r"'(break|continue)' (outside|not properly in) loop": r"`\1` works only inside a loop.",
    r"expected an indented block": "A block needs at least one line of code that is indented further.",
    r"unexpected indent|unindent does not": "All the lines of a block must start in one column.",
    r"inconsistent use of tabs": "Indent with spaces alone, and with no tabs.",
    r"invalid (non-printable )?character": (
        "Python does not allow this character here. Such characters often come from pasted text."
    ),
    r"unterminated .*string": "Each quote that opens a string must also close it.",
    r"positional argument follows": "Arguments with a name, such as `axis=0`, come last.",
    r"keyword argument repeated": "One parameter is given two values.",
    r"non-default argument follows|without a default follows": "Parameters with a default come last.",
    r"expected 'else' after 'if'": "An `if` that chooses a value needs an `else`: `a if test else b`.",
    r"Missing parentheses in call to '(\w+)'": r"`\1` is a function, so it needs round brackets.",
    r"after line continuation": "Outside a string, a backslash must end its line. `/` divides.",
    r"invalid syntax": "Python cannot read this line. The cause may also be in an earlier line.",
}
# The messages of these can hold any text of the student's, so no later pattern may see them.
_FREE_TEXT = {
    r"^KeyError: '(pop from an empty|popitem\(\))": "There is no item to take out.",
    r"^KeyError": "This key was not found. A key must match exactly, in spelling and case too.",
    r"^AssertionError": "A test in the code, such as an `assert`, has failed.",
    r"could not convert string to float": "Python cannot read this text as a number.",
    r"invalid literal for int": "Python cannot read this text as a whole number.",
}
_FUNCTION = r"'(builtin_function_or_method|method|function|numpy\.ufunc|numpy\._ArrayFunction\w+)'"
_NUMBER = r"'(int|float|bool|numpy\.(u?int\d+|float\d+|bool))'"
_NAMES = {
    r"name '(\w+)' is not defined": r"Nothing called `\1` exists at this point. A name must be assigned or imported first.",
    r"local variable '(\w+)'": (
        r"This function assigns to `\1`, so `\1` is a local variable. It has no value at this point."
    ),
    r"free variable '(\w+)'": r"`\1` belongs to an outer function, and has no value at this point.",
    r"partially initialized module": "This module is used before Python has finished loading it.",
    r"module '([\w.]+)' has no attribute '(\w+)'": r"`\1` has nothing called `\2`.",
    r"cannot import name '(\w+)' from '([\w.]+)'": r"`\2` has nothing called `\1`.",
    r"\bNoneType\b": "A value here is None, which is what a function gives when it returns nothing.",
    rf"{_FUNCTION} object is not subscriptable": (
        "Square brackets index a list or an array. A function is called with round brackets."
    ),
    rf"{_FUNCTION} object|(operand type.*|instances of .*|not |of type ){_FUNCTION}": (
        "This is a function itself, not its result. A function is called with round brackets."
    ),
    r"'(list|tuple)' object has no attribute '(shape|T|size|ndim|sum|mean|max|min|dot|reshape|astype)'": (
        r"This is a Python \1, not a NumPy array, so it has no `\2`."
    ),
    r"'numpy.ndarray' object has no attribute '(append|extend|insert|pop|index)'": (
        r"Python lists have `\1`, but NumPy arrays do not."
    ),
    r"'([\w.]+)' object has no attribute '(\w+)'": r"This value of the type `\1` has no `\2`.",
}
_CALLS = {
    r"'str' object is not callable": "This value is text, not a function, so it cannot be called.",
    r"object is not callable": ("The code tries to call a value that is not a function."),
    r"Cannot interpret '.*' as a data type|Field elements must be": (
        "NumPy reads a value here as a data type. A shape such as `(2, 3)`, or a list of rows, is one argument."
    ),
    r"unexpected keyword argument '(\w+)'|'(\w+)' is an invalid keyword": (
        r"The function takes no argument by the name `\1\2`."
    ),
    r"takes no keyword arguments": "This function takes no arguments by name, such as `axis=0`.",
    r"multiple values for|given by name .* and position": "One parameter is given two values.",
    r"missing (\d+ )?required": "The call gives no value for a parameter that needs one.",
    r"takes .*positional argument": "The call has the wrong number of arguments without a name.",
    r"\(\) takes .*argument|expected .* arguments?, got": "The call has the wrong number of arguments.",
    r"return arrays must be of ArrayType|output must be an array": (
        "NumPy reads one argument here as the array to write the result into."
    ),
    r"too many values to unpack": "There are more values than names to take them.",
    r"not enough values to unpack": "There are fewer values than names to take them.",
    r"cannot unpack non-iterable": "This is a single value, so it cannot be split among names.",
    r"^RecursionError": "The calls go too deep, as when a function keeps calling itself.",
}
_SHAPES = {
    r"non-broadcastable output": (
        "The result does not fit the array that it is written into. An operator such as `+=` keeps the shape."
    ),
    r"could not broadcast input|cannot assign \d+ input|value array of shape": (
        "The values do not fit the shape of the place that they are stored in."
    ),
    r"indexing arrays could not": "Index arrays that are used together must broadcast to one shape.",
    r"and requested shape": "An array here cannot be broadcast to the shape that is needed.",
    r"could not be broadcast|cannot be broadcast": (
        "To combine two arrays entry by entry, their sizes must be equal or 1, from the last axis."
    ),
    r"matmul: Input .* not have enough dimensions": (
        "A matrix product needs arrays with at least one axis. For a single number, use `*`."
    ),
    r"matmul: Input .* mismatch in its core|shapes .* not aligned": (
        "In a matrix product, a row on the left must be as long as a column on the right."
    ),
    r"mismatch in its core dimension": "The sizes of these arrays do not fit each other.",
    r"axis -?\d+ is out of bounds": "The array has no such axis. Axes are counted from 0.",
    r"list assignment index": "The list has no item at this index. An assignment to an index cannot add one.",
    r"out of bounds for axis \d+ with size 0": "This axis has no entries, so no index fits.",
    r"out of bounds for axis|index out of range": (
        "There is no entry at this index. A length of n allows 0 to n - 1, and -n to -1."
    ),
    r"too many indices": "There are more indices than the array has axes.",
    r"boolean index did not match": "A mask must have the sizes of the axes that it selects from.",
    rf"invalid index to scalar|{_NUMBER} object (is not subscriptable|does(n't| not) support item)": (
        "This is a single value, so it has no entries to index."
    ),
    r"cannot reshape": "A new shape must hold exactly as many entries as the old one.",
    r"inhomogeneous": "The items that form an array must all have the same shape.",
    r"setting an array element with a sequence": "A sequence is stored in the place for one value.",
    r"input arrays? .*same number of dimensions": "Arrays can be joined only if they have equally many axes.",
    r"concatenation axis must match": "Arrays can be joined only if their other sizes are equal.",
    r"input arrays must have the same shape": "Arrays can be stacked only if their shapes are equal.",
    r"zero-dimensional arrays cannot be concat": "Each part to join needs an axis. A single number has none.",
    r"does not result in an equal division": "This function can split only into parts of equal length.",
    r"must be square|Incompatible dimensions|must be (at least )?two-dimensional": (
        "An array here does not have the shape that this function needs."
    ),
    r"Singular matrix": "This matrix has no inverse, at least with the precision of floats.",
    r"zero-size array to|empty sequence|iterable argument is empty|from empty list|need at least one array": (
        "This needs at least one item, and was given none."
    ),
    r"larger sample than population": "Without replacement, each item can be drawn only once.",
}
_TYPES = {
    r"truth value of an array": "Somewhere in this step, an array was used where a single True or False is needed.",
    r"only integer scalar arrays": "This needs one whole number, and was given an array.",
    r"converted to (a )?Python scalar|size 1 to a Python scalar": "This needs one number, and was given an array.",
    r"bitwise_xor|for \^": "In Python, a power is written with `**`, not `^`.",
    r"ufunc 'bitwise_(and|or)'|type\(s\) for [&|]": (
        "`&` and `|` do not work on these values. Python computes them before `<` and `>`, unless brackets change the order."
    ),
    r"boolean (subtract|negative)": "NumPy cannot use `-` on True and False alone. Make them numbers first.",
    r"can only concatenate str": "`+` joins text only to other text.",
    r"can only concatenate (list|tuple)": r"`+` joins a \1 to another \1. It does not add entries.",
    r"can't multiply sequence": "`*` repeats a list, a tuple or text a whole number of times. It does not multiply entries.",
    r"type\(s\) for .*'(list|tuple)'|unary .*'(list|tuple)'": (
        "A list or tuple is not an array, so Python cannot do arithmetic on its entries at once."
    ),
    r"(list|tuple) indices must be .* not str$": r"A \1 is indexed by position, not by name.",
    r"(list|tuple) indices must be .* not (tuple|list)$": r"A \1 takes one index at a time, unlike an array.",
    r"'(numpy.)?float\d*' object cannot be interpreted|indices must be .* not '?(numpy.)?float": (
        "An index, a size or a count must be an integer. Even 2.0 is not one."
    ),
    r"indices must be|only integers, slices": (
        "This value cannot be an index. A position must be an integer, and even 2.0 is not one."
    ),
    r"cannot be interpreted as an integer": "This needs one whole number.",
    rf"{_NUMBER} (object )?is not iterable|iteration over a 0-d": (
        "This needs items to go through, and was given a single value."
    ),
    r"'(generator|zip|map|filter|enumerate|\w*iterator|reversed)' (object|has no len)": (
        "This value gives its items one at a time. It is not a list."
    ),
    r"has no len\(\)|len\(\) of unsized": "This value has no length, so `len` does not work on it.",
    r"'(tuple|str|range)' object does(n't| not) support item": r"A \1 cannot be changed.",
    r"unhashable type": "This value cannot be a key of a dict, or an item of a set.",
    r"changed size during iteration": "A dict or a set must keep its size while a loop goes through it.",
    r"Cannot cast ufunc '\w+' output from dtype\('float\d+'\) to dtype\('u?int": (
        "The result has floats, but is written into an array of integers. An operator such as `/=` keeps the type."
    ),
    r"Cannot cast ufunc '\w+' output": "The result does not have the type of the array that it is written into.",
    r"negative integer powers": "NumPy cannot raise an integer to a negative integer power. Floats work.",
    r"not supported between": "These two values cannot be compared with this operator.",
    r"unsupported operand|bad operand type|ufunc .* (did not contain|not supported)": (
        "This operation does not work on values of these types."
    ),
}
_NUMBERS = {
    r"math domain error|expected a (positive|nonnegative) input": (
        "A `math` function got a number outside its range, such as 0 for a logarithm."
    ),
    r"cannot convert float (NaN|infinity) to integer": r"No integer can stand for \1.",
    r"^OverflowError: .*(math range error|Result too large|result out of range|too large (to convert to|for a) float)": (
        "A number here is too large for a float. e^710 already is."
    ),
    r"^ZeroDivisionError: .*negative .*power": "A negative power of 0 is a division by 0.",
    r"^ZeroDivisionError": "A number is divided by 0.",
    r"scale < 0": "A scale, such as a standard deviation, cannot be negative.",
    r"negative dimensions": "A size cannot be negative.",
    r"range\(\) arg 3 must not be zero|step cannot be zero": "A step cannot be 0.",
}
_MEANINGS = _FREE_TEXT | _NAMES | _CALLS | _SHAPES | _TYPES | _NUMBERS


def meaning(kind: str, message: str) -> str:
    """Of an exception, or of a fault of the kind "syntax". "" if there is no sentence for it."""
    for pattern, sentence in (_SYNTAX if kind == "syntax" else _MEANINGS).items():
        found = re.search(pattern, f"{kind}: {message}")
        if found:
            return found.expand(sentence)
    return ""
