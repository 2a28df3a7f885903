"""The worker's end of the search for a slip: watch a function run, and try small edits of it.

`versions.py` answers the requests. Whether an edit helps is decided in `grading/search.py`, as no
expected value comes here.
"""
