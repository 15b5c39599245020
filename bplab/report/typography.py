"""What a language's script decides about the look of its report."""

import re

from babel.core import get_global, parse_locale

from bplab.language import current, tr
from bplab.show.tell.front import COVER

EAST_ASIAN = {"Hans", "Hant", "Jpan", "Kore"}
LABELLED = re.compile(r"([^:：]*[:：]|)\s*(.*)")


def language_tag() -> str:
    """With its country, such as "zh-CN"."""
    language, country, _ = _in_full()
    return f"{language}-{country}" if country else language


def is_east_asian() -> bool:
    """Such a report has a cover page, indents its paragraphs, and has no italics."""
    return _in_full()[2] in EAST_ASIAN


def after_label() -> str:
    """The space between "Figure 1" and its caption."""
    return "\u3000" if is_east_asian() else " "


def cover(title: str, byline: list[str]) -> list[tuple[str, str]]:
    """The label and the value on each line of a cover page. Only the course precedes the title."""
    lines = [tr("Title: {value}", value=title), *byline]
    course = tr(COVER["course"], value="")
    lines.sort(key=lambda line: not line.startswith(course))
    return [LABELLED.findall(line)[0] for line in lines]


def _in_full() -> tuple[str, str, str]:
    """Language, country and script. Unicode's data fills in what the code leaves out."""
    code = "en_GB" if current() == "en" else current()
    likely = get_global("likely_subtags")
    language, country, script, *_ = parse_locale(likely.get(code, code))
    _, usual_country, usual_script, *_ = parse_locale(likely.get(language, language))
    return language, country or usual_country or "", script or usual_script or ""
