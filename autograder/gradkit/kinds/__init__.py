"""One package for each kind of question. No other layer asks which kind it has.

In each, `declare.py` turns what an author writes into a suite, and `suite.py` runs that suite and
explains a failure. Students get the suites, but not the modules in `AUTHORS_ONLY`.
"""

AUTHORS_ONLY = ("declare.py", "draw.py", "gradients.py", "tracing.py")
