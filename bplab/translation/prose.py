"""The words in Markdown: each paragraph, heading, list item and table cell, on a line of its own.

Every line stays in its place, which is how an answer finds its question in another language.
"""

import re
from contextlib import suppress

from bplab.translation import code
from bplab.translation.code import Words

BLOCK = re.compile(r"(```.*?```|\$\$.*?\$\$)", re.DOTALL)
PYTHON = re.compile(r"(```python\n)(.*)(```)", re.DOTALL)
INLINE = re.compile(r"`[^`\n]+`|\$[^$\n]+\$")
# What stands between the texts of a line. A heading keeps its marks, and so is never taken for a
# label with the same word.
MARKS = re.compile(r"(^\s*(?:[-*+] +|\d+\. +|> *|Table: +)*|\s*</?(?:details|summary)>\s*|\s+$)")
BARS = re.compile(r"(\s*(?<!\\)\|\s*)")


def reworded(source: str, words: Words) -> str:
    parts = BLOCK.split(source)
    for n, part in enumerate(parts):
        if n % 2 == 0:
            parts[n] = "\n".join(_line(line, words) for line in part.split("\n"))
        elif fenced := PYTHON.fullmatch(part):
            with suppress(SyntaxError):  # a sketch of code stays as it is
                parts[n] = fenced[1] + code.reworded(fenced[2], words) + fenced[3]
    return "".join(parts)


def _line(line: str, words: Words) -> str:
    between, kind = (BARS, "table cell") if line.startswith("|") else (MARKS, "Markdown")
    parts = between.split(line)
    parts[::2] = [words(text, kind) if _has_words(text) else text for text in parts[::2]]
    return "".join(parts)


def _has_words(text: str) -> bool:
    return any(map(str.isalpha, INLINE.sub("", text)))
