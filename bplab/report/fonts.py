"""The fonts that Typst may use."""

from functools import cache

import typst
from pylopdf_fonts_zh_cn import sans_path


@cache
def fonts() -> typst.Fonts:
    """Typst's own and Noto for Chinese. The computer's fill in other scripts and emoji."""
    return typst.Fonts(font_paths=[sans_path().parent])
