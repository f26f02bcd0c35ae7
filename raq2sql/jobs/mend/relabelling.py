"""The smallest mend: a label that was reworded gets its new wording as well."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from statistics import fmean

from raq2sql.jobs.explain.labels import label_groups
from raq2sql.jobs.mend.editing import with_label
from raq2sql.jobs.mend.offers import Column, Offers
from raq2sql.jobs.mend.result import Edit
from raq2sql.jobs.mend.scoring import Match, Unsure, averaged, compared, require_sure
from raq2sql.jobs.mend.trials import Break, Trial
from raq2sql.language.plan import Variable, free_variables, with_anchors
from raq2sql.language.printer import quoted
from raq2sql.language.sources import Source
from raq2sql.model.folding import stem

Labelled = dict[str, Column]
# A branch's number, and the labels of which it needs one.
Sought = tuple[int, tuple[str, ...]]


def relabelled(
    trial: Trial, breaks: list[Break], offers: Callable[[int], Offers], doubts: list[str]
) -> tuple[str, list[Edit]]:
    """The query with each lost label whose new wording is sure. The others add to `doubts`."""
    candidates: dict[Sought, list[dict[str, Match]]] = defaultdict(list)
    seekers: dict[Sought, set[Variable]] = defaultdict(set)
    for broken in breaks:
        for sought, variable, matches in _lost_labels(trial, broken, offers):
            candidates[sought].append(matches)
            seekers[sought].add(variable)
    query, edits = trial.query, []
    chosen: dict[Sought, Match] = {}
    for sought, pages in candidates.items():
        try:
            chosen[sought] = _best(f"what {quoted(sought[1][-1])} became", pages)
        except Unsure as doubt:
            doubts.append(str(doubt))
    for (number, labels), best in chosen.items():
        new, was = best.column.label or "", " or ".join(map(quoted, labels))
        others = [each for (_, other), each in chosen.items() if set(other).isdisjoint(labels)]
        if any(each.column.label == new and each.score >= best.score for each in others):
            doubts.append(f"{quoted(new)} may stand for {was}, or for another label")
        elif (edited := with_label(query, number, labels[-1], new)) == query:
            doubts.append(f"{was} became {quoted(new)}, but a parameter gives that label")
        else:
            query, branch = edited, trial.plan.branches[number]
            fields = [
                name
                for name, value in branch.fields.items()
                if seekers[number, labels] & with_anchors(branch.steps, free_variables(value))
            ]
            evidence = f"it is now {best.wording}: {'; '.join(best.evidence)}"
            edits.append(Edit(fields, was, f"{was} or {quoted(new)}", [evidence]))
    return query, edits


def _lost_labels(
    trial: Trial, broken: Break, offers: Callable[[int], Offers]
) -> Iterator[tuple[Sought, Variable, dict[str, Match]]]:
    """Each label that the page has lost, with a match for each label that it has gained."""
    evidence, (old, new) = trial.evidence, broken.layouts
    anchors = evidence.reader_of(old)
    missed = anchors.missed(evidence.matched[new])
    for variable in anchors.all:
        groups = label_groups(variable)
        if not groups or variable not in evidence.matched[old] - evidence.matched[new]:
            continue
        before, after = offers(old).labelled(variable), offers(new).labelled(variable)
        for group in groups:
            stems = [each for each in map(stem, group) if each in before]
            if stems and (
                after.keys().isdisjoint(map(stem, group)) or (variable in missed and not groups[1:])
            ):
                matches = _matches(stems[0], before, after, variable.source is Source.SECTION)
                yield (evidence.alternatives.index(anchors), tuple(group)), variable, matches


def _matches(lost: str, before: Labelled, after: Labelled, are_headings: bool) -> dict[str, Match]:
    kept = (before.keys() & after.keys()) - {lost}
    steadiness = fmean([before[each].keys == after[each].keys for each in kept] or [0])
    old_places, new_places = _places(before, kept), _places(after, kept)

    def match(old: str, new: str) -> Match:
        (*ours, _), (*theirs, _) = old_places[old], new_places[new]
        place = 1 if old_places[old] == new_places[new] else sum(map(str.__eq__, ours, theirs)) / 4
        return compared(before[old], after[new], {"place": place, "differs": steadiness}, are_headings)

    matches = {new: match(lost, new) for new in after if new not in before}
    # A new label that is more like another lost one is that one's.
    likeliest = sorted(matches, key=lambda new: -matches[new].score)[:5]
    gone = [old for old in before if old not in after]
    return {
        new: matches[new]
        for new in likeliest
        if all(match(old, new).score <= matches[new].score for old in gone)
    }


def _places(labels: Labelled, kept: set[str]) -> dict[str, tuple[str, str, str]]:
    """For each label that only one page has: the kept ones before and after it, and its rank between them."""
    places: dict[str, tuple[str, str, str]] = {}
    last, gap = "", list[str]()
    for label in [*labels, ""]:
        if label in kept or not label:
            places |= {each: (last, label, f"{rank} of {len(gap)}") for rank, each in enumerate(gap)}
            last, gap = label, []
        else:
            gap.append(label)
    return places


def _best(subject: str, pages: list[dict[str, Match]]) -> Match:
    """The best label over all the pages that gained it. Only a label of the same pages is its rival."""
    labels = dict.fromkeys(label for page in pages for label in page)
    pooled = {label: averaged([page[label] for page in pages if label in page]) for label in labels}
    ranked = sorted(labels, key=lambda label: -pooled[label].score)
    rivals = [each for each in ranked[1:] if any(each in page and ranked[0] in page for page in pages)]
    require_sure(subject, pooled[ranked[0]] if ranked else None, pooled[rivals[0]] if rivals else None)
    return pooled[ranked[0]]
