"""Judges. Students get this file, so it tests properties and solves nothing."""

import numpy as np

from gradkit.judging import BrokenError


def is_an_int(calls):
    for call in calls:
        if np.asarray(call.value).dtype.kind != "i":
            raise BrokenError("not-an-int", "The result is not an int.", call)
