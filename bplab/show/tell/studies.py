"""What a study found: the setting by its name, both scores, how sure we are, and what follows."""

import numpy as np
import pandas as pd

from bplab.experiments.studies import Arm, Study
from bplab.language import listed, tr, trn
from bplab.show.display import Text, joined, say
from bplab.show.naming import heading, phrase
from bplab.training import Model


def strongest_features(model: Model) -> list[str]:
    """The table's columns, by the length of their rows of W1."""
    columns = [name for name, _ in model.encoder.inputs]
    strength = pd.Series((model.params["W1"] ** 2).sum(axis=1)).groupby(columns).sum()
    return strength.sort_values(ascending=False, kind="stable").index.tolist()


def study(*studies: Study) -> Text:
    """A paragraph for each study."""
    if not all(each.arms for each in studies):
        return say(tr("With so few rows, no setting can be compared with another."))
    return Text("\n".join(map(paragraph, studies)))


def paragraph(study: Study) -> str:
    own = study.reference
    opening = tr(
        "{heading}. With {setting}, the accuracy is {share:.1%}.",
        heading=heading(study),
        setting=phrase(study, own),
        share=own.runs["accuracy"].mean(),
    )
    if not study.others:
        return joined(opening, tr("This network has nothing of that kind to vary."))
    if not own.diverged and all(
        a.runs["test_loss"].equals(own.runs["test_loss"]) for a in study.arms
    ):
        return joined(opening, tr("Every value tried trains the very same networks."))
    differing = [difference(study, arm) for arm in study.others if study.compare(arm).side]
    return joined(
        opening, *differing, by_luck(study), overflows(study), lesson(study), about_loss(study)
    )


def on_side(study: Study, side: int) -> list[Arm]:
    """The arms whose accuracy is measurably higher (1), lower (−1) or neither (0)."""
    return [arm for arm in study.others if study.compare(arm).side == side]


def difference(study: Study, arm: Arm) -> str:
    found, setting = study.compare(arm), phrase(study, arm)
    if arm.is_chaotic and found.side < 0:  # its digits would differ on another processor
        return tr(
            "With {setting}, training is unstable and the accuracy is lower.", setting=setting
        )
    gap = found.difference
    low, high = sorted([100 * abs(gap.low), 100 * abs(gap.high)])
    facts = {"setting": setting, "share": found.changed, "low": low, "high": high}
    if found.side > 0:
        return tr(
            "With {setting}, it rises to {share:.1%}: a gain of {low:.1f} to {high:.1f} points, "
            "with 95% confidence.",
            **facts,
        )
    return tr(
        "With {setting}, it falls to {share:.1%}: a drop of {low:.1f} to {high:.1f} points, with "
        "95% confidence.",
        **facts,
    )


def scored(study: Study, arm: Arm) -> str:
    if arm.is_chaotic:
        return tr("{setting} (where training is unstable)", setting=phrase(study, arm))
    share = arm.runs["accuracy"].mean()
    return tr("{setting} ({share:.1%})", setting=phrase(study, arm), share=share)


def by_luck(study: Study) -> str:
    if alike := [scored(study, arm) for arm in on_side(study, 0) if not arm.diverged]:
        return tr("With {settings}, any difference could be luck.", settings=listed(alike))
    return ""


def overflows(study: Study) -> str:
    if lost := [arm for arm in study.arms if arm.diverged]:
        return trn(
            "With {settings}, {n} network overflowed and counts as 0%.",
            "With {settings}, {n} networks in all overflowed and count as 0%.",
            sum(arm.diverged for arm in lost),
            settings=listed(phrase(study, arm) for arm in lost),
        )
    return ""


def lesson(study: Study) -> str:
    better, worse = on_side(study, 1), on_side(study, -1)
    if better:
        best = max(better, key=lambda arm: arm.runs["accuracy"].mean())
        if study.epochs is None:
            return tr("So it is worth training with {setting}.", setting=phrase(study, best))
        return trn(
            "So within {n:,} epoch, it is worth training with {setting}.",
            "So within {n:,} epochs, it is worth training with {setting}.",
            study.epochs,
            setting=phrase(study, best),
        )
    if not worse and not study.learns:
        return tr(
            "With {setting}, the networks do no measurably better than guessing ({share:.1%}), "
            "so this study tells little.",
            setting=phrase(study, study.reference),
            share=study.folds.guessing().mean(),
        )
    if study.name == "features" and worse:
        return trn(
            "So this network needs {features}: the others do not make up for it.",
            "So this network needs each of {features}: the others do not make up for it.",
            len(worse),
            features=listed(f"“{arm.value}”" for arm in worse),
        )
    if study.name == "features":
        return tr(
            "So the accuracy shows no need for any one of these. A feature may tell little, or "
            "others may stand in for it."
        )
    if worse:
        return tr("So a poor choice costs accuracy, and nothing tried is measurably more accurate.")
    return tr("So the accuracy gives no reason to change.")


def about_loss(study: Study) -> str:
    if len({arm.config.loss for arm in study.arms}) > 1:
        return tr("The losses are on different scales, so their sizes cannot be compared.")
    if study.reference.diverged:
        return ""
    return training_loss(study) if study.curves else held_out_loss(study)


def training_loss(study: Study) -> str:
    ends = {arm: arm.median_curve[-1] for arm in study.arms if not arm.diverged}
    lowest, own = min(ends, key=ends.__getitem__), study.reference
    if np.isclose(ends[lowest], ends[own], rtol=0.01):
        return tr(
            "The median training loss ends at {loss:.3g} with {own}, and no other ends clearly "
            "lower.",
            loss=ends[own],
            own=phrase(study, own),
        )
    return tr(
        "The median training loss ends lowest with {setting}: {loss:.3g}, against {usual:.3g}.",
        setting=phrase(study, lowest),
        loss=ends[lowest],
        usual=ends[own],
    )


def held_out_loss(study: Study) -> str:
    """Only where it says something that the accuracy does not."""
    found = {arm: study.compare(arm, "test_loss") for arm in on_side(study, 0)}
    lower, higher = (
        [
            tr("{setting} ({loss:.3f})", setting=phrase(study, arm), loss=loss.changed)
            for arm, loss in found.items()
            if loss.side == side and not arm.is_chaotic
        ]
        for side in (1, -1)
    )
    if not (lower or higher):
        return ""
    sentences = [
        tr(
            "Where the accuracy cannot tell, the held-out loss can: it is {loss:.3f} with {own}.",
            loss=study.reference.runs["test_loss"].mean(),
            own=phrase(study, study.reference),
        )
    ]
    if lower:
        sentences.append(tr("It is measurably lower with {settings}.", settings=listed(lower)))
    if higher:
        sentences.append(tr("It is measurably higher with {settings}.", settings=listed(higher)))
    return joined(*sentences)
