"""The letters and signs of a Word equation, spelt so that LibreOffice shows them too."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from docx.oxml.ns import nsmap, qn
from lxml import etree
from PIL import ImageColor

HALF_POINTS = 20  # the size of the text in templates/styles.xml
EMS = {"em": 1, "": 1, "ex": 0.442, "mu": 1 / 18, "pt": 0.1, "px": 1 / 16, "mm": 0.24, "cm": 2.4}
# LibreOffice reads these well. It would put a backslash before a literal brace.
PLAIN = re.compile(r"[0-9]+(\.[0-9]+)?|[{},∂∇∞]")
SPACES = {"\u2003": 1, "\u2002": 1 / 2, "\u2005": 1 / 4, "\u2009": 1 / 6}


@dataclass(frozen=True)
class Look:
    """What an element hands down to the elements inside it."""

    size: float = 1
    colour: str = ""
    background: str = ""
    variant: str = "normal"

    def within(self, element: Any) -> "Look":
        return Look(
            self.size * (ems(element.get("mathsize", "1")) or 1),
            element.get("mathcolor", self.colour),
            element.get("mathbackground", self.background),
        )


def m(name: str, *children: Any) -> Any:
    element = etree.Element(qn(f"m:{name}"), nsmap={prefix: nsmap[prefix] for prefix in "mw"})
    element.extend(children)
    return element


def properties(name: str, **values: str) -> Any:
    """Word minds their order."""
    element = m(name)
    for key, value in values.items():
        etree.SubElement(element, qn(f"m:{key}"), {qn("m:val"): value})
    return element


def run(text: str, look: Look, *, is_text: bool = False) -> Any:
    """LibreOffice parses an equation again, so what it would trip over is marked as literal."""
    if is_text:
        style = properties("rPr", nor="1")
    elif look.variant == "italic" and text.isalnum():
        style = m("rPr")
    elif _is_operator(text) or PLAIN.fullmatch(text):
        style = properties("rPr", sty="p")
    else:
        style = properties("rPr", lit="1", sty="p")
    letters = m("t")
    # MathJax draws a straight quote so too, and in LibreOffice it would end the text.
    letters.text = "".join(_in_alphabet(sign, look.variant) for sign in text.replace('"', "”"))
    letters.set(qn("xml:space"), "preserve")
    return m("r", style, _font(look, is_text), letters)


def with_operands(parts: list[Any]) -> list[Any]:
    """An unseen operand wherever one lacks, or Word draws a dotted box and LibreOffice "¿"."""
    if len(parts) == 1 and _is_operator(parts[0].findtext(qn("m:t"), "")):  # as under a label
        parts[0].replace(parts[0][0], properties("rPr", lit="1", sty="p"))
        return parts
    filled, lacks_operand = [], True
    for part in parts:
        sign = part.findtext(qn("m:t"), "")
        if _is_operator(sign) and lacks_operand and sign not in "+−":
            filled.append(run("\u200b", Look()))
        filled.append(part)
        lacks_operand = _is_operator(sign)
    return [*filled, run("\u200b", Look())] if lacks_operand else filled


def gap(width: float, look: Look) -> list[Any]:
    """Spaces that add up to about so many ems."""
    spaces, rest = "", min(width, 40) + 0.05
    for space, size in SPACES.items():
        count = max(0, int(rest // size))
        spaces, rest = spaces + space * count, rest - size * count
    return [run(spaces, look, is_text=True)] if spaces else []


def ems(length: str) -> float:
    found = re.fullmatch(r"(-?\d*\.?\d+)\s*([a-z]*)", length.strip())
    return float(found[1]) * EMS.get(found[2], 0) if found else 0


def _is_operator(text: str) -> bool:
    is_symbol = len(text) == 1 and unicodedata.category(text) == "Sm"
    return is_symbol and text not in "|~∗∂∇∞⊤"


def _in_alphabet(sign: str, variant: str) -> str:
    """Unicode's own bold or script form of a letter, since LibreOffice ignores Word's styles."""
    if variant in ("normal", "italic"):
        return sign
    alphabet = variant.replace("bold-", "bold ").upper()
    letter = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(sign, ""))
    # The commonest, such as ℝ, came into Unicode earlier and under other names.
    for name in (f"MATHEMATICAL {alphabet}", alphabet.replace("FRAKTUR", "BLACK-LETTER")):
        with suppress(KeyError):
            return unicodedata.lookup(f"{name} {letter}")
    return sign


def _font(look: Look, is_text: bool) -> Any:
    font = etree.Element(qn("w:rPr"))

    def add(name: str, **values: str) -> None:
        etree.SubElement(font, qn(f"w:{name}"), {qn(f"w:{k}"): v for k, v in values.items()})

    add("rFonts", ascii="Cambria Math", hAnsi="Cambria Math")
    if is_text and "bold" in look.variant:
        add("b")
    if is_text and "italic" in look.variant:
        add("i")
    if colour := _hex(look.colour):
        add("color", val=colour)
    if look.size != 1:
        add("sz", val=str(max(2, int(HALF_POINTS * look.size))))
    if colour := _hex(look.background):
        add("shd", val="clear", color="auto", fill=colour)
    return font


def _hex(colour: str) -> str:
    """Empty for a name that is no colour, which a browser ignores too."""
    try:
        return bytes(ImageColor.getrgb(colour)[:3]).hex().upper()
    except ValueError:
        return ""
