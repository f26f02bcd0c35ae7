"""Regular expressions for the shape of a text, and for cutting a value out of one."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import product
from typing import NamedTuple
from unicodedata import category

from raq2sql.jobs.learn.examples import Value
from raq2sql.jobs.learn.finding import DATE, Sighting
from raq2sql.jobs.learn.weights import Features, present

Pattern = tuple[str, Features]

_FIGURE = r"\d+(?:[.,]\d+)*"
# Where thousands are set off by spaces, a plain figure would take "299" out of "1 299".
_SPACED_FIGURE = r"\d+(?:[.,'\pZ]\d+)*"
_WORDS = r"\pL[\pL .'-]*"
_TOKEN = re.compile(rf"{_FIGURE}|[^\W\d_]+|.", re.DOTALL)
_YEAR = re.compile(r"(19|20)\d\d")
_MOST_TOKENS = 20
_MOST_IN_A_CODE = 6  # tokens; a longer code is known by its start, as the rest varies
_MOST_LETTERS = 14  # in a wordier text, figures are no sign of its kind


class Cut(NamedTuple):
    """How a value is read from a box."""

    features: Features
    source: str  # a property or an @attribute
    pattern: str | None = None
    joins: bool = False
    names: tuple[str, ...] = ()


def escaped(text: str) -> str:
    text = re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", text)
    return "".join(each if each.isprintable() else rf"\x{{{ord(each):x}}}" for each in text)


def shapes(text: str) -> Iterator[Pattern]:
    """Patterns for texts of this kind. Of its words, only a quantity's unit stays as it is."""
    tokens = _TOKEN.findall(text)
    if re.fullmatch(r"\S+@\S+\.\w+", text):
        yield r"[\w.+-]+@[\w.-]+\w", ("shape",)
    elif re.fullmatch(r"(https?://|www\.)\S+", text):
        yield r"(?:https?://|www\.)\S+", ("shape",)
    elif re.search("[0-9]", text) and len(tokens) <= _MOST_TOKENS and _letters(text) <= _MOST_LETTERS:
        is_amount = category(text[0]) == "Sc" or re.fullmatch(rf"{_FIGURE}(\s\d+)*\s?\D+", text)
        if is_amount and not _YEAR.fullmatch(tokens[0]):
            yield (
                re.sub(r"\d+(?:[.,\s]\d+)*", lambda _: _SPACED_FIGURE, escaped(text).replace("\\.", ".")),
                ("shape",),
            )
        parts = [
            (r"\d{4}" if _YEAR.fullmatch(each) else r"\d+" if each.isdecimal() else _FIGURE)
            if each[0].isdecimal()
            else (r"\pL+" if each.isalpha() else escaped(each))
            for each in tokens
        ]
        shape = re.sub(r"\\pL\+( \\pL\+)+", lambda _: _WORDS, "".join(parts))
        is_wordy = sum(each[0].isdecimal() for each in tokens) == 1 and re.search(r"[^\W\d]{4}", text)
        if is_wordy:
            shape = shape.replace(r"\pL+", _WORDS)
        if " " not in text and len(tokens) > _MOST_IN_A_CODE:
            shape = "".join(parts[:2]) + r"\S*"
        yield shape, ("loose_shape" if is_amount or is_wordy else "shape",)
        if " " not in text:
            yield r"\S*\d\S*", ("loose_shape",)


def descriptions(text: str) -> Iterator[Pattern]:
    """Patterns that a whole text of this kind matches."""
    if text[1:] and category(text[0]) == "Sc":
        yield f"^{escaped(text[0])}", ("shape",)
    else:
        for shape, features in shapes(text):
            yield (
                "^" + shape.replace(_SPACED_FIGURE, r"\d[\d., ]*").replace(_FIGURE, r"[\d.,]+") + "$",
                features,
            )
    yield (
        (r"^\d" if re.match("[0-9]", text) else r"\d" if re.search("[0-9]", text) else r"^\D+$"),
        ("loose_shape",),
    )
    if len(text) > 200:
        yield ".{100}", ("loose_shape",)


def address_shapes(address: str) -> Iterator[str]:
    """Its scheme, its kind of file, and each folder or parameter that does not look like one item's."""
    if scheme := re.match("(mailto|tel):", address):
        yield f"^{scheme[0]}"
        return
    path, _, query = re.sub(r"^\w+://[^/?]*", "", address).partition("?")
    if extension := re.search(r"\.(?!html?$|php$|aspx?$)([a-z]{3,4})$", path):
        yield rf"\.{extension[1]}\b"
    folders = path.strip("/").split("/")[:-1]
    yield from (f"/{each}/." for each in reversed(folders) if re.fullmatch(r"[A-Za-z_-]{1,24}", each))
    yield from (f"[?&]{name}=" for name in re.findall(r"(?:^|&)(\w+)=", query)[:2])


def cuts(seen: Sighting, value: Value) -> Iterator[Cut]:
    base = present(attribute=seen.source.startswith("@"), joined=seen.runs_on)
    if seen.is_whole:
        yield Cut(base, seen.source, joins=seen.runs_on, names=seen.names)
        return
    text, before, after = seen.text[seen.start : seen.end], seen.text[: seen.start], seen.text[seen.end :]
    if seen.source == "href":
        yield Cut(("cut",), "href", f"^{escaped(before)}([^?]+)")
        return
    lefts, rights = list(_lefts(before)), list(_rights(after))
    found = [
        (f"{left}(.+)" if right == "$" else f"{left}(.+?){right}", ("open_cut", *one, *other))
        for (left, one), (right, other) in product(lefts, rights)
    ]
    bodies: list[Pattern] = list(shapes(text))
    if not isinstance(value, str):
        figures = [f"[-−]?{_SPACED_FIGURE}", _SPACED_FIGURE, _FIGURE]
        bodies = [(each, ()) for each in ([DATE] if isinstance(value, date) else figures)]
    if text.count(" ") < 3:
        bodies.append((re.sub(r"\S+", r"\\S+", text), ("word_count",)))
    for body, own in bodies:
        is_telling = body == DATE or (own == ("shape",) and not text.isdecimal())
        found.append((f"({body})", own if is_telling else (*own, "bare_cut")))
        found += [(f"{left}({body})", own + more) for left, more in lefts]
        found += [(f"({body}){right}", own + more) for right, more in rights if "|$" not in right]
    yield from (Cut(("cut", *base, *features), seen.source, pattern) for pattern, features in found)


def contexts(seen: Sighting) -> Iterator[Pattern]:
    """The words around a value, by which its phrase may be known."""
    for pattern, features in (*_lefts(seen.text[: seen.start]), *_rights(seen.text[seen.end :])):
        if features and set(features) <= {"context_word", "context_name", "mark"} and "|$" not in pattern:
            yield pattern, ("wording", *features)


def _letters(text: str) -> int:
    return sum(map(str.isalpha, text))


def _words(tokens: list[str], is_label: bool) -> Pattern:
    """Figures are data, and so is a word with a capital unless it is a label."""
    words = [each for each in tokens if each.isalpha()]
    names = 0 if is_label else sum(not each.islower() for each in words)
    pattern = "".join(r"\d[\d.,]*" if each[0].isdecimal() else escaped(each) for each in tokens)
    return pattern, ("context_word",) * len(words) + ("context_name",) * names + ("weak_mark",) * (not words)


def _mark(mark: str) -> Features:
    return ("mark" if set(mark) & set("|()[]•·:;") else "weak_mark",)


def _lefts(before: str) -> Iterator[Pattern]:
    """What may come before a value: the text's start, a mark, or the words that lead up to it."""
    if not before:
        yield "^", ()
        return
    if (mark := re.split(r"[^\W_]", before[-8:])[-1]).strip():
        yield escaped(mark), _mark(mark)
        yield f".*{escaped(mark)}", (*_mark(mark), "rare_context")
        if 1 < (count := before.count(mark)) < 20:
            yield f"^(?:.*?{escaped(mark)}){{{count}}}", (*_mark(mark), "rare_context")
    tokens = _TOKEN.findall(before[-80:])
    for start in [index for index, each in enumerate(tokens) if each[0].isalnum()][-3:]:
        opens = "".join(tokens[start:]) == before
        is_label = ":" in mark or (opens and not mark.strip(" #.$€£") and not tokens[start + 3 :])
        pattern, features = _words(tokens[start:], is_label)
        features += ("context_name",) * bool(mark.strip(" :#.$€£"))  # the words are another value's
        yield ("^" if opens else r"\b" * tokens[start].isascii()) + pattern, features
        if opens:
            yield f"^(?:{pattern})?", (*features, "optional_context")


def _rights(after: str) -> Iterator[Pattern]:
    """What may come after a value. Where a mark is missing, the value runs to the end."""
    if not after:
        yield "$", ()
        return
    mark = re.split(r"[^\W_]", after[:8])[0]
    if after[len(mark) :][:1].isdecimal():
        yield rf"(?:{escaped(mark)}\d|$)", ("mark" if mark.strip() else "weak_mark",)
    if first := re.match(r"\s*\S", mark):
        yield (
            f"(?:{escaped(first[0])}|$)" if after != mark else f"{escaped(mark)}$",
            (*_mark(mark), "context_word"),
        )
        yield escaped(mark), (*_mark(mark), "context_word")
        yield f"{escaped(mark)}[^{escaped(first[0][-1])}]*$", (*_mark(mark), "rare_context")
    tokens = _TOKEN.findall(after[:80])
    for last in [index for index, each in enumerate(tokens) if each[0].isalnum()][:3]:
        pattern, features = _words(tokens[: last + 1], False)
        pattern += r"\b" * tokens[last].isascii()
        features += ("context_name",) * bool(mark.strip())
        yield pattern, features
        yield f"(?:{pattern}|$)", (*features, "optional_context")
