"""The workbook's figures. Each is one call that returns a `Picture`."""

from bplab.show.plot.data import features, scalings
from bplab.show.plot.descent import one_weight
from bplab.show.plot.graphs import chain, graph
from bplab.show.plot.growth import cost, fading
from bplab.show.plot.heatmaps import weight_film, weights
from bplab.show.plot.results import hidden_view, predictions
from bplab.show.plot.studies import study, study_curves
from bplab.show.plot.training import curves, losses, referee
from bplab.show.plot.units import hidden_layer
from bplab.show.plot.wiring import activations, gradient_check, network, starts

__all__ = [
    "activations", "chain", "cost", "curves", "fading", "features", "gradient_check", "graph",
    "hidden_layer", "hidden_view", "losses", "network", "one_weight", "predictions", "referee",
    "scalings", "starts", "study", "study_curves", "weight_film", "weights",
]  # fmt: skip
