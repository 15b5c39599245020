"""The fonts that Typst may use, and the shapes of letters that MathJax's font lacks."""

from functools import cache
from pathlib import Path

import matplotlib
import typst
from fontTools.pens.svgPathPen import SVGPathPen
from fontTools.pens.transformPen import TransformPen
from fontTools.ttLib import TTFont
from pylopdf_fonts_zh_cn import sans_path, serif_path

from bplab.language import tr


@cache
def fonts() -> typst.Fonts:
    """Typst's own and Noto for Chinese. The computer's fill in other scripts and emoji."""
    return typst.Fonts(font_paths=[sans_path().parent])


def outline(text: str, size: float, is_bold: bool) -> str:
    """As an SVG path. Left as text in an SVG, some letters send Typst into an endless search."""
    pen, x = SVGPathPen(None, ntos="{:.0f}".format), 0.0
    for sign in text:
        font = _font_with(sign, is_bold)
        pen.glyphSet = font.getGlyphSet()  # a letter may be built of others
        glyph = pen.glyphSet[font.getBestCmap()[ord(sign)]]
        scale = size / font["head"].unitsPerEm
        glyph.draw(TransformPen(pen, (scale, 0, 0, -scale, x, 0)))
        x += glyph.width * scale
    return pen.getCommands()


def _font_with(sign: str, is_bold: bool) -> TTFont:
    chinese = sans_path() if is_bold else serif_path()  # neither has a bold
    others = Path(matplotlib.get_data_path(), "fonts/ttf")
    for path in (chinese, others / "STIXGeneral.ttf", others / "DejaVuSans.ttf"):
        if ord(sign) in _font(path).getBestCmap():
            return _font(path)
    raise ValueError(tr("The fonts for formulas have no {sign}", sign=sign))


@cache
def _font(path: Path) -> TTFont:
    return TTFont(path)
