"""What a diagnosis finds, as values, and the words for them."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from bplab.language import later, listed, tr, trn
from bplab.show.display import Bundle, joined, say, settings

Change = dict[str, Any]  # for `dataclasses.replace` on the Config

KINDS = {
    "gradient": later("wrong gradient"),
    "diverged": later("diverged"),
    "symmetric": later("symmetric"),
    "unstable": later("unstable"),
    "dead": later("dead"),
    "saturated": later("saturated"),
    "outlier": later("outlier"),
    "chance": later("chance"),
    "slow": later("slow"),
    "small": later("too small"),
    "stopped": later("stopped too soon"),
    "overfit": later("overfit"),
}

# An overshooting run is chaotic, and its digits differ between processors: its words have none.
SENTENCES = {
    "gradient": later(
        "Wrong gradient: for {wrong}, the backward function that trained this network does not "
        "give the slope of the loss, and no setting mends that. {slip}"
    ),
    "diverged": later(
        "Diverged: each step overshot the last, until the weights overflowed at epoch {epoch}."
    ),
    "symmetric": later(
        "Symmetric: all {units} units of hidden layer {layer} start with the same weights, so they "
        "get the same gradients and act as one. They need a random start."
    ),
    "unstable": later(
        "Unstable: within one epoch the loss jumped up by more than half the loss of guessing. "
        "The steps overshoot."
    ),
    "dead": later(
        "Dead: at least half the units of hidden layer {layer} are off for every row, so next to "
        "no gradient passes through them, and the network has learnt too little."
    ),
    "dead.zeros": later(
        "Dead: the weights into and out of hidden layer {layer} start at 0, so no gradient reaches "
        "it, and it has never moved. It needs a random start."
    ),
    "saturated": later(
        "Saturated: at least half the outputs of hidden layer {layer} lie on a flat end of the "
        "activation, where next to no gradient passes, and the network has learnt too little."
    ),
    "outlier": later(
        "Outlier: column “{column}” holds {value:z.12g} in the row with index {row}, while its "
        "ordinary values run from {low:z.6g} to {high:z.6g}, which beside it all look alike. If it "
        "is a slip, correct it; if it stands for “unknown”, make it NaN."
    ),
    "outlier.line": later(
        "Outlier: column “{column}” holds {value:z.12g} on line {row} of the file, while its "
        "ordinary values run from {low:z.6g} to {high:z.6g}, which beside it all look alike. If it "
        "is a slip, correct it; if it stands for “unknown”, leave the cell empty."
    ),
    "chance": later(
        "Chance: on {rows:,} training rows, the simpler methods that were tried tell the labels "
        "no better than luck, so what the network gets right it may have learnt by heart. "
        "Check that each label still belongs to its row, and that LABEL is the right column. If "
        "both are so, any pattern is too faint to show in these rows."
    ),
    "chance.rare": later(
        "Chance: all but {others} of the {rows:,} training rows are of one class, which leaves too "
        "few to tell a pattern from luck. The table needs more rows of the other classes."
    ),
    "slow": later("Slow: the descent still has far to go."),
    "slow.lr": later("Slow: the steps are short."),
    "slow.decay": later("Slow: lr_decay shrinks the steps before the work is done."),
    "slow.penalty": later("Slow: the L2 penalty holds the weights near 0."),
    "slow.inputs": later("Slow: the inputs are large, which makes the descent crawl."),
    "slow.start": later("Slow: the starting weights are far from the usual size."),
    "slow.epochs": later("Slow: the run has had little time."),
    "small.plane": later("Too small: with no hidden layer, every boundary is straight."),
    "small.narrow": later("Too small: so narrow a hidden layer can hardly bend the boundary."),
    "stopped": later("Stopped too soon: patience ran out while the descent still had far to go."),
    "overfit": later(
        "Overfit: the validation loss rose from {lowest:.2f} at epoch {epoch} to {last:.2f}, while "
        "the training loss fell. The network is learning its rows by heart, so stop it sooner."
    ),
    "overfit.at_once": later(
        "Overfit: the validation loss was lowest, at {lowest:.2f}, before the network had learnt "
        "much, and has risen to {last:.2f}. It is learning its rows by heart, and stopping sooner "
        "would leave it untrained: it needs more rows, or surer labels."
    ),
    "clear": later(
        "The diagnosis finds no fault. On {rows:,} training rows the network gets {accuracy:.0%} "
        "right, and the simpler methods that were tried do not do far better."
    ),
    "clear.stopped": later(
        "The diagnosis finds no fault. The run stopped where it was told to, at epoch {epochs}, "
        "and on {rows:,} training rows the network gets {accuracy:.0%} right."
    ),
    "clear.unvalidated": later("How it does on new rows was not looked at."),
    "clear.validated": later("On the validation rows ({rows:,}) it gets {accuracy:.0%} right."),
}
SHORTFALL = later(
    "On {rows:,} training rows the network gets {accuracy:.0%} right. On a scale from guessing "
    "(0%) to perfect (100%), its outputs score {skill:.0%}, where {best:.0%} is within reach."
)
ADVICE = {
    True: later("Try {change}: that worked in a short trial."),
    False: later("Try {change}, though a short trial could not confirm that it is enough."),
    None: later("Try {change}."),
}


@dataclass(frozen=True)
class Finding:
    code: str  # the kind and, after a dot, which case of it
    evidence: dict[str, Any] = field(default_factory=dict)
    change: Change = field(default_factory=dict)  # empty if no setting mends it
    confirmed: bool | None = None  # whether the change worked in a trial, if it had one

    @property
    def kind(self) -> str:
        return self.code.partition(".")[0]

    def description(self) -> str:
        values = {
            name: listed(v) if isinstance(v, list) else v for name, v in self.evidence.items()
        }
        sentences = [tr(SENTENCES[self.code], **values)]
        if self.kind in ("slow", "small", "stopped"):
            sentences.append(tr(SHORTFALL, **values))
        if values.get("tiny"):
            sentences.append(tr("So few rows prove little: a network can learn them by heart."))
        if others := self.evidence.get("cells", 1) - 1:
            sentences.append(
                trn("{n} more cell lies far out.", "{n:,} more cells lie far out.", others)
            )
        return joined(*sentences)

    def __str__(self) -> str:
        if not self.change:
            return self.description()
        advice = tr(ADVICE[self.confirmed], change=settings(self.change))
        return joined(self.description(), advice)


class Findings(list[Finding]):
    """A list, the likeliest cause first, that a notebook shows as sentences.

    An empty one shows its `scope`: what was looked at, and what was not.
    """

    def __init__(self, findings: Iterable[Finding] = (), scope: Iterable[Finding] = ()) -> None:
        super().__init__(findings)
        self.scope = list(scope)

    def __str__(self) -> str:
        lines, advised = [], []
        for finding in self:
            lines.append(finding.description() if finding.change in advised else str(finding))
            advised.append(finding.change)
        return "\n".join(lines) or joined(*self.scope)

    def _repr_pretty_(self, printer: Any, _: bool) -> None:
        printer.text(str(self))  # or IPython would print it as any other list

    def _repr_mimebundle_(self, **_: Any) -> Bundle:
        return say(str(self))._repr_mimebundle_()
