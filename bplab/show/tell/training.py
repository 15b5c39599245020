"""How a run went."""

from dataclasses import asdict
from typing import Any

from bplab.arrays import layer_sizes
from bplab.experiments import stops
from bplab.experiments.lab import label
from bplab.language import later, tr
from bplab.show.display import Table, Text, say, settings, tabulate
from bplab.training import Model

ENDINGS = {
    "finished": later("Training ran to epoch {last:,}."),
    "best": later(
        "Training ran to epoch {last:,}, and kept the weights of epoch {kept:,}, where the "
        "validation loss was lowest."
    ),
    "patience": later(
        "Training stopped early, at epoch {last:,}, when its patience ran out. It kept the "
        "weights of epoch {kept:,}, where the validation loss was lowest."
    ),
    "target": later(
        "Training stopped at epoch {last:,}, on reaching the target loss of {target:g}."
    ),
    "diverged": later("Training overflowed at epoch {last:,}."),
}
LOG = {
    "loss": later("loss"),
    "gradient_size": later("gradient size"),
    "update_size": later("update size"),
    "val_loss": later("validation loss"),
    "val_accuracy": later("validation accuracy"),
}


def recipe(model: Model, main: Any) -> Text:
    """What was trained, by which code, and how the run ended."""
    shape, ending = label(tuple(layer_sizes(model.params))), stops.ending(model)
    if ending == "replaced":
        return say(
            tr("The trained network is {shape}, with weights set in this notebook.", shape=shape)
        )
    usual, target = asdict(model.math.renewed(main)), model.config.target_loss
    differs = {name: v for name, v in asdict(model.config).items() if v != usual[name]}
    sentences = [tr("The trained network is {shape}, and follows the main recipe.", shape=shape)]
    if differs:
        sentences = [
            tr(
                "The trained network is {shape}, and follows the main recipe except for {changes}.",
                shape=shape,
                changes=settings(differs),
            )
        ]
    if model.by_notebook:
        sentences.append(tr("The code in this notebook trained it."))
    elif model.backward is not model.math.backward:
        sentences.append(tr("Its gradients came from a backward pass written in this notebook."))
    if model.validation:
        sentences.append(
            tr(
                "It learnt from {rows:,} rows, and was validated on {held:,} more.",
                rows=len(model.training[0]),
                held=len(model.validation[0]),
            )
        )
    sentences.append(
        tr(ENDINGS[ending], last=model.epochs_run, kept=model.kept_epoch, target=target)
    )
    if target is not None and ending != "target" and model.epochs_run:
        sentences.append(tr("It did not reach the target loss of {target:g}.", target=target))
    return say(*sentences)


def log(model: Model) -> Table:
    """Every 100th epoch of 1,000."""
    table = model.history.iloc[model.milestones(10)].filter(LOG)
    table = table.map(lambda value: f"{value:.2e}" if abs(value) >= 1e5 else value)
    table = table.rename(columns=lambda name: tr(LOG[name])).rename_axis(tr("epoch"))
    return tabulate(table, tr("The training log."), digits=4)


def early_stop(stop: stops.EarlyStop) -> Text:
    """What early stopping would have done to a run whose curves go on."""
    losses = stop.model.history["val_loss"]
    facts = {"patience": stop.patience, "kept": stop.kept_epoch, "loss": losses[stop.kept_epoch]}
    if stop.stop_epoch is None:
        sentences = [
            tr(
                "With a patience of {patience}, early stopping would not have cut this run short. "
                "The validation loss is lowest, {loss:.3f}, at epoch {kept:,}.",
                **facts,
            )
        ]
    else:
        sentences = [
            tr(
                "With a patience of {patience}, early stopping would have ended this run at epoch "
                "{stop:,} and kept the weights of epoch {kept:,}, whose validation loss is "
                "{loss:.3f}.",
                stop=stop.stop_epoch,
                **facts,
            )
        ]
        if losses.idxmin() == stop.kept_epoch:
            sentences.append(tr("No later epoch does better."))
        else:
            sentences.append(
                tr(
                    "The run shown goes on, and does better at epoch {epoch:,}, with {loss:.3f}.",
                    epoch=losses.idxmin(),
                    loss=losses.min(),
                )
            )
    ending, last = stops.ending(stop.model), stop.model.epochs_run
    if ending == "target":
        sentences.append(
            tr("The run shown ends at epoch {last:,}, where it reaches the target loss.", last=last)
        )
    if ending == "diverged":
        sentences.append(tr("The run shown overflows at epoch {last:,}.", last=last))
    return say(*sentences)


def plateau(model: Model, epochs: int = 50, band: float = 0.01) -> Text:
    """Where a rule that stops on a flat training loss would have ended the run."""
    at, losses = stops.plateau(model, epochs, band), model.history["loss"]
    if at is None:
        return say(
            tr(
                "The main run has no plateau: its training loss never stayed within {band:g} for "
                "{epochs} epochs.",
                band=band,
                epochs=epochs,
            )
        )
    sentences = [
        tr(
            "The main run reaches a plateau at epoch {at:,}: its training loss, {loss:.3g}, had "
            "stayed within {band:g} for {epochs} epochs. At its last epoch, {last:,}, the loss is "
            "{end:.3g}.",
            at=at,
            loss=losses[at],
            band=band,
            epochs=epochs,
            last=len(losses) - 1,
            end=losses.iloc[-1],
        )
    ]
    if losses.iloc[-1] < losses[at] - 10 * band:
        sentences.append(tr("So stopping on that plateau would have been too soon."))
    return say(*sentences)
