"""An RE2 expression, rewritten so that Java's engine, which Spark uses, reads it the same way.

The two look alike but differ on `$`, `.`, `\\s`, `\\b`, letter case, and `[` or `&&` in a class. So the
result uses no flags, and spells each of those out.
"""

import re
from collections.abc import Iterator
from functools import cache

import re2

from raq2sql.model.errors import QueryError

_PROPERTY = r"\\[pP](?:\{[^}]*\}|.)"
_ESCAPE = rf"{_PROPERTY}|\\x\{{\w+\}}|\\x..|\\[0-7]{{1,3}}|\\."
_NAMED_CLASS = r"\[:\^?[a-z]+:\]"
_CLASS_ITEM = re.compile(
    rf"(?P<set>{_NAMED_CLASS}|{_PROPERTY}|\\[dDsSwW])|(?P<low>{_ESCAPE}|.)(?:-(?P<high>{_ESCAPE}|.))?", re.S
)
_TOKEN = re.compile(
    r"(?P<quoted>\\Q.*?(?:\\E|\Z))"
    r"|(?P<flags>\(\?[-imsU]*[:)])"
    r"|(?P<open>\((?:\?P?<\w+>)?)"
    r"|(?P<repeat>(?:[*+?]|\{(?:0|[1-9][0-9]*)(?:,(?:0|[1-9][0-9]*)?)?\})\??)"
    rf"|\[\^?+\]?+(?:{_NAMED_CLASS}|{_ESCAPE}|[^\]])*+\]|{_ESCAPE}|.",
    re.S,
)
_GLOB_TOKEN = re.compile(r"\[(?P<negated>!?+)(?P<members>.[^\]]*)\]|\\.|.", re.S)
_CONTROLS = {"a": "\a", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}
_PLACES = {
    "^": "^",
    "$": r"\z",
    r"\A": "^",
    r"\z": r"\z",
    r"\b": r"(?:(?<=\w)(?!\w)|(?<!\w)(?=\w))",
    r"\B": r"(?:(?<=\w)(?=\w)|(?<!\w)(?!\w))",
}
_LINE_PLACES = {"^": r"(?:^|(?<=\n))", "$": r"(?=\n|\z)"}
_ANY = r"[\s\S]"
_SETS = {r"\s": r"[\t\n\f\r ]", r"\S": r"[^\t\n\f\r ]"}


def java_regex(pattern: str, extracts: bool = False) -> str:
    """Translate a valid RE2 expression. `extracts` says that the text matched matters, not just the fact."""
    out: list[str] = []
    flags: set[str] = set()
    groups: list[tuple[set[str], int]] = []  # the flags outside each open group, and where it starts
    last_group = None
    for token in _TOKEN.finditer(pattern):
        text, closed = token.group(), None
        if token.lastgroup == "quoted":
            out += (_one_character(re2.escape(each), flags) for each in text[2:].removesuffix(r"\E"))
        elif token.lastgroup == "flags":
            if text.endswith(":"):
                groups.append((flags, token.start()))
                out.append("(?:")
            on, _, off = text[2:-1].partition("-")
            flags = (flags | set(on)) - set(off)
        elif token.lastgroup == "open":
            groups.append((flags, token.start()))
            out.append("(")
        elif text == ")":
            flags, start = groups.pop()
            closed = pattern[start : token.end()]
            out.append(text)
        elif token.lastgroup == "repeat":
            if extracts and last_group and text[0] != "?" and _can_be_empty(last_group):
                raise QueryError(
                    f"Spark would cut another piece of text with {last_group}{text} than DuckDB does",
                    hint="repeat a group that can't be empty",
                )
            if extracts and last_group and _holds_a_group(last_group):
                # In a repeat without choices, Java keeps what a group matched on a way that it then gave up.
                out[-1] = "|(?!))"
            is_lazy = len(text) > 1 and text.endswith("?")
            out.append((text[:-1] if is_lazy else text) + "?" * (is_lazy != ("U" in flags)))
        elif text == r"\B" and _can_be_empty(pattern):  # RE2 finds it between the bytes of a character too
            raise QueryError(
                r"Spark would find \B in other places than DuckDB does", hint="match a character beside it"
            )
        elif text in _PLACES:
            out.append(_LINE_PLACES[text] if "m" in flags and text in _LINE_PLACES else _PLACES[text])
        else:
            out.append(text if text == "|" else _one_character(text, flags))
        last_group = closed
    return "".join(out)


def glob_regex(glob: str) -> str:
    """For Java, what the whole of a text must match to match one of DuckDB's globs."""
    return _GLOB_TOKEN.sub(_glob_token, glob)


def _glob_token(token: re.Match[str]) -> str:
    if token["members"]:
        ranges = re.findall(r"(?s)(.)(?:-(.))?", token["members"])
        items = [f"{_literal(low)}-{_literal(high or low)}" for low, high in ranges if low <= (high or low)]
        listed = "".join(items) or r"[^\s\S]"
        return f"[{'^' if token['negated'] else ''}{listed}]"
    unfinished = "(?!)"
    return {"*": f"{_ANY}*", "?": _ANY, "[": unfinished, "\\": unfinished}.get(
        token[0], _literal(token[0][-1])
    )


def _holds_a_group(group: str) -> bool:
    return any(token.lastgroup == "open" and token.start() for token in _TOKEN.finditer(group))


def _can_be_empty(group: str) -> bool:
    tokens = (token.group() for token in _TOKEN.finditer(group))
    return re2.fullmatch("".join("(?:)" if text in _PLACES else text for text in tokens), "") is not None


def _one_character(atom: str, flags: set[str]) -> str:
    if atom == ".":
        return _ANY if "s" in flags else r"[^\n]"
    return _any_case(atom) if "i" in flags else _exact(atom)


@cache
def _any_case(atom: str) -> str:
    """Java folds case by other rules, so ask RE2 which letters the flag adds or takes away."""
    exact, folded = (set(re2.findall(each, _cased_letters())) for each in (atom, f"(?i){atom}"))
    added, removed = ("".join(map(_literal, sorted(each))) for each in (folded - exact, exact - folded))
    if removed:
        return f"[{_exact(atom)}&&[^{removed}]]"
    return f"[{_exact(atom)}{added}]" if added else _exact(atom)


@cache
def _cased_letters() -> str:
    letters = map(chr, range(0x1F000))
    return "".join(letter for letter in letters if letter.lower() != letter or letter.upper() != letter)


def _exact(atom: str) -> str:
    if len(atom) > 1 and atom.startswith("["):
        opening = "[^" if atom.startswith("[^") else "["
        return f"{opening}{''.join(_items(atom[len(opening) : -1]))}]"
    return "".join(_items(atom))


def _items(text: str) -> Iterator[str]:
    for item in _CLASS_ITEM.finditer(text):
        if item["set"]:
            yield _set(item["set"])
        else:
            yield "-".join(_literal(_unescaped(end)) for end in (item["low"], item["high"]) if end)


def _set(name: str) -> str:
    if name.startswith("["):
        members = re2.findall(f"[{name.replace('^', '')}]", "".join(map(chr, range(128))))
        return f"[{'^' * ('^' in name)}{''.join(map(_literal, members))}]"
    if name[1] not in "pP":
        return _SETS.get(name, name)
    is_negated = (name[1] == "P") != ("^" in name)
    name = name[2:].strip("{^}")
    # Java's C also has the code points that are not yet assigned.
    special = {"Any": r"\s\S", "C": r"\p{Cc}\p{Cf}\p{Co}\p{Cs}"}
    if name in special:
        return f"[{'^' * is_negated}{special[name]}]"
    is_category = len(name) <= 2 and name != "Yi"
    return f"\\{'P' if is_negated else 'p'}{{{name if is_category else f'sc={name}'}}}"


def _unescaped(text: str) -> str:
    if len(text) == 1:
        return text
    if text[1] == "x":
        return chr(int(text[2:].strip("{}"), 16))
    return chr(int(text[1:], 8)) if text[1] in "01234567" else _CONTROLS.get(text[1], text[1])


def _literal(character: str) -> str:
    if not character.isprintable():
        return f"\\x{{{ord(character):x}}}"
    return f"\\{character}" if character in r"\^$.|?*+()[]{}-&" else character
