"""Redraw the figures of hw4 from the reference solutions. It needs Matplotlib."""

import re
import runpy
from importlib import import_module
from pathlib import Path

import matplotlib.pyplot as plt

HERE = Path(__file__).resolve().parent


def main():
    shared = runpy.run_path(str(HERE.parent / "draw_figures.py"))
    plots, drawers = shared["plots"], vars(import_module("plots_hw4"))
    plt.switch_backend("agg")
    plt.show = lambda: None
    plots.FOLDER, plots.DATA = HERE.parent.parent / "solutions", HERE.parent / "data"
    handout = (HERE / "handout.md").read_text(encoding="utf-8")
    for name in re.findall(r"\(figures/(\w+)\.png\)", handout):
        drawers[name]()
        shared["save"](HERE / "figures" / f"{name}.png")


if __name__ == "__main__":
    main()
