"""What a study and its values are called, in figures and in sentences."""

from bplab.experiments.lab import label
from bplab.experiments.studies import Arm, Study
from bplab.language import later, tr, trn
from bplab.show.display import settings

# By the Config field. One that the student adds goes by its own name.
TITLES = {
    "features": later("Features"),
    "recipe": later("Recipe"),
    "width": later("Width"),
    "depth": later("Depth"),
    "hidden": later("Hidden layers"),
    "activation": later("Activation"),
    "loss": later("Loss function"),
    "init": later("Starting weights"),
    "scaling": later("Scaling"),
    "lr": later("Learning rate"),
    "batch_size": later("Batch size"),
    "epochs": later("Epochs"),
    "momentum": later("Momentum"),
    "l2": later("L2 penalty"),
    "patience": later("Patience"),
    "seed": later("Seed"),
    "optimizer": later("Optimizer"),
    "lr_decay": later("Decay of the rate"),
    "target_loss": later("Target loss"),
}
PHRASES = {
    ("lr",): later("a learning rate of {lr}"),
    ("batch_size",): later("batches of {batch_size}"),
    ("momentum",): later("a momentum of {momentum}"),
    ("activation",): later("{activation} units"),
    ("loss",): later("the {loss} loss"),
    ("optimizer", "lr"): later("{optimizer} at a rate of {lr}"),
}


def title(study: Study) -> str:
    tried, total = len(study.others), study.folds.X.shape[1]
    if study.name == "features" and tried < total:
        return tr("Features ({tried} of {total:,})", tried=tried, total=total)
    return tr(TITLES[study.name]) if study.name in TITLES else study.name


def heading(study: Study) -> str:
    """The title, and how long the networks trained."""
    if study.epochs is None:
        return title(study)
    if study.may_stop_early:
        return trn(
            "{title}, at most {n:,} epoch",
            "{title}, at most {n:,} epochs",
            study.epochs,
            title=title(study),
        )
    return trn("{title}, {n:,} epoch", "{title}, {n:,} epochs", study.epochs, title=title(study))


def tick(study: Study, arm: Arm) -> str:
    """A value as an axis or a legend shows it."""
    hidden = arm.config.hidden
    if study.name == "features":
        return tr("all features") if arm.value is None else tr("no {feature}", feature=arm.value)
    if study.name == "recipe":
        return {1: tr("main"), 2: tr("second")}.get(arm.value, str(arm.value))
    if study.name == "depth":
        return str(len(hidden))
    if study.name == "width":
        return label(hidden[:1] if len(set(hidden)) == 1 else hidden)
    first, *others = arm.value
    return tr(", ").join([label(arm.value[first]), *(f"{n}={label(arm.value[n])}" for n in others)])


def phrase(study: Study, arm: Arm) -> str:
    """A value as it reads after “with”."""
    if study.name == "features":
        if arm.value is None:
            return tr("all the features")
        return tr("“{feature}” blanked out", feature=arm.value)
    if study.name == "recipe":
        named = {1: tr("the main recipe"), 2: tr("the second recipe")}
        return named.get(arm.value, tr("recipe {n}", n=arm.value))
    fields = tuple(arm.value)
    if fields == ("hidden",):
        return layers(arm.config.hidden, by_depth=study.name == "depth")
    if fields == ("epochs",) and study.may_stop_early:
        return trn("at most {n:,} epoch", "at most {n:,} epochs", arm.config.epochs)
    if fields == ("epochs",):
        return trn("{n:,} epoch", "{n:,} epochs", arm.config.epochs)
    if fields in PHRASES:
        return tr(PHRASES[fields], **{name: label(value) for name, value in arm.value.items()})
    return settings(arm.value)


def layers(hidden: tuple[int, ...], by_depth: bool) -> str:
    if not hidden:
        return tr("no hidden layer")
    if len(hidden) == 1 and by_depth:
        return tr("one hidden layer")
    if len(hidden) == 1:
        return trn("{n} hidden unit", "{n} hidden units", hidden[0])
    if len(set(hidden)) == 1:
        return tr("{n} hidden layers of {units}", n=len(hidden), units=hidden[0])
    return tr("the hidden layers {sizes}", sizes=label(hidden))
