"""Regular expressions that cut a value out of a phrase, or describe the shape of a text."""

import re
from collections.abc import Iterator
from itertools import product
from unicodedata import category

from raq2sql.jobs.learn.finding import Sighting
from raq2sql.jobs.learn.rules import Cut

Priced = tuple[float, str]

_FIGURE = r"\d+(?:[.,]\d+)*"
# Where thousands are set off by spaces, a plain figure would take "299" out of "1 299".
_SPACED_FIGURE = r"\d+(?:[.,'\pZ]\d+)*"
_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+|\s|.", re.DOTALL)
_YEAR = re.compile(r"(19|20)\d\d")
_SOURCE_COSTS = {"text": 0.0, "href": 0.1, "src": 0.1}
_MOST_TOKENS_IN_A_SHAPE = 20
_MOST_LETTERS_IN_A_SHAPE = 14  # in a wordier text, figures are no sign of its kind
_LONGEST_SHAPED = 50  # all that can be said of a longer text is that it is long


def escaped(text: str) -> str:
    text = re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", text)
    return "".join(each if each.isprintable() else rf"\x{{{ord(each):x}}}" for each in text)


def shapes(text: str) -> Iterator[Priced]:
    """Patterns for texts of this kind. Only units stay literal, and only in a text with figures."""
    tokens = _TOKEN.findall(text)
    figures = [index for index, token in enumerate(tokens) if token[0].isdecimal()]
    if re.fullmatch(r"\S+@\S+\.\w+", text):
        yield 0.1, r"[\w.+-]+@[\w.-]+\w"
    elif re.fullmatch(r"(https?://|www\.)\S+", text):
        yield 0.1, r"(?:https?://|www\.)\S+"
    elif sum(map(str.isalpha, text)) > _MOST_LETTERS_IN_A_SHAPE:
        return
    elif len(tokens) <= _MOST_TOKENS_IN_A_SHAPE and figures and re.search("[0-9]", text):
        is_dated = any(_YEAR.fullmatch(token) for token in tokens)
        if len(figures) == 1 and tokens[-1] != tokens[figures[0]] and not is_dated:
            yield 0.05, _skeleton(tokens, figures, _SPACED_FIGURE, units=True)
        is_code = len(figures) > 1 and re.fullmatch(r"[\d ()/+:-]+", text)
        if not is_dated and not is_code:
            yield 0.1, _skeleton(tokens, figures, _FIGURE, units=True)
        yield 0.1 if is_dated or is_code else 0.4, _skeleton(tokens, figures, _FIGURE, units=False)
        if len(tokens) == 1 and text.isdecimal() and len(text) > 3:
            yield 0.5, rf"\b\d{{{len(text)}}}\b"


def _skeleton(tokens: list[str], figures: list[int], figure: str, units: bool) -> str:
    parts = []
    is_quantity = figures[0] == 0 or category(tokens[0][0]) == "Sc"  # "#20 SG" has no unit
    for index, token in enumerate(tokens):
        if index in figures:
            is_amount = units or not token.isdecimal()
            parts.append(figure if is_amount else r"\d{4}" if _YEAR.fullmatch(token) else r"\d+")
        elif token.isalpha():
            is_unit = units and is_quantity and (index - 1 in figures or index - 2 in figures)
            parts.append(escaped(token) if is_unit else r"\pL+")
        else:
            parts.append(escaped(token))
    return re.sub(r"(\\pL\+)( \\pL\+)+", r"\\pL[\\pL .'-]*", "".join(parts))


def text_tests(seen: Sighting) -> Iterator[Priced]:
    """Patterns that a phrase like this one matches."""
    text, value = seen.text, seen.text[seen.start : seen.end]
    before, after = text[: seen.start], text[seen.end :]
    for cost, shape in shapes(value):
        if _SPACED_FIGURE not in shape:
            shape = shape.replace(_FIGURE, r"\d[\d.,]*")
            yield 0.5 + cost, f"{'^' * (not before)}{shape}{'$' * (not after)}"
    if (money := re.match(r"(\D) ?[0-9]", value)) and category(money[1]) == "Sc":
        yield 0.3, "^" * (not before) + escaped(money[0][:-1]) + r"\d"
    if re.match("[0-9]", text):
        yield 0.5, r"^\d{4} " if _YEAR.match(text) and text[4:5] == " " else r"^\d"
    digits = len(re.findall("[0-9]", text))
    if len(text) <= _LONGEST_SHAPED:
        yield (0.5 if 4 * digits > len(text) else 1.3, r"\d") if digits else (1.3, r"^\D+$")
    elif len(text) > 4 * _LONGEST_SHAPED:
        yield 1.0, f".{{{2 * _LONGEST_SHAPED}}}"
    for cost, context in (*_lefts(before), *_rights(after)):
        if context.strip("^$ ") and not context.startswith(("(?:", "^(?:", ".*", " ?")):
            yield 0.3 + cost, context


def cuts(seen: Sighting, numeric: bool) -> Iterator[Cut]:
    if seen.is_whole:
        yield Cut(_SOURCE_COSTS.get(seen.source, 2.0), seen.source, None, numeric)
        return
    value = seen.text[seen.start : seen.end]
    lefts, rights = list(_lefts(seen.text[: seen.start])), list(_rights(seen.text[seen.end :]))
    found = [
        (1.0 + left_cost + right_cost, f"{left}(.+)" if right == "$" else f"{left}(.+?){right}")
        for (left_cost, left), (right_cost, right) in product(lefts, rights)
    ]
    if numeric:
        found = [(cost + 0.5, pattern) for cost, pattern in found]
        bodies = [(0.0, f"[-−]?{_SPACED_FIGURE}"), (0.1, _SPACED_FIGURE), (0.2, _FIGURE)]
    else:
        bodies = list(shapes(value))
    for cost, body in bodies:
        is_bare = numeric or body == _FIGURE or body == r"\d+"
        found.append((0.9 + cost + 1.0 * is_bare, f"({body})"))
        found += [(0.7 + cost + more, f"{left}({body})") for more, left in lefts]
        found += [(0.8 + cost + more, f"({body}){right}") for more, right in rights if "|$" not in right]
    words = value.count(" ") + 1
    if words <= 3:
        body = " ".join([r"\S+"] * words)
        found += [(1.6 + 0.7 * words + more, f"{left}({body})") for more, left in lefts]
        found += [(1.7 + 0.7 * words + more, f"({body}){right}") for more, right in rights]
    for cost, pattern in found:
        yield Cut(cost, seen.source, pattern, numeric)


def _general(tokens: list[str]) -> str:
    return "".join(r"\d[\d.,]*" if token[0].isdecimal() else escaped(token) for token in tokens)


def _lefts(before: str) -> Iterator[Priced]:
    """What may come before a value: its opening, the words that lead up to it, or a mark."""
    if not before:
        yield 0.0, "^"
        return
    tokens = _TOKEN.findall(before[-80:])
    mark = re.split(r"[^\W_]", before[-8:])[-1]
    divides = bool(mark.strip(" :#.$€£"))  # so the words before it are another value
    if mark.strip():
        yield 0.3 if divides else 0.6, escaped(mark)
        yield 0.6, f".*{escaped(mark)}"
        yield 0.8, f"^(?:.*?{escaped(mark)})?"
        if (count := before.count(mark)) > 1:
            yield 0.7, f"^(?:.*?{escaped(mark)}){{{min(count, 99)}}}"
    starts = [index for index, token in enumerate(tokens) if token[0].isalnum()]
    for count, start in enumerate(reversed(starts[-3:])):
        words = tokens[start:]
        letters = sum(len(token) for token in words if token.isalpha())
        opens = "".join(words) == before
        cost = 0.1 + 0.05 * count + 0.5 * divides + 0.3 * (letters < 4 and not opens) + 0.2 * (not letters)
        # A capital in the middle of a sentence starts a name.
        cost += 0.4 * (not opens and not mark.strip() and any(token.istitle() for token in words))
        edge = "^" if opens else r"\b" if letters < 4 and words[0].isascii() else ""
        yield cost, edge + _general(words)
        if opens:
            yield cost + 0.5, f"^(?:{_general(words)})?"
            yield cost + 0.1, _general(words)


def _rights(after: str) -> Iterator[Priced]:
    """What may come after a value. Where a mark is missing, the value runs to the end."""
    if not after:
        yield 0.0, "$"
        return
    tokens = _TOKEN.findall(after[:80])
    mark = re.split(r"[^\W_]", after[:8])[0]
    rest = after[len(mark) :]
    # A value may well hold a comma or a dash of its own.
    doubt = 0.0 if set(mark) & set("|([•·") else 0.3
    end = " ?" * (mark[:1] in set("-/([|")) + escaped(mark)
    if rest[:1].isdecimal():
        yield 0.2 + doubt if mark.strip() else 0.7, rf"(?:{end}\d|$)"
    if mark.strip():
        yield 0.3 + doubt, f"(?:{end}|$)" if rest else f"{end}$"
        yield 0.4 + doubt, end
        yield 0.5 + doubt, f"{end}[^{escaped(mark.strip()[0])}]*$"
        if (first := re.match(r"\s*\S", mark)) and first[0] != mark:
            yield 0.45 + doubt, f"(?:{escaped(first[0])}|$)"
    ends = [index + 1 for index, token in enumerate(tokens) if token[0].isalnum()]
    for count, stop in enumerate(ends[:3]):
        words = tokens[:stop]
        letters = sum(len(token) for token in words if token.isalpha())
        cost = 0.3 + 0.05 * count + 0.3 * bool(mark.strip()) + 0.2 * (letters < 4)
        edge = r"\b" if letters < 4 and words[-1].isascii() else ""
        yield cost, _general(words) + edge
        yield cost + 0.4, f"(?:{_general(words)}{edge}|$)"
