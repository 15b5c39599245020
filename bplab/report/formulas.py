"""Translate the LaTeX that JupyterLab typesets and pandoc does not."""

import re

GROUP = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
REPLACEMENTS = {
    rf"\\tag\*\s*{GROUP}": r"\\qquad\\text{\1}",
    rf"\\tag\s*{GROUP}": r"\\qquad\\text{(\1)}",
    rf"\\(?:label|textcolor|color)\s*{GROUP}": "",
    r"\\(?:notag|tiny|small|normalsize|large|Large|LARGE|huge|Huge)(?![A-Za-z])": "",
    r"\\cfrac": r"\\dfrac",
    # A bare \| is spaced like "is parallel to".
    r"(?<!\\left)(?<!\\big)(?<!\\Big)(?<!\\right)\\\|(.+?)(?<!\\right)\\\|": r"\\lVert \1\\rVert ",
    r"\{([^{}]*)\\over(?![A-Za-z])([^{}]*)\}": r"{\\frac{\1}{\2}}",
}
FONT_SWITCH = re.compile(r"\\(rm|bf|it|sf|tt|cal)(?![A-Za-z])")
TOKEN = re.compile(r"\\(?:begin|end|left|right)(?![A-Za-z])|\\.|[{}&]")
DEPTH = {"{": 1, r"\begin": 1, r"\left": 1, "}": -1, r"\end": -1, r"\right": -1}


def translate(tex: str) -> str:
    for pattern, replacement in REPLACEMENTS.items():
        tex = re.sub(pattern, replacement, tex)
    while switch := FONT_SWITCH.search(tex):
        before, rest = tex[: switch.start()], tex[switch.end() :]
        end = _end_of_group(rest)
        tex = rf"{before}\math{switch[1]}{{{rest[:end]}}}{rest[end:]}"
    if tex[_end_of_group(tex) :].startswith(r"\\"):  # a line break outside any environment
        tex = rf"\begin{{gathered}}{tex}\end{{gathered}}"
    return tex.strip()


def _end_of_group(tex: str) -> int:
    """Where the group, line or table cell that `tex` starts in comes to its end."""
    depth = 0
    for token in TOKEN.finditer(tex):
        depth += DEPTH.get(token[0], 0)
        if depth < 0 or (depth == 0 and token[0] in ("&", r"\\")):
            return token.start()
    return len(tex)
