"""Propose what may be lists: like siblings, runs of siblings, and either of them continued further on."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import pairwise, takewhile
from statistics import median

from raq2sql.model.geometry import SLACK, union
from raq2sql.reading.blocks import Block, joined, overlap
from raq2sql.reading.marks import could_be_label
from raq2sql.reading.page import Page
from raq2sql.reading.records import weights
from raq2sql.reading.structure import Region, RowKind, Table, outermost_first
from raq2sql.reading.tree import HEADINGS

Candidate = list[Block]  # the blocks that would be its records, in document order


def find_candidates(page: Page, tables: list[Table], regions: list[Region]) -> list[Candidate]:
    cells = {
        phrase.index: (table, cell)
        for table in outermost_first(tables)
        if RowKind.HEADING in table.rows
        for cell in table.cells
        for phrase in cell.phrases
    }
    found: list[Candidate] = []
    for block in page.blocks.branches:
        one, other = cells.get(block.start), cells.get(block.end - 1)
        if one and other and one[0] is other[0] and one[1] is not other[1]:
            continue  # The rows of a table with headings are a list already.
        found += _like_siblings(block.children)
        # Items that are marked as such are whole records, however their looks take turns.
        if len(block.children) > 3 and not all(child.marked for child in block.children):
            found += _runs(page, block.children)
    return found + list(_continued(page, found, regions))


def likeness(one: Block, other: Block) -> float:
    """1 for blocks that are built and drawn alike, and more if both are marked as items."""
    weight = weights.LIKENESS
    sizes = one.end - one.start, other.end - other.start
    return (
        weight["looks"] * overlap(one.looks, other.looks)
        + weight["tags"] * overlap(one.tags, other.tags)
        + (weight["frame"] * (one.boxed == other.boxed) if one.has_tag_of(other) else weight["other_tag"])
        + weight["size"] * min(sizes) / max(sizes)
        + weight["aligned"] * are_aligned(one, other)
        + weight["marked"] * (one.marked == other.marked != "")
        + weight["one_has_bullet"] * (sizes == (1, 1) and {one.marked, other.marked} == {"", "bullet"})
    )


def are_aligned(one: Block, other: Block) -> bool:
    """Whether they start at one edge or, as in a grid, are as wide."""
    (x1, y1, x2, _), (left, top, right, _) = one.rect, other.rect
    if abs(x1 - left) <= SLACK or abs(y1 - top) <= SLACK or abs(x2 - x1 - right + left) <= SLACK:
        return True
    # Right-to-left items share their right edge, but so does any block with an indented one.
    return abs(x2 - right) <= SLACK and one.has_tag_of(other)


def is_bare(block: Block) -> bool:
    """Whether it is one plain line, with nothing to show that it is an item."""
    return block.end - block.start == 1 and not (block.marked or block.boxed or block.linked_letters)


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
        scores = [likeness(model, other) for other, _ in kinds[: weights.MOST_KINDS]]
        if scores and max(scores) >= weights.LIKE_SIBLING:
            kinds[scores.index(max(scores))][1].extend(blocks)
        else:
            kinds.append((model, blocks))
    found = (_without_dividers(blocks) for _, blocks in kinds if len(blocks) > 1)
    ordered = (sorted(blocks, key=lambda block: block.start) for blocks in found)
    # Whether plain lines go on past a heading is for their length to tell.
    return [
        each for blocks in ordered for each in (stretches(blocks) if all(map(is_bare, blocks)) else [blocks])
    ]


def stretches(blocks: Candidate) -> list[Candidate]:
    """Where two or more follow each other with nothing between."""
    cuts = [place for place, (one, other) in enumerate(pairwise(blocks), 1) if one.end < other.start]
    return [blocks[start:end] for start, end in pairwise([0, *cuts, len(blocks)]) if end - start > 1]


def _without_dividers(blocks: Candidate) -> Candidate:
    """A short plain line among longer links, such as a year, divides the list though it looks the same."""
    others = [block.letters for block in blocks if not is_bare(block)]
    if len(others) == len(blocks) or 2 * len(others) <= len(blocks):
        return blocks
    shortest = weights.LIKE_LENGTH * median(others)
    return [block for block in blocks if not is_bare(block) or block.letters >= shortest]


def _runs(page: Page, siblings: list[Block]) -> Iterator[Candidate]:
    """Records that no one element holds, as in `<h3>Stool</h3><p>Pine<p>$9<h3>Shelf</h3><p>$20`."""
    leaves = page.blocks.leaves
    kinds = [(leaves[block.start].looks, block.tag) for block in siblings]
    places: dict[tuple[int, str], list[int]] = defaultdict(list)
    for place, kind in enumerate(kinds):
        if place == 0 or kinds[place - 1] != kind:
            places[kind].append(place)
    cuts = [starts for starts in places.values() if len(starts) > 1][: weights.MOST_LEADERS]
    if (spaced := after_wide_gaps(siblings)) not in cuts and len(spaced) > 1:
        cuts.append(spaced)
    labels = [page.phrases[block.start].label or page.phrases[block.start].text for block in siblings]
    if (labelled := repeats(labels)) and labelled not in cuts:
        cuts.append(labelled)
    for starts in cuts:
        # Nothing marks the end of the last run, so it takes only what the others have.
        known = set(kinds[starts[0] : starts[-1]])
        longest = max(end - start for start, end in pairwise(starts))
        end = starts[-1] + 1
        while end < len(siblings) and kinds[end] in known and end - starts[-1] <= longest:
            end += 1
        runs = [_run(siblings[start:stop]) for start, stop in pairwise([*starts, end])]
        if len(runs) > 2 and likeness(runs[0], typical(runs)) < weights.LIKE_SIBLING:
            del runs[0]
        if 2 * sum(not run.elements and bool(run.children) for run in runs) > len(runs):
            yield runs


def repeats(labels: list[str]) -> list[int]:
    """Where a series of labels starts each time, if one does: Name, Cost, Name, Cost."""
    counts = Counter(filter(could_be_label, labels))
    again = [label for label, count in counts.items() if count > 1]
    starts = [place for place, label in enumerate(labels) if label in again[:1]]
    is_series = len(again) > 1 and all(
        again[1] in labels[start:end] for start, end in pairwise([*starts, len(labels)])
    )
    return starts if is_series and starts[0] <= 1 and len(again) >= len(counts) / 3 else []


def after_wide_gaps(siblings: list[Block]) -> list[int]:
    gaps = [lower.ink[1] - upper.ink[3] for upper, lower in pairwise(siblings)]
    usual = max(sorted(gaps)[(len(gaps) - 1) // 2], 0)
    return [0, *(place for place, gap in enumerate(gaps, 1) if gap > usual + weights.WIDER_GAP)]


def _run(blocks: list[Block]) -> Block:
    if len(blocks) == 1:
        return blocks[0]
    run = joined(blocks)
    run.rect = union([block.rect for block in blocks])
    return run


def _continued(page: Page, candidates: list[Candidate], regions: list[Region]) -> Iterator[Candidate]:
    """Lists that go on under another parent: in the next row or column, or past a heading or an advert."""
    cousins, taken = _Cousins(page, candidates, regions), set[Block]()
    for blocks in sorted(candidates, key=len, reverse=True):
        model = typical(blocks)
        if model not in taken and (len(blocks) > 2 or not is_bare(model)):
            before = cousins.follow(blocks, blocks[0].start - 1, -1)
            longer = before[::-1] + blocks + cousins.follow(blocks, blocks[-1].end, 1)
            taken.update(longer)
            if len(longer) > len(blocks):
                yield longer


class _Cousins:
    def __init__(self, page: Page, candidates: list[Candidate], regions: list[Region]) -> None:
        self.page, self.regions = page, regions
        self.kind = {block: blocks for blocks in reversed(candidates) for block in blocks}
        # For each direction, the blocks that one meets on coming to each phrase.
        self.met: dict[int, dict[int, list[Block]]] = {1: defaultdict(list), -1: defaultdict(list)}
        runs = [block for block in self.kind if block.parent is None]
        for block in page.blocks.branches + runs + page.blocks.leaves:
            self.met[1][block.start].append(block)
            self.met[-1][block.end - 1].append(block)

    def follow(self, blocks: Candidate, index: int, step: int) -> list[Block]:
        """The blocks like these from a phrase onwards, or backwards. Each brings its like siblings."""
        model, found, edge = typical(blocks), list[Block](), index
        while 0 <= index < len(self.regions) and abs(index - edge) <= weights.LONGEST_CUT:
            met = self.met[step][index]
            best = _likest(model, met) or (_likest(found[-1], met) if found else None)
            if best and self.regions[index] is self.regions[model.start]:
                kind = self.kind.get(best, [best])
                if best.size > 1 or _lines_go_on(self.page, blocks, best, kind, abs(index - edge)):
                    ahead = [
                        each
                        for each in kind[::step]
                        if (each.start >= edge if step > 0 else each.end <= edge + 1)
                    ]
                    found += list(takewhile(partial(_is_no_wrapper, model), ahead)) or [best]
                    index = edge = found[-1].end if step > 0 else found[-1].start - 1
                    continue
            index += step
        return found


def _is_no_wrapper(model: Block, block: Block) -> bool:
    """A card that is alone in its row has whole rows for its like siblings."""
    is_larger = block.size > model.size and not block.marked
    return not (
        is_larger and any(likeness(model, each) > likeness(model, block) for each in block.children[:2])
    )


def _likest(model: Block, others: list[Block]) -> Block | None:
    best, most = None, weights.LIKE_COUSIN
    for other in others:
        may_match = other.marked == model.marked and other.looks & model.looks
        if may_match and (score := likeness(model, other)) > most:
            best, most = other, score
    return best


def _lines_go_on(page: Page, blocks: Candidate, line: Block, kind: Candidate, cut: int) -> bool:
    """Single lines all look alike, so indent, labels and length must tell ingredients from the steps."""
    first, phrases = blocks[0], page.phrases
    are_long = min(len(blocks), len(kind)) > weights.MOST_CARD_LINES
    joins_many = are_long or (line.parent is first.parent and len(blocks) > weights.FEW_RECORDS)
    is_shifted = min(abs(line.ink[0] - first.ink[0]), abs(line.ink[2] - first.ink[2])) > SLACK
    is_nested = line.marked and is_shifted and abs(line.rect[2] - first.rect[2]) <= SLACK
    if is_nested or (cut > weights.LONGEST_CUT_OF_LINES + bool(line.linked_letters) and not joins_many):
        return False
    if sum(all(phrases[block.start].label for block in each[:2]) for each in (blocks, kind)) == 1 < len(kind):
        return False
    upper, lower = sorted((blocks, kind), key=lambda each: each[0].start)
    if are_long or (line.linked_letters and not _is_new_subject(page, upper[0].start, lower[0].start)):
        return True
    lengths = [median(block.letters for block in each[: weights.SAMPLE]) for each in (blocks, kind)]
    is_stray = is_bare(line) and len(kind) == 1 and not joins_many
    return min(lengths) >= weights.LIKE_LENGTH * max(lengths) and not is_stray


def _is_new_subject(page: Page, upper: int, lower: int) -> bool:
    """Whether the lower lines have a heading unlike any over the upper ones, as "Offices" under "Staff"."""
    over, cut = (page.phrases[max(start - weights.LONGEST_CUT, 0) : start] for start in (upper, lower))
    return bool(cut) and page.has_tag(cut[-1], HEADINGS) and all(each.style != cut[-1].style for each in over)
