"""Choose the pairs of a label and a value: score each possible one, and take the best that do not clash."""

from collections import Counter
from collections.abc import Hashable, Iterator

from raq2sql.model.geometry import SLACK
from raq2sql.reading.fields.candidates import Pair, possible_labels, possible_pairs
from raq2sql.reading.fields.cells import Grid
from raq2sql.reading.fields.features import Evidence, is_marked_as_label
from raq2sql.reading.fields.weights import LEAST_PEER_SCORE, LEAST_SCORE, PAIR, WORDY_LABEL
from raq2sql.reading.page import Page, Phrase
from raq2sql.reading.scoring import score
from raq2sql.reading.structure import Position


def find_pairs(page: Page, grid: Grid, evidence: Evidence) -> list[Pair]:
    """They come in document order, and those of labels that lack their value have none."""
    labels = list(possible_labels(page, grid))
    pairs = [pair for label in labels for pair in possible_pairs(page, grid, label)]
    for pair in pairs:
        pair.score = score(PAIR, evidence.of(pair))
    pairs = [pair for pair in pairs if pair.score >= LEAST_SCORE - PAIR["has_peers"]]
    _reward_peers(page, pairs)
    taken: set[int] = set()
    chosen = list(_best_first(pairs, taken))
    free = [label for label in labels if taken.isdisjoint(_runs(label))]
    return sorted([*chosen, *_without_values(page, free, chosen)], key=lambda pair: pair.label.first)


def _families(page: Page, label: Phrase, *traits: Hashable) -> list[Hashable]:
    """Labels are peers when they share a look, or another trait, and stand in one box or in like boxes."""
    tree, element = page.tree, label.holders[-1]
    looks = [(label.style, tree.elements.tag[label.holders[0]]), *[":"] * label.ends_in_colon, *traits]
    boxes: list[int] = []
    inside = label.last - label.first
    while element >= 0 and len(boxes) < 2:
        if (runs := tree.last_run[element] - tree.first_run[element]) > inside:
            boxes.append(element)
            inside = runs
        element = tree.parent[element]
    return [(look, box) for look in looks for box in boxes]


def _reward_peers(page: Page, pairs: list[Pair]) -> None:
    """Peers also start at one left edge with their values beside them, or have the very same label."""
    families = {}
    for pair in pairs:
        label = pair.label
        edges = [label.ink[0]] if pair.position is Position.BESIDE else []
        kinds = [(label.text, label.style), *_families(page, label, *edges)]
        families[pair] = [(pair.position, each) for each in kinds]
    sizes = Counter(each for pair in pairs if pair.score >= LEAST_PEER_SCORE for each in families[pair])
    for pair in pairs:
        itself = pair.score >= LEAST_PEER_SCORE
        if any(sizes[each] > itself for each in families[pair]):
            pair.score += PAIR["has_peers"]


def _runs(phrase: Phrase | None) -> range:
    return range(phrase.first, phrase.last + 1) if phrase else range(0)


def _best_first(pairs: list[Pair], taken: set[int]) -> Iterator[Pair]:
    """No text is in two pairs. Of two that tie, the one that starts earlier wins."""
    for pair in sorted(pairs, key=lambda each: -each.score):
        runs = [*_runs(pair.label), *_runs(pair.value)]
        if pair.score >= LEAST_SCORE and taken.isdisjoint(runs):
            taken.update(runs)
            yield pair


def _without_values(page: Page, labels: list[Phrase], chosen: list[Pair]) -> Iterator[Pair]:
    """A label lacks its value where its peers have theirs beside them, or where a box for one is empty."""
    peers = {(pair.position, each): pair.label for pair in chosen for each in _families(page, pair.label)}
    for label in labels:
        families = _families(page, label)
        beside = [peer for each in families if (peer := peers.get((Position.BESIDE, each)))]
        if any(label.ends_in_colon or _is_in_column_with(label, peer) for peer in beside):
            yield Pair(label, None, Position.BESIDE, score=LEAST_SCORE)
        elif _is_before_empty_box(page, label) and (
            is_marked_as_label(page, label) or any((Position.UNDER, each) in peers for each in families)
        ):
            yield Pair(label, None, Position.UNDER, score=LEAST_SCORE)


def _is_in_column_with(label: Phrase, peer: Phrase) -> bool:
    """Without a colon, a label is known by being short and in line with a peer that has none either."""
    is_like = not peer.ends_in_colon and label.text.count(" ") < WORDY_LABEL and not label.href
    return is_like and min(abs(label.ink[edge] - peer.ink[edge]) for edge in (0, 2)) <= SLACK


def _is_before_empty_box(page: Page, label: Phrase) -> bool:
    """The element that follows its own is its parent's last, or a <dd>, and shows nothing."""
    tree = page.tree
    for holder in label.holders:
        after = tree.children[tree.parent[holder]][tree.place[holder] + 1 :][:2]
        if after and not tree.has_text(after[0]) and (len(after) == 1 or tree.elements.tag[after[0]] == "dd"):
            return True
    return False
