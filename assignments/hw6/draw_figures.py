"""Redraw hw6's figures from the reference solutions: `python assignments/hw6/draw_figures.py`."""

import re
import runpy
from pathlib import Path

import matplotlib.pyplot as plt

FOLDER = Path(__file__).resolve().parent


def main():
    course = runpy.run_path(FOLDER.parent / "draw_figures.py")
    import plots
    import plots_hw6

    plt.switch_backend("agg")
    plt.show = lambda: None
    plots.FOLDER, plots.DATA = FOLDER.parents[1] / "solutions", FOLDER.parent / "data"
    for name in re.findall(r"\(figures/(\w+)\.png\)", (FOLDER / "handout.md").read_text("utf-8")):
        getattr(plots_hw6, name)()
        course["save"](FOLDER / "figures" / f"{name}.png")


if __name__ == "__main__":
    main()
