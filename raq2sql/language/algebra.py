"""Reasoning with Allen's relations: as comparisons of edges, and by composition.

An edge of `b` lies in one of five zones of `a`: 0 before its start, 1 on it, 2 between, 3 on its end and
4 past it. A relation is the zones of b's two edges, so a block of zones is a few comparisons.
"""

from functools import cache
from itertools import combinations, permutations, product

from raq2sql.language.plan import RA, RELATIONS, Placed, Step, Test, Variable
from raq2sql.language.printer import wording
from raq2sql.model.errors import QueryError

Relations = frozenset[str]
Block = tuple[int, int, int, int]  # the lowest and highest zone of b's start, then of its end
Network = dict[tuple[Variable, Variable], Relations]

ANY = frozenset(RELATIONS)
ZONES = {
    "before": (0, 0),
    "meets": (0, 1),
    "overlaps": (0, 2),
    "finishes_inverse": (0, 3),
    "during_inverse": (0, 4),
    "starts": (1, 2),
    "equal": (1, 3),
    "starts_inverse": (1, 4),
    "during": (2, 2),
    "finishes": (2, 3),
    "overlaps_inverse": (2, 4),
    "meets_inverse": (3, 4),
    "before_inverse": (4, 4),
}
_OPEN: Block = (0, 4, 0, 4)
_LOWER = frozenset({"overlaps_inverse", "meets_inverse", "before_inverse"})
# Propagation is cubic in the variables; past this it would cost more than it could save.
_MOST_VARIABLES = 16


def _members(block: Block) -> Relations:
    return frozenset(
        name
        for name, (start, end) in ZONES.items()
        if block[0] <= start <= block[1] and block[2] <= end <= block[3]
    )


@cache
def _blocks() -> dict[Relations, Block]:
    """Each set of relations that one block can state, with the block that needs the fewest comparisons."""
    ranges = [(low, high) for low in range(5) for high in range(low, 5)]
    blocks = [(*starts, *ends) for starts, ends in product(ranges, ranges)]
    return {_members(block): block for block in sorted(blocks, key=_comparisons, reverse=True)}


def _comparisons(block: Block) -> tuple[int, int]:
    """How many it takes, and then how few are equalities, which a hash join can use."""
    equalities = sum(low == high and low % 2 for low, high in (block[:2], block[2:]))
    return sum(bound != free for bound, free in zip(block, _OPEN, strict=True)) - equalities, -equalities


def cover(relations: Relations) -> list[Block]:
    """A few blocks whose union is exactly these relations."""
    fitting = [members for members in _blocks() if members <= relations]
    blocks, left = [], relations
    while left:
        best = max(fitting, key=lambda members: (len(members & left), len(members)))
        blocks.append(_blocks()[best])
        left -= best
    return blocks


def inverse(relations: Relations) -> Relations:
    return frozenset(RELATIONS[-1 - RELATIONS.index(name)] for name in relations)


@cache
def _compositions() -> dict[tuple[str, str], set[str]]:
    """Six points are enough for every arrangement of three intervals."""
    names = {zones: name for name, zones in ZONES.items()}
    intervals = list(combinations(range(6), 2))

    def zone(edge: int, a: tuple[int, int]) -> int:
        return (edge >= a[0]) + (edge > a[0]) + (edge >= a[1]) + (edge > a[1])

    to = {a: [names[zone(b[0], a), zone(b[1], a)] for b in intervals] for a in intervals}
    table: dict[tuple[str, str], set[str]] = {pair: set() for pair in product(ZONES, ZONES)}
    for a in intervals:
        for b, first in zip(intervals, to[a], strict=True):
            for second, result in zip(to[b], to[a], strict=True):
                table[first, second].add(result)
    return table


@cache
def _compose(first: Relations, second: Relations) -> Relations:
    return frozenset(name for pair in product(first, second) for name in _compositions()[pair])


def _stated(test: Test, axis: str) -> tuple[Variable, Variable, Relations] | None:
    match test.condition:
        # Under a tolerance, a = b and b = c do not make a = c.
        case RA(a, b, x, y, tolerance=0):
            return a, b, x if axis == "x" else y
        case Placed(box, "below" | "in_column", anchor) if axis == "y":
            return anchor, box, _LOWER
        case Placed(box, "above", anchor) if axis == "y":
            return box, anchor, _LOWER
    return None


def closure(tests: list[Test], axis: str) -> Network | None:
    """What the tests imply for each pair of variables on one axis, or None if they conflict."""
    network: Network = {}
    for a, b, relations in filter(None, (_stated(test, axis) for test in tests)):
        network[a, b] = network.get((a, b), frozenset({"equal"}) if a is b else ANY) & relations
        network[b, a] = inverse(network[a, b])
    variables = list(dict.fromkeys(a for a, _ in network))
    changed = len(variables) <= _MOST_VARIABLES
    while changed and all(network.values()):
        changed = False
        for a, b, c in permutations(variables, 3):
            if (a, b) in network and (b, c) in network:
                narrowed = network.get((a, c), ANY) & _compose(network[a, b], network[b, c])
                if narrowed != network.get((a, c), ANY):
                    network[a, c], network[c, a], changed = narrowed, inverse(narrowed), True
    return network if all(network.values()) else None


def reject_impossible(steps: list[Step]) -> None:
    for axis in "xy":
        conflict = [test for step in steps for test in step.tests if _stated(test, axis)]
        if closure(conflict, axis) is not None:
            continue
        for test in list(conflict):
            others = [other for other in conflict if other is not test]
            if closure(others, axis) is None:
                conflict = others
        raise QueryError(
            f"no page can satisfy this query: on the {axis} axis, these can't all hold: "
            + "; ".join(map(wording, conflict)),
            conflict[-1].span,
            "RA(a, b, ...) says where b lies relative to a",
        )
