"""Query text to a syntax tree, with syntax errors in the user's words."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from raq2sql.model.errors import QueryError, Span

Node = Tree[Token]

MOST_CHARACTERS = 100_000
MOST_NESTING = 50
MOST_NODES = 5_000

_KEYWORDS = (
    *("for", "let", "where", "return", "otherwise"),
    *("in", "and", "or", "not", "is", "null", "within", "exists", "RA"),
)
PICK_HINT = "say which box to take: first, nearest, next, largest or all"
_DESCRIPTIONS = {
    "NAME": "a name",
    "STRING": "a string",
    "NUMBER": "a number",
    "COMPARATOR": "a comparison",
    "ATTRIBUTE": "an @attribute",
    "PARAMETER": "a $parameter",
    "$END": "the end",
}
# What people type out of habit from other languages: the text before the fault, the text at it, the fix.
_HABITS = (
    (r"", r"[“”„‘’«»]", 'use straight quotes, as in "Net price"'),
    (r"\\[\"'][^\"'\n]*", r"", 'a backslash is literal; double a quote to put it in a string: "6"" nail"'),
    (r"", r"[\"']", "close the string; a quote inside one is doubled"),
    (r"=", r"=", "compare with a single ="),
    (r"<", r">", 'write "not equal" as !='),
    (r"", r"&&|\|\||!", "write and, or, not"),
    (r"\blet\s+\w+\s*", r"=", "bind with :=, as in: let price := next Text(*) right_of label"),
    (r":=\s*[A-Z]\w+\s*\(\s*", r"\*", PICK_HINT),
    (r":=\s*[A-Z]\w+\s*\(.*\)\s*", r"\w", PICK_HINT),
    (r"[A-Z]\w+\s*\(\s*", r"\)", "Match(*) and Text(*) range over everything"),
    (r"\b(for|let)\s+", r"\$", "a variable has no $; that marks a parameter"),
    (r"\bcount\s*\(\s*", r"\*", "count takes a list, as in: let xs := all Record(*) return {n: count(xs)}"),
    (r"\bfield\s*\(\s*", r"[*)]", 'field takes a label, as in field("Price"); Field(*) ranges over them all'),
    (r";\s*", r"otherwise", 'leave out the ";" before "otherwise"'),
    (r"", r"//|--|/\*", "a comment starts with #"),
)


@cache
def _lark() -> Lark:
    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    # Building the tables takes longer than a small query. They go with the bytecode, where that is writable,
    # and not in lark's default place, the temporary folder, where anyone could plant a pickle.
    tables = Path(__file__).with_name("__pycache__") / "grammar.tables"
    return Lark(grammar, parser="lalr", propagate_positions=True, cache=str(tables))


def parse(text: str) -> Node:
    if len(text) > MOST_CHARACTERS:
        raise QueryError(f"the query has {len(text):,} characters; the limit is {MOST_CHARACTERS:,}")
    if fault := re.search("[\0\ud800-\udfff]", text):
        raise QueryError("the query is not plain text", Span(*fault.span()), "save it as UTF-8")
    try:
        tree = _lark().parse(text)
    except UnexpectedCharacters as error:
        start = error.pos_in_stream or 0
        raise _syntax_error(text, start, text[start], error.allowed) from None
    except UnexpectedToken as error:
        if error.token.type != "$END":
            raise _syntax_error(text, error.token.start_pos or 0, error.token, error.accepts) from None
        end = error.token.end_pos or 0
        if not end:
            raise QueryError("the query is empty", hint="try: for t in Text(*) return t") from None
        hint = (
            'end it with "return" and what you want'
            if "RETURN" in error.accepts
            else _expected(error.accepts)
        )
        raise QueryError("the query stops short", Span(end, end), hint) from None
    _check_size(tree)
    return tree


def span(node: Node | Token) -> Span:
    if isinstance(node, Token):
        return Span(node.start_pos or 0, node.end_pos or 0)
    return Span(node.meta.start_pos, node.meta.end_pos)


def unknown(what: str, name: Token, known: Iterable[str]) -> QueryError:
    choices = list(known)
    close = _closest(name, choices) or _closest(name, _KEYWORDS[:4])
    listing = f"known: {', '.join(choices)}" if choices else 'bind it first, with "for" or "let"'
    return QueryError(
        f'unknown {what} "{name}"', span(name), f'did you mean "{close}"?' if close else listing
    )


def _closest(word: str, choices: Iterable[str]) -> str | None:
    from difflib import get_close_matches

    by_lower_case = {choice.lower(): choice for choice in choices}
    close = get_close_matches(word.lower(), by_lower_case, n=1, cutoff=0.65)
    return by_lower_case[close[0]] if close else None


def _spellings(terminals: Iterable[str]) -> list[str]:
    return sorted(
        _DESCRIPTIONS.get(name) or f'"{_lark().get_terminal(name).pattern.value}"' for name in terminals or ()
    )


def _expected(terminals: Iterable[str]) -> str:
    *some, last = _spellings(terminals) or ["something else"]
    return f"expected {', '.join(some)} or {last}" if some else f"expected {last}"


def _syntax_error(text: str, start: int, found: str, expected: Iterable[str]) -> QueryError:
    where = Span(start, start + len(found))
    reason = f"unexpected {found[:30]}"
    for before, at, hint in _HABITS:
        if re.search(f"(?:{before})$", text[max(0, start - 200) : start]) and re.match(at, text[start:]):
            return QueryError(reason, where, hint)
    words = [word for word in _KEYWORDS if word.upper() in (expected or ())]
    if close := _closest(found, words):
        return QueryError(reason, where, f'did you mean "{close}"?')
    # A misspelt keyword reads as a name, so the parser may stumble a word or two later.
    for word in reversed(list(re.finditer(r"\w+", text[:start]))[-2:]):
        if word[0] not in _KEYWORDS and len(word[0]) > 2 and (close := _closest(word[0], _KEYWORDS)):
            return QueryError(f"unexpected {word[0]}", Span(*word.span()), f'did you mean "{close}"?')
    return QueryError(reason, where, _expected(expected))


def _check_size(tree: Node) -> None:
    level, depth, nodes = _parts(tree), 0, 0
    while level:
        depth, nodes = depth + 1, nodes + len(level)
        if depth > MOST_NESTING:
            raise QueryError(
                f"the query nests deeper than the limit of {MOST_NESTING} levels", span(level[0])
            )
        if nodes > MOST_NODES:
            raise QueryError(f"the query has more terms than the limit of {MOST_NODES:,}")
        level = [child for node in level for child in _parts(node)]


def _parts(node: Node) -> list[Node]:
    """A name belongs to the term that it stands in."""
    return [child for child in node.children if isinstance(child, Tree) and child.data != "name"]
