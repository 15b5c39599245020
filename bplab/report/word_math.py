"""Spell equations so that LibreOffice shows them as Word does.

LibreOffice parses an equation again and prints "¿" wherever its grammar is not met: at an
alignment mark, a lone bracket or bar, or an operator with nothing on one side.
"""

import re
from typing import Any

from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn

from bplab.report.pandoc import Node, node

ALIGNED = re.compile(r"\\(begin|end)\{(?:aligned|align\*?|split)\}")
LITERALS = set("()[]|‖∥⟨⟩*∗#&")
BRACES = {"⏟": "bot", "⏞": "top"}
OPERATORS = set("=+-−±×·⋅/<>≤≥≈≠∼≡∝∈←→⇒⊙∘")


def prepare(item: Node) -> list[Node] | None:
    """Aligned lines as a matrix. The spare column keeps pandoc from aligning them again."""
    if item["t"] != "Math":
        return None
    kind, tex = item["c"]
    array = {"begin": r"\begin{array}{rlrll}", "end": r"\end{array}"}
    return [node("Math", [kind, ALIGNED.sub(lambda found: array[found[1]], tex)])]


def mend(root: Any) -> None:
    for run in list(root.iter(qn("m:r"))):
        if _text(run) in LITERALS or _text(run).isspace():  # it would drop a \qquad
            run.getparent().replace(run, _literal(_text(run).replace("&", "&amp;")))
        elif _text(run) in BRACES and run.getparent().tag == qn("m:lim"):
            _stretch(run.getparent(), _text(run))
        elif _text(run) in OPERATORS:
            if _lacks_operand(run.getprevious()):
                run.addprevious(_literal("\u200b"))
            if run.getnext() is None:
                run.addnext(_literal("\u200b"))
    for accent in root.iter(qn("m:chr")):
        if accent.get(qn("m:val")) == "‾":  # \bar, which would come out as an acute accent
            accent.set(qn("m:val"), "\u0305")
    for part in root.iter(qn("m:e")):
        if len(part) == 0:
            part.append(_literal("\u200b"))


def _stretch(limit: Any, brace: str) -> None:
    """Pandoc sets the brace of \\underbrace as a small limit. Make it span what it groups."""
    group = limit.getparent()
    group.tag = qn("m:groupChr")
    group.remove(limit)
    look = f'<m:chr m:val="{brace}"/><m:pos m:val="{BRACES[brace]}"/>'
    group.insert(0, parse_xml(f"<m:groupChrPr {nsdecls('m')}>{look}</m:groupChrPr>"))


def _text(run: Any) -> str:
    return run.findtext(qn("m:t"), "")


def _lacks_operand(before: Any) -> bool:
    return before is None or _text(before) in OPERATORS


def _literal(text: str) -> Any:
    font = '<w:rPr><w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/></w:rPr>'
    return parse_xml(
        f"<m:r {nsdecls('m', 'w')}><m:rPr><m:nor/></m:rPr>{font}<m:t>{text}</m:t></m:r>"
    )
