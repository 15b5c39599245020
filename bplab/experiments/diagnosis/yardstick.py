"""How much there is to learn from some rows, as simple rules with no network in them find it.

The rules are a least-squares plane, with the products of inputs that clearly matter, and the vote
of each row's nearest rows. So a hard table is not mistaken for a broken run, nor XOR for noise.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from bplab.arrays import Array, Params, Rows
from bplab.tables.copies import copy_groups, equal_rows, first_rows
from bplab.training import Model

TINY = 30  # with fewer different rows than this, a pattern can hide among the luck
VOTERS = (1, 2, 4, 8, 16, 32)
MOST_FACTORS = 100  # the products of more inputs than this are too many to search


@dataclass(frozen=True)
class Score:
    skill: float  # the share of the variation in the one-hot labels that is explained
    accuracy: float

    @classmethod
    def of(cls, outputs: Array, Y: Array) -> "Score":
        skill = 1 - ((outputs - Y) ** 2).sum() / ((Y - Y.mean(axis=0)) ** 2).sum()
        right = outputs.argmax(axis=1) == Y.argmax(axis=1)
        return cls(max(0.0, float(skill)), float(right.mean()))

    @classmethod
    def of_network(cls, model: Model, rows: Rows, params: Params | None = None) -> "Score":
        return cls.of(model.run(rows[0], params)[0], rows[1])


@dataclass(frozen=True)
class Yardstick:
    plane: float  # the plane's skill
    best: Score  # the best rule's
    guessing: float  # the accuracy of always naming the largest class
    is_tiny: bool
    finds_noise: bool  # there are rows enough to show a pattern, and no rule finds one

    @classmethod
    def of(cls, X: Array, Y: Array, outlying: Array) -> "Yardstick":
        """The rules do without the `outlying` rows, and without copies, which give labels away."""
        guessing, frame = float(Y.mean(axis=0).max()), pd.DataFrame(X)
        own = first_rows(copy_groups(frame))
        one_of_each_class = (Y * (2 - outlying[:, None])).argmax(axis=0)
        own = np.union1d(own[~outlying[own]], one_of_each_class)
        Z, targets = standardised(X[own]), Y[own]
        plane = plane_fit(Z, targets)
        rules = [plane, neighbours_vote(Z, targets)]
        if (terms := telling_terms(Z, targets)).size:
            rules += [plane_fit(terms, targets), plane_fit(np.hstack([Z, terms]), targets)]
        if not any(rules) and len(own) >= TINY and (alone := telling_alone(Z, targets)).size:
            rules.append(plane_fit(alone, targets))
        scores = [score for score in rules if score is not None]
        if not scores and len(own) < TINY:  # all that can be asked is to fit them
            by_heart = pd.DataFrame(Y).groupby(equal_rows(frame)).transform("mean")
            scores = [Score.of(by_heart.to_numpy(), Y)]
        best = max(scores, key=lambda score: score.skill, default=Score(0.0, guessing))
        return cls(plane.skill if plane else 0.0, best, guessing, len(own) < TINY, not scores)

    @property
    def skill(self) -> float:
        return self.best.skill

    def beats(self, score: Score) -> bool:
        """Clearly, that is. A network that is as right as the best rule may be far less sure."""
        less_right = self.best.accuracy - score.accuracy > 0.15 * (1 - self.guessing)
        share = 0.5
        if less_right:
            share = 0.7 if self.is_tiny else 0.85
        return score.skill < max(0.9 * self.plane, share * self.skill) - 0.02

    def dwarfs(self, score: Score) -> bool:
        """The test for a run that is stopped early, and so is meant to leave some rows unlearnt."""
        return self.beats(score) and score.skill < self.skill / 3


def standardised(X: Array) -> Array:
    varying = X[:, np.ptp(X, axis=0) > 0]
    return (varying - varying.mean(axis=0)) / varying.std(axis=0)


def plane_fit(Z: Array, Y: Array) -> Score | None:
    """A plane's score on rows left out of its fit one at a time, if it does better than luck."""
    U, sizes, _ = np.linalg.svd(Z - Z.mean(axis=0), full_matrices=False)
    U = U[:, sizes > 1e-8][:, : len(Z) // 3]  # with more directions it would fit any labels
    fitted = U @ (U.T @ Y)
    # Pillai's statistic is about chi-squared when the labels have nothing to do with the inputs.
    pillai, freedom = (fitted**2 / Y.sum(axis=0)).sum() * len(Z), U.shape[1] * (Y.shape[1] - 1)
    if pillai <= freedom + 5 * np.sqrt(2 * freedom):
        return None
    leverage = 1 / len(Z) + (U**2).sum(axis=1, keepdims=True)
    misses = (Y - Y.mean(axis=0) - fitted) / np.maximum(1 - leverage, 0.1)
    return Score.of(Y - misses, Y)


def telling_terms(Z: Array, Y: Array) -> Array:
    """The inputs, squares and products that go with a class far more than luck allows."""
    ranks = pd.DataFrame(Z[:, :MOST_FACTORS]).rank().to_numpy()  # a long tail would hide the rest
    Z = np.column_stack([np.ones(len(Z)), standardised(ranks)])
    first, second = np.triu_indices(Z.shape[1])
    strength = np.zeros(len(first))
    for centred in (Y - Y.mean(axis=0)).T:
        weighted = Z * centred[:, None]
        spread = np.sqrt((weighted**2).T @ Z**2) + 1e-12
        strength = np.maximum(strength, np.abs(weighted.T @ Z / spread)[first, second])
    luck = np.sqrt(2 * np.log(1000 * (1 + len(first)) * Y.shape[1]))
    strongest = np.argsort(-strength)[: min((strength > luck).sum(), len(Z) // 10)]
    return Z[:, first[strongest]] * Z[:, second[strongest]]


def telling_alone(Z: Array, Y: Array) -> Array:
    """The inputs that go with a class more than any input does with shuffled labels.

    Among many idle inputs, a plane through them all misses the few that matter.
    """
    rng, Z, Y = np.random.default_rng(0), Z[:, :MOST_FACTORS], standardised(Y)
    luck = max(np.abs(Z.T @ rng.permutation(Y)).max(initial=0) for _ in range(300))
    return Z[:, np.abs(Z.T @ Y).max(axis=1) > 1.001 * luck]  # a tie is no better than luck


def neighbours_vote(Z: Array, Y: Array) -> Score | None:
    """The score of each row's nearest other rows, if they tell its class better than luck."""
    rng, codes = np.random.default_rng(0), Y.argmax(axis=1)
    voters = np.array([count for count in VOTERS if count <= len(Z) // 2])
    Z = Z + rng.normal(0, 1e-4, Z.shape)  # so that rounding never decides a tie
    distances = (Z**2).sum(axis=1) - 2 * Z @ Z.T  # squared, less a constant for each row
    np.fill_diagonal(distances, np.inf)
    nearest = distances.argsort(axis=1)[:, : voters[-1]]

    def agreement(labels: Array) -> Array:
        return (labels[nearest] == labels[:, None]).sum(axis=0).cumsum()[voters - 1]

    shuffled = np.array([agreement(rng.permutation(codes)) for _ in range(100)])
    surprise = (agreement(codes) - shuffled.mean(axis=0)) / (shuffled.std(axis=0) + 1)
    if np.abs(surprise).max() < 4:
        return None
    votes = [Y[nearest[:, :count]].mean(axis=1) for count in voters]
    if surprise.min() < -4:  # as in a parity table, where the nearest rows are of the other class
        votes += [(1 - vote) / (Y.shape[1] - 1) for vote in votes]
    return max((Score.of(vote, Y) for vote in votes), key=lambda score: score.skill)
