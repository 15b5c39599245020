"""Backpropagation as a graph that ends in the loss: a whole small network, or one chain of ours."""

from matplotlib.collections import LineCollection

from bplab.arrays import Array
from bplab.gradients.chain import Chain
from bplab.gradients.graph import LOSS, written
from bplab.gradients.pencil import Worked
from bplab.language import tr, trn
from bplab.show import steps
from bplab.show.display import joined
from bplab.show.plot.canvas import SLATE, WIDTH, Drawing, blank, picture
from bplab.show.plot.names import shortened
from bplab.show.plot.sheet import BOX, Place, Sheet, key
from bplab.show.plot.wiring import draw_wiring
from bplab.show.steps import Step, number, plain

ACROSS = {"a0": 0.33, "z1": 1.48, "a1": 2.76, "z2": 4.27, "a2": 5.55, LOSS: 6.86}  # inches
MOST_PATHS = 3


def stacked(names: list[str], x: float, middle: float, gap: float, lines: int = 3) -> dict:
    top = middle + gap * (len(names) - 1) / 2
    return {name: Place(x, top - gap * n, lines) for n, name in enumerate(names)}


def lay_out(worked: Worked, middle: float) -> dict[str, Place]:
    """Layers from left to right. The first unit's parameters hang above it, the second's below."""
    nodes = worked.graph.nodes
    places: dict[str, Place] = {}
    for layer, x in ACROSS.items():
        names = [name for name in nodes if name.startswith(layer)]
        places |= stacked(names, x, middle, 0.9 / max(len(names) - 1, 1), 2 if layer == "a0" else 3)
    for name in [name for name in nodes if name[0] == "z"]:
        own = [each for each in nodes[name].inputs if each[0] in "Wb"]
        left = max(places[name].disc[0] - 0.335 * (len(own) - 1), ACROSS["a0"])
        y = middle + 1.44 if name.endswith("[0]") else middle - 1.44
        places |= {each: Place(left + 0.67 * n, y, 5, hangs=True) for n, each in enumerate(own)}
    targets = [name for name in nodes if name[0] == "y"]
    for name, side in zip(targets, (1, -1)):
        places[name] = Place(ACROSS[LOSS], middle + 0.85 * side, 2, hangs=True)
    return places


def heading(step: Step, n: int, count: int, paths: int) -> str:
    if not step.is_back:
        return tr("Step {n} of {count}, forward: compute a value", n=n, count=count)
    if paths == 0:
        return tr("Step {n} of {count}, back: the loss's slope along itself is 1", n=n, count=count)
    if paths == 1:
        return tr("Step {n} of {count}, back: local slope × what arrived", n=n, count=count)
    return tr(
        "Step {n} of {count}, back: local slope × what arrived, added over the paths",
        n=n,
        count=count,
    )


def add_key(sheet: Sheet, box: Place) -> None:
    """Names for the lines of a parameter's box, beside it, and for the discs."""
    lines = {
        1: (tr("value"), "value"),
        2: (tr("gradient"), "gradient"),
        3: (tr("gradient by nudging"), "sign"),
        4: (tr("value after one step"), "value"),
        5.25: (tr("local slope"), "slope"),
    }
    for line, (words, role) in lines.items():
        sheet.write(box.x + BOX / 2 + 0.08, box.line(line), f"← {words}", role, ha="left")
    discs = tr("Σ: weighted sum, σ: sigmoid, ℓ: ½(a − y)²")
    sheet.write(ACROSS[LOSS] + BOX / 2, 0.1, discs, "sign", ha="right", size=7)


@picture
def graph(worked: Worked, step: int | None = None) -> Drawing:
    """After so many steps, with the last one lit. By default, or past them all, it is finished."""
    every = steps.every_step(worked.graph)
    done, is_finished = every[:step], step is None or step > len(every)
    figure = blank(4.3)
    sheet, places = Sheet(figure), lay_out(worked, 1.84)
    unknown = {each.node for each in every[len(done) :] if not each.is_back}
    gradients = {each.node for each in done if each.is_back}
    lit = done[-1].node if done and not is_finished else ""
    sheet.graph(worked.graph, places, places.keys() - unknown, gradients, lit)
    add_key(sheet, places["b2[0]"])

    caption = joined(tr("A small network as a graph of operations."), key())
    if is_finished:
        for name, (_, _, nudged, stepped) in worked.parameters().items():
            sheet.entry(places[name], 3, nudged, "sign")
            sheet.entry(places[name], 4, stepped, "value")
        title = tr("The finished graph, and one step: value − lr × gradient")
        lines = [[(steps.agreement(worked), "value")], [(steps.outcome(worked), "value")]]
    elif done:
        now = done[-1]
        title = heading(now, len(done), len(every), len(worked.graph.paths(now.node)))
        lines = [now.equation()]
        if now.rule:
            lines = [now.equation(now.rule), now.equation(now.numbers)]
    else:
        title = tr("The start: only the inputs, the parameters and the target are known")
        lines = []
    figure.suptitle(title, x=0.03 / WIDTH, y=0.99, ha="left")
    for n, pieces in enumerate(lines):
        sheet.equation(0.03, 3.99 - 0.18 * n, pieces)
    alt = joined(tr("{title}.", title=title), *map(plain, lines))
    return Drawing(figure, caption, alt)


def chain_places(traced: Chain, middle: float) -> dict[str, Place]:
    """Of many paths, those that carry most."""
    (name, _, j), graph = traced.parameter, traced.graph
    given = [each for each, node in graph.nodes.items() if not node.inputs]
    columns = [given, [f"z{name[1]}[{j}]"]]
    if paths := graph.paths(f"a1[{j}]"):
        carried = {end: abs(slope.value * graph.gradients[end]) for end, slope in paths.items()}
        most = sorted(paths, key=lambda end: -carried[end])[:MOST_PATHS]
        columns += [[f"a1[{j}]"], [end for end in paths if end in most]]
    columns.append([LOSS])
    places: dict[str, Place] = {}
    for n, names in enumerate(columns):
        places |= stacked(names, WIDTH / 2 + 1.6 * (n - (len(columns) - 1) / 2), middle, 0.58)
    if len(given) > 1:  # the input, which gets no gradient here
        places[given[1]] = Place(places[given[1]].x, places[given[1]].y, 2)
    return places


@picture
def chain(traced: Chain, names: list[str], classes: Array) -> Drawing:
    """Where one parameter sits, its paths to the loss, and the gradient's way back along them."""
    (name, i, j), start, graph = traced.parameter, written(*traced.parameter), traced.graph
    layer, figure = int(name[1]), blank(4.6)
    ax = figure.add_axes((0, 0.56, 1, 0.39))
    labels = [
        f"{label}:  a2 = {number(a)}, y = {y:g}"
        for label, a, y in zip(shortened(classes), traced.outputs, traced.targets)
    ]
    units = draw_wiring(
        ax, traced.sizes, shortened(names, 26), labels, {layer - 1: i, layer: j}, 150
    )
    ax.set_xlim(-1.55, 4.35)
    here = units[layer][j]
    if layer == 1:
        ax.add_collection(LineCollection([(here, out) for out in units[2].values()], colors=SLATE))
    if name[0] == "W":
        ax.plot(*zip(units[layer - 1][i], here), color=SLATE, lw=3)
    ax.scatter(here[0], here[1], s=150, c="none", edgecolors=SLATE, linewidths=2, zorder=4)
    figure.suptitle(tr("How {parameter} reaches the loss", parameter=start), y=0.99)

    sheet, places = Sheet(figure), chain_places(traced, 1.68)
    sheet.graph(graph, places, places, graph.gradients)
    end = places[LOSS]
    sheet.write(end.x - 0.1, end.y - 0.42, tr("softmax, then\ncross-entropy"), "sign", size=7)
    back = [each for each in graph.gradients if each == start or each[:2] in ("a1", "z1")]
    if layer == 2:
        back.insert(0, f"z2[{j}]")
    lines = []
    for each in back:
        step = steps.step_back(graph, each, 4, places)
        is_sum = len(graph.paths(each)) > 1  # too long to write twice
        lines.append(
            step.equation(step.numbers) if is_sum else step.equation(step.rule, step.numbers)
        )
    nudge = tr(
        "Nudging {parameter} measures {slope}.", parameter=start, slope=number(traced.measured)
    )
    for n, pieces in enumerate([*lines, [(nudge, "sign")]]):
        sheet.equation(0.1, 0.68 - 0.19 * n, pieces, 8)

    caption = joined(
        tr("The chain rule for {parameter} on one row.", parameter=start),
        key(),
        tr("Each Σ has more terms than are drawn. The slope from z2 to the loss is a2 − y."),
    )
    if hidden := len(graph.nodes) - len(places):
        caption = joined(
            caption,
            trn(
                "{n} smaller path counts in the sum, but is not drawn.",
                "{n} smaller paths count in the sum, but are not drawn.",
                hidden,
            ),
        )
    title = tr("{title}.", title=figure.get_suptitle())
    return Drawing(figure, caption, joined(title, *map(plain, lines), nudge))
