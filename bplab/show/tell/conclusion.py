"""The experiments in a few lines, whichever of them were run."""

from bplab.experiments.studies import Findings, Study
from bplab.language import listed, tr
from bplab.show.display import Text, joined, say
from bplab.show.naming import heading, phrase, title
from bplab.show.tell import advice
from bplab.show.tell.cross_validating import cross_validation, size
from bplab.show.tell.studies import on_side


def findings(found: Findings) -> Text:
    studies = [each for each in [found.ablation, *found.studies] if each]
    paragraphs = []
    if found.headline and (found.headline.folds.tests or not studies):
        paragraphs.append(str(cross_validation(found.headline)))
    if studies:
        paragraphs.append(
            joined(size(studies[0].folds), *map(what_mattered, studies), idle(studies))
        )
    if found.advice is not None and not advice.untested(found.advice):
        paragraphs.append(joined(advice.tally(found.advice), advice.costs(found.advice)))
    return Text("\n".join(paragraphs)) if paragraphs else say(tr("No experiment was run."))


def what_mattered(study: Study) -> str:
    better, worse = ([phrase(study, arm) for arm in on_side(study, side)] for side in (1, -1))
    if not (better or worse):
        return ""
    facts = {
        "heading": heading(study),
        "own": phrase(study, study.reference),
        "better": listed(better or [""]),
        "worse": listed(worse or [""]),
    }
    if not worse:
        return tr("{heading}: the accuracy is higher with {better} than with {own}.", **facts)
    if not better:
        return tr("{heading}: the accuracy is lower with {worse} than with {own}.", **facts)
    return tr(
        "{heading}: the accuracy is higher with {better} than with {own}, and lower with {worse}.",
        **facts,
    )


def idle(studies: list[Study]) -> str:
    level = [s for s in studies if s.others and on_side(s, 0) == s.others]
    sentences = []
    if names := [title(s) for s in level if s.learns]:
        sentences.append(
            tr(
                "These studies found no measurable difference in accuracy: {names}.",
                names=listed(names),
            )
        )
    if names := [title(s) for s in level if not s.learns]:
        sentences.append(
            tr(
                "These studies tell little, since the setting that they start from does no "
                "measurably better than guessing: {names}.",
                names=listed(names),
            )
        )
    return joined(*sentences)
