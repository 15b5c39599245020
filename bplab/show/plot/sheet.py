"""The picture language of a graph: boxes of values and gradients, discs, and slopes on arrows."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure
from matplotlib.offsetbox import AnchoredOffsetbox, HPacker, TextArea

from bplab.gradients.graph import LOSS, Graph
from bplab.language import tr
from bplab.show.plot.canvas import GREY, INK, SLATE, write
from bplab.show.steps import Piece, number

COLOUR = {"value": INK, "slope": "#00755A", "gradient": "#B84A00", "sign": "#555555"}
PALE, LIT = "#FDEBDC", "#FFF3A8"  # behind a gradient, and behind the step in hand
BOX, LINE, DISC = 0.6, 0.145, 0.1  # inches: a box's width, a line of it, and a disc's radius

Point = tuple[float, float]


@dataclass(frozen=True)
class Place:
    """The middle of a box. One that hangs reaches its disc from above or below."""

    x: float
    y: float
    lines: int = 3
    hangs: bool = False

    def line(self, n: float) -> float:
        return self.y + LINE * ((self.lines - 1) / 2 - n)

    def outline(self, first: int, last: int) -> list[Point]:
        left, right = self.x - BOX / 2, self.x + BOX / 2
        top, bottom = self.line(first - 0.5), self.line(last + 0.5)
        return [(left, top), (right, top), (right, bottom), (left, bottom)]

    @property
    def disc(self) -> Point:
        return self.x - BOX / 2 - DISC, self.y


class Sheet:
    """A whole figure to draw on, in inches from its lower left corner."""

    def __init__(self, figure: Figure) -> None:
        self.figure, self.inches = figure, figure.dpi_scale_trans

    def write(self, x: float, y: float, text: str, role: str = "value", **style: Any) -> None:
        write(self.figure, x, y, text, **{"size": 7.5, "color": COLOUR[role]} | style)

    def equation(self, x: float, y: float, pieces: list[Piece], size: float = 8.5) -> None:
        words: Any = [
            TextArea(text, textprops={"color": COLOUR[role], "size": size}) for text, role in pieces
        ]
        place: Any = {"bbox_to_anchor": (x, y), "bbox_transform": self.inches, "borderpad": 0}
        row = HPacker(children=words, align="baseline")
        self.figure.add_artist(
            AnchoredOffsetbox("center left", child=row, pad=0, frameon=False, **place)
        )

    def add(self, kind: Any, shapes: list, **style: Any) -> None:
        self.figure.add_artist(kind(shapes, transform=self.inches, **style))

    def entry(self, place: Place, line: int, value: float, role: str) -> None:
        text = number(value)
        self.write(place.x, place.line(line), text, role, size=min(7.5, 64 / len(text)))

    def graph(
        self,
        graph: Graph,
        places: dict[str, Place],
        values: Collection[str],
        gradients: Collection[str],
        lit: str = "",
    ) -> None:
        """The nodes that have places, with the `values` and `gradients` that are known so far."""
        self.boxes(graph, places, values, gradients, lit)
        arrows = [(a, b) for b in places for a in graph.nodes[b].inputs if a in places]
        routes, weights, colours = [], [], []
        for start, end in arrows:
            route, spot = route_between(places[start], places[end])
            slope = graph.nodes[end].slopes.get(start) if start in gradients else None
            is_lit = start == lit if lit in gradients else end == lit
            routes.append(route)
            weights.append(1.7 if is_lit else 0.7)
            colours.append(COLOUR["slope" if slope else "value"] if is_lit else GREY)
            if slope:
                behind = {"fc": LIT if is_lit else "white", "ec": "none", "pad": 0.6}
                self.write(*spot, number(slope.value), "slope", size=7, bbox=behind, zorder=2.5)
        self.add(LineCollection, routes, colors=colours, linewidths=weights, zorder=0.5)
        self.add(PolyCollection, [*map(arrowhead, routes)], facecolors=colours, zorder=0.5)

    def boxes(
        self,
        graph: Graph,
        places: dict[str, Place],
        values: Collection[str],
        gradients: Collection[str],
        lit: str,
    ) -> None:
        frames = [place.outline(0, place.lines - 1) for place in places.values()]
        bands = [places[name].outline(2, 2) for name in places if name in graph.gradients]
        self.add(PolyCollection, bands, facecolors=PALE)
        if lit:
            line = 2 if lit in gradients else 1
            self.add(PolyCollection, [places[lit].outline(line, line)], facecolors=LIT)
        weights = [1.7 if name == lit else 0.6 for name in places]
        self.add(PolyCollection, frames, facecolors="none", edgecolors=SLATE, linewidths=weights)
        turn = np.linspace(0, 2 * np.pi, 32)
        circle, discs = DISC * np.c_[np.cos(turn), np.sin(turn)], []
        for name, place in places.items():
            node = graph.nodes[name]
            self.write(
                place.x, place.line(0), tr("loss ℓ") if name == LOSS else name, "sign", size=7
            )
            if name in values:
                self.entry(place, 1, node.value, "value")
            if name in gradients:
                self.entry(place, 2, graph.gradients[name], "gradient")
            if node.operation:
                discs.append(circle + place.disc)
                self.write(*place.disc, node.operation, color="white", size=8.5)
        self.add(PolyCollection, discs, facecolors=SLATE, zorder=2.8)


def route_between(start: Place, end: Place) -> tuple[list[Point], Point]:
    """From a box to the rim of a disc, and the spot for its slope."""
    x, y = end.disc
    if start.hangs:
        up = np.sign(start.y - y)
        edge = start.y - up * start.lines * LINE / 2
        bends = [(start.x, edge), (start.x, edge - 0.2 * up), (x, edge - 0.33 * up)]
        return [*bends, (x, y + DISC * up)], (start.x, edge - 0.11 * up)
    tail = np.array([start.x + BOX / 2, start.y])
    along = np.array([x, y]) - tail
    tip = tail + along * (1 - DISC / np.hypot(*along))
    spot = tail + along * (0.46 if abs(along[1]) < 0.7 else 0.3)  # steep arrows cross halfway
    if abs(along[1]) < 0.01:
        spot = (tail + tip) / 2 + (0, 0.09)
    return [tuple(tail), tuple(tip)], tuple(spot)


def arrowhead(route: list[Point]) -> list:
    tip, along = np.array(route[-1]), np.subtract(route[-1], route[-2])
    back = 0.07 * along / np.hypot(*along)
    aside = 0.4 * back[::-1] * (1, -1)
    return [tip, tip - back + aside, tip - back - aside]


def key() -> str:
    return tr(
        "A box holds a value over its gradient (orange), a disc is an operation, and the green "
        "number on an arrow is its local slope."
    )
