"""What a cell shows: a computed sentence, a table or a picture.

Each keeps its words as plain text, so a class called ``<b>$x$`` is never read as markup. The
report finds them by the ``bplab`` entry of their output metadata.
"""

import json
import re
from dataclasses import dataclass
from functools import reduce
from html import escape
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import display

from bplab.language import tr

Bundle = tuple[dict[str, Any], dict[str, Any]]

WIDGET = "application/vnd.jupyter.widget-view+json"
UNSEEN = "BPLAB_UNSEEN"  # in the environment of a run whose pictures nobody will look at
NO_MATH = "tex2jax_ignore mathjax_ignore"  # keeps JupyterLab from typesetting between two $
NUMERIC = re.compile(r"[-+−±<>≤≥ ]*\d[-+−±\d.,e%×/() ]*|[-+−]?inf|–?")
# JupyterLab ignores an image's `alt` metadata, so the caption hands it to the output above.
SET_ALT = (
    'document.currentScript?.closest(".jp-OutputArea-child")?.previousElementSibling'
    '?.querySelector(".jp-RenderedImage img")?.setAttribute("alt", {alt})'
)


@dataclass(frozen=True)
class Text:
    """Plain text, one paragraph a line."""

    text: str

    def __str__(self) -> str:
        return self.text

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        paragraphs = "".join(f"<p>{escape(line)}</p>" for line in self.text.splitlines())
        page = f'<div class="{NO_MATH}">{paragraphs}</div>'
        return {"text/plain": self.text, "text/html": page}, {"bplab": {"kind": "text"}}


@dataclass(frozen=True)
class Table:
    """A frame of finished strings. Its index is not shown."""

    cells: pd.DataFrame
    caption: str

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        header, rows = list(self.cells.columns), self.cells.to_numpy().tolist()
        numeric = [all(map(NUMERIC.fullmatch, column)) for _, column in self.cells.items()]
        styles = ["" if is_numbers else ' style="text-align: left"' for is_numbers in numeric]

        def row(tag: str, values: list[str]) -> str:
            cells = (f"<{tag}{style}>{escape(v)}</{tag}>" for style, v in zip(styles, values))
            return f"<tr>{''.join(cells)}</tr>"

        page = (
            f'<table class="{NO_MATH}"><caption>{escape(self.caption)}</caption>'
            f"<thead>{row('th', header)}</thead>"
            f"<tbody>{''.join(row('td', values) for values in rows)}</tbody></table>"
        )
        plain = "\n".join([self.caption, *(" | ".join(values) for values in [header, *rows])])
        about = {"kind": "table", "caption": self.caption, "header": header, "rows": rows}
        return {"text/plain": plain, "text/html": page}, {"bplab": about}


@dataclass(frozen=True)
class Picture:
    """A PNG, with its width on screen in CSS pixels, and words for those who cannot see it."""

    png: bytes
    caption: str
    width: int
    alt: str

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        about = {"kind": "figure", "caption": self.caption, "alt": self.alt}
        data = {"text/plain": self.caption, "image/png": self.png}
        return data, {"bplab": about, "image/png": {"width": self.width, "alt": self.alt}}

    def caption_html(self) -> str:
        style = f"max-width: {self.width}px; line-height: 1.4; padding: 0.4em 0"
        return f'<div class="{NO_MATH}" style="{style}">{escape(self.caption)}</div>'

    def caption_bundle(self) -> Bundle:
        script = SET_ALT.format(alt=json.dumps(self.alt).replace("<", r"\u003c"))
        page = f"{self.caption_html()}<script>{script}</script>"
        return {"text/html": page}, {"bplab": {"kind": "caption"}}

    def _ipython_display_(self) -> None:
        """Two outputs: one of HTML that held both would store the PNG a second time."""
        for data, metadata in (self._repr_mimebundle_(), self.caption_bundle()):
            display(data, metadata=metadata, raw=True)


def joined(*sentences: object) -> str:
    """Sentences in a row, less the empty ones. Not every language puts a space between them."""
    first, *others = [text for text in map(str, sentences) if text] or [""]
    return reduce(lambda a, b: tr("{first} {second}", first=a, second=b), others, first)


def say(*sentences: object) -> Text:
    """Join sentences into a paragraph. A newline inside one starts the next paragraph."""
    return Text(joined(*sentences))


def settings(changes: dict[str, Any]) -> str:
    """Settings as they are typed: lr=0.1, init='he'."""
    return ", ".join(f"{name}={value!r}" for name, value in changes.items())


def tabulate(frame: pd.DataFrame, caption: str, digits: int = 3) -> Table:
    """Format a frame for reading. A named index becomes the first column."""

    def written(value: object) -> str:
        if isinstance(value, float | np.floating):
            return "–" if np.isnan(value) else f"{value:z.{digits}f}"
        return str(value)

    if frame.index.name is not None:
        frame = frame.reset_index(allow_duplicates=True)
    return Table(frame.map(written).rename(columns=str), caption)
