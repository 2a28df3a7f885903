"""Redraw hw5's figures from the reference solutions. It needs Matplotlib."""

import re
import runpy
from importlib import import_module
from pathlib import Path

import matplotlib.pyplot as plt

HERE = Path(__file__).resolve().parent
CELL_AND_FIGURE = re.compile(r"```python\n([^`]*)```\n\n!\[[^\]]*\]\((figures/\w+\.png)\)")


def main():
    course_script = runpy.run_path(str(HERE.parent / "draw_figures.py"))
    plt.switch_backend("agg")
    plt.show = lambda: None
    plots = course_script["plots"]
    plots.FOLDER, plots.DATA = HERE.parents[1] / "solutions", HERE.parent / "data"
    for code, figure in CELL_AND_FIGURE.findall((HERE / "handout.md").read_text("utf-8")):
        exec(code, {"plots_hw5": import_module("plots_hw5")})
        course_script["save"](HERE / figure)


if __name__ == "__main__":
    main()
