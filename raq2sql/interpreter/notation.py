"""The steps that the reference executor's numbers, dates and currencies share."""

import re
import unicodedata
from functools import cache, partial

from raq2sql.interpreter.regexes import regex
from raq2sql.language.notation import characters, locales
from raq2sql.language.notation.characters import FULL_WIDTH, FULL_WIDTH_SHIFT, Rewrites


def has(pattern: str, text: str) -> bool:
    return regex(pattern).search(text) is not None


def part(pattern: str, text: str) -> str:
    """The first group, or else the whole match. It is empty if nothing matches."""
    found = regex(pattern).search(text)
    return str(found.group(min(regex(pattern).groups, 1))) if found else ""


def rewritten(text: str, *steps: Rewrites) -> str:
    for pattern, replacement in (rewrite for step in steps for rewrite in step):
        if has(pattern, text):
            text = regex(pattern).sub(partial(_filled, replacement), text)
    return text


def _filled(replacement: str, found: re.Match[str]) -> str:
    """The templates of the re2 package garble what is not ASCII."""
    return re.sub(r"\\(\d)", lambda group: found[int(group[1])] or "", replacement)


def translated(text: str, mapping: tuple[str, str]) -> str:
    return text.translate(str.maketrans(*mapping))


def made_plain(text: str) -> str:
    text = "".join(map(_in_ascii, translated(text, characters.WIDE_SIGNS)))
    return rewritten(text, characters.PLAIN_MARKS).strip(" ")


def folded(text: str) -> str:
    return translated(text, characters.FOLDED).lower()


def choice(choices: str, lang: str | None) -> str | None:
    tag = (lang or "").lower()
    language, region = part(locales.LANGUAGE, tag), f"-{part(locales.REGION, tag)}"
    values = dict(each.split(":") for each in choices.split())
    return next(
        (values[key] for key in (language + region, language, region, locales.ANY) if key in values), None
    )


def entry(table: str, word: str, lang: str | None) -> str | None:
    choices = _entries(table).get(word)
    return choice(choices, lang) if choices else None


@cache
def _entries(table: str) -> dict[str, str]:
    return dict(each.split("=") for each in table.split("|")[1:])


def _in_ascii(character: str) -> str:
    if FULL_WIDTH[0] <= ord(character) <= FULL_WIDTH[1]:
        return chr(ord(character) - FULL_WIDTH_SHIFT)
    if character.isdecimal() and ord(character) <= 0xFFFF:
        return str(unicodedata.decimal(character))
    return character
