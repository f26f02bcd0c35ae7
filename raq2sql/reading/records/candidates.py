"""Propose what may be lists: like siblings, runs of siblings, and either of them continued further on."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from raq2sql.model.geometry import SLACK, union
from raq2sql.reading import settings
from raq2sql.reading.blocks import Block, joined, overlap
from raq2sql.reading.page import Page
from raq2sql.reading.structure import Region

Candidate = list[Block]  # the blocks that would be its records, in document order


def find_candidates(page: Page, regions: list[Region]) -> list[Candidate]:
    found: list[Candidate] = []
    for block in page.blocks.branches:
        found += _like_siblings(block.children)
        if len(block.children) > 3:
            found += _runs(page, block.children)
    return found + list(_continued(page, found, regions))


def likeness(one: Block, other: Block) -> float:
    """1 for blocks that are built and drawn alike, and more if both are marked as items."""
    weights = settings.LIKENESS
    sizes = one.end - one.start, other.end - other.start
    return (
        weights["looks"] * overlap(one.looks, other.looks)
        + weights["tags"] * overlap(one.tags, other.tags)
        + weights["frame"] * (one.tag == other.tag and one.boxed == other.boxed)
        + weights["size"] * min(sizes) / max(sizes)
        + weights["aligned"] * are_aligned(one, other)
        + weights["marked"] * (one.marked == other.marked != "")
    )


def are_aligned(one: Block, other: Block) -> bool:
    """Whether they start at one edge or, as in a grid, are as wide."""
    (x1, y1, x2, _), (left, top, right, _) = one.rect, other.rect
    return min(abs(x1 - left), abs(x2 - right), abs(y1 - top), abs(x2 - x1 - right + left)) <= SLACK


def typical(blocks: Candidate) -> Block:
    return sorted(blocks, key=lambda block: block.end - block.start)[len(blocks) // 2]


def _like_siblings(siblings: list[Block]) -> list[Candidate]:
    """Sort siblings into kinds. The commonest looks go first, so that an odd block sets no pattern."""
    twins: dict[tuple[int, str, str], Candidate] = defaultdict(list)
    for block in siblings:
        twins[block.looks, block.tag, block.marked].append(block)
    kinds: list[tuple[Block, Candidate]] = []
    for blocks in sorted(twins.values(), key=len, reverse=True):
        model = typical(blocks)
        scores = [likeness(model, other) for other, _ in kinds[: settings.MOST_KINDS]]
        if scores and max(scores) >= settings.LIKE_SIBLING:
            kinds[scores.index(max(scores))][1].extend(blocks)
        else:
            kinds.append((model, blocks))
    return [sorted(blocks, key=lambda block: block.start) for _, blocks in kinds if len(blocks) > 1]


def _runs(page: Page, siblings: list[Block]) -> Iterator[Candidate]:
    """Records that no one element holds, as in `<h3>Stool</h3><p>Pine<p>$9<h3>Shelf</h3><p>$20`."""
    leaves = page.blocks.leaves
    kinds = [(leaves[block.start].looks, block.tag) for block in siblings]
    places: dict[tuple[int, str], list[int]] = defaultdict(list)
    for place, kind in enumerate(kinds):
        if place == 0 or kinds[place - 1] != kind:
            places[kind].append(place)
    cuts = [starts for starts in places.values() if len(starts) > 1][: settings.MOST_LEADERS]
    if (spaced := _after_wide_gaps(siblings)) not in cuts and len(spaced) > 1:
        cuts.append(spaced)
    for starts in cuts:
        # Nothing marks the end of the last run, so it takes only what the others have.
        known = set(kinds[starts[0] : starts[-1]])
        longest = max(end - start for start, end in pairwise(starts))
        end = starts[-1] + 1
        while end < len(siblings) and kinds[end] in known and end - starts[-1] <= longest:
            end += 1
        runs = [_run(siblings[start:stop]) for start, stop in pairwise([*starts, end])]
        if 2 * sum(not run.elements and bool(run.children) for run in runs) > len(runs):
            yield runs


def _after_wide_gaps(siblings: list[Block]) -> list[int]:
    gaps = [lower.ink[1] - upper.ink[3] for upper, lower in pairwise(siblings)]
    usual = max(sorted(gaps)[(len(gaps) - 1) // 2], 0)
    return [0, *(place for place, gap in enumerate(gaps, 1) if gap > usual + settings.WIDER_GAP)]


def _run(blocks: list[Block]) -> Block:
    if len(blocks) == 1:
        return blocks[0]
    run = joined(blocks)
    run.rect = union([block.rect for block in blocks])
    return run


def _continued(page: Page, candidates: list[Candidate], regions: list[Region]) -> Iterator[Candidate]:
    """Lists that go on under another parent: in the next row or column, or past a heading or an advert."""
    starting: dict[int, list[Block]] = defaultdict(list)
    ending: dict[int, list[Block]] = defaultdict(list)
    runs = [block for blocks in candidates for block in blocks if block.parent is None]
    for block in page.blocks.branches + runs + page.blocks.leaves:
        starting[block.start].append(block)
        ending[block.end - 1].append(block)

    def follow(model: Block, block: Block, step: int) -> Iterator[Block]:
        index, edges = (block.end, starting) if step > 0 else (block.start - 1, ending)
        skipped = 0
        while 0 <= index < len(regions) and skipped <= settings.LONGEST_CUT:
            best = max(edges[index], key=lambda other: _cousin_likeness(model, other))
            if (
                _cousin_likeness(model, best) >= settings.LIKE_COUSIN
                and regions[index] is regions[model.start]
            ):
                yield best
                index, skipped = index + step * best.size, 0
            else:
                index, skipped = index + step, skipped + 1

    taken: set[Block] = set()
    for blocks in sorted(candidates, key=len, reverse=True):
        model = typical(blocks)
        is_bare = model.size == 1 and not (model.marked or model.boxed or model.linked_letters)
        if is_bare or model in taken:
            continue
        longer = [*follow(model, blocks[0], -1)][::-1] + blocks + [*follow(model, blocks[-1], 1)]
        taken.update(longer)
        if len(longer) > len(blocks):
            yield longer


def _cousin_likeness(model: Block, other: Block) -> float:
    if model.marked != other.marked or not model.looks & other.looks:
        return 0
    return likeness(model, other)
