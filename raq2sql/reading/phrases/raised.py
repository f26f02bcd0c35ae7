"""Write digits that are raised or lowered beside a figure as such, so that they do not run into it.

249<sup>99 €</sup>     249⁹⁹ €
$0.0<sub>5</sub>123    $0.0₅123
48,210<sup>b</sup>     48,210ᵇ
"""

import re

from raq2sql.model.seen import Gap
from raq2sql.reading.phrases.settings import LOWERED, LOWEST, RAISED
from raq2sql.reading.tree import Tree

_SUPERSCRIPTS = str.maketrans("0123456789()+-−–abcdefg", "⁰¹²³⁴⁵⁶⁷⁸⁹⁽⁾⁺⁻⁻⁻ᵃᵇᶜᵈᵉᶠᵍ")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
# A footnote's mark or a fraction, or else the cents or the exponent that a run starts with.
_MARK = re.compile(r"(?:[0-9(), /]|\b[a-g]\b|(?<=[0-9])[-–](?=[0-9]))+$|[-−–+]?[0-9]+")
_SIGN = re.compile("[-−–+]")
_ORDINAL = re.compile(r"(?:^|[^\d.,])\d\d?[ade]")  # 2e, 1a, 3d
_DECIMAL_MARK = re.compile(r"\d[.,]$")
_CENTS = re.compile(r"\d\d(?!\d)")
_REACH = 10  # characters: a mark after a short unit still belongs to the figure


def marked_texts(tree: Tree, gaps: list[int]) -> list[str]:
    texts = list(tree.runs.text)
    base, before = 0, ""  # the last run on the baseline, and the end of the line so far
    for run, text in enumerate(tree.runs.text):
        if gaps[run] > Gap.SPACE:
            base, before = run, ""
        elif any(map(str.isdigit, before)) and (marked := _after_a_figure(tree, gaps, run, base, before)):
            texts[run] = marked
        elif not is_raised(tree, run, base):
            base = run
        follows = run + 1 < len(texts) and gaps[run + 1] <= Gap.SPACE
        if follows and text.strip("()").isdigit() and _opens_a_figure(tree, run):
            texts[run] = text.translate(_SUPERSCRIPTS)
        before = (before + texts[run])[-_REACH:] if follows else ""
    return texts


def is_raised(tree: Tree, run: int, base: int) -> bool:
    return tree.font_size(run) <= tree.font_size(base) and RAISED < _lift(tree, run, base) < 1


def _lift(tree: Tree, run: int, base: int) -> float:
    """How far a run stands above the nearest line of another, in that one's ems."""
    runs = tree.runs
    baseline = runs.baseline[base] + (runs.y2[base] - runs.first_y2[base] if base < run else 0)
    return (baseline - runs.baseline[run]) / max(tree.font_size(base), 1)


def _opens_a_figure(tree: Tree, run: int) -> bool:
    """A mark before a figure, or a fraction's numerator."""
    following = tree.runs.text[run + 1][0]
    return (following.isdigit() or following in "/⁄") and is_raised(tree, run, run + 1)


def _after_a_figure(tree: Tree, gaps: list[int], run: int, base: int, before: str) -> str | None:
    """The run as it is to be written, or None if it stands on the baseline like any other text."""
    texts = tree.runs.text
    text, is_smaller = texts[run], tree.is_smaller(run, base)
    if is_raised(tree, run, base):
        return _raised(tree, run, base, before)
    if not is_smaller or not text[0].isdigit():
        return None
    goes_on = run + 1 < len(texts) and gaps[run + 1] == Gap.NONE and texts[run + 1][0].isdigit()
    counts_zeros = gaps[run] == Gap.NONE and goes_on and before.endswith((".0", ",0"))
    if text.isdigit() and (counts_zeros or LOWERED < -_lift(tree, run, base) < LOWEST):
        runs_in = before[-1].isdigit() or before[-1] in "/⁄" or (before[-1] in ".," and goes_on)
        return text.translate(_SUBSCRIPTS) if runs_in else text
    are_cents = gaps[run] == Gap.NONE and before[-1].isdigit() and _CENTS.match(text)
    return text[:2].translate(_SUPERSCRIPTS) + text[2:] if are_cents else None


def _raised(tree: Tree, run: int, base: int, before: str) -> str:
    texts, box_id = tree.runs.text, tree.runs.box_id
    text = texts[run]
    if before.count("[") > before.count("]") or text[0] in ".," or _ORDINAL.fullmatch(before[-3:] + text):
        return text
    if text.isdigit() and tree.href[box_id[run]] != tree.href[box_id[base]] and before[-1] != "⁽":
        return f"({text})".translate(_SUPERSCRIPTS)  # A link is a footnote, and neither cents nor a power.
    if _DECIMAL_MARK.search(before) and _CENTS.match(text):
        return text
    if (
        _SIGN.fullmatch(text)
        and run + 1 < len(texts)
        and texts[run + 1].isdigit()
        and is_raised(tree, run + 1, base)
    ):
        return text.translate(_SUPERSCRIPTS)
    mark = _MARK.match(text)
    return mark[0].translate(_SUPERSCRIPTS) + text[mark.end() :] if mark else text
