"""How a step chooses: it adds up named features, each times its weight.

A feature is a truth or a share from 0 to 1. A choice of yes or no is yes when the sum is above zero, and the
weight "always" says how far it leans to no. Each step keeps its weights in one place.
"""

from collections.abc import Iterable, Mapping

Features = Mapping[str, float]


def score(weights: Features, features: Features) -> float:
    return weights.get("always", 0) + sum(
        [weights[name] * value for name, value in features.items() if value]
    )


def share(answers: Iterable[object]) -> float:
    """The part of them that are true; 0 of none."""
    counted = list(map(bool, answers))
    return sum(counted) / len(counted) if counted else 0.0


def mostly(answers: Iterable[object]) -> bool:
    return share(answers) > 1 / 2
