"""Redraw hw0's figures from the reference solutions. It needs Matplotlib."""

import runpy
from importlib import import_module
from pathlib import Path

import matplotlib.pyplot as plt

HERE = Path(__file__).resolve().parent


def main():
    course_script = runpy.run_path(str(HERE.parent / "draw_figures.py"))
    plt.switch_backend("agg")
    plt.show = lambda: None
    course_script["plots"].FOLDER = HERE.parents[1] / "solutions"
    pictures = import_module("plots_hw0")
    for draw in (pictures.ripples, pictures.area_of_a_circle, pictures.stained_glass):
        draw()
        course_script["save"](HERE / "figures" / f"{draw.__name__}.png")


if __name__ == "__main__":
    main()
