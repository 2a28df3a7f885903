"""Typeset TeX as MathML, which browsers show without a script or a download."""

import html
import re
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

_FUNCTION_NAME = re.compile(r"[A-Za-z]{2,}")
_UNSPACED = ("∂", "∇", "∞", "‖", "|", "/", "…")


def to_mathml(latex: str, inline: bool) -> str:
    latex = latex.replace("{aligned}", "{align*}")  # the spelling that latex2mathml knows
    math = convert_to_element(latex, display="inline" if inline else "block")
    for element in math.iter():
        element.text = html.unescape(element.text or "")
        if len(element.text) > 1 and element.text.startswith("\\"):
            raise ValueError(f"unknown command {element.text}")
    for row in math.iter():
        if row.tag in ("mrow", "mtd"):
            _space_as_tex(list(row))
    return tostring(math, encoding="unicode", method="html")


def _space_as_tex(row: list[Element]) -> None:
    """Mend the spacing where a browser's rules differ from TeX's."""
    edge = Element("mo")
    for before, element, after in zip([edge, *row], row, [*row[1:], edge]):
        base = element[0] if element.tag in ("msub", "msup", "mover") else element
        after_operator = before.tag == "mo" and before.text not in (")", "]", "|", "‖", "∞", "…")
        if base.tag in ("mi", "mo") and _FUNCTION_NAME.fullmatch(base.text or ""):
            base.tag = "mo"
            base.set("lspace", "0" if after_operator else "0.17em")
            closed_up = after is edge or after.text == "(" or "′" in element.itertext()
            base.set("rspace", "0" if closed_up else "0.17em")
        elif base.text in _UNSPACED or (base.text == "−" and after_operator):
            base.attrib.update(lspace="0", rspace="0", stretchy="false")
        if element.tag == "mover" and element[1].text == "^":
            element[1].text = "ˆ"
            element[1].set("stretchy", "false")
        elif element.tag == "msup" and element[1].text == "′":
            element.tag = "mrow"  # the glyph is raised already
        elif element.tag in ("msub", "msup", "msubsup", "munder", "munderover"):
            for operator in (mo for script in element[1:] for mo in script.iter("mo")):
                operator.attrib.update(lspace="0", rspace="0")
